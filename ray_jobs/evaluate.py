"""Calibrate the challenger on `val`, then score it beside the champion on `test`."""

from bowlsight.evaluation.readings import read_split
from bowlsight.evaluation.scorecard import Scorecard, score
from bowlsight.release import Release
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.releases import get_release, put_release
from bowlsight.training.assemble import assemble
from bowlsight.training.plan import Comparison, Plan
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, plan: Plan) -> Comparison:
    storage, spread = open_storage(settings.storage_location), RayData(settings.batch_cpus)
    champion = get_release(storage, plan.base)
    onnx = storage.get(plan.model_key).data
    challenger = assemble(storage, champion, plan.part, plan.recipe, onnx, plan.val_shards, spread)

    def on_test(release: Release) -> Scorecard:
        return score(read_split(storage, release, plan.test_shards, "test", spread), release.spec.thresholds)

    return Comparison(
        digest=put_release(storage, challenger), challenger=on_test(challenger), champion=on_test(champion)
    )


if __name__ == "__main__":
    drive(Plan, work)
