"""Nightly."""

from prefect import State, flow
from prefect.artifacts import create_table_artifact
from prefect.states import Completed, Failed

from bowlsight.households.fleet import Fleet
from bowlsight.households.rebuild import GalleryReport, Rebuild, count_stale
from bowlsight.settings import Settings
from flows.jobs import run_job

ROWS_SHOWN = 500


@flow
def galleries() -> State[None]:
    """Rebuild the galleries of the households that have changed."""
    fleet = Fleet.open(Settings())
    report = rebuild_for(fleet, fleet.live_release())
    return Failed(message=str(report)) if report.failed else Completed(message=str(report))


def rebuild_for(fleet: Fleet, release: str) -> GalleryReport:
    if not count_stale(fleet, release):
        return GalleryReport()
    report = run_job("embed", Rebuild(release=release), GalleryReport)
    failures = [{"household": household, "failed": why} for household, why in report.failed.items()]
    create_table_artifact(failures[:ROWS_SHOWN] or [report.model_dump(exclude={"failed"})], "galleries", str(report))
    return report
