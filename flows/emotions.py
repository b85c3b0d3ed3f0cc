"""Every fifteen minutes."""

from prefect import State, flow
from prefect.states import Completed, Failed

from bowlsight.households.emotions import Emotions, EmotionsReport, unlabelled
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from flows.jobs import run_job


@flow
def emotions(limit: int = Emotions().limit) -> State[None]:
    """Say how the dog looked, in the visits that have ended.

    Args:
        limit: The most visits to take, newest first. The rest wait for the next run.
    """
    if not unlabelled(Fleet.open(Settings()).catalog, limit=1):
        return Completed(message="no visit is waiting")
    report = run_job("emotions", Emotions(limit=limit), EmotionsReport)
    return Failed(message=str(report)) if report.deferred else Completed(message=str(report))
