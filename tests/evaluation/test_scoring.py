import numpy as np
import pytest

from bowlsight.errors import Invalid
from bowlsight.evaluation.households import households
from bowlsight.evaluation.pairs import pair_figures
from bowlsight.evaluation.readings import CONDITIONS, Reading, View
from bowlsight.evaluation.scorecard import score
from bowlsight.identity.calibration import STRANGER_RATE, fit_thresholds
from bowlsight.release import Thresholds
from tests.evaluation.made_up import calibrated, readings


def test_thresholds_keep_their_rates_on_other_dogs():
    scorecard = score(readings(seed=2), calibrated(readings(seed=1)))
    day, night = scorecard["day"], scorecard["night"]
    assert 0.003 < day.frames.stranger_named.value < STRANGER_RATE < day.frames.look_alike_named.value
    assert day.frames.right.value > 0.95 > night.frames.right.value
    assert day.frames.wrong.value < 0.005
    assert night.frames.right.low < night.frames.right.value < night.frames.right.high < night.visits.right.value


def test_an_embedder_that_leans_on_the_background_gets_a_higher_threshold():
    assert calibrated(readings(seed=1, floor=1.0)).similarity > calibrated(readings(seed=1)).similarity + 0.1


def test_the_margin_refuses_the_mix_ups_that_the_threshold_lets_through():
    thresholds = fit_thresholds([[0.4] * 100], [(0.9, 0.3), (0.9, 0.2), (0.9, 0.1), (0.3, 0.9)], asked=500)
    assert (thresholds.similarity, thresholds.margin) == (0.4001, 0.2001)


def test_naming_everybody_shows_as_strangers_and_mix_ups():
    rates = score(readings(seed=1, noise=3), Thresholds(similarity=-1, margin=0))["day"].frames
    assert rates.stranger_named.value == 1
    assert 0.1 < rates.wrong.value == pytest.approx(1 - rates.right.value)


def test_a_release_that_sees_no_face_scores_nothing():
    blind = [Reading(r.source, r.dog, dict.fromkeys(CONDITIONS, View(None, "detection"))) for r in readings(seed=1)]
    day = score(blind, calibrated(blind))["day"]
    assert (day.found, day.rank1, day.frames.right.value, day.rejections) == (0, None, 0, {"detection": 360})


def test_no_caller_was_enrolled_and_no_stranger_lives_there():
    for home in households(readings(seed=1, dogs=6)):
        enrolled = {photo.source for album in home.enrolled.values() for photo in album}
        for role, photos in home.callers:
            assert (photos[0].dog in home.enrolled) == (role == "pet")
            assert not enrolled & {photo.source for photo in photos}


@pytest.mark.parametrize(("dogs", "photos"), [(1, 9), (9, 1)])
def test_too_little_to_evaluate(dogs, photos):
    with pytest.raises(Invalid, match="two or more dogs"):
        score(readings(seed=1, dogs=dogs, photos=photos), Thresholds())


@pytest.mark.parametrize(("degrees", "expected"), [([0, 10, 90, 100], (1, 0)), ([0, 90, 10, 100], (0, 0.75))])
def test_pair_figures(degrees, expected):
    vectors = np.column_stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    assert pair_figures(vectors, vectors, list("aabb")) == pytest.approx(expected)
