"""Keys for admins, owners and bowls. Only a hash of each is stored."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import bindparam, delete, select

from bowlsight.catalog import Catalog
from bowlsight.catalog.base import new_secret
from bowlsight.catalog.tables import Household, Key
from bowlsight.errors import NotFound
from bowlsight.households.accounts import find_household
from bowlsight.storage.names import checked_id

BY_DIGEST = select(Key, Household).outerjoin(Household).where(Key.digest == bindparam("digest"))


def issue_key(catalog: Catalog, household: str | None, bowl: str | None = None) -> tuple[Key, str]:
    """The key and its secret. With no household it is an admin's."""
    secret = new_secret()
    with catalog.writing() as session:
        if household:
            find_household(session, household, lock=True)
        key = Key(household=household, bowl=None if bowl is None else checked_id(bowl, "bowl"), digest=_digest(secret))
        session.add(key)
    return key, secret


def recognise(catalog: Catalog, secret: str) -> tuple[Key, Household | None] | None:
    return next(((key, home) for key, home in catalog.look_up(BY_DIGEST, digest=_digest(secret))), None)


def list_keys(catalog: Catalog, household: str | None) -> Sequence[Key]:
    with catalog.reading() as session:
        return session.scalars(select(Key).filter_by(household=household).order_by(Key.created_at)).all()


def revoke_key(catalog: Catalog, household: str | None, key: str) -> None:
    with catalog.writing() as session:
        if not session.scalar(delete(Key).filter_by(household=household, id=key).returning(Key.id)):
            raise NotFound(f"there is no key {key}")


def _digest(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()
