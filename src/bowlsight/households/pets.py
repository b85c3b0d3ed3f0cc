"""Pets and their names."""

import unicodedata
from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Pet
from bowlsight.errors import Conflict, Invalid, NotFound
from bowlsight.households.accounts import find_household

MAX_PETS = 50
MAX_NAME_LENGTH = 255


def add_pet(catalog: Catalog, household: str, name: str) -> Pet:
    with catalog.writing() as session:
        return add_pet_in(session, household, name)


def add_pet_in(session: Session, household: str, name: str) -> Pet:
    find_household(session, household, lock=True).revision += 1
    if session.scalars(select(func.count()).select_from(Pet).filter_by(household=household)).one() >= MAX_PETS:
        raise Invalid(f"a household can have {MAX_PETS} pets at most")
    session.add(pet := Pet(household=household, name=_free_name(session, household, name)))
    session.flush()
    return pet


def rename_pet(catalog: Catalog, household: str, pet: str, name: str) -> Pet:
    with catalog.writing() as session:
        find_household(session, household, lock=True).revision += 1
        found = find_pet(session, household, pet)
        found.name = _free_name(session, household, name, own=pet)
    return found


def list_pets(catalog: Catalog, household: str) -> Sequence[Pet]:
    """Oldest first."""
    with catalog.reading() as session:
        return pets_of(session, household)


def pets_of(session: Session, household: str) -> Sequence[Pet]:
    return session.scalars(select(Pet).filter_by(household=household).order_by(Pet.created_at)).all()


def find_pet(session: Session, household: str, pet: str) -> Pet:
    if not (found := session.get(Pet, (household, pet))):
        raise NotFound(f"this household has no pet {pet}")
    return found


def checked_name(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    if not 0 < len(name) <= MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise Invalid(f"a name has 1 to {MAX_NAME_LENGTH} characters, and no control characters")
    return name


def _free_name(session: Session, household: str, name: str, own: str | None = None) -> str:
    name = checked_name(name)
    if session.scalar(select(Pet.id).filter_by(household=household, name=name)) not in (None, own):
        raise Conflict(f"this household already has a pet named {name}")
    return name
