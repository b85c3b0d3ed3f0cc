"""Trains the 46-point landmark model."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from bowlsight.datasets.example import Example, in_split
from bowlsight.simulation.camera import any_conditions, looked_at_aslant
from bowlsight.training.augment import crop_tightly, maybe_mirrored, occlude
from bowlsight.training.networks import Landmarker
from bowlsight.training.recipes import Recipe
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, move, warp
from bowlsight.vision.landmarks import framing, upright_angle
from bowlsight.vision.overlay import draw_landmarks


class LandmarkTask(Task):
    name = "landmarks"
    network: Landmarker

    def __init__(self, recipe: Recipe, examples: Sequence[Example]) -> None:
        super().__init__()
        self.recipe, self.network = recipe, Landmarker(recipe)
        labelled = [example for example in examples if example.landmarks]
        self._train = in_split(labelled, "train")
        self._val = [self._framed(e.image(), np.array(e.landmarks)) for e in in_split(labelled, "val")]
        self.samples_per_epoch = len(self._train)

    def sample(self, index: int, rng: Generator) -> Sample:
        image, landmarks = self._framed(*maybe_mirrored(self._train[index], rng), jitter=rng.standard_normal(4))
        if rng.random() < 0.6:
            image, landmarks = looked_at_aslant(image, landmarks, rng.normal(0, 0.08))
            image, landmarks = any_conditions(crop_tightly(image, rng, chance=0.3), landmarks, rng)
        return {"image": occlude(image, rng, chance=0.15), "landmarks": landmarks.astype(np.float32)}

    def forward(self, batch: Batch) -> Tensor:
        points, logits, cells = self.network.locate(batch["image"])
        truth, stride = batch["landmarks"], self.network.stride
        # Errors count against the distance between the eyes, as they do in alignment.
        eyes = truth[:, scheme.OUTER_EYE_CORNERS].diff(dim=1).norm(dim=-1).clamp(min=0.15 * self.recipe.size)
        distance = 10 * ((points - truth).norm(dim=-1) / eyes).mean()
        # The distance alone would let a heat map spread over both ears and average out between them.
        bump = (-(truth[:, :, None] - cells).square().sum(dim=-1) / (2 * (0.7 * stride) ** 2)).softmax(dim=-1)
        return distance - 0.5 * torch.sum(bump * logits.log_softmax(dim=-1), dim=-1).mean()

    def validate(self) -> Figures:
        """`error` is the mean distance, in percent of the distance between the outer eye corners."""
        truth = np.stack([landmarks for _, landmarks in self._val])
        left, right = truth[:, scheme.OUTER_EYE_CORNERS].swapaxes(0, 1)
        distances = np.linalg.norm(self.predict(image for image, _ in self._val) - truth, axis=-1)
        percent = 100 * distances / np.maximum(np.linalg.norm(left - right, axis=-1, keepdims=True), 1)
        return {"error": float(percent.mean()), "error_eyes": float(percent[:, scheme.GROUPS["eyes"]].mean())}

    def pictures(self) -> list[Image]:
        images = [image.copy() for image, _ in self._val[:16]]
        for image, landmarks in zip(images, self.predict(images), strict=True):
            draw_landmarks(image, landmarks)
        return images

    def _framed(self, image: Image, landmarks: Floats, jitter: Floats | None = None) -> tuple[Image, Floats]:
        """The crop that the pipeline would cut, with the detector's typical errors scaled by `jitter`."""
        turn, zoom, *shift = np.zeros(4) if jitter is None else np.clip(jitter, -2.5, 2.5)
        box = scheme.box_around(landmarks)
        sides = (box[2:] - box[:2]) * np.exp(0.12 * zoom)
        centre = (box[:2] + box[2:]) / 2 + 0.05 * sides * shift
        angle = upright_angle(scheme.eyes_and_nose(landmarks)) + 0.18 * turn
        size = self.recipe.size
        transform = framing(np.concatenate([centre - sides / 2, centre + sides / 2]), angle, size)
        return warp(image, transform, size, size), move(landmarks, transform)
