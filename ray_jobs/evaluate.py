"""Calibrate the challenger on `val`, then compare it with the live release on `test`."""

from bowlsight.datasets import store
from bowlsight.datasets.example import in_split
from bowlsight.evaluation.comparison import Side, differences, latency, new_mistakes
from bowlsight.evaluation.readings import read_split
from bowlsight.registry.runs import Run
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.releases import get_release, put_release
from bowlsight.training.assemble import assemble
from bowlsight.training.plan import Comparison, Training
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Training) -> Comparison:
    plan, storage, spread = request.plan, open_storage(settings.storage_location), RayData(settings.batch_cpus)
    assert plan.part != "emotion"
    live, onnx = get_release(storage, plan.base), storage.get(plan.model_key).data
    challenger = assemble(storage, live, plan.part, plan.recipe, onnx, plan.val_shards, spread)

    readings = [read_split(storage, release, plan.test_shards, "test", spread) for release in (challenger, live)]
    # Loaded last, so that it lacks any household that has withdrawn meanwhile.
    examples = {example.source: example for example in in_split(store.load(storage, plan.test_shards), "test")}
    new, old = (
        Side([reading for reading in read if reading.source in examples], release.spec.thresholds)
        for read, release in zip(readings, (challenger, live), strict=True)
    )
    found = [*differences(new, old), *latency(challenger, live, list(examples.values()))]

    run, mistakes = Run(settings.mlflow_url, request.mlflow_run), new_mistakes(new, old)
    run.log_comparison(found)
    for number, mistake in enumerate(mistakes, 1):
        run.log_picture(f"new-mistakes/{number:02}", mistake.strip(examples.__getitem__))
    run.log_text("new-mistakes/index.txt", "".join(f"{n:02}: {mistake}\n" for n, mistake in enumerate(mistakes, 1)))
    return Comparison(digest=put_release(storage, challenger), differences=found)


if __name__ == "__main__":
    drive(Training, work)
