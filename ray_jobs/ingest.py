"""Run the pipeline over the inbox. The workers look; the driver commits."""

from bowlsight.households.fleet import Fleet
from bowlsight.intake.ingest import Ingest, IngestReport, ingest
from bowlsight.settings import Settings
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Ingest) -> IngestReport:
    return ingest(Fleet.open(settings), request, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Ingest, work)
