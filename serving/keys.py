"""Keys."""

from datetime import datetime
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bowlsight.households import keys
from serving.access import ADMIN_ONLY, Id, Owned, TheCaller, TheFleet
from serving.shapes import IdField

router = APIRouter(tags=["keys"])


class KeyRequest(BaseModel, extra="forbid"):
    """Whoever misspells `bowl` is refused, and not handed an owner's key."""

    bowl: IdField | None = None


class Key(BaseModel, from_attributes=True):
    id: str
    bowl: str | None
    created_at: datetime


class IssuedKey(Key):
    key: str = Field(description="Shown only this once.")


class Keys(BaseModel):
    keys: list[Key]


class Me(BaseModel):
    role: Literal["admin", "owner", "bowl"]
    household: str | None
    bowl: str | None


@router.get("/me")
async def whose_key(caller: TheCaller) -> Me:
    if not caller.home:
        return Me(role="admin", household=None, bowl=None)
    return Me(role="bowl" if caller.bowl else "owner", household=caller.home.name, bowl=caller.bowl)


@router.post("/households/{household}/keys", status_code=201, dependencies=ADMIN_ONLY)
def issue_key(home: Owned, fleet: TheFleet, request: KeyRequest | None = None) -> IssuedKey:
    """An owner's key, unless a bowl is named."""
    key, secret = keys.issue_key(fleet.catalog, home.id, request.bowl if request else None)
    return IssuedKey(**vars(key), key=secret)


@router.get("/households/{household}/keys")
def list_keys(home: Owned, fleet: TheFleet) -> Keys:
    return Keys.model_validate({"keys": keys.list_keys(fleet.catalog, home.id)})


@router.delete("/households/{household}/keys/{key}", status_code=204)
def revoke_key(home: Owned, key: Id, fleet: TheFleet) -> None:
    keys.revoke_key(fleet.catalog, home.id, key)


@router.post("/keys", status_code=201, dependencies=ADMIN_ONLY)
def issue_admin_key(fleet: TheFleet) -> IssuedKey:
    key, secret = keys.issue_key(fleet.catalog, None)
    return IssuedKey(**vars(key), key=secret)


@router.get("/keys", dependencies=ADMIN_ONLY)
def list_admin_keys(fleet: TheFleet) -> Keys:
    return Keys.model_validate({"keys": keys.list_keys(fleet.catalog, None)})


@router.delete("/keys/{key}", status_code=204, dependencies=ADMIN_ONLY)
def revoke_admin_key(key: Id, fleet: TheFleet) -> None:
    keys.revoke_key(fleet.catalog, None, key)
