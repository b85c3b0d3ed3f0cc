"""Figures that need no threshold."""

from collections.abc import Sequence

import numpy as np

from bowlsight.vision.geometry import Floats


def pair_figures(queries: Floats, gallery: Floats, dogs: Sequence[str | None]) -> tuple[float, float]:
    """Leave-one-out rank-1, and the equal error rate over all pairs. Row i of both arrays is the same photo."""
    labels = np.array(dogs)
    others = ~np.eye(len(labels), dtype=bool)
    same = (labels[:, None] == labels) & others
    similarity = np.where(others, queries @ gallery.T, -np.inf)
    rank1 = same[np.arange(len(labels)), similarity.argmax(axis=1)][same.any(axis=1)].mean()
    ranked = same[others][np.argsort(-similarity[others])]
    missed, accepted = 1 - np.cumsum(ranked) / ranked.sum(), np.cumsum(~ranked) / (~ranked).sum()
    return float(rank1), float(np.maximum(missed, accepted).min())
