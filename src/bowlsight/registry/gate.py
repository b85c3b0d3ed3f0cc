"""Whether a new release may replace the live one."""

from collections.abc import Sequence

from pydantic import BaseModel

from bowlsight.evaluation.paired import Difference


class Verdict(BaseModel, frozen=True):
    passed: bool
    reason: str

    def __str__(self) -> str:
        return f"{'passed' if self.passed else 'failed'}: {self.reason}"


def judge(differences: Sequence[Difference]) -> Verdict:
    """Worse in nothing, and better in something."""
    if worse := _listed(differences, "worse"):
        return Verdict(passed=False, reason=f"worse than the live release on {worse}")
    if better := _listed(differences, "better"):
        return Verdict(passed=True, reason=f"better than the live release on {better}")
    return Verdict(passed=False, reason="no better than the live release")


def judge_replay(differences: Sequence[Difference]) -> Verdict:
    worse = _listed(differences, "worse")
    return Verdict(passed=not worse, reason=f"worse than the live release on {worse}" if worse else "no worse")


def _listed(differences: Sequence[Difference], verdict: str) -> str:
    return ", ".join(str(difference) for difference in differences if difference.verdict == verdict)
