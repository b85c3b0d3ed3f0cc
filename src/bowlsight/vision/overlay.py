"""Draws what the pipeline saw."""

from collections.abc import Sequence

import cv2
import numpy as np

from bowlsight.vision import scheme
from bowlsight.vision.align import CROP_SIZE
from bowlsight.vision.detect import Detection
from bowlsight.vision.face import Findings
from bowlsight.vision.geometry import Floats, Image, move, rescale

PASSED, REJECTED, EYE = (60, 220, 90), (255, 150, 30), (255, 40, 40)
GROUP_COLOURS = {
    "ears": (255, 215, 0),
    "brows": (255, 255, 255),
    "eyes": (0, 225, 255),
    "nose": (255, 90, 255),
    "muzzle": (130, 255, 130),
    "mouth": (110, 140, 255),
}
HEIGHT = 3 * CROP_SIZE


def overlay(frame: Image, findings: Findings, more: Sequence[Image] = ()) -> Image:
    """The frame with boxes, eyes and landmarks, and to its right the aligned crops and any more of their size."""
    scale = min(HEIGHT / frame.shape[0], 3 * HEIGHT / frame.shape[1])
    picture, crops = rescale(frame, scale), []
    for face in findings.faces:
        colour = REJECTED if face.rejected else PASSED
        draw_detection(picture, face.detection.scaled(scale), colour)
        draw_landmarks(picture, face.landmarks * scale)
        label = f"{face.detection.score:.2f} {face.rejected or 'passed'}"
        _write(picture, label, face.detection.box[:2] * scale, colour)
        crops.append(face.crop.copy())
        draw_landmarks(crops[-1], move(face.landmarks, face.to_crop))
        _write(crops[-1], label, np.zeros(2), colour)
    if not crops:
        _write(picture, f"rejected: {findings.rejected}", np.zeros(2), REJECTED)
        return picture
    crops += more
    columns = [picture, *(np.vstack(crops[start : start + 3]) for start in range(0, len(crops), 3))]
    return np.hstack([np.pad(column, [(0, HEIGHT - len(column)), (0, 0), (0, 0)]) for column in columns])


def contact_sheet(images: Sequence[Image], columns: int = 4) -> Image:
    padded = [*images, *[np.zeros_like(images[0])] * (-len(images) % columns)]
    return np.vstack([np.hstack(padded[start : start + columns]) for start in range(0, len(padded), columns)])


def draw_detection(image: Image, detection: Detection, colour: Sequence[int] = PASSED) -> None:
    cv2.rectangle(image, _pixel(detection.box[:2]), _pixel(detection.box[2:]), colour, 2)
    for eye in detection.eyes_and_nose[:2]:
        cv2.circle(image, _pixel(eye), 4, EYE, cv2.FILLED, cv2.LINE_AA)


def draw_landmarks(image: Image, landmarks: Floats) -> None:
    for group, points in scheme.GROUPS.items():
        draw_points(image, landmarks[points], GROUP_COLOURS[group])


def draw_points(image: Image, points: Floats, colour: Sequence[int] = PASSED) -> None:
    for point in points[np.isfinite(points[:, 0])]:
        cv2.circle(image, _pixel(point), 2, colour, cv2.FILLED, cv2.LINE_AA)


def _write(image: Image, text: str, corner: Floats, colour: Sequence[int]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
    x, y = _pixel(np.maximum(corner, 0))
    cv2.rectangle(image, (x, y), (x + width + 8, y + height + 8), colour, cv2.FILLED)
    cv2.putText(image, text, (x + 4, y + height + 2), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)


def _pixel(point: Floats) -> tuple[int, int]:
    return round(float(point[0])), round(float(point[1]))
