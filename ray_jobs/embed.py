"""Embed the enrolled photos that a release has not seen, and rebuild the galleries that are out of date."""

from bowlsight.households.fleet import Fleet
from bowlsight.households.rebuild import GalleryReport, Rebuild, rebuild
from bowlsight.settings import Settings
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Rebuild) -> GalleryReport:
    return rebuild(Fleet.open(settings), request.release, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Rebuild, work)
