"""Balanced samples of labelled faces."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from numpy.random import Generator

from bowlsight.datasets.example import Example, labels_of

PRESENT, ABSENT = "present", "absent"


def balanced_per_dog(faces: Sequence[Example], rng: Generator) -> list[Example]:
    """As many clips of each label for each dog, or a model could learn the dog in place of the label.

    Faces of no known dog count as one dog's.
    """
    clips: dict[str | None, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for face in faces:
        clips[face.dog][face.label].add(face.recording)
    kept, labels = set[str](), labels_of(faces)
    for by_label in clips.values():
        least = min(len(by_label[label]) for label in labels)
        kept.update(*(rng.permutation(sorted(by_label[label]))[:least] for label in labels))
    return [face for face in faces if face.recording in kept]


def balanced_for(variable: str, faces: Sequence[Example], rng: Generator) -> list[Example]:
    """As many faces labelled `present` as `absent`. A movement lingers, so the absent ones precede its first onset."""
    onsets: dict[str, float] = {}
    for face in sorted(faces, key=lambda face: face.seconds):
        if variable in (face.codes or ()):
            onsets.setdefault(face.recording, face.seconds)
    coded = [face for face in faces if face.codes is not None and not face.rejected]
    kinds = {
        PRESENT: [face for face in coded if variable in (face.codes or ())],
        ABSENT: [face for face in coded if face.seconds < onsets.get(face.recording, math.inf)],
    }
    least = min(map(len, kinds.values()))
    return [
        replace(found[place], label=label)
        for label, found in kinds.items()
        for place in rng.permutation(len(found))[:least]
    ]
