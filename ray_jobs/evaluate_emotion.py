"""Calibrate a new emotion model on `val`, then compare it with the live one on `test`."""

from bowlsight.datasets import store
from bowlsight.datasets.example import in_split
from bowlsight.evaluation.emotions import differences
from bowlsight.households.fleet import Fleet
from bowlsight.registry.runs import Run
from bowlsight.settings import Settings
from bowlsight.storage.releases import put_release
from bowlsight.training.assemble import assemble_emotion
from bowlsight.training.plan import Comparison, Training
from ray_jobs.driver import drive


def work(settings: Settings, request: Training) -> Comparison:
    fleet = Fleet.open(settings)
    faces, live = (
        store.load(fleet.storage, request.manifest.shards),
        fleet.emotion_reader(fleet.live_release("emotion")),
    )
    challenger = assemble_emotion(fleet.storage.get(request.plan.model_key).data, faces)
    found = list(differences(challenger, live.model, in_split(faces, "test")))
    Run(settings.mlflow_url, request.mlflow_run).log_comparison(found)
    return Comparison(digest=put_release(fleet.storage, challenger), differences=found)


if __name__ == "__main__":
    drive(Training, work)
