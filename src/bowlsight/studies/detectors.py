"""A detector for one DogFACS variable."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from numpy.random import default_rng

from bowlsight.datasets.balance import ABSENT, PRESENT, balanced_for
from bowlsight.datasets.dogfacs import UNDIRECTED
from bowlsight.datasets.example import Example
from bowlsight.emotion.model import EmotionModel, Spec
from bowlsight.studies.validation import folds_of, scores, with_own_val
from bowlsight.training.classifier import ClassifierTask, classifier_task
from bowlsight.training.recipes import ClassifierRecipe
from bowlsight.training.task import Figures
from bowlsight.training.train import fitted, to_onnx

logger = logging.getLogger(__name__)

FOLDS = 3
FEWEST_FRAMES, FEWEST_DOGS = 20, 2


@dataclass(frozen=True)
class Detected:
    clips: set[str]
    """Those in which a detector that never saw the dog finds the variable."""
    scores: dict[str, float]
    histories: list[list[Figures]]
    model: EmotionModel
    """The first fold's."""


def detect(variable: str, recipe: ClassifierRecipe, frames: Sequence[Example], checkpoints: Path) -> Detected | None:
    """None if the variable is too rare, or too common, to learn."""
    recipe, folds = recipe_for(variable, recipe), folds_of(frames, FOLDS)
    lessons = [balanced_for(variable, [f for f in frames if f.group not in dogs], default_rng(0)) for dogs in folds]
    if any(len(faces) < FEWEST_FRAMES or len({face.group for face in faces}) < FEWEST_DOGS for faces in lessons):
        return None
    said: dict[str, str] = {}
    histories, model = [], None
    for number, (dogs, faces) in enumerate(zip(folds, lessons, strict=True), 1):
        logger.info("%s: fold %d of %d, on %d frames", variable, number, len(folds), len(faces))
        task = fitted(classifier_task(recipe, with_own_val(faces)), checkpoints / f"fold-{number}.pt")
        if unseen := [frame for frame in frames if frame.group in dogs and not frame.rejected]:
            said.update(zip((face.source for face in unseen), task.said(unseen), strict=True))
        histories.append(task.history)
        model = model or _exported(task)
    assert model
    exam = balanced_for(variable, frames, default_rng(0))
    figures = scores([face.label for face in exam], [said[face.source] for face in exam])
    found = {"frames": len(exam), "accuracy": figures["all"]["accuracy"]} | figures[f"label {PRESENT}"]
    return Detected(pooled(frames, said), found, histories, model)


def recipe_for(variable: str, recipe: ClassifierRecipe) -> ClassifierRecipe:
    return recipe if variable in UNDIRECTED else replace(recipe, augmentation="none")


def pooled(frames: Sequence[Example], said: dict[str, str]) -> set[str]:
    """The clips with two frames in a row that show it, since among many frames one is often wrong. A photo has one."""
    clips: dict[str, list[bool]] = {}
    for frame in sorted(frames, key=lambda frame: frame.seconds):
        clips.setdefault(frame.recording, []).append(said.get(frame.source) == PRESENT)
    return {clip for clip, shown in clips.items() if all(shown) or any(map(all, pairwise(shown)))}


def _exported(task: ClassifierTask) -> EmotionModel:
    return EmotionModel(Spec(labels=(ABSENT, PRESENT)), to_onnx(task))
