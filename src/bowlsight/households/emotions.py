"""Labels the visits that have ended, from a few of their best frames, long after they have been named."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel, PositiveInt
from sqlalchemy import select

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import now
from bowlsight.catalog.tables import StoredSighting, Visit
from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader, majority, whole_face
from bowlsight.errors import Erased, Invalid, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.households.pictures import Spot, spots_of
from bowlsight.households.placement import announce
from bowlsight.spread import Spread, counted
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_bundle, get_release
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

FRAMES = 3


class Emotions(BaseModel, frozen=True):
    limit: PositiveInt = 10_000


class EmotionsReport(BaseModel):
    labelled: int = 0
    unsure: int = 0
    deferred: int = 0

    def __str__(self) -> str:
        return f"visits {counted(self)}"


@dataclass(frozen=True)
class Pending:
    household: str
    visit: str
    best: str
    spots: Sequence[Spot]


def unlabelled(catalog: Catalog, limit: int) -> Sequence[Visit]:
    query = select(Visit).where(Visit.emotion_model.is_(None), Visit.open_until < now())
    with catalog.reading() as session:
        return session.scalars(query.order_by(Visit.open_until.desc()).limit(limit)).all()


def emotions(fleet: Fleet, request: Emotions, spread: Spread) -> EmotionsReport:
    report, model = EmotionsReport(), fleet.live_release("emotion")
    start = partial(_start_worker, fleet.storage, fleet.live_release(), model)
    for pending, labels in spread(start, list(_pending(fleet.catalog, request.limit))):
        if labels is None:
            report.deferred += 1
            continue
        with suppress(Erased), fleet.catalog.writing() as session:
            find_household(session, pending.household, lock=True)
            if (visit := session.get(Visit, (pending.household, pending.visit))) and visit.best == pending.best:
                visit.emotion, visit.emotion_model = majority(labels), model
                announce(session, visit.household, [visit.id] if visit.emotion else [])
                report.labelled += bool(visit.emotion)
                report.unsure += not visit.emotion
    return report


def _pending(catalog: Catalog, limit: int) -> Iterator[Pending]:
    for visit in unlabelled(catalog, limit):
        with catalog.reading() as session:
            usable = spots_of(session, visit, StoredSighting.rejected.is_(None), StoredSighting.clarity.desc())
        yield Pending(visit.household, visit.id, visit.best, usable[:FRAMES])


def _start_worker(
    storage: Storage, release: str, model: str
) -> Callable[[Pending], tuple[Pending, list[str | None] | None]]:
    pipeline, reader = Pipeline(get_release(storage, release)), EmotionReader(get_bundle(storage, EmotionModel, model))

    def label(spot: Spot) -> str | None:
        with suppress(NotFound, Invalid):
            frame = spot.frame(storage)
            return reader.read(whole_face(frame, pipeline.face_at(frame, spot.box).landmarks)[0]).label
        return None

    def look(pending: Pending) -> tuple[Pending, list[str | None] | None]:
        try:
            return pending, list(map(label, pending.spots))
        except Exception:
            logger.exception("visit %s could not be read", pending.visit)
            return pending, None

    return look
