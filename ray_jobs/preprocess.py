"""Copy the fleet's photos, cut the aligned crops and freeze the manifest of a training run."""

from bowlsight.datasets.fleet import copy_photos, drop_withdrawn
from bowlsight.datasets.manifest import Manifest, freeze
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from bowlsight.storage.releases import get_release
from bowlsight.training.assemble import with_limits
from bowlsight.training.plan import Plan
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, plan: Plan) -> Manifest:
    fleet, spread = Fleet.open(settings), RayData(settings.batch_cpus)
    base = with_limits(get_release(fleet.storage, plan.base), plan.recipe)
    copied = copy_photos(fleet, plan.run, plan.shards, spread)
    try:
        return freeze(fleet.storage, plan.run, plan.part, base, plan.shards, spread)
    finally:
        drop_withdrawn(fleet, copied)


if __name__ == "__main__":
    drive(Plan, work)
