"""On request."""

from prefect import State, flow
from prefect.states import Completed, Failed
from pydantic import AwareDatetime

from bowlsight.intake.reprocess import Reprocess, ReprocessReport
from flows.jobs import run_job


@flow
def reprocess(since: AwareDatetime, until: AwareDatetime, household: str | None = None) -> State[None]:
    """Name the visits of a time range again, with the live release and today's galleries. Corrections stand.

    Args:
        since: The earliest capture time.
        until: The first capture time that is left out.
        household: Leave it empty for all.
    """
    report = run_job("reprocess", Reprocess(since=since, until=until, household=household), ReprocessReport)
    return Failed(message=str(report)) if report.failed else Completed(message=str(report))
