"""Readings with no photos behind them."""

from functools import cache

import numpy as np

from bowlsight.evaluation.households import households
from bowlsight.evaluation.readings import Reading, View
from bowlsight.evaluation.trials import calibrate
from bowlsight.vision.geometry import unit


@cache
def readings(seed, noise=0.6, floor=0.0, dogs=60, photos=6):
    """`floor` is how much an embedding says about the background."""
    rng = np.random.default_rng(seed)

    def views(face):
        conditions = {"day": (face, noise), "night": (face, 2 * noise), "same_scene": (face + floor, noise)}
        return {
            name: View(unit(mean + spread * rng.standard_normal(32))) for name, (mean, spread) in conditions.items()
        }

    return [
        Reading(f"{dog}/{n}", str(dog), views(face))
        for dog, face in enumerate(rng.standard_normal((dogs, 32)))
        for n in range(photos)
    ]


def calibrated(photos):
    return calibrate(list(households(photos)))
