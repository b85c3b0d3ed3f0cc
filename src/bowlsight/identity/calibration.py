"""Thresholds for stated error rates."""

from collections.abc import Iterable, Sequence

import numpy as np

from bowlsight.release import Thresholds

STRANGER_RATE = 0.02
"""Of the usable frames of dogs from outside, look-alikes among them."""
WRONG_RATE = 0.002
LEAST_MARGIN = 0.05


def fit_thresholds(
    outsiders: Iterable[Sequence[float]], mix_ups: Iterable[tuple[float, float]], asked: int
) -> Thresholds:
    """`outsiders` has their similarities in each condition, and the threshold holds in the worst.

    The margin then refuses enough of the `mix_ups` (similarity and lead) among `asked` frames of pets.
    """
    quantiles = (np.quantile(scores or [1.0], 1 - STRANGER_RATE, method="higher") for scores in outsiders)
    threshold = _just_above(float(max(quantiles)))
    leads = sorted((lead for similarity, lead in mix_ups if similarity >= threshold), reverse=True)
    refused = leads[int(WRONG_RATE * asked) :]
    return Thresholds(similarity=threshold, margin=max(_just_above(max(refused, default=0)), LEAST_MARGIN))


def _just_above(value: float) -> float:
    return round(value + 1e-4, 4)
