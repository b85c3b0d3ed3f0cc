"""Galleries, cached by household, revision and release."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from sqlalchemy import and_, bindparam, select
from sqlalchemy.orm import Session

from bowlsight.catalog.tables import Embedding, Household, Photo, StoredGallery
from bowlsight.errors import Invalid, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.households.pets import pets_of
from bowlsight.identity.album import Portrait, choose
from bowlsight.identity.gallery import Gallery
from bowlsight.release import Release
from bowlsight.storage import Storage
from bowlsight.vision.geometry import Floats
from bowlsight.vision.pipeline import Pipeline

UNREADABLE = "unreadable"
CURRENT = (
    select(StoredGallery.names, StoredGallery.means)
    .filter_by(household=bindparam("household"), release=bindparam("release"))
    .join(Household)
    .where(Household.revision == StoredGallery.revision)
)


@dataclass(frozen=True)
class Embedded:
    vector: Floats | None
    rejected: str | None


Vectors = dict[str, Embedded]
"""By photo id."""


@dataclass(frozen=True)
class Roster:
    names: dict[str, str]
    """Of every pet, by id."""
    gallery: Gallery


@dataclass(frozen=True)
class Backlog:
    """The photos of one household that a release has not embedded, by id, each with its key and its box."""

    household: str
    photos: dict[str, tuple[str, Floats]]


def roster_for(fleet: Fleet, household: str, release: str) -> Roster:
    """Up to date with every enrolment so far: what is missing is made now."""
    while not (roster := _roster(fleet.catalog.look_up(CURRENT, household=household, release=release))):
        with fleet.catalog.reading() as session:
            find_household(session, household)
            backlog = backlog_of(session, household, release)
        pipeline = fleet.pipeline(release)
        store_gallery(fleet, household, pipeline.release, embed_backlog(fleet.storage, pipeline, backlog))
    return roster


@contextmanager
def writing_with_roster(fleet: Fleet, household: str, release: str) -> Iterator[tuple[Session, Roster]]:
    """A transaction under the household's lock, so that no pet is enrolled or erased between naming and commit."""
    while True:
        with fleet.catalog.writing() as session:
            find_household(session, household, lock=True)
            if roster := _roster(session.execute(CURRENT, {"household": household, "release": release})):
                yield session, roster
                return
        roster_for(fleet, household, release)


def embed_backlog(storage: Storage, pipeline: Pipeline, backlog: Backlog) -> Vectors:
    """The owner has vouched for these photos, so a face that a later release would gate still counts."""
    vectors: Vectors = {}
    for photo, (key, box) in backlog.photos.items():
        try:
            face = pipeline.face_at(storage.get(key).data, box)
            vectors[photo] = Embedded(face.embedding, face.rejected)
        except (NotFound, Invalid):  # removed since the backlog was read, or damaged
            vectors[photo] = Embedded(None, UNREADABLE)
    return vectors


def store_gallery(fleet: Fleet, household: str, release: Release, vectors: Vectors) -> None:
    """If a photo arrived while these were embedded, the gallery stays out of date."""
    with fleet.catalog.writing() as session:
        revision = find_household(session, household, lock=True).revision
        owner = {"household": household, "release": release.digest}
        wanted = backlog_of(session, household, release.digest).photos.keys()
        session.add_all(Embedding(**owner, photo=photo, **vars(vectors[photo])) for photo in wanted & vectors.keys())
        if wanted <= vectors.keys():
            means = gallery_of(session, household, release).means
            # Short numbers are much quicker to read back.
            listed = {pet: None if m is None else m.astype(float).round(8).tolist() for pet, m in means.items()}
            names = {pet.id: pet.name for pet in pets_of(session, household)}
            session.merge(StoredGallery(**owner, revision=revision, names=names, means=listed))


def gallery_of(session: Session, household: str, release: Release, without: Container[str | None] = ()) -> Gallery:
    """From the embeddings that are stored, leaving out the photos that were cut from those sightings."""
    albums: dict[str, list[Portrait]] = {}
    for photo, embedding in _photos(session, household, release.digest):
        if photo.sighting in without:
            continue
        album = albums.setdefault(photo.pet, [])
        if embedding and embedding.vector is not None:
            album.append(Portrait(embedding.vector, photo.night))
    return Gallery.of({pet: choose(album, release.spec.thresholds) for pet, album in albums.items()})


def _roster(rows: Iterable[Any]) -> Roster | None:
    for names, means in rows:
        return Roster(names, Gallery({pet: None if mean is None else np.array(mean) for pet, mean in means.items()}))
    return None


def _photos(session: Session, household: str, release: str) -> Sequence[tuple[Photo, Embedding | None]]:
    embedded = and_(Embedding.household == household, Embedding.photo == Photo.id, Embedding.release == release)
    query = select(Photo, Embedding).outerjoin(Embedding, embedded).where(Photo.household == household)
    return [(photo, embedding) for photo, embedding in session.execute(query.order_by(Photo.taken_at))]


def backlog_of(session: Session, household: str, release: str) -> Backlog:
    waiting = [photo for photo, done in _photos(session, household, release) if not done]
    return Backlog(household, {photo.id: (photo.key, photo.box) for photo in waiting})
