from dataclasses import replace
from functools import cache

import pytest

from bowlsight.datasets.example import Example
from bowlsight.evaluation.comparison import Side, differences, new_mistakes
from bowlsight.evaluation.paired import paired
from bowlsight.registry.gate import judge
from bowlsight.release import Thresholds
from tests.builders import photo
from tests.evaluation.made_up import calibrated, readings


@cache
def side(**options):
    return Side(readings(seed=2, **options), calibrated(readings(seed=1, **options)))


def rate(measure, new, old, dogs=1000):
    """So many of the dogs count, on each side."""
    return paired("day", measure, *([(str(dog), dog < count) for dog in range(dogs)] for count in (new, old)))


def timing(new, old):
    return paired("all", "milliseconds", *([(str(n), time + n % 3) for n in range(60)] for time in (new, old)))


@pytest.mark.parametrize(
    ("found", "passed", "reason"),
    [
        pytest.param(rate("right", 900, 850), True, "day right 0.900 against 0.850", id="better"),
        pytest.param(rate("right", 852, 850), False, "no better", id="a gain that is noise"),
        pytest.param(rate("right", 900, 850) + rate("wrong", 3, 2), True, "day right", id="a loss that is noise"),
        pytest.param(rate("right", 900, 850) + rate("wrong", 12, 2), False, "day wrong", id="more wrong names"),
        pytest.param(rate("right", 838, 850) + timing(5, 10), False, "day right", id="a small but sure loss"),
        pytest.param(rate("stranger_named", 1, 0, dogs=9) + timing(5, 10), False, "stranger", id="too few to be sure"),
        pytest.param(rate("right", 900, 850) + timing(13, 10), False, "milliseconds", id="slower"),
        pytest.param(rate("right", 900, 850) + timing(10.5, 10), True, "day right", id="as fast"),
        pytest.param(rate("right", 850, 850) + timing(5, 10), True, "milliseconds", id="only faster"),
    ],
)
def test_the_gate(found, passed, reason):
    verdict = judge(found)
    assert (verdict.passed, reason in verdict.reason) == (passed, True)


def test_a_release_is_level_with_itself_and_worse_with_more_noise():
    same = list(differences(side(), side()))
    assert {found.slice for found in same} == {"day", "night", "same scene", "all"}
    assert {(found.verdict, found.low, found.high) for found in same} == {("level", 0, 0)}
    assert "night right" in judge(list(differences(side(noise=0.9), side()))).reason


def test_the_fleets_own_dogs_are_a_slice_and_never_a_picture():
    mixed = [replace(reading, fleet=int(reading.dog) < 30) for reading in readings(seed=2, dogs=40)]
    careless, careful = Side(mixed, Thresholds(similarity=0.2)), Side(mixed, Thresholds(similarity=0.6))
    assert "fleet stranger named" in judge(list(differences(careless, careful))).reason
    shown = new_mistakes(careless, careful)
    assert shown[0].strip(lambda source: Example(source, photo("Rex"))).shape == (128, 4 * 171 + 32, 3)
    assert not any(seen.fleet for mistake in shown for seen in (mistake.photo, *mistake.taken_for))
    assert new_mistakes(careful, careless) == []
