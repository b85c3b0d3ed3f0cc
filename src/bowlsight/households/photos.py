"""The photos that stand for each pet."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, delete, func, select
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import new_id
from bowlsight.catalog.tables import Embedding, Photo
from bowlsight.errors import Invalid, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.captures import content_digest
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import roster_for
from bowlsight.households.objects import album_folder, erased_if_refused, training_folder
from bowlsight.households.pets import find_pet
from bowlsight.identity.enrolment import enrolment_face, warnings_about
from bowlsight.vision.geometry import Floats

MAX_ENROLLED = 100
"""For each pet. Photos from confirmed visits do not count."""


@dataclass(frozen=True)
class Enrolled:
    id: str
    warnings: list[str]


def enrol(fleet: Fleet, household: str, pet: str, data: bytes) -> Enrolled:
    """A photo that is sent again keeps its id. Raises Invalid with a reason for the owner."""
    with fleet.catalog.reading() as session:
        find_pet(session, household, pet)
    pipeline = fleet.live_pipeline()
    release, findings = pipeline.release, pipeline.run(data)
    face, roster = enrolment_face(findings), roster_for(fleet, household, release.digest)
    warnings = warnings_about(findings, pet, roster.gallery, roster.names, release.spec.thresholds)

    photo = new_photo(household, pet, data, face.detection.box, face.at_night)
    fleet.storage.put(photo.key, data)
    with erased_if_refused(fleet.storage, photo.key), fleet.catalog.writing() as session:
        kept = add_photo(session, photo, release.digest, face.embedding)
        if kept.pet != pet:
            raise Invalid(f"this photo is already enrolled for {find_pet(session, household, kept.pet).name}")
        enrolled = select(func.count()).select_from(Photo).filter_by(household=household, pet=pet, sighting=None)
        if session.scalars(enrolled).one() > MAX_ENROLLED:
            raise Invalid(f"a pet can have {MAX_ENROLLED} photos at most: remove an old one first")
    if kept is not photo:
        fleet.storage.erase([photo.key])
    return Enrolled(kept.id, warnings)


def new_photo(household: str, pet: str, data: bytes, box: Floats, night: bool) -> Photo:
    photo, digest = new_id(), content_digest(data)
    key = album_folder(household, pet) + photo
    return Photo(household=household, id=photo, pet=pet, digest=digest, key=key, box=box, night=night)


def add_photo(session: Session, photo: Photo, release: str, embedding: Floats | None) -> Photo:
    """That photo, or the one with the same content that the household had already."""
    home = find_household(session, photo.household, lock=True)
    find_pet(session, home.id, photo.pet)
    if known := session.scalar(select(Photo).filter_by(household=home.id, digest=photo.digest)):
        return known
    home.revision += 1
    session.add(photo)
    session.flush()
    session.add(Embedding(household=home.id, photo=photo.id, release=release, vector=embedding))
    return photo


def list_photos(catalog: Catalog, household: str, pet: str) -> Sequence[Photo]:
    """Newest first."""
    query = select(Photo).filter_by(household=household, pet=pet).order_by(Photo.created_at.desc())
    with catalog.reading() as session:
        find_pet(session, household, pet)
        return session.scalars(query).all()


def find_photo(session: Session, household: str, pet: str, photo: str) -> Photo:
    if not (found := session.scalar(select(Photo).filter_by(household=household, pet=pet, id=photo))):
        raise NotFound(f"this pet has no photo {photo}")
    return found


def remove_photo(fleet: Fleet, household: str, pet: str, photo: str) -> None:
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True)
        objects = drop_photos(session, household, Photo.id == find_photo(session, household, pet, photo).id)
    fleet.storage.erase(objects)


def drop_photos(session: Session, household: str, which: ColumnElement[bool]) -> list[str]:
    """Returns the objects to erase after the commit, with any copies made for training."""
    keys = delete_photos(session, household, which)
    return [*keys, training_folder(household)] if keys else []


def delete_photos(session: Session, household: str, which: ColumnElement[bool]) -> Sequence[str]:
    """Delete the rows, and return their objects. The caller holds the household's lock."""
    chosen = select(Photo.id).filter_by(household=household).where(which)
    session.execute(delete(Embedding).filter_by(household=household).where(Embedding.photo.in_(chosen)))
    keys = session.scalars(delete(Photo).filter_by(household=household).where(which).returning(Photo.key)).all()
    find_household(session, household).revision += bool(keys)
    return keys
