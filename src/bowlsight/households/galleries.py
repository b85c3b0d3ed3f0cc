"""Galleries, cached by household, revision and release."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from pydantic import BaseModel
from sqlalchemy import Select, and_, select
from sqlalchemy.orm import Session

from bowlsight.catalog.tables import Embedding, Household, Photo, StoredGallery
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.identity.gallery import Gallery
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_release
from bowlsight.vision.geometry import Floats
from bowlsight.vision.photos import decode
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

Vectors = dict[str, Floats | None]
"""By photo id."""


class Rebuild(BaseModel, frozen=True):
    release: str


class GalleryReport(BaseModel):
    rebuilt: int = 0
    failed: dict[str, str] = {}
    """The reason, by household."""

    def __str__(self) -> str:
        return f"galleries rebuilt: {self.rebuilt}; failed: {len(self.failed)}"


@dataclass(frozen=True)
class Backlog:
    """The photos of one household that a release has not embedded, as object keys by photo id."""

    household: str
    photos: dict[str, str]


def gallery_for(fleet: Fleet, household: str, release: str) -> Gallery:
    """Up to date with every enrolment so far: what is missing is made now."""
    while True:
        with fleet.catalog.reading() as session:
            revision = find_household(session, household).revision
            stored = session.get(StoredGallery, (household, release))
            if stored and stored.revision == revision:
                return Gallery({pet: None if mean is None else np.array(mean) for pet, mean in stored.means.items()})
            backlog = _backlog(session, household, release)
        _store(
            fleet, household, release, _embed(fleet.storage, fleet.pipeline(release), backlog) if backlog.photos else {}
        )


def any_stale(fleet: Fleet, release: str) -> bool:
    with fleet.catalog.reading() as session:
        return session.scalar(_stale(release).limit(1)) is not None


def rebuild(fleet: Fleet, release: str, spread: Spread) -> GalleryReport:
    """Every gallery that is out of date for the release. One household's failure is kept to itself."""
    with fleet.catalog.reading() as session:
        backlogs = [_backlog(session, household, release) for household in session.scalars(_stale(release)).all()]
    report = GalleryReport()

    def store(results: Iterable[tuple[str, Vectors | str]]) -> None:
        for household, outcome in results:
            if isinstance(outcome, str):
                logger.warning("the gallery of %s was not rebuilt: %s", household, outcome)
                report.failed[household] = outcome
            else:
                _store(fleet, household, release, outcome)
                report.rebuilt += 1

    store((backlog.household, {}) for backlog in backlogs if not backlog.photos)
    store(spread(partial(_start_worker, fleet.storage, release), [backlog for backlog in backlogs if backlog.photos]))
    return report


def _start_worker(storage: Storage, release: str) -> Callable[[Backlog], tuple[str, Vectors | str]]:
    pipeline = Pipeline(get_release(storage, release))

    def work(backlog: Backlog) -> tuple[str, Vectors | str]:
        try:
            return backlog.household, _embed(storage, pipeline, backlog)
        except Exception as error:
            return backlog.household, str(error)

    return work


def _embed(storage: Storage, pipeline: Pipeline, backlog: Backlog) -> Vectors:
    """The owner has vouched for these photos, so a face that a later release would gate still counts."""
    faces = {photo: pipeline.run(decode(storage.get(key).data)).portrait() for photo, key in backlog.photos.items()}
    return {photo: face.embedding if face else None for photo, face in faces.items()}


def _store(fleet: Fleet, household: str, release: str, vectors: Vectors) -> None:
    """If a photo arrived while these were embedded, the gallery stays out of date."""
    with fleet.catalog.writing() as session:
        revision = find_household(session, household, lock=True).revision
        for photo, vector in vectors.items():
            session.merge(Embedding(household=household, photo=photo, release=release, vector=vector))
        albums: dict[str, list[Floats]] = defaultdict(list)
        for row, embedding in _photos(session, household, release):
            if embedding is None:
                return
            albums[row.pet] += [] if embedding.vector is None else [embedding.vector]
        means = {pet: None if mean is None else mean.tolist() for pet, mean in Gallery.of(albums).means.items()}
        session.merge(StoredGallery(household=household, release=release, revision=revision, means=means))


def _photos(session: Session, household: str, release: str) -> Sequence[tuple[Photo, Embedding | None]]:
    embedded = and_(Embedding.household == household, Embedding.photo == Photo.id, Embedding.release == release)
    query = select(Photo, Embedding).outerjoin(Embedding, embedded).where(Photo.household == household)
    return [(photo, embedding) for photo, embedding in session.execute(query)]


def _backlog(session: Session, household: str, release: str) -> Backlog:
    return Backlog(household, {photo.id: photo.key for photo, done in _photos(session, household, release) if not done})


def _stale(release: str) -> Select[str]:
    current = select(StoredGallery).filter_by(household=Household.id, revision=Household.revision, release=release)
    return select(Household.id).where(~current.exists())
