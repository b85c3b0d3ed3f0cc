"""EigenCAM: where a network's last layer is most active, whatever label it gives."""

import cv2
import numpy as np

from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, Image

REGIONS = {
    "ears": [scheme.GROUPS["ears"][::2], scheme.GROUPS["ears"][1::2]],
    "eyes": [[*scheme.LEFT_EYE, 14], [*scheme.RIGHT_EYE, 15]],
    "muzzle": [[*scheme.NOSE, *scheme.GROUPS["muzzle"], *scheme.GROUPS["mouth"]]],
}
"""The points around each patch. Where two regions overlap, the later has the pixel."""
REGION_MARGIN = 0.04


def heat_map(activations: Floats, side: int) -> Floats:
    """From 0 to 1: each cell's projection on the first principal component."""
    cells = activations.reshape(-1, activations.shape[-1]).astype(float)
    centred = cells - cells.mean(axis=0)
    # From the cells' products with each other, since they are fewer than the channels.
    strengths, components = np.linalg.eigh(centred @ centred.T)
    projection = components[:, -1] * strengths[-1]
    # A component's sign is arbitrary. The crop is of a face, so the side that is stronger in the middle is taken.
    grid = projection.reshape(activations.shape[:2])
    middle = np.outer(*(np.hanning(length + 2)[1:-1] for length in grid.shape))
    heat = np.maximum(cv2.resize(grid if np.sum(grid * middle) >= 0 else -grid, (side, side)), 0)
    return heat / max(heat.max(), 1e-12)


def painted(crop: Image, heat: Floats) -> Image:
    colours = cv2.applyColorMap((255 * heat).astype(np.uint8), cv2.COLORMAP_TURBO)[..., ::-1]
    return cv2.addWeighted(crop, 0.55, colours, 0.45, 0)


def shares(heat: Floats, landmarks: Floats) -> dict[str, float]:
    """Of all the heat, what falls on each region."""
    owners = np.zeros(heat.shape, np.uint8)
    for number, patches in enumerate(REGIONS.values(), 1):
        for patch in patches:
            outline = cv2.convexHull(landmarks[patch].round().astype(np.int32))
            cv2.fillConvexPoly(owners, outline, (number,))
            cv2.polylines(owners, [outline], True, (number,), round(2 * REGION_MARGIN * len(heat)))
    total = max(heat.sum(), 1e-12)
    return {region: round(float(heat[owners == number].sum() / total), 3) for number, region in enumerate(REGIONS, 1)}
