"""Households."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel, Field

from bowlsight.catalog import tables
from bowlsight.households import accounts, erasure
from serving.access import ADMIN_ONLY, Id, Owned, TheFleet
from serving.shapes import IdField, Receipt

router = APIRouter(tags=["households"])


class Consent(BaseModel, extra="forbid"):
    training: bool = Field(description="Whether its photos may be trained on. False until it says otherwise.")


class Household(BaseModel):
    id: str
    ref: str = Field(description="What reports and logs call it. It says nothing once the household is erased.")
    training: bool

    @classmethod
    def of(cls, home: tables.Household) -> "Household":
        return cls(id=home.name, ref=home.id, training=home.training)


class HouseholdPage(BaseModel):
    households: list[Household]
    next: str | None


@router.get("/households", dependencies=ADMIN_ONLY)
def list_households(
    fleet: TheFleet,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    after: IdField | None = None,
    ref: IdField | None = None,
) -> HouseholdPage:
    rows = accounts.list_households(fleet.catalog, limit + 1, after or "", ref)
    page = [Household.of(row) for row in rows[:limit]]
    return HouseholdPage(households=page, next=page[-1].id if len(rows) > limit else None)


@router.put("/households/{household}", dependencies=ADMIN_ONLY, responses={201: {"model": Household}})
def create_household(household: Id, fleet: TheFleet, response: Response) -> Household:
    """201 if it is new, 200 if it was there."""
    response.status_code = 201 if accounts.create_household(fleet.catalog, household) else 200
    return Household.of(accounts.household_named(fleet.catalog, household))


@router.get("/households/{household}")
def get_household(home: Owned) -> Household:
    return Household.of(home)


@router.patch("/households/{household}")
def opt_in_or_out(home: Owned, consent: Consent, fleet: TheFleet) -> Household:
    return Household.of(accounts.allow_training(fleet, home.id, consent.training))


@router.delete("/households/{household}", responses={202: {"model": Receipt}})
def erase_household(home: Owned, fleet: TheFleet, response: Response) -> Receipt:
    """With its keys, pets, photos, captures and visits. This cannot be undone."""
    return Receipt.answering(erasure.erase_household(fleet, home.id), response)


@router.get("/erasures/{receipt}", dependencies=ADMIN_ONLY)
def get_receipt(receipt: Id, fleet: TheFleet) -> Receipt:
    return Receipt.model_validate(erasure.find_erasure(fleet.catalog, receipt))
