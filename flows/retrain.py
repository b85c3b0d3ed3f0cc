"""On request, and weekly if enough new photos have been confirmed."""

from dataclasses import asdict

from prefect import State, flow, get_run_logger
from prefect.artifacts import create_link_artifact, create_markdown_artifact
from prefect.deployments import run_deployment
from prefect.runtime import flow_run
from prefect.states import Completed
from pydantic import NonNegativeInt, PositiveInt

from bowlsight.datasets.fleet import count_confirmed
from bowlsight.datasets.manifest import Manifest
from bowlsight.evaluation.paired import as_markdown
from bowlsight.households.fleet import BUNDLES, Fleet
from bowlsight.households.objects import FOR_TRAINING
from bowlsight.registry.gate import Verdict, judge
from bowlsight.registry.runs import Run
from bowlsight.registry.versions import Registry
from bowlsight.release import Trainable
from bowlsight.settings import Settings
from bowlsight.storage.releases import get_bundle
from bowlsight.training.plan import Comparison, Order, Plan, Trained, Training, draw_up
from flows.jobs import run_job


@flow
def retrain(
    part: Trainable = "embedder",
    recipe: str = "default",
    datasets: list[str] | None = None,
    with_fleet: bool = True,
    epochs: PositiveInt | None = None,
    backbone: str | None = None,
    workers: PositiveInt = 1,
    gpu: bool = False,
    promote: bool = False,
    least_new_photos: NonNegativeInt = 0,
) -> State[None]:
    """Train one part of the release, and put the result before the gate.

    Args:
        part: A release's other two parts come from the live one.
        recipe: `default`, `tiny` to try the machinery, or for the embedder `distilled`, `pruned` or `everbowl`.
        datasets: Names given to `bowlsight data add`. Leave it empty for all.
        with_fleet: Add the photos of the households that have opted in.
        epochs: In place of the recipe's.
        backbone: Any timm model, in place of the recipe's.
        workers: Ray Train workers.
        gpu: Give each worker a GPU.
        promote: Roll the result out if it passes, without waiting for a reviewer.
        least_new_photos: Do nothing unless those households have confirmed so many since the last retrain.
    """
    settings = Settings()
    order = Order(
        run=flow_run.id, part=part, recipe_name=recipe, epochs=epochs, backbone=backbone, workers=workers, gpu=gpu
    )
    fleet, registry = Fleet.open(settings), Registry(settings.mlflow_url, order.kind)
    if (new := count_confirmed(fleet.catalog, since=registry.last_trained())) < least_new_photos:
        return Completed(name="Skipped", message=f"newly confirmed photos: {new}; needed: {least_new_photos}")
    plan = draw_up(fleet, settings, order, datasets or [], with_fleet)
    version, verdict = _challenge(settings, fleet, registry, plan)
    fleet.storage.erase([FOR_TRAINING, plan.checkpoints])
    if promote and verdict.passed:
        run_deployment("rollout/bowlsight", parameters={"model": plan.kind, "version": int(version)}, timeout=0)
    return Completed(message=f"version {version} {verdict}")


def _challenge(settings: Settings, fleet: Fleet, registry: Registry, plan: Plan) -> tuple[str, Verdict]:
    about = plan.model_dump(include={"part", "base", "datasets", "workers", "gpu"}) | asdict(plan.recipe)
    with Run.start(settings.mlflow_url, flow_run.name, about) as run:
        create_link_artifact(run.link, "The run in MLflow")
        manifest = run_job("preprocess", plan, Manifest)
        get_run_logger().info("preprocessed %s", manifest)
        run_job("train", training := Training(plan=plan, manifest=manifest, mlflow_run=run.id), Trained)
        comparison = run_job("evaluate_emotion" if plan.part == "emotion" else "evaluate", training, Comparison)
        verdict, figures = judge(comparison.differences), as_markdown(comparison.differences)
        release = get_bundle(fleet.storage, BUNDLES[plan.kind], comparison.digest)
        version = registry.publish(release, run, verdict, plan.lineage(manifest), figures)
    create_markdown_artifact(f"## Version {version}\n\n{verdict}\n\n{manifest}\n\n{figures}", "retrain")
    return version, verdict
