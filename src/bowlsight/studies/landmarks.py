"""Trains a landmark recipe, and says where it goes wrong."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from bowlsight.datasets.example import Example, in_split
from bowlsight.datasets.labelling import LandmarkModel, Spec
from bowlsight.datasets.schemes import Scheme
from bowlsight.errors import Invalid
from bowlsight.evaluation.landmarks import ENOUGH_FOR_A_BOX, Errors, Placed, crop_box
from bowlsight.studies.findings import Findings, Section
from bowlsight.studies.plots import curves, filters, line
from bowlsight.studies.request import Study
from bowlsight.training.landmarks import LandmarkTask
from bowlsight.training.recipes import LandmarkRecipe
from bowlsight.training.train import fitted, to_onnx
from bowlsight.vision.geometry import Floats, Image, move, warp
from bowlsight.vision.landmarks import framing
from bowlsight.vision.overlay import EYE, PASSED, draw_points
from bowlsight.vision.photos import encode

logger = logging.getLogger(__name__)

SHOWN, SHOWN_SIZE = 4, 224
HEADINGS = {"nme": "NME", "nme_l1": "NME, L1", "mae": "MAE"}


def study_landmarks(study: Study, examples: Sequence[Example], scheme: Scheme, checkpoints: Path) -> Findings:
    recipe = study.chosen
    assert isinstance(recipe, LandmarkRecipe)
    faces, on_faces = [example for example in examples if example.landmarks], len(scheme.points) >= ENOUGH_FOR_A_BOX
    if study.point is not None:
        if study.point >= len(scheme.points):
            raise Invalid(f"the scheme's points go from 0 to {len(scheme.points) - 1}")
        faces, scheme = list(_with_only(study.point, faces)), scheme.only(study.point)
    train, val, test = in_split(faces, "train"), in_split(faces, "val"), in_split(faces, "test")
    if not train or not val:
        raise Invalid("the study needs photos with landmarks in both the train and the val split")

    order, sweep = np.random.default_rng(0).permutation(len(train)), {}
    for count in sorted({max(1, round(share * len(train))) for share in [*study.sweep, 1]}):
        logger.info("training on %d photos", count)
        torch.manual_seed(recipe.seed)
        task = LandmarkTask(recipe, [train[place] for place in order[:count]] + val, scheme, upright=False)
        placed = fitted(task, checkpoints / f"{count}.pt").place(test or val)
        sweep[count] = (errors := Errors(placed, scheme)).figures()

    first_layer = next(layer for layer in task.network.modules() if isinstance(layer, nn.Conv2d))
    sections = [
        *_broken_down(errors, [face.example for face in placed], scheme),
        Section("Training", plot=curves([task.history])),
        *_extremes(placed, np.nanmean(errors.percent, axis=1)),
        Section("The first layer's filters", plot=filters(first_layer.weight.detach().cpu().numpy())),
    ]
    if study.sweep:
        table = {f"{count} photos": _headed(figures) for count, figures in sweep.items()}
        plot = line({count: figures["nme"] for count, figures in sweep.items()}, "training photos", "NME")
        sections.insert(1, Section("By the size of the training set", "Each for as many epochs.", table, plot))
    unit = "the distance between the outer eye corners" if scheme.eye_corners else "the side of the crop"
    return Findings(
        f"Landmarks from {study.recipe or 'default'}",
        f"{len(scheme.points)} points; {recipe.epochs} epochs on {len(train)} faces at {recipe.size} pixels. Scored on "
        f"the {len(placed)} faces of {'test' if test else 'val, which also picked the epoch'}, in crops from their "
        f"labels. NME is the mean distance in percent of {unit}, and MAE the mean error of a coordinate in pixels.",
        errors.figures(),
        sections,
        {"model": LandmarkModel(Spec(scheme=scheme, sees="face" if on_faces else "photo"), to_onnx(task))},
    )


def _with_only(point: int, faces: Sequence[Example]) -> Iterator[Example]:
    """Each photo is first cut to its face, which one point could not outline."""
    for face in faces:
        if np.isfinite((landmarks := np.array(face.landmarks))[point]).all():
            box = crop_box(photo := face.image(), landmarks)
            transform = framing(box, 0, side := round(max(box[2:] - box[:2])))
            yield replace(
                face, photo=encode(warp(photo, transform, side, side)), occluded=[0] * (point in (face.occluded or ())),
                landmarks=move(landmarks[[point]], transform).tolist(),
            )  # fmt: skip


def _broken_down(errors: Errors, faces: Sequence[Example], scheme: Scheme) -> Iterator[Section]:
    def among(points: Sequence[int]) -> Floats:
        return np.isin(np.arange(len(scheme.points)), points)

    def by(kinds: Sequence[str | None]) -> dict[str, dict[str, float]]:
        table = {}
        for kind in set(filter(None, kinds)):
            chosen = np.array([[own == kind] for own in kinds])
            table[kind] = {"faces": int(chosen.sum()), **_headed(errors.figures(chosen))}
            if ears := errors.figures(chosen & among(scheme.regions.get("ears", []))):
                table[kind]["NME of the ears"] = ears["nme"]
        return dict(sorted(table.items(), key=lambda row: row[1]["NME"]))

    masks = {"all points": among(range(len(scheme.points)))} | {
        name: among(own) for name, own in scheme.regions.items()
    }
    if (occluded := np.array([among(face.occluded or []) for face in faces])).any():
        masks |= {"visible points": ~occluded, "occluded points": occluded}
    yield Section("By region", table={name: _headed(errors.figures(mask)) for name, mask in masks.items()})
    if table := by([face.ears for face in faces]):
        yield Section("By ear type", "Unless the labels state it, a breed's usual type is model-labelled.", table)
    if table := by([face.breed for face in faces]):
        yield Section("By breed", table=table)


def _extremes(placed: Sequence[Placed], nme: Floats) -> Iterator[Section]:
    for title, order in (("The best", nme.argsort()), ("The worst", (-nme).argsort())):
        gallery = [(_marked(placed[at]), f"NME {nme[at]:.1f}: {placed[at].example.source}") for at in order[:SHOWN]]
        yield Section(title, "Labels are green and predictions red.", gallery=gallery)


def _marked(face: Placed) -> Image:
    photo, truth = face.example.image(), np.array(face.example.landmarks)
    crop = warp(photo, transform := framing(crop_box(photo, truth), 0, SHOWN_SIZE), SHOWN_SIZE, SHOWN_SIZE)
    draw_points(crop, move(truth, transform), PASSED)
    draw_points(crop, move(face.found, transform), EYE)
    return crop


def _headed(figures: Mapping[str, float]) -> dict[str, float]:
    return {HEADINGS[name]: value for name, value in figures.items()}
