"""What a bowl's camera does to a picture: a wide lens, odd light, infrared, motion and noise."""

import cv2
import numpy as np
from numpy.random import Generator

from bowlsight.vision.geometry import Floats, Image

NO_POINTS = np.zeros((0, 2))


def any_conditions(image: Image, points: Floats, rng: Generator) -> tuple[Image, Floats]:
    """The picture under random conditions, and where its points went."""
    if rng.random() < 0.35:
        image, points = fisheye(image, points, rng.uniform(0.04, 0.22))
    image = infrared(image, rng) if rng.random() < 0.3 else relight(image, rng)
    if rng.random() < 0.35:
        image = soften(image, rng.uniform(0.35, 0.9))
    if rng.random() < 0.12:
        image = shake(image, rng.uniform(0.01, 0.045), rng)
    if rng.random() < 0.4:
        image = speckle(image, rng.uniform(1, 8), rng)
    return image, points


def at_night(image: Image, rng: Generator) -> Image:
    image, _ = fisheye(image, NO_POINTS, rng.uniform(0.05, 0.2))
    return speckle(soften(infrared(image, rng), rng.uniform(0.4, 0.7)), rng.uniform(3, 7), rng)


def fisheye(image: Image, points: Floats, strength: float) -> tuple[Image, Floats]:
    """Barrel distortion that leaves the middle of the longer edge in place."""
    height, width = image.shape[:2]
    centre, radius = np.array([width - 1, height - 1], dtype=np.float32) / 2, max(width, height) / 2
    x, y = np.arange(width, dtype=np.float32) - centre[0], np.arange(height, dtype=np.float32)[:, None] - centre[1]

    def stretch(squared_distance: Floats) -> Floats:
        return (1 + strength * squared_distance / radius**2) / (1 + strength)

    factor = stretch(x * x + y * y).astype(np.float32)
    bent = cv2.remap(image, x * factor + centre[0], y * factor + centre[1], cv2.INTER_LINEAR)
    after = np.linspace(1e-3, 4 * radius, 256)
    shrink = np.interp(np.linalg.norm(points - centre, axis=-1), after * stretch(after**2), 1 / stretch(after**2))
    return bent, centre + (points - centre) * shrink[..., np.newaxis]


def looked_at_aslant(image: Image, points: Floats, tilt: float) -> tuple[Image, Floats]:
    """From above, or below if `tilt` is negative. The near edge grows by about that share; the far one shrinks."""
    height, width = image.shape[:2]
    centred = np.array([[1, 0, -width / 2], [0, 1, -height / 2], [0, 0, 1]])
    view = np.linalg.inv(centred) @ [[1, 0, 0], [0, 1 - abs(tilt) / 2, 0], [0, 2 * tilt / height, 1]] @ centred
    moved = points @ view[:, :2].T + view[:, 2]
    return cv2.warpPerspective(image, view, (width, height)), moved[..., :2] / moved[..., 2:]


def infrared(image: Image, rng: Generator) -> Image:
    """Grey and flat, with the reds brighter than the eye sees them."""
    mix = np.tile(rng.dirichlet([8, 10, 2]), (3, 1))
    return _expose(image, mix, contrast=rng.uniform(0.35, 1.0), brightness=rng.uniform(0.7, 1.2))


def relight(image: Image, rng: Generator) -> Image:
    saturation = rng.uniform(0.7, 1.25)
    mix = (saturation * np.eye(3) + (1 - saturation) / 3) * rng.uniform(0.92, 1.08, (3, 1))
    return _expose(image, mix, contrast=rng.uniform(0.7, 1.2), brightness=rng.uniform(0.7, 1.25))


def soften(image: Image, resolution: float) -> Image:
    height, width = image.shape[:2]
    small = (max(1, round(width * resolution)), max(1, round(height * resolution)))
    return cv2.resize(cv2.resize(image, small, interpolation=cv2.INTER_AREA), (width, height))


def shake(image: Image, share_of_width: float, rng: Generator) -> Image:
    reach = max(1, round(share_of_width * image.shape[1] / 2))
    angle = rng.uniform(0, np.pi)
    dx, dy = round(reach * np.cos(angle)), round(reach * np.sin(angle))
    kernel = np.zeros((2 * reach + 1, 2 * reach + 1), np.float32)
    cv2.line(kernel, (reach - dx, reach - dy), (reach + dx, reach + dy), (1,))
    return cv2.filter2D(image, -1, kernel / kernel.sum())


def speckle(image: Image, deviation: float, rng: Generator) -> Image:
    noise = deviation * rng.standard_normal(image.shape[:2], dtype=np.float32)
    return cv2.add(image, cv2.merge([np.floor(noise).astype(np.int16)] * 3), dtype=cv2.CV_8U)


def _expose(image: Image, mix: Floats, contrast: float, brightness: float) -> Image:
    offset = np.full(3, (1 - contrast) * np.mean(cv2.mean(image)[:3]))
    return cv2.transform(image, brightness * np.column_stack([contrast * mix, offset]))
