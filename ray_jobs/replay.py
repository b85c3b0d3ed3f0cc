"""Put recent confirmed visits before a new release and the live one."""

from bowlsight.evaluation.replay import Replay, ReplayReport, replay
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Replay) -> ReplayReport:
    return replay(Fleet.open(settings), request, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Replay, work)
