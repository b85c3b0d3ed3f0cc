"""Whether a challenger may replace the champion."""

from itertools import product

from pydantic import BaseModel

from bowlsight.evaluation.scorecard import Scorecard

GAIN = {"right": 1, "wrong": -1, "stranger_named": -1}
"""The direction in which each rate is better."""


class Verdict(BaseModel, frozen=True):
    passed: bool
    reason: str

    def __str__(self) -> str:
        return f"{'passed' if self.passed else 'failed'}: {self.reason}"


def judge(challenger: Scorecard, champion: Scorecard) -> Verdict:
    """No worse on any rate for single frames, in any condition, and better on one."""
    better, worse = [], []
    for condition, name in product(challenger, GAIN):
        new, old = (scorecard[condition].flat()[f"frames/{name}"] for scorecard in (challenger, champion))
        change = f"{condition} {name} {new:.3f} against {old:.3f}"
        if GAIN[name] * (new - old) > 0:
            better.append(change)
        elif new != old:
            worse.append(change)
    if worse:
        return Verdict(passed=False, reason=f"worse than the champion on {', '.join(worse)}")
    if not better:
        return Verdict(passed=False, reason="no better than the champion")
    return Verdict(passed=True, reason=f"better than the champion on {', '.join(better)}")
