"""From examples and a recipe to an exported model."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from numpy.random import default_rng

from bowlsight.datasets.example import Example
from bowlsight.errors import Invalid
from bowlsight.release import Trainable
from bowlsight.training.classifier import ClassifierTask, ProbeTask
from bowlsight.training.detector import DetectorTask
from bowlsight.training.embedder import EmbedderTask
from bowlsight.training.export import export
from bowlsight.training.landmarks import LandmarkTask
from bowlsight.training.loop import OnEpoch, fit
from bowlsight.training.networks import Classifier, Detector, Embedder, Landmarker, Network
from bowlsight.training.recipes import ClassifierRecipe, EmbedderRecipe, Recipe
from bowlsight.training.task import Task

NETWORKS: dict[Trainable, Callable[..., Network]] = {
    "detector": Detector,
    "landmarks": Landmarker,
    "embedder": Embedder,
    "emotion": Classifier,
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
    device = device or torch.device("cuda" if torch.cuda.is_available() else "cpu")

    def fitted(task: Task) -> None:
        fit(task, checkpoints / f"{task.name}.pt", device, on_epoch)

    def embedder(name: str, recipe: EmbedderRecipe) -> EmbedderTask:
        teacher = embedder(f"{name}-teacher", recipe.teacher) if recipe.teacher else None
        torch.manual_seed(recipe.seed)
        fitted(task := EmbedderTask(name, recipe, examples, teacher))
        return task

    if isinstance(recipe, EmbedderRecipe):
        return embedder(part, recipe)
    torch.manual_seed(recipe.seed)
    if isinstance(recipe, ClassifierRecipe):
        fitted(classifier := (ProbeTask if recipe.probe else ClassifierTask)(recipe, examples))
        return classifier
    fitted(task := DetectorTask(recipe, examples) if part == "detector" else LandmarkTask(recipe, examples))
    return task


def rehearse(part: Trainable, recipe: Recipe) -> None:
    """Build the network, with its downloads, and put one batch through it."""
    if isinstance(recipe, EmbedderRecipe) and recipe.teacher:
        rehearse(part, recipe.teacher)
    try:
        NETWORKS[part](recipe)(torch.zeros(2, recipe.size, recipe.size, 3, dtype=torch.uint8))
    except Exception as error:
        raise Invalid(f"the {part} cannot be built on {recipe.backbone}: {error}") from None


def to_onnx(task: Task) -> bytes:
    rng = default_rng(0)
    samples = [task.image(index, rng) for index in rng.integers(task.samples_per_epoch, size=8)]
    return export(task.network, samples, task.recipe.weights)
