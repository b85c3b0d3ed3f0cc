"""Puts a newly trained part into a release, or an emotion model beside its labels."""

from collections.abc import Sequence

from bowlsight.datasets.example import Example, in_split, labels_of
from bowlsight.emotion.model import EmotionModel, Spec
from bowlsight.evaluation.emotions import calibrated
from bowlsight.evaluation.households import households
from bowlsight.evaluation.readings import read_split
from bowlsight.evaluation.trials import calibrate
from bowlsight.release import Part, Release
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.training.recipes import Recipe


def with_limits(base: Release, recipe: Recipe) -> Release:
    """A recipe's gates choose its training crops, as well as what it will serve."""
    return base.with_spec(limits=recipe.limits or base.spec.limits)


def assemble(
    storage: Storage, base: Release, part: Part, recipe: Recipe, onnx: bytes, val_shards: Sequence[str], spread: Spread
) -> Release:
    """The thresholds are the recipe's, or else fitted on the `val` dogs, or else, without any, the base's."""
    release = with_limits(base, recipe).with_model(part, onnx)
    if recipe.thresholds or not val_shards:
        return release.with_spec(thresholds=recipe.thresholds or base.spec.thresholds)
    readings = read_split(storage, release, val_shards, "val", spread)
    return release.with_spec(thresholds=calibrate(list(households(readings))))


def assemble_emotion(onnx: bytes, faces: Sequence[Example]) -> EmotionModel:
    return calibrated(EmotionModel(Spec(labels=tuple(labels_of(faces))), onnx), in_split(faces, "val"))
