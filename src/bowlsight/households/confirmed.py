"""Turns a visit that an owner has vouched for into photos of the pet. The system's own guesses never get here."""

import math
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select

from bowlsight.catalog.tables import Photo, StoredSighting
from bowlsight.errors import Conflict, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import erased_if_refused
from bowlsight.households.photos import add_photo, delete_photos, new_photo
from bowlsight.households.pictures import cut_out, frame_of
from bowlsight.households.placement import corrections_of, sightings_of
from bowlsight.identity.sightings import CLEAR
from bowlsight.spread import batched

PHOTOS_PER_VISIT = 2
PHOTO_SIDE = 512
KEPT_PER_LIGHT = 100
"""For each pet. Older ones make way."""


def learn_from(fleet: Fleet, household: str, visit: str) -> None:
    with fleet.catalog.reading() as session:
        sightings = [row for row in sightings_of(session, household, [visit]) if row.correction and not row.rejected]
        pets = {given.id: given.pet for given in corrections_of(session, household, sightings)}
    for sighting in _clearest(sightings):
        if pet := pets.get(sighting.correction or ""):
            with suppress(Conflict, NotFound):  # the owner has spoken again meanwhile, or the capture is gone
                _keep(fleet, sighting, pet)


def _clearest(sightings: Sequence[StoredSighting]) -> list[StoredSighting]:
    """One from each stretch of the visit, since neighbouring frames are nearly the same photo."""
    stretches = batched(sightings, math.ceil(len(sightings) / PHOTOS_PER_VISIT))
    return [best for rows in stretches if (best := max(rows, key=lambda row: row.clarity)).clarity >= CLEAR]


def _keep(fleet: Fleet, sighting: StoredSighting, pet: str) -> None:
    assert sighting.box is not None
    data, box = cut_out(frame_of(fleet, sighting), sighting.box, PHOTO_SIDE)
    photo = new_photo(sighting.household, pet, data, box, sighting.night)
    photo.sighting, photo.taken_at = sighting.id, sighting.at
    fleet.storage.put(photo.key, data)
    with erased_if_refused(fleet.storage, photo.key), fleet.catalog.writing() as session:
        find_household(session, sighting.household, lock=True)
        current = session.get(StoredSighting, (sighting.household, sighting.id))
        if not current or current.correction != sighting.correction:
            raise Conflict("the visit has been corrected again")
        if add_photo(session, photo, sighting.release, sighting.embedding) is not photo:
            raise Conflict("the household has this photo already")
        learned = select(Photo.id).filter_by(household=photo.household, pet=pet, night=photo.night)
        oldest = learned.where(Photo.sighting.is_not(None)).order_by(Photo.taken_at.desc()).offset(KEPT_PER_LIGHT)
        outdated = delete_photos(session, photo.household, Photo.id.in_(session.scalars(oldest).all()))
    fleet.storage.erase(outdated)
