"""Erasure. One transaction deletes the rows and leaves a tombstone; a sweep then clears the objects that it lists."""

import logging
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, or_, select, update
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import Table, now
from bowlsight.catalog.tables import Capture, Correction, Erasure, Photo, StoredGallery, StoredSighting, Visit
from bowlsight.errors import NotFound
from bowlsight.households.accounts import find_household, name_digest
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import album_folder, folders_by_id, folders_by_name, training_folder
from bowlsight.households.pets import find_pet
from bowlsight.households.photos import drop_photos
from bowlsight.households.placement import announce
from bowlsight.identity.gallery import Doubt
from bowlsight.spread import batched

logger = logging.getLogger(__name__)

ROWS_PER_STATEMENT = 5000


def erase_household(fleet: Fleet, household: str) -> Erasure:
    with fleet.catalog.writing() as session:
        home = find_household(session, household, lock=True)
        owned = [table for table in reversed(Table.metadata.sorted_tables) if "household" in table.c]
        rows = session.connection()
        removed = {table.name: rows.execute(table.delete().filter_by(household=household)).rowcount for table in owned}
        pending = [*folders_by_id(household), *folders_by_name(home.name)]
        session.add(
            tombstone := Erasure(of=household, name_digest=name_digest(home.name), pending=pending, removed=removed)
        )
        session.delete(home)
    return _swept_if_possible(fleet, tombstone)


def erase_pet(fleet: Fleet, household: str, pet: str) -> Erasure:
    """Its visits go with it, and so does every capture that they are in, even one shared with a housemate."""
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True).revision += 1
        found = find_pet(session, household, pet)
        taken_for_it = select(StoredSighting.visit).filter_by(household=household, nearest=pet, doubt=None)
        its_own = or_(Visit.pet == pet, Visit.pet.is_(None) & Visit.review.is_(None) & Visit.id.in_(taken_for_it))
        visits, captures = drop_visits(session, household, its_own)
        photos = session.scalars(select(func.count()).select_from(Photo).filter_by(household=household, pet=pet)).one()
        drop_photos(session, household, Photo.pet == pet)
        _forget(session, household, pet)
        session.delete(found)
        pending = [album_folder(household, pet), *captures]
        removed = {"pets": 1, "photos": photos, "visits": visits, "captures": len(captures)}
        session.add(tombstone := Erasure(of=household, pending=pending, removed=removed))
    return _swept_if_possible(fleet, tombstone)


def drop_visits(session: Session, household: str, which: ColumnElement[bool]) -> tuple[int, list[str]]:
    """How many visits went, and the objects of their captures. The caller holds the household's lock."""
    visits = session.scalars(select(Visit.id).filter_by(household=household).where(which)).all()
    objects: list[str] = []
    for some in batched(visits, ROWS_PER_STATEMENT):
        theirs = (StoredSighting.household == household, StoredSighting.visit.in_(some))
        captures = (Capture.household == household, Capture.id.in_(select(StoredSighting.capture).where(*theirs)))
        objects += filter(None, session.scalars(select(Capture.key).where(*captures)))
        session.execute(update(Capture).where(*captures).values(key=None))
        session.execute(delete(StoredSighting).where(*theirs))
        session.execute(delete(Visit).filter_by(household=household).where(Visit.id.in_(some)))
    in_use = select(StoredSighting.id).filter_by(household=household, capture=Capture.id).exists()
    session.execute(delete(Capture).filter_by(household=household, key=None).where(~in_use))
    announce(session, household, visits)
    return len(visits), objects


def sweep(fleet: Fleet, since: datetime) -> int:
    """Finish every erasure. Those since that time are swept again, for what work under way may have written."""
    query = select(Erasure).where(Erasure.completed_at.is_(None) | (Erasure.requested_at >= since))
    with fleet.catalog.reading() as session:
        tombstones: Sequence[Erasure] = session.scalars(query).all()
    for tombstone in tombstones:
        _sweep(fleet, tombstone)
    return len(tombstones)


def find_erasure(catalog: Catalog, erasure: str) -> Erasure:
    with catalog.reading() as session:
        if not (found := session.get(Erasure, erasure)):
            raise NotFound(f"there is no erasure {erasure}")
        return found


def was_erased(catalog: Catalog, name: str) -> bool:
    with catalog.reading() as session:
        return session.scalar(select(Erasure.id).filter_by(name_digest=name_digest(name)).limit(1)) is not None


def _forget(session: Session, household: str, pet: str) -> None:
    """Other dogs' rows keep their scores, so that no housemate wins what was a close call, and lose the pet's id."""
    sightings = update(StoredSighting).filter_by(household=household)
    session.execute(sightings.filter_by(nearest=pet).values(nearest=None, doubt=Doubt.PET_NOT_COMPARABLE))
    session.execute(sightings.filter_by(runner_up=pet).values(runner_up=None))
    about_it = select(Correction.id).filter_by(household=household, pet=pet)
    session.execute(sightings.where(StoredSighting.correction.in_(about_it)).values(correction=None))
    replacing = update(Correction).filter_by(household=household).where(Correction.replaced.in_(about_it))
    session.execute(replacing.values(replaced=None))
    session.execute(delete(Correction).filter_by(household=household, pet=pet))
    session.execute(delete(StoredGallery).filter_by(household=household))


def _swept_if_possible(fleet: Fleet, tombstone: Erasure) -> Erasure:
    try:
        return _sweep(fleet, tombstone)
    except Exception:
        logger.exception("erasure %s is left for the `erase` flow to finish", tombstone.id)
        return tombstone


def _sweep(fleet: Fleet, tombstone: Erasure) -> Erasure:
    watched = folders_by_id(tombstone.of) if tombstone.name_digest else [training_folder(tombstone.of)]
    objects = fleet.storage.erase([*tombstone.pending, *watched])
    with fleet.catalog.writing() as session:
        swept = session.get_one(Erasure, tombstone.id, with_for_update=True)
        swept.pending, swept.completed_at = [], swept.completed_at or now()
        swept.removed = swept.removed | {"objects": swept.removed.get("objects", 0) + objects}
    fleet.catalog.scrub()
    return swept
