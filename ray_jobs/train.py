"""Run the training loop on each of N Ray Train workers."""

import tempfile
from functools import partial
from pathlib import Path

import ray.train
from ray.train.collective import broadcast_from_rank_zero
from ray.train.torch import TorchTrainer, get_device

from bowlsight.datasets import store
from bowlsight.registry.runs import Run
from bowlsight.release import digest_of
from bowlsight.settings import Settings
from bowlsight.storage import open_storage
from bowlsight.training.loop import Epoch
from bowlsight.training.plan import Trained, Training
from bowlsight.training.train import rehearse, to_onnx, train
from bowlsight.vision.overlay import contact_sheet
from ray_jobs.driver import drive, show_progress

RESTARTS = 2


def work(settings: Settings, request: Training) -> Trained:
    plan = request.plan
    rehearse(plan.part, plan.recipe)  # before any GPU is taken
    share = {"CPU": settings.cpus_for_each(plan.workers)} | ({"GPU": 1} if plan.gpu else {})
    TorchTrainer(
        partial(on_each_worker, settings, request),
        scaling_config=ray.train.ScalingConfig(num_workers=plan.workers, use_gpu=plan.gpu, resources_per_worker=share),
        # Ray Train resumes any run with this path and name, so a new attempt carries on from the last epoch.
        run_config=ray.train.RunConfig(
            name="checkpoints",
            storage_path=f"{settings.storage_location}/training/{plan.run}",
            failure_config=ray.train.FailureConfig(max_failures=RESTARTS),
            checkpoint_config=ray.train.CheckpointConfig(num_to_keep=1),
        ),
    ).fit()
    return Trained()


def on_each_worker(settings: Settings, request: Training) -> None:
    plan, storage = request.plan, open_storage(settings.storage_location)
    leads = ray.train.get_context().get_world_rank() == 0
    run = Run(settings.mlflow_url, request.mlflow_run)
    if leads:
        show_progress()

    with tempfile.TemporaryDirectory() as folder:

        def report(epoch: Epoch) -> None:
            if leads:
                run.log_figures(epoch.task.name, epoch.figures, epoch.number)
                if pictures := epoch.task.pictures():
                    run.log_picture(f"pictures/{epoch.task.name}-{epoch.number:03}", contact_sheet(pictures))
            # Every rank has to report, or the others wait for it for ever.
            ray.train.report(epoch.figures, ray.train.Checkpoint.from_directory(folder) if leads else None)

        if checkpoint := ray.train.get_checkpoint():
            checkpoint.to_directory(folder)
        examples = store.load(storage, request.manifest.shards)
        # If a household has withdrawn since the checkpoint, training starts again without it.
        loaded = digest_of(*(example.source.encode() for example in examples))
        if loaded != broadcast_from_rank_zero(loaded):
            raise RuntimeError("a household withdrew while the workers were loading")
        task = train(plan.part, plan.recipe, examples, Path(folder, loaded), get_device(), report)
    if leads:
        storage.put(plan.model_key, to_onnx(task))


if __name__ == "__main__":
    drive(Training, work)
