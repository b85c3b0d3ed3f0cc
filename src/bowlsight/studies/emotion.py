"""The emotion paper's deep route: a classifier for frames, and a vote for each clip."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from bowlsight.datasets.example import Example, labels_of
from bowlsight.emotion.heat import REGIONS, heat_map, painted, shares
from bowlsight.emotion.reader import majority
from bowlsight.studies.findings import Findings, Section
from bowlsight.studies.plots import curves
from bowlsight.studies.request import Study
from bowlsight.studies.validation import folds_of, sampled, scores, with_own_val
from bowlsight.training.classifier import ClassifierTask, classifier_task
from bowlsight.training.recipes import ClassifierRecipe
from bowlsight.training.train import fitted
from bowlsight.vision.geometry import Floats

logger = logging.getLogger(__name__)

EXPLAINED, SHOWN_PER_LABEL = 120, 4


@dataclass(frozen=True)
class Heated:
    face: Example
    heat: Floats


def study_emotion(study: Study, frames: Sequence[Example], checkpoints: Path) -> Findings:
    assert isinstance(study.chosen, ClassifierRecipe)
    recipe = replace(study.chosen, balance_per_dog=False, teacher=None)
    faces = sampled(study, [frame for frame in frames if frame.label and not frame.rejected])
    folds, histories = folds_of(faces, study.folds), []
    said: dict[str, str] = {}
    features: dict[str, Floats] = {}
    heated: list[Heated] = []
    for number, dogs in enumerate(folds, 1):
        logger.info("fold %d of %d", number, len(folds))
        unseen = [replace(face, split="val") for face in faces if face.group in dogs]
        seen = [replace(face, split="train") for face in faces if face.group not in dogs]
        task = classifier_task(recipe, with_own_val(seen) if recipe.keep == "best" else seen + unseen, features)
        histories.append(fitted(task, checkpoints / f"fold-{number}.pt").history)
        said.update(zip((face.source for face in unseen), task.said(unseen), strict=True))
        heated += _heated(task, unseen, max(1, EXPLAINED // len(folds)))

    clips: dict[tuple[str, str | None], list[str]] = defaultdict(list)
    for face in faces:
        clips[face.recording, face.label].append(said[face.source])
    by_frame = scores([face.label for face in faces], [said[face.source] for face in faces])
    by_clip = scores([label for _, label in clips], [majority(votes) for votes in clips.values()])
    return Findings(
        f"Emotion from {recipe.backbone}" + ", with shuffled labels" * study.shuffled,
        f"{len(faces)} of {len(frames)} frames have a face and are kept by the balancing within each dog. They are "
        f"from {len(clips)} clips or photos. In {len(folds)} folds, each is scored by a model that never saw its dog. "
        f"Chance is {1 / len(labels_of(faces)):.2f}. A label describes how a face looks, and is no welfare verdict.",
        {"frame_accuracy": by_frame["all"]["accuracy"], "clip_accuracy": by_clip["all"]["accuracy"]},
        [
            Section("Frames", table=by_frame),
            Section("Clips", "By the majority of their frames. A clip with no majority counts as wrong.", by_clip),
            Section("Training", "One line for each fold.", plot=curves(histories)),
            _where_it_looks(heated, said),
        ],
    )


def _heated(task: ClassifierTask, faces: Sequence[Example], most: int) -> list[Heated]:
    chosen = [faces[place] for place in np.random.default_rng(0).permutation(len(faces))[:most]]
    crops = [face.image() for face in chosen]
    activations = task.predict(map(task.shrunk, crops), lambda images: task.network(images)[1])
    return [
        Heated(face, heat_map(cells, len(crop))) for face, crop, cells in zip(chosen, crops, activations, strict=True)
    ]


def _where_it_looks(heated: Sequence[Heated], said: dict[str, str]) -> Section:
    def mean_shares(heats: Sequence[tuple[Floats, Example]]) -> dict[str, float]:
        found = [shares(heat, np.array(face.landmarks)) for heat, face in heats]
        return {region: float(np.mean([row[region] for row in found])) for region in REGIONS}

    by_label = {
        label: [one for one in heated if one.face.label == label] for label in labels_of(one.face for one in heated)
    }
    table = {f"label {label}": mean_shares([(one.heat, one.face) for one in own]) for label, own in by_label.items()}
    table["even heat"] = mean_shares([(np.ones_like(one.heat), one.face) for one in heated])
    gallery = [
        (painted(one.face.image(), one.heat), f"{one.face.label}, taken for {said[one.face.source]}")
        for own in by_label.values()
        for one in own[:: -(-len(own) // SHOWN_PER_LABEL)]
    ]
    text = f"The share of EigenCAM's heat on each region, over {len(heated)} frames, beside that region's size."
    return Section("Where it looks", text, table, gallery=gallery)
