"""Steps 3, 4a and 6: is this geometry a dog's face, seen well enough to name?"""

from statistics import fmean

import numpy as np

from bowlsight.release import Limits
from bowlsight.vision import scheme
from bowlsight.vision.align import CROP_SIZE, fill
from bowlsight.vision.detect import Detection
from bowlsight.vision.face import Face, Stage
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Floats, as_complex, move
from bowlsight.vision.quality import is_blurred


def failed_stage(frame: Frame, face: Face, limits: Limits) -> Stage | None:
    passed = {
        Stage.QUALITY: not is_blurred(face.crop, limits),
        Stage.DETECTION: face.detection.score >= limits.min_confident_score,
        Stage.EYES: has_eyes(face.detection, limits),
        Stage.STRUCTURE: has_structure(face.landmarks, limits),
        Stage.ALIGNMENT: fill(frame, face.to_crop) <= limits.max_fill,
        Stage.POSE: has_pose(move(face.landmarks, face.to_crop), limits),
    }
    return next((stage for stage in Stage if not passed[stage]), None)


def has_eyes(detection: Detection, limits: Limits) -> bool:
    """A pair that the detector believes in, far enough apart to hold detail; level and high if the release asks."""
    eyes, (top, bottom) = detection.eyes_and_nose[:2], detection.box[1::2]
    across, down = np.abs(eyes[1] - eyes[0])
    return bool(
        detection.confidences[:2].min() >= limits.min_eye_confidence
        and np.hypot(across, down) >= limits.min_eye_distance
        and (limits.max_eye_slope is None or down <= limits.max_eye_slope * across)
        and (limits.max_eye_depth is None or eyes[:, 1].max() - top <= limits.max_eye_depth * (bottom - top))
    )


def has_structure(landmarks: Floats, limits: Limits) -> bool:
    """Two eyes and a nose, each compact and all apart, at any rotation."""
    points = as_complex(landmarks)
    clusters = [points[group].tolist() for group in (scheme.LEFT_EYE, scheme.RIGHT_EYE, scheme.NOSE)]
    left, right, nose = centres = [sum(cluster) / len(cluster) for cluster in clusters]
    spread = max(
        fmean(abs(point - centre) for point in cluster) for cluster, centre in zip(clusters, centres, strict=True)
    )
    muzzle = abs((left + right) / 2 - nose)
    return bool(spread < limits.max_cluster_spread * muzzle and abs(left - right) >= limits.min_eye_separation * muzzle)


def has_pose(aligned: Floats, limits: Limits) -> bool:
    """The landmarks span the crop, and neither eye is squeezed by a turn of the head."""
    coverage = np.ptp(aligned, axis=0).min() / CROP_SIZE
    narrow, wide = sorted(np.ptp(aligned[eye, 0]) for eye in (scheme.LEFT_EYE, scheme.RIGHT_EYE))
    return bool(coverage >= limits.min_coverage and wide <= limits.max_yaw_ratio * narrow)
