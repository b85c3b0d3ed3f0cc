"""Trains the face detector. Every cell near the middle of a face predicts that face."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from bowlsight.datasets.example import Example, in_split
from bowlsight.training.networks import Detector
from bowlsight.training.recipes import Recipe
from bowlsight.training.scenes import compose
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision import scheme
from bowlsight.vision.detect import Detection, merge_cells
from bowlsight.vision.geometry import Floats, Image, overlap
from bowlsight.vision.overlay import draw_detection

TRUE_LABEL_WEIGHT = 3
"""How much more often a photo is drawn if people labelled it, and not a model."""
CLOSE_ENOUGH = 0.08
"""A point's confidence is the chance that it lies within this share of the face's size from the truth."""


class DetectorTask(Task):
    name = "detector"
    network: Detector

    def __init__(self, recipe: Recipe, examples: Sequence[Example]) -> None:
        super().__init__()
        self.recipe, self.network = recipe, Detector(recipe)
        dogs, dogless = [e for e in examples if _fully_labelled(e)], [e for e in examples if not e.shows_dog]
        labelled = [dog for dog in in_split(dogs, "train") if not dog.model_labelled]
        self._dogs = in_split(dogs, "train") + labelled * (TRUE_LABEL_WEIGHT - 1)
        self._dogless = in_split(dogless, "train")
        val_dogs, val_dogless, rng = in_split(dogs, "val"), in_split(dogless, "val"), default_rng(0)
        self._val = [compose(dog, val_dogs, val_dogless, recipe.size, rng) for dog in val_dogs]
        side = recipe.size // self.network.stride
        self._cells = self.network.cell_centres(torch.empty(0, 0, side, side)).numpy()
        self.samples_per_epoch = len(labelled)

    def order(self, rng: Generator) -> Floats:
        return rng.permutation(len(self._dogs))[: self.samples_per_epoch]

    def sample(self, index: int, rng: Generator) -> Sample:
        image, faces = compose(self._dogs[index], self._dogs, self._dogless, self.recipe.size, rng)
        cells, stride = len(self._cells), self.network.stride
        target = np.tile(np.array([0, 0, 1, 1, 0, 0, 0, 0, 0, 0], np.float32), (cells, 1))
        share, unsure = np.zeros(cells, np.float32), np.zeros(cells, bool)
        for landmarks in faces:
            box, points = scheme.box_around(landmarks), scheme.eyes_and_nose(landmarks)
            distance = np.linalg.norm(self._cells - points.mean(axis=0), axis=1)
            radius = max(np.clip(0.15 * max(box[2:] - box[:2]), 0.75 * stride, 2 * stride), distance.min())
            near = distance <= radius
            target[near], share[near] = np.concatenate([box, points.ravel()]), 1 / near.sum()
            unsure |= distance <= 1.6 * radius
        return {"image": image, "target": target, "share": share, "scored": (share > 0) | ~unsure}

    def forward(self, batch: Batch) -> Tensor:
        score, box, points, confidence = self.network(batch["image"]).split([1, 4, 6, 3], dim=-1)
        true_box, true_points = batch["target"].split([4, 6], dim=-1)
        share, score = batch["share"], score.squeeze(-1)
        is_face = (share > 0).float()
        focal = (score.sigmoid() - is_face).square() * cross_entropy(score, is_face, reduction="none")

        size = (true_box[..., 2:] - true_box[..., :2]).amax(dim=-1, keepdim=True)
        box_error = ((box - true_box).abs() / size).mean(dim=-1)
        point_error = (points - true_points).unflatten(-1, (3, 2)).norm(dim=-1) / size
        doubt = cross_entropy(confidence, (point_error < CLOSE_ENOUGH).float(), reduction="none").mean(dim=-1)
        placement = share * (4 * box_error + 6 * point_error.mean(dim=-1) + 0.1 * doubt)
        return (0.5 * (focal * batch["scored"]).sum() + placement.sum()) / share.sum().clamp(min=1)

    def validate(self) -> Figures:
        """`error` is missed and false faces, per true face, in composed scenes."""
        true = hits = detected = 0
        for (_, faces), detections in zip(self._val, self._detect([image for image, _ in self._val]), strict=True):
            boxes: Floats = np.reshape([detection.box for detection in detections], (-1, 4))
            hits += sum(bool((overlap(scheme.box_around(face), boxes) > 0.5).any()) for face in faces)
            true, detected = true + len(faces), detected + len(detections)
        return {"error": (true + detected - 2 * hits) / max(true, 1), "found": hits / max(true, 1)}

    def pictures(self) -> list[Image]:
        images = [image.copy() for image, _ in self._val[:16]]
        for image, detections in zip(images, self._detect(images), strict=True):
            for detection in detections:
                draw_detection(image, detection)
        return images

    def _detect(self, images: Sequence[Image]) -> list[list[Detection]]:
        return [merge_cells(cells, min_score=0.5) for cells in self.predict(images)]


def _fully_labelled(example: Example) -> bool:
    """A missing point would shrink the box, and a second face would be taught as background."""
    return example.landmarks is not None and not example.one_of_several and bool(np.isfinite(example.landmarks).all())
