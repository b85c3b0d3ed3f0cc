"""Thresholds for stated error rates."""

import numpy as np

from bowlsight.release import Thresholds
from bowlsight.vision.geometry import Floats

STRANGER_RATE = 0.01
WRONG_RATE = 0.002
LEAST_MARGIN = 0.05


def threshold_for(strangers: Floats, rate: float = STRANGER_RATE) -> float:
    """The lowest threshold that lets at most `rate` of these similarities through."""
    return round(float(np.quantile(strangers, 1 - rate, method="higher")) + 1e-4, 4)


def fit_thresholds(strangers: list[Floats], wrong_similarities: Floats, wrong_leads: Floats, asked: int) -> Thresholds:
    """`strangers` has one array for each light, and the threshold holds in the worst of them.

    The margin then refuses enough of the mix-ups between housemates, out of `asked` photos of pets.
    """
    similarity = max(threshold_for(scores) for scores in strangers)
    leads = np.sort(wrong_leads[wrong_similarities >= similarity])[::-1]
    allowed = int(WRONG_RATE * asked)
    margin = round(float(leads[allowed]) + 1e-4, 4) if len(leads) > allowed else 0.0
    return Thresholds(similarity=similarity, margin=max(margin, LEAST_MARGIN))
