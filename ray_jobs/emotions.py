"""Label the visits that have ended."""

from bowlsight.households.emotions import Emotions, EmotionsReport, emotions
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings
from ray_jobs.data import RayData
from ray_jobs.driver import drive


def work(settings: Settings, request: Emotions) -> EmotionsReport:
    return emotions(Fleet.open(settings), request, RayData(settings.batch_cpus))


if __name__ == "__main__":
    drive(Emotions, work)
