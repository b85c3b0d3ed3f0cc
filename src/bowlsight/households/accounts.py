"""Households."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Erasure, Household
from bowlsight.errors import Conflict, Erased, NotFound
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import training_folder
from bowlsight.storage.names import checked_id


def create_household(catalog: Catalog, name: str) -> bool:
    """False if it was there already."""
    try:
        with catalog.writing() as session:
            session.add(Household(name=checked_id(name, "household")))
            session.flush()
            if session.scalar(select(Erasure.id).filter_by(name_digest=name_digest(name), completed_at=None)):
                raise Conflict(f"the household that was called {name} is still being erased")
    except IntegrityError:
        return False
    return True


def household_named(catalog: Catalog, name: str) -> Household:
    with catalog.reading() as session:
        if not (found := session.scalar(select(Household).filter_by(name=checked_id(name, "household")))):
            raise NotFound(f"there is no household {name}")
        return found


def list_households(catalog: Catalog, limit: int, after: str = "", only: str | None = None) -> Sequence[Household]:
    query = select(Household).where(Household.name > after).order_by(Household.name).limit(limit)
    with catalog.reading() as session:
        return session.scalars(query.filter_by(id=only) if only else query).all()


def find_household(session: Session, household: str, lock: bool = False) -> Household:
    """Writers lock the household, which puts all changes to it in one order, and none after its erasure."""
    if not (found := session.get(Household, household, with_for_update=lock or None)):
        raise Erased("the household has been erased")
    return found


def allow_training(fleet: Fleet, household: str, allowed: bool) -> Household:
    with fleet.catalog.writing() as session:
        home = find_household(session, household, lock=True)
        home.training = allowed
    if not allowed:
        fleet.storage.erase([training_folder(household)])
    return home


def name_digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()
