"""Trains a landmark model, for any scheme."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from bowlsight.datasets.example import Example, in_split
from bowlsight.datasets.schemes import DOGFLW, Scheme
from bowlsight.evaluation.landmarks import Placed, crop_box, yardstick
from bowlsight.simulation.camera import any_conditions, looked_at_aslant
from bowlsight.training.augment import crop_tightly, maybe_mirrored, occlude, retouch
from bowlsight.training.networks import Landmarker
from bowlsight.training.recipes import LandmarkRecipe
from bowlsight.training.regressors import Ensemble, PlainRegressor, Regressor
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision.geometry import Floats, Image, move, move_back, scale_of, warp
from bowlsight.vision.landmarks import framing, upright_angle
from bowlsight.vision.overlay import draw_points
from bowlsight.vision.scheme import eyes_and_nose

STILL = np.zeros(4)
JITTER = {"bowl": (1, 1, 1, 1), "dogflw": (1, 0, 0, 0), "turns": (0.5, 0, 0, 0), "none": (0, 0, 0, 0)}
"""Of the turn, the zoom and the shift, against the detector's typical errors."""


def landmark_network(recipe: LandmarkRecipe, scheme: Scheme = DOGFLW) -> Landmarker | Regressor:
    if recipe.network == "ensemble":
        return Ensemble(recipe, scheme)
    kind = Landmarker if recipe.network == "heat maps" else PlainRegressor if recipe.convolutions else Regressor
    return kind(recipe, len(scheme.points))


class LandmarkTask(Task):
    name = "landmarks"
    recipe: LandmarkRecipe
    network: Landmarker | Regressor

    def __init__(
        self, recipe: LandmarkRecipe, examples: Sequence[Example], scheme: Scheme = DOGFLW, upright: bool = True
    ) -> None:
        """The pipeline turns a face `upright` before it looks for landmarks. The papers do not."""
        super().__init__()
        self.recipe, self.network = recipe, landmark_network(recipe, scheme)
        self._scheme, self._upright = scheme, upright
        labelled = [example for example in examples if example.landmarks]
        self._train = in_split(labelled, "train")
        self._val = [self._framed(e.image(), np.array(e.landmarks))[:2] for e in in_split(labelled, "val")]
        self.samples_per_epoch = len(self._train)

    def prepare(self) -> None:
        if isinstance(self.network, Regressor):
            shapes = np.ma.masked_invalid(
                [self._framed(e.image(), np.array(e.landmarks))[1] for e in self._train[:200]]
            )
            self.network.start_from(torch.tensor(shapes.mean(axis=0).filled(self.recipe.size / 2)))

    def sample(self, index: int, rng: Generator) -> Sample:
        example, style = self._train[index], self.recipe.augmentation
        if style == "dogflw" and rng.random() < 0.5:  # the paper doubles its set with changed copies
            style = "none"
        if style == "bowl" and self._scheme.pairs is not None:
            photo, landmarks = maybe_mirrored(example, rng, self._scheme.mirrored)
        else:
            photo, landmarks = example.image(), np.array(example.landmarks)
        image, landmarks, _ = self._framed(photo, landmarks, rng.standard_normal(4).clip(-2.5, 2.5) * JITTER[style])
        if style == "dogflw":
            image = retouch(image, rng)
        if style == "bowl":
            image, landmarks = _through_a_bowl_camera(image, landmarks, rng)
        # Errors count against the distance between the eyes, as they do in alignment.
        unit = max(yardstick(landmarks, self._scheme, self.recipe.size), 0.15 * self.recipe.size)
        weights = np.isfinite(landmarks[:, 0]).astype(np.float32)
        return {
            "image": image, "landmarks": np.nan_to_num(landmarks).astype(np.float32), "unit": np.float32(unit),
            "weights": weights / weights.mean(),
        }  # fmt: skip

    def forward(self, batch: Batch) -> Tensor:
        truth, weights = batch["landmarks"], batch["weights"]
        if isinstance(self.network, Regressor):
            errors = torch.stack(self.network.stages(batch["image"])) - truth
            return (weights * (100 * errors / self.recipe.size).square().mean(dim=-1)).mean()
        points, logits, cells = self.network.locate(batch["image"])
        distance = 10 * (points - truth).norm(dim=-1) / batch["unit"][:, None]
        # The distance alone would let a heat map spread over both ears and average out between them.
        spread = 2 * (0.7 * self.network.stride) ** 2
        bump = (-(truth[:, :, None] - cells).square().sum(dim=-1) / spread).softmax(dim=-1)
        return (weights * (distance - 0.5 * torch.sum(bump * logits.log_softmax(dim=-1), dim=-1))).mean()

    def validate(self) -> Figures:
        """`error` is the mean distance, in percent of the scheme's yardstick."""
        truth, size = np.stack([landmarks for _, landmarks in self._val]), self.recipe.size
        errors = self.predict(image for image, _ in self._val) - truth
        units = np.array([[yardstick(landmarks, self._scheme, size)] for landmarks in truth])
        figures = {"error": float(100 * np.nanmean(np.linalg.norm(errors, axis=-1) / units))}
        if isinstance(self.network, Regressor):
            figures["val_loss"] = float(np.nanmean((100 * errors / size) ** 2))
        return figures

    def place(self, examples: Sequence[Example]) -> list[Placed]:
        crops = [self._framed(example.image(), np.array(example.landmarks)) for example in examples]
        return [
            Placed(example, move_back(found, transform), self.recipe.size / scale_of(transform))
            for example, (_, _, transform), found in zip(
                examples, crops, self.predict(crop[0] for crop in crops), strict=True
            )
        ]

    def pictures(self) -> list[Image]:
        images = [image.copy() for image, _ in self._val[:16]]
        for image, landmarks in zip(images, self.predict(images), strict=True):
            draw_points(image, landmarks)
        return images

    def _framed(self, image: Image, landmarks: Floats, jitter: Floats = STILL) -> tuple[Image, Floats, Floats]:
        """The crop, its landmarks, and the transform that made them."""
        turn, zoom, *shift = jitter
        box = crop_box(image, landmarks)
        sides = (box[2:] - box[:2]) * np.exp(0.12 * zoom)
        centre = (box[:2] + box[2:]) / 2 + 0.05 * sides * shift
        can_turn = self._upright and np.isfinite(features := eyes_and_nose(landmarks)).all()
        angle, size = (upright_angle(features) if can_turn else 0) + 0.18 * turn, self.recipe.size
        transform = framing(np.concatenate([centre - sides / 2, centre + sides / 2]), angle, size)
        return warp(image, transform, size, size), move(landmarks, transform), transform


def _through_a_bowl_camera(image: Image, landmarks: Floats, rng: Generator) -> tuple[Image, Floats]:
    if rng.random() < 0.6:
        image, landmarks = looked_at_aslant(image, landmarks, rng.normal(0, 0.08))
        image, landmarks = any_conditions(crop_tightly(image, rng, chance=0.3), landmarks, rng)
    return occlude(image, rng, chance=0.15), landmarks
