"""Drawn dogs whose identity, landmarks, ear position and mouth state are known.

They stand in for photos where nothing may be downloaded, and say nothing about accuracy on real dogs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image, move, similarity

CAST = {"Mabel": 3, "Rex": 29, "Biscuit": 12, "Scout": 30}
"""Seeds picked to look unalike: to a model trained on photos, drawn dogs are all of one breed."""

BLACK, WHITE, TONGUE = (20, 16, 16), (238, 234, 226), (222, 110, 125)
COATS = [(35, 30, 30), (95, 60, 35), (175, 105, 50), (220, 180, 115), (235, 228, 215), (130, 130, 138), (150, 65, 35)]
EAR = [0, 2, 4, 6, 8, 10, 12]

# The left half and the midline, with the eyes two units apart and the origin between them.
FACE = {
    14: (-0.4, -0.75), 16: (-0.72, 0.05), 18: (-1.28, 0), 20: (-1, -0.22), 22: (-1, 0.24),
    24: (0, 0.55), 25: (0, 1.15), 26: (-0.36, 1.22), 28: (-0.42, 0.7), 30: (-1.1, 0.7), 32: (0, 1.5),
    33: (-0.42, 1.52), 35: (0, 1.82), 36: (-0.8, 1.55), 38: (0, 2.05), 39: (-1, 1.85), 41: (0, 2.15),
    42: (0, 2.4), 43: (-0.55, 2.12), 45: (0, 2.12),
}  # fmt: skip
PRICKED_EAR = [(-0.8, -1.6), (-1.1, -2.3), (-1.45, -2.85), (-1.9, -3.3), (-2.15, -2.5), (-2.15, -1.7), (-1.8, -0.8)]
HANGING_EAR = [(-1.1, -1.5), (-1.55, -0.9), (-1.75, 0), (-2.3, 0.9), (-2.75, -0.1), (-2.5, -1.1), (-1.7, -1.5)]


@dataclass(frozen=True)
class Pose:
    ears: float = 0.0
    """From 0, at rest, to 1, flattened."""
    mouth: float = 0.0
    """From 0, shut, to 1, wide open."""
    roll: float = 0.0
    """Radians."""
    size: float = 0.6
    """The width of the head, as a share of the picture's shorter side."""
    centre: tuple[float, float] = (0.5, 0.48)

    @classmethod
    def random(cls, rng: Generator) -> "Pose":
        x, y = rng.uniform(0.42, 0.58, 2)
        mouth = max(0.0, rng.uniform(-1, 1))
        return cls(rng.uniform(0, 1), mouth, rng.normal(0, 0.15), rng.uniform(0.45, 0.7), (x, y))


@dataclass(frozen=True)
class Drawing:
    image: Image
    landmarks: Floats
    pose: Pose


class DrawnDog:
    """The same seed always gives the same dog."""

    def __init__(self, seed: int, pricked_ears: bool = False) -> None:
        rng = default_rng([seed, 0])
        self.seed = seed
        self._coat, self._ears, self._muzzle, *inks = (_colour(rng) for _ in range(6))
        self._iris = tuple(rng.uniform((50, 30, 10), (170, 130, 110)))
        self._width, self._length = rng.uniform(0.88, 1.15), rng.uniform(0.8, 1.25)
        self._ear = np.array(PRICKED_EAR if rng.random() < 0.5 or pricked_ears else HANGING_EAR) * rng.uniform(
            0.92, 1.05
        )
        self._patches = [
            (_oval(rng.uniform(-1.05, 1.05, 2), rng.uniform(0.2, 0.7, 2)), inks[patch % 3]) for patch in range(6)
        ]

    def album(self, count: int, start: int = 0) -> Iterator[Drawing]:
        """Numbered drawings, each in its own pose and room."""
        for number in range(start, start + count):
            rng = default_rng([self.seed, 1, number])
            yield self.draw(room(rng), Pose.random(rng))

    def draw(self, background: Image, pose: Pose) -> Drawing:
        image = background.copy()
        height, width = image.shape[:2]
        scale = pose.size * min(width, height) / 5.5
        place = similarity(np.zeros(2), np.multiply(pose.centre, (width, height)), scale, pose.roll)
        points = self._landmarks(pose)
        for outline, colour in self._shapes(points, pose):
            polygon = np.round(move(outline, place) * 16).astype(np.int32)
            cv2.fillPoly(image, [polygon], colour, cv2.LINE_AA, shift=4)
            cv2.polylines(image, [polygon], True, [0.75 * channel for channel in colour], 1, cv2.LINE_AA, shift=4)
        return Drawing(image, move(points, place), pose)

    def _landmarks(self, pose: Pose) -> Floats:
        points = np.zeros((scheme.POINTS, 2))
        points[list(FACE)] = list(FACE.values())
        points[24:, 1] *= self._length
        points[[41, 42, 45], 1] += pose.mouth * np.array([0.6, 0.6, 0.85])
        base = self._ear[[0, -1]].mean(axis=0)
        flatten = similarity(base, base, 1 - 0.25 * pose.ears, 0.6 * pose.ears * np.sign(self._ear[3, 1]))
        points[EAR] = move(self._ear, flatten) * (self._width, 1)
        for left, right in scheme.PAIRS:
            points[right] = points[left] * (-1, 1)
        return points

    def _shapes(self, points: Floats, pose: Pose) -> Iterator[tuple[Floats, Sequence[float]]]:
        """Back to front."""
        yield _oval((0, 3.6), (1.9 * self._width, 2.4)), [0.85 * channel for channel in self._coat]
        yield _oval((0, 0.1), (1.95 * self._width, 2.0)), self._coat
        yield from self._patches
        yield points[EAR], self._ears
        yield points[np.add(EAR, 1)], self._ears
        yield _oval(points[42] - (0, 0.5), (0.7, 0.5)), self._muzzle
        yield points[[39, 38, 40, 41]], BLACK
        if pose.mouth:
            yield _oval((points[38] + points[45]) / 2, (0.3, (points[45, 1] - points[38, 1]) / 2)), TONGUE
        yield points[[24, 28, 36, 39, 43, 38, 44, 40, 37, 29]], self._muzzle
        yield points[[25, 26, 33, 35, 34, 27]], BLACK
        for eye in scheme.eyes_and_nose(points)[:2]:
            yield _oval(eye, (0.3, 0.24)), WHITE
            yield _oval(eye, (0.22, 0.22)), self._iris
            yield _oval(eye, (0.12, 0.12)), BLACK


def room(rng: Generator, width: int = 320, height: int = 240) -> Image:
    """Soft blotches of colour with a few hard edges."""
    image = cv2.resize(rng.integers(60, 220, (3, 4, 3), dtype=np.uint8), (width, height))
    for _ in range(4):
        one, other = rng.integers(0, (width, height), (2, 2)).tolist()
        cv2.rectangle(image, one, other, rng.integers(40, 230, 3).tolist(), cv2.FILLED)
    return image


def _colour(rng: Generator) -> list[float]:
    return list(np.clip(COATS[rng.integers(len(COATS))] + rng.normal(0, 10, 3), 0, 255))


def _oval(centre: Sequence[float] | Floats, radii: Sequence[float] | Floats) -> Floats:
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.column_stack([np.cos(turn), np.sin(turn)]) * radii + centre
