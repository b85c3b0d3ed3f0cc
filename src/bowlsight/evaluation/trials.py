"""Puts each household's callers before its gallery, by the rules that serve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from bowlsight.evaluation.households import Household, Role
from bowlsight.evaluation.readings import CONDITIONS, Condition, Reading, View
from bowlsight.identity.calibration import fit_thresholds
from bowlsight.identity.gallery import Match
from bowlsight.identity.sightings import Look, Sighting
from bowlsight.identity.visits import visits
from bowlsight.release import Thresholds

START, BETWEEN_FRAMES = datetime(2000, 1, 1, tzinfo=UTC), timedelta(seconds=3)


@dataclass(frozen=True)
class Answer:
    """To one frame, or to one visit."""

    role: Role
    dog: str
    names: frozenset[str]


@dataclass(frozen=True)
class Trial:
    """One visit to one household."""

    home: Household
    role: Role
    photos: Sequence[Reading]
    views: Sequence[View]
    matches: Sequence[Match]
    thresholds: Thresholds

    def visit(self) -> Answer:
        return Answer(self.role, self.photos[0].dog, visit_names(self.views, self.matches, self.thresholds))

    def frames(self) -> list[Answer]:
        return [Answer(self.role, self.photos[0].dog, frozenset(filter(None, [match.pet]))) for match in self.matches]


def trials(homes: Sequence[Household], condition: Condition, thresholds: Thresholds) -> Iterator[Trial]:
    for home in homes:
        gallery = home.gallery(condition)
        for role, photos in home.callers:
            views = [photo.views[condition] for photo in photos]
            matches = [gallery.match(view.usable, thresholds) for view in views]
            yield Trial(home, role, photos, views, matches, thresholds)


def calibrate(homes: Sequence[Household]) -> Thresholds:
    """Thresholds that hold the stated rates in the worst of the conditions."""
    outsiders: dict[Condition, list[float]] = {condition: [] for condition in CONDITIONS}
    mix_ups, asked = [], 0
    for condition in CONDITIONS:
        for home in homes:
            gallery = home.gallery(condition)
            for role, photo in ((role, photo) for role, photos in home.callers for photo in photos):
                embedding = photo.views[condition].usable
                if embedding is None or not (nearest := gallery.nearest(embedding)):
                    continue
                pet, similarity, lead = nearest
                asked += role == "pet"
                if role != "pet":
                    outsiders[condition].append(similarity)
                elif pet != photo.dog:
                    mix_ups.append((similarity, lead))
    return fit_thresholds(outsiders.values(), mix_ups, asked)


def visit_names(views: Sequence[View], matches: Sequence[Match], thresholds: Thresholds) -> frozenset[str]:
    """Given to these frames as one visit, or to any of its parts if tracking splits it."""
    sightings, bar = [], (thresholds.similarity, thresholds.margin)
    for number, (view, match) in enumerate(zip(views, matches, strict=True)):
        look = None if view.usable is None else Look(view.usable, view.clarity, "", *bar, match)
        sightings.append(Sighting(str(number), str(number), START + number * BETWEEN_FRAMES, None, look))
    return frozenset(stay.pet for stay in visits(sightings) if stay.pet)
