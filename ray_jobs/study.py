"""Cut a study's crops on Ray Data, and conduct it on one worker."""

import tempfile
from pathlib import Path

import ray

from bowlsight.errors import BowlsightError, Invalid
from bowlsight.households.fleet import Fleet
from bowlsight.registry.runs import Run
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.studies.conduct import Material, conduct, gather
from bowlsight.studies.request import Headlines, StudyJob
from ray_jobs.data import RayData
from ray_jobs.driver import drive, show_progress


def work(settings: Settings, job: StudyJob) -> Headlines:
    if job.gpu and not settings.batch_gpus:
        raise Invalid("the study asks for a GPU, and BOWLSIGHT_BATCH_GPUS is 0")
    fleet = Fleet.open(settings)
    material = gather(fleet.storage, job.study, fleet.live_pipeline().release, RayData(settings.batch_cpus))
    remotely = ray.remote(num_cpus=settings.cpus_for_each(workers=1), num_gpus=int(job.gpu))(on_a_worker)
    if isinstance(outcome := ray.get(remotely.remote(settings, job, material)), BowlsightError):
        raise outcome
    return outcome


def on_a_worker(settings: Settings, job: StudyJob, material: Material) -> Headlines | BowlsightError:
    """A refusal is returned, since Ray would wrap a raised one in its traceback."""
    show_progress()
    run = Run(settings.mlflow_url, job.mlflow_run)
    with tempfile.TemporaryDirectory() as checkpoints, tempfile.TemporaryDirectory() as out:
        try:
            findings = conduct(open_storage(settings.storage_location), job.study, material, Path(checkpoints))
        except BowlsightError as refusal:
            return refusal
        findings.save(Path(out))
        run.log_folder(Path(out))
    run.log_figures(job.study.topic, findings.headlines)
    return Headlines(figures=findings.headlines)


if __name__ == "__main__":
    drive(StudyJob, work)
