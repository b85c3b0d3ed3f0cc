"""From examples and a recipe to an exported model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from numpy.random import default_rng

from bowlsight.datasets.example import Example
from bowlsight.errors import Invalid
from bowlsight.release import Trainable
from bowlsight.training.catalogue import Subject
from bowlsight.training.classifier import ClassifierTask, classifier_task
from bowlsight.training.detector import DetectorTask
from bowlsight.training.embedder import EmbedderTask
from bowlsight.training.export import CHECKED, export
from bowlsight.training.landmarks import LandmarkTask, landmark_network
from bowlsight.training.loop import OnEpoch, fit
from bowlsight.training.networks import Classifier, Detector, Embedder, Network
from bowlsight.training.recipes import ClassifierRecipe, EmbedderRecipe, LandmarkRecipe, Recipe
from bowlsight.training.refined import RefinedTask
from bowlsight.training.task import Task

AnyTask = TypeVar("AnyTask", bound=Task)

SAMPLES_TO_SCALE_BY = 64
NETWORKS: dict[Subject, Callable[..., Network]] = {
    "detector": Detector,
    "landmarks": landmark_network,
    "embedder": Embedder,
    "emotion": Classifier,
    "facs": Classifier,
}


def train(
    part: Trainable,
    recipe: Recipe,
    examples: Sequence[Example],
    checkpoints: Path,
    device: torch.device | None = None,
    on_epoch: OnEpoch = lambda _: None,
) -> Task:
    """The detector and the landmarks take whole photos, and the others their crops."""

    def trained(task: AnyTask) -> AnyTask:
        return fitted(task, checkpoints / f"{task.name}.pt", device, on_epoch)

    def embedder(name: str, recipe: EmbedderRecipe) -> EmbedderTask:
        teacher = embedder(f"{name}-teacher", recipe.teacher) if recipe.teacher else None
        parent = embedder(f"{name}-parent", recipe.parent) if recipe.parent else None
        torch.manual_seed(recipe.seed)
        if parent:
            return trained(RefinedTask(name, recipe, examples, teacher, parent))
        return trained(EmbedderTask(name, recipe, examples, teacher))

    def classifier(name: str, recipe: ClassifierRecipe) -> ClassifierTask:
        teacher = classifier(f"{name}-teacher", recipe.teacher) if recipe.teacher else None
        (task := classifier_task(recipe, examples, teacher=teacher)).name = name
        return trained(task)

    if isinstance(recipe, EmbedderRecipe):
        return embedder(part, recipe)
    if isinstance(recipe, ClassifierRecipe):
        return classifier(part, recipe)
    torch.manual_seed(recipe.seed)
    if isinstance(recipe, LandmarkRecipe):
        return trained(LandmarkTask(recipe, examples))
    return trained(DetectorTask(recipe, examples))


def fitted(
    task: AnyTask, checkpoint: Path, device: torch.device | None = None, on_epoch: OnEpoch = lambda _: None
) -> AnyTask:
    fit(task, checkpoint, device or torch.device("cuda" if torch.cuda.is_available() else "cpu"), on_epoch)
    return task


def rehearse(part: Subject, recipe: Recipe) -> None:
    """Build the network, with its downloads, and put one batch through it."""
    if recipe.teacher:
        rehearse(part, recipe.teacher)
    if isinstance(recipe, EmbedderRecipe) and recipe.parent:
        rehearse(part, recipe.parent)
    try:
        NETWORKS[part](recipe)(torch.zeros(2, recipe.size, recipe.size, 3, dtype=torch.uint8))
    except Exception as error:
        raise Invalid(f"the {part} cannot be built on {recipe.backbone}: {error}") from None


def to_onnx(task: Task) -> bytes:
    rng, recipe = default_rng(0), task.recipe
    count = SAMPLES_TO_SCALE_BY if recipe.weights == "int8" else CHECKED
    samples = [task.image(index, rng) for index in rng.integers(task.samples_per_epoch, size=count)]
    return export(task.network, samples, recipe.weights)
