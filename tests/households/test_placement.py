"""The stored visits are always those that the pure function gives for all the sightings at once."""

from itertools import count

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bowlsight.households.captures import Glimpse, Observation, Origin, record
from bowlsight.households.history import Filter, changes_after, list_visits
from bowlsight.vision.face import Stage
from tests.builders import NOON, at, drawing

BOWLS = count()


@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.integers(0, 80), st.sampled_from(["Rex", "Mabel", "Stranger", None])), max_size=14, min_size=6
    )
)
def test_frames_one_by_one_in_any_order_or_all_at_once(fleet, home, pipeline, starter, frames):
    def seen(bowl, step, dog):
        faces = [Glimpse(None, embedding=looks[dog], clarity=0.9) if dog else Glimpse(Stage.DETECTION)]
        time = at(step * 3 + offsets[dog])
        return Observation(
            Origin(home.id, bowl, time, NOON), "0", "key", starter.digest, starter.spec.thresholds, [(time, faces)]
        )

    def stored(bowl):
        rows = list_visits(fleet.catalog, home.id, 100, Filter(bowl=bowl))
        return [(name, visit.started_at, visit.ended_at, visit.frames) for visit, name in rows]

    offsets = {"Rex": 0, "Mabel": 0.7, "Stranger": 1.4, None: 2.1}
    looks = {dog: pipeline.run(drawing(dog).image).faces[0].embedding for dog in offsets if dog}
    singly, together = str(next(BOWLS)), str(next(BOWLS))
    for frame in frames:
        record(fleet, [seen(singly, *frame)])
    record(fleet, [seen(together, *frame) for frame in frames])
    assert stored(singly) == stored(together)
    fed = {change.visit for change, visit in changes_after(fleet.catalog, home.id, 0, 10**4) if visit}
    assert fed == {visit.id for visit, _ in list_visits(fleet.catalog, home.id, 10**4)}
