"""Households and their keys."""

from fastapi import APIRouter, Response
from pydantic import BaseModel

from bowlsight.households import accounts
from serving.access import Administered, TheFleet

router = APIRouter(tags=["households"])


class Household(BaseModel):
    id: str


class KeyRequest(BaseModel, extra="forbid"):
    """Empty. Whoever asks for a narrower key is refused, and not handed an owner's."""


class IssuedKey(BaseModel):
    id: str
    key: str


@router.put("")
def create_household(household: Administered, fleet: TheFleet, response: Response) -> Household:
    """201 if it is new, 200 if it was there."""
    response.status_code = 201 if accounts.create_household(fleet.catalog, household) else 200
    return Household(id=household)


@router.post("/keys", status_code=201)
def issue_key(household: Administered, fleet: TheFleet, request: KeyRequest | None = None) -> IssuedKey:
    """An owner's key. It is shown only this once."""
    key_id, secret = accounts.issue_key(fleet.catalog, household)
    return IssuedKey(id=key_id, key=secret)
