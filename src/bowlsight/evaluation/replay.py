"""Recent visits that owners have vouched for, put before a new release and the live one alike."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from math import ceil

from pydantic import BaseModel
from sqlalchemy import select

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import now
from bowlsight.catalog.tables import StoredSighting, Visit
from bowlsight.errors import Invalid, NotFound
from bowlsight.evaluation.paired import Difference, paired
from bowlsight.evaluation.readings import View
from bowlsight.evaluation.trials import visit_names
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import gallery_of, roster_for
from bowlsight.households.pictures import Spot, spots_of
from bowlsight.households.placement import sightings_of
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_release
from bowlsight.vision.pipeline import Pipeline

RECENT, VISITS, FRAMES = timedelta(days=90), 500, 5


class Replay(BaseModel, frozen=True):
    new: str
    old: str


class ReplayReport(BaseModel, frozen=True):
    visits: int = 0
    differences: list[Difference] = []


@dataclass(frozen=True)
class Case:
    household: str
    visit: str
    pet: str | None
    sightings: set[str | None]
    frames: list[Spot]


def reviewed_visits(catalog: Catalog, limit: int = VISITS) -> Sequence[Visit]:
    query = select(Visit).where(Visit.review.is_not(None), Visit.ended_at >= now() - RECENT)
    with catalog.reading() as session:
        return session.scalars(query.order_by(Visit.ended_at.desc()).limit(limit)).all()


def replay(fleet: Fleet, request: Replay, spread: Spread) -> ReplayReport:
    """Each visit meets a gallery without the photos that were cut from it."""
    releases, cases = (request.new, request.old), [case for case in _cases(fleet.catalog) if case.frames]
    named: list[tuple[Case, list[frozenset[str]]]] = []
    for case, views in spread(partial(_start_worker, fleet.storage, releases), cases):
        with suppress(NotFound):  # erased meanwhile
            named.append((case, [_names(fleet, case, *seen) for seen in zip(releases, views, strict=True)]))
    right = ([(case.visit, names[side] == {case.pet}) for case, names in named if case.pet] for side in (0, 1))
    wrong = ([(case.visit, bool(names[side] - {case.pet})) for case, names in named] for side in (0, 1))
    found = [*paired("replayed", "right", *right), *paired("replayed", "wrong", *wrong)]
    return ReplayReport(visits=len(named), differences=found)


def _cases(catalog: Catalog) -> Iterator[Case]:
    """Frames are taken evenly: the clearest would be those that suit the live release."""
    for visit in reviewed_visits(catalog):
        with catalog.reading() as session:
            spots = spots_of(session, visit, StoredSighting.correction.is_not(None), StoredSighting.at)
            sightings: set[str | None] = {row.id for row in sightings_of(session, visit.household, [visit.id])}
        yield Case(visit.household, visit.id, visit.pet, sightings, spots[:: ceil(len(spots) / FRAMES) or 1])


def _start_worker(storage: Storage, releases: Sequence[str]) -> Callable[[Case], tuple[Case, list[list[View]]]]:
    pipelines = [Pipeline(get_release(storage, release)) for release in releases]

    def look(case: Case) -> tuple[Case, list[list[View]]]:
        views: list[list[View]] = [[] for _ in pipelines]
        for spot in case.frames:
            with suppress(NotFound, Invalid):
                frame = spot.frame(storage)
                for pipeline, seen in zip(pipelines, views, strict=True):
                    face = pipeline.run(frame).face_at(spot.box)
                    seen.append(View(face.embedding, face.rejected, face.detection.clarity) if face else View(None))
        return case, views

    return look


def _names(fleet: Fleet, case: Case, digest: str, views: Sequence[View]) -> frozenset[str]:
    release = fleet.pipeline(digest).release
    roster_for(fleet, case.household, digest)
    with fleet.catalog.reading() as session:
        gallery = gallery_of(session, case.household, release, without=case.sightings)
    thresholds = release.spec.thresholds
    return visit_names(views, [gallery.match(view.usable, thresholds) for view in views], thresholds)
