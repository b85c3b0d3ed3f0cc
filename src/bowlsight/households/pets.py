"""Pets, and enrolling their photos."""

import hashlib
import unicodedata

from sqlalchemy import select
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Embedding, Pet, Photo, new_id
from bowlsight.errors import Conflict, Invalid, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.identity.enrolment import enrolment_face
from bowlsight.vision.photos import decode

MAX_NAME_LENGTH = 255


def add_pet(catalog: Catalog, household: str, name: str) -> Pet:
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Invalid(f"a pet's name has 1 to {MAX_NAME_LENGTH} characters, and no control characters")
    with catalog.writing() as session:
        find_household(session, household, lock=True).revision += 1
        if session.scalar(select(Pet.id).filter_by(household=household, name=name)):
            raise Conflict(f"this household already has a pet named {name}")
        session.add(pet := Pet(household=household, name=name))
    return pet


def pet_names(catalog: Catalog, household: str) -> dict[str, str]:
    """By id, oldest first."""
    with catalog.reading() as session:
        find_household(session, household)
        pets = session.scalars(select(Pet).filter_by(household=household).order_by(Pet.created_at))
        return {pet.id: pet.name for pet in pets}


def enrol(fleet: Fleet, household: str, pet: str, data: bytes) -> str:
    """The photo's id; the same one if it is sent again. Raises Invalid with a reason for the owner."""
    with fleet.catalog.reading() as session:
        _find_pet(session, household, pet)
    pipeline = fleet.live_pipeline()
    face = enrolment_face(pipeline.run(decode(data)))
    digest = hashlib.sha256(data).hexdigest()
    key = f"photos/{household}/{digest}"
    fleet.storage.put(key, data)
    with fleet.catalog.writing() as session:
        home = find_household(session, household, lock=True)
        if known := session.scalar(select(Photo).filter_by(household=household, digest=digest)):
            if known.pet != pet:
                raise Invalid(f"this photo is already enrolled for {_find_pet(session, household, known.pet).name}")
            return known.id
        home.revision += 1
        session.add(photo := Photo(household=household, id=new_id(), pet=pet, digest=digest, key=key))
        session.flush()
        session.add(
            Embedding(household=household, photo=photo.id, release=pipeline.release.digest, vector=face.embedding)
        )
    return photo.id


def _find_pet(session: Session, household: str, pet: str) -> Pet:
    if not (found := session.get(Pet, (household, pet))):
        raise NotFound(f"this household has no pet {pet}")
    return found
