import numpy as np
import pytest

from bowlsight.evaluation.households import Rates, calibrate, score
from bowlsight.evaluation.pairs import pair_figures
from bowlsight.evaluation.readings import Reading
from bowlsight.registry.gate import judge
from bowlsight.release import Thresholds
from bowlsight.vision.geometry import unit


def readings(seed, noise=0.6):
    rng = np.random.default_rng(seed)

    def seen(face, noise):
        return unit(face + noise * rng.standard_normal(32))

    return [
        Reading(f"{dog}/{number}", str(dog), {"day": seen(face, noise), "night": seen(face, 2 * noise)})
        for dog, face in enumerate(rng.standard_normal((80, 32)))
        for number in range(6)
    ]


def test_thresholds_keep_their_stranger_rate_on_other_dogs():
    scorecard = score(readings(seed=2), calibrate(readings(seed=1)))
    assert 0.003 < max(rates.stranger_named for rates in scorecard.values()) < 0.02
    assert scorecard["day"].right > 0.95 > scorecard["night"].right
    assert scorecard["day"].wrong < 0.005


def test_naming_everybody_shows_as_strangers_and_mix_ups():
    rates = score(readings(seed=1, noise=3), Thresholds(similarity=-1, margin=0))["day"]
    assert rates.stranger_named == 1
    assert rates.wrong == pytest.approx(1 - rates.right)
    assert rates.wrong > 0.1


def test_a_release_that_sees_no_face_scores_nothing():
    blind = [Reading(r.source, r.dog, {"day": None, "night": None}) for r in readings(seed=1)]
    assert score(blind, calibrate(blind))["day"] == Rates(right=0, wrong=0, stranger_named=0)


@pytest.mark.parametrize(("degrees", "expected"), [([0, 10, 90, 100], (1, 0)), ([0, 90, 10, 100], (0, 0.75))])
def test_pair_figures(degrees, expected):
    vectors = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    assert pair_figures(vectors, vectors, list("aabb")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("night", "passed", "reason"),
    [
        ((0.9, 0.002, 0.01), True, "night right 0.900 against 0.800"),
        ((0.8, 0.001, 0.01), True, "night wrong"),
        ((0.8, 0.002, 0.01), False, "no better"),
        ((0.99, 0.01, 0.01), False, "night wrong 0.010 against 0.002"),
        ((0.99, 0.002, 0.05), False, "night stranger_named"),
        ((0.1, 0, 0), False, "night right"),
    ],
)
def test_the_gate(night, passed, reason):
    champion = Rates(right=0.8, wrong=0.002, stranger_named=0.01)
    challenger = Rates(**dict(zip(Rates.model_fields, night, strict=True)))
    verdict = judge({"day": champion, "night": challenger}, {"day": champion, "night": champion})
    assert verdict.passed == passed
    assert reason in verdict.reason
