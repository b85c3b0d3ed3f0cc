"""Every five minutes."""

from prefect import State, flow
from prefect.states import Completed, Failed

from bowlsight.intake.inbox import waiting
from bowlsight.intake.ingest import Ingest, IngestReport
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from flows.jobs import run_job


@flow
def ingest(limit: int = Ingest().limit) -> State[None]:
    """Turn the photos and clips in the inbox into visits.

    Args:
        limit: The most uploads to take. The rest wait for the next run.
    """
    if not any(waiting(open_storage(Settings().storage_location))):
        return Completed(message="the inbox is empty")
    report = run_job("ingest", Ingest(limit=limit), IngestReport)
    return Failed(message=str(report)) if report.deferred else Completed(message=str(report))
