"""What a bowl's camera would send: 720p, with a dog's face in view."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np

from bowlsight.simulation.camera import speckle
from bowlsight.simulation.dogs import DrawnDog, Pose, room
from bowlsight.vision.geometry import Image
from bowlsight.vision.photos import decode, encode, photos_in
from bowlsight.vision.pipeline import Pipeline

WIDTH, HEIGHT, QUALITY = 1280, 720, 85


def frames(pipeline: Pipeline, count: int, photos: Path | None) -> list[bytes]:
    """Distinct JPEGs, each with one usable face. From real photos if there is a folder of them, and else drawn."""
    found: list[bytes] = []
    for image in _enlarged(photos) if photos else _drawn():
        if [face.rejected for face in pipeline.run(image).faces] == [None]:
            found.append(encode(image, QUALITY))
        if len(found) == count:
            break
    return found


def _enlarged(folder: Path) -> Iterator[Image]:
    """Each stands in a drawn room. A sensor's noise keeps the file at a camera's size."""
    rng = np.random.default_rng(0)
    for path in cycle(photos_in(folder)[::3]):
        photo = decode(path.read_bytes())
        frame = room(rng, WIDTH, HEIGHT)
        width = min(WIDTH, photo.shape[1] * HEIGHT // photo.shape[0])
        left = rng.integers(WIDTH - width + 1)
        frame[:, left : left + width] = cv2.resize(photo, (width, HEIGHT), interpolation=cv2.INTER_CUBIC)
        yield speckle(frame, 3, rng)


def _drawn() -> Iterator[Image]:
    rng = np.random.default_rng(0)
    while True:
        yield speckle(DrawnDog(int(rng.integers(1000))).draw(room(rng, WIDTH, HEIGHT), Pose.random(rng)).image, 3, rng)
