"""Cross-validation in which no dog is on both sides, and its scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng
from sklearn.metrics import precision_recall_fscore_support

from bowlsight.datasets.balance import balanced_per_dog
from bowlsight.datasets.example import Example, labels_of
from bowlsight.errors import Invalid
from bowlsight.studies.request import Study

MANY_DOGS, FOLDS_FOR_MANY = 30, 10
HELD_FOR_CHECKPOINTS = 0.15


def sampled(study: Study, faces: Sequence[Example]) -> list[Example]:
    """Balanced within each dog, so that chance is one in the number of labels."""
    rng = default_rng(0)
    balanced = balanced_per_dog(faces, rng)
    if len(labels_of(balanced)) < 2 or len({face.group for face in balanced}) < 3:
        raise Invalid("a study needs two or more labels, and three or more dogs that each have clips of every label")
    return _shuffled(balanced, rng) if study.shuffled else balanced


def folds_of(faces: Sequence[Example], count: int | None) -> list[set[str]]:
    """The dogs that each fold holds out. A clip of no known dog counts as a dog."""
    groups = sorted({face.group for face in faces})
    count = min(count or (len(groups) if len(groups) <= MANY_DOGS else FOLDS_FOR_MANY), len(groups))
    order = default_rng(0).permutation(len(groups))
    return [{groups[place] for place in order[fold::count]} for fold in range(count)]


def with_own_val(faces: Sequence[Example]) -> list[Example]:
    """For a recipe that keeps its best epoch, which must not be picked on the dogs that score it."""
    val = folds_of(faces, round(1 / HELD_FOR_CHECKPOINTS))[0]
    return [replace(face, split="val" if face.group in val else "train") for face in faces]


def scores(truth: Sequence[str | None], said: Sequence[str | None]) -> dict[str, dict[str, float]]:
    """For each label, and over all of them their mean. No answer counts as a wrong one."""
    labels, answers = sorted(set(filter(None, truth))), [answer or "" for answer in said]
    found = np.array(precision_recall_fscore_support(truth, answers, labels=labels, zero_division=0)[:3])
    rows = {"all": found.mean(axis=1)} | {f"label {label}": row for label, row in zip(labels, found.T, strict=True)}
    table = {name: dict(zip(("precision", "recall", "F1"), row.tolist(), strict=True)) for name, row in rows.items()}
    table["all"] = {"accuracy": float(np.mean(np.array(truth) == answers))} | table["all"]
    return table


def _shuffled(faces: Sequence[Example], rng: Generator) -> list[Example]:
    clips: dict[str | None, dict[str, str | None]] = defaultdict(dict)
    for face in faces:
        clips[face.dog][face.recording] = face.label
    dealt = {
        clip: [*own.values()][place]
        for own in clips.values()
        for clip, place in zip(own, rng.permutation(len(own)), strict=True)
    }
    return [replace(face, label=dealt[face.recording]) for face in faces]
