"""Calibrate the challenger on `val`, then score it beside the champion on `test`."""

from bowlsight.evaluation.households import Scorecard, calibrate, score
from bowlsight.evaluation.readings import read_split
from bowlsight.release import Release
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.releases import get_release, put_release
from bowlsight.training.plan import Comparison, Plan
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, plan: Plan) -> Comparison:
    storage, spread = open_storage(settings.storage_location), RayData(settings.batch_workers)
    champion = get_release(storage, plan.base)
    trained = champion.with_model(plan.part, storage.get(plan.model_key).data)
    challenger = trained.with_thresholds(calibrate(read_split(storage, trained, plan.val_shards, "val", spread)))

    def on_test(release: Release) -> Scorecard:
        return score(read_split(storage, release, plan.test_shards, "test", spread), release.spec.thresholds)

    return Comparison(
        digest=put_release(storage, challenger), challenger=on_test(challenger), champion=on_test(champion)
    )


if __name__ == "__main__":
    drive(Plan, work)
