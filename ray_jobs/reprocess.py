"""Run the live release over captures that are filed already."""

from bowlsight.households.fleet import Fleet
from bowlsight.intake.reprocess import Reprocess, ReprocessReport, reprocess
from bowlsight.settings import Settings
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Reprocess) -> ReprocessReport:
    return reprocess(Fleet.open(settings), request, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Reprocess, work)
