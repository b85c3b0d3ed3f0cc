"""Cut the aligned crops and freeze the manifest of a training run."""

from bowlsight.datasets.manifest import Manifest, freeze
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.storage.releases import get_release
from bowlsight.training.assemble import with_limits
from bowlsight.training.plan import Plan
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, plan: Plan) -> Manifest:
    storage = open_storage(settings.storage_location)
    base = with_limits(get_release(storage, plan.base), plan.recipe)
    return freeze(storage, plan.run, plan.part, base, plan.shards, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Plan, work)
