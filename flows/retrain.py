"""On request, from Prefect's UI or with `bowlsight run retrain`."""

from dataclasses import asdict

from prefect import State, flow, get_run_logger
from prefect.artifacts import create_link_artifact
from prefect.runtime import flow_run
from prefect.states import Completed
from pydantic import PositiveInt

from bowlsight.datasets import store
from bowlsight.datasets.manifest import Manifest
from bowlsight.evaluation.households import shards_for
from bowlsight.registry.gate import judge
from bowlsight.registry.runs import Run
from bowlsight.registry.versions import Registry
from bowlsight.release import Part
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.releases import get_release, put_release
from bowlsight.training.plan import Comparison, Plan, Trained, Training
from flows.jobs import run_job
from flows.rollout import rollout


@flow
def retrain(
    part: Part = "embedder",
    recipe: str = "default",
    datasets: list[str] | None = None,
    epochs: PositiveInt | None = None,
    backbone: str | None = None,
    workers: PositiveInt = 1,
    gpu: bool = False,
    promote: bool = False,
) -> State[None]:
    """Train one part of the release, and put the result before the gate.

    Args:
        part: The other two parts come from the champion.
        recipe: `default`, `tiny` to try the machinery, or for the embedder `everbowl`.
        datasets: Names given to `bowlsight data add`. Leave it empty for all.
        epochs: In place of the recipe's.
        backbone: Any timm model, in place of the recipe's.
        workers: Ray Train workers.
        gpu: Give each worker a GPU.
        promote: Roll the result out if it passes, without waiting for a reviewer.
    """
    settings = Settings()
    storage, registry = open_storage(settings.storage_location), Registry(settings.mlflow_url)
    data = store.find(storage, datasets or [])
    plan = Plan(
        run=flow_run.id, part=part, recipe_name=recipe, epochs=epochs, backbone=backbone,
        shards=store.shards_of(data), val_shards=shards_for("val", data), test_shards=shards_for("test", data),
        base=put_release(storage, registry.download(registry.champion())),
    )  # fmt: skip
    about = {"part": part, "base": plan.base, "datasets": [d.name for d in data], "workers": workers}

    with Run.start(settings.mlflow_url, flow_run.name, about | asdict(plan.recipe)) as run:
        create_link_artifact(run.link, "The run in MLflow")
        manifest = run_job("preprocess", plan, Manifest)
        get_run_logger().info("preprocessed %s", manifest)
        run_job("train", Training(plan=plan, manifest=manifest, mlflow_run=run.id, workers=workers, gpu=gpu), Trained)
        comparison = run_job("evaluate", plan, Comparison)
        run.log_scorecards(challenger=comparison.challenger, champion=comparison.champion)
        verdict = judge(comparison.challenger, comparison.champion)
        version = registry.publish(get_release(storage, comparison.digest), run, verdict)
    if promote and verdict.passed:
        registry.promote(version)
        rollout()
    return Completed(message=f"version {version} {verdict}")
