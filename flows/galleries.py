"""Nightly."""

from prefect import State, flow
from prefect.states import Completed, Failed

from bowlsight.households.fleet import Fleet
from bowlsight.households.rebuild import GalleryReport, Rebuild, count_stale
from bowlsight.settings import Settings
from flows.jobs import run_job


@flow
def galleries() -> State[None]:
    """Rebuild the galleries of the households that have changed."""
    fleet = Fleet.open(Settings())
    report = rebuild_for(fleet, fleet.live_release())
    return Failed(message=str(report)) if report.failed else Completed(message=str(report))


def rebuild_for(fleet: Fleet, release: str) -> GalleryReport:
    return run_job("embed", Rebuild(release=release), GalleryReport) if count_stale(fleet, release) else GalleryReport()
