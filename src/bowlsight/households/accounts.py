"""Households and their keys."""

import hashlib
import secrets

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Household, Key
from bowlsight.errors import NotFound
from bowlsight.storage.names import checked_id


def create_household(catalog: Catalog, household: str) -> bool:
    """False if it was there already."""
    try:
        with catalog.writing() as session:
            session.add(Household(id=checked_id(household, "household")))
    except IntegrityError:
        return False
    return True


def find_household(session: Session, household: str, lock: bool = False) -> Household:
    """Writers lock the household, which puts all changes to it in one order."""
    if not (found := session.get(Household, household, with_for_update=lock or None)):
        raise NotFound(f"there is no household {household}")
    return found


def new_secret() -> str:
    return f"bs_{secrets.token_urlsafe(32)}"


def issue_key(catalog: Catalog, household: str) -> tuple[str, str]:
    """The key's id, and the secret, which is not stored."""
    secret = new_secret()
    with catalog.writing() as session:
        session.add(key := Key(household=find_household(session, household).id, digest=_digest(secret)))
    return key.id, secret


def household_of(catalog: Catalog, secret: str) -> str | None:
    with catalog.reading() as session:
        return session.scalar(select(Key.household).where(Key.digest == _digest(secret)))


def _digest(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()
