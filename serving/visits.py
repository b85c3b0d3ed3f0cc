"""Visits."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from bowlsight.households import visits
from bowlsight.households.pets import pet_names
from bowlsight.storage.names import ID_PATTERN
from serving.access import Owned, TheFleet

router = APIRouter(tags=["visits"])


class Visit(BaseModel):
    id: str
    bowl: str
    start: datetime
    end: datetime
    pet: str | None = Field(description="The name, or null for an unknown dog.")
    pet_id: str | None
    confidence: float | None = Field(description="The mean similarity of the frames that named the pet.")
    frames: int
    rejections: dict[str, int] = Field(description="The frames with no usable face, by stage.")


class VisitPage(BaseModel):
    visits: list[Visit]
    next: str | None = Field(description="Pass it as `after` for the next page; null on the last.")


@router.get("/visits")
def list_visits(
    household: Owned,
    fleet: TheFleet,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
    after: Annotated[str | None, Query(pattern=ID_PATTERN)] = None,
) -> VisitPage:
    """Newest first."""
    rows = visits.list_visits(fleet.catalog, household, limit + 1, after)
    names = pet_names(fleet.catalog, household)
    page = [
        Visit(
            id=row.id, bowl=row.bowl, start=row.started_at, end=row.ended_at, pet=row.pet and names[row.pet],
            pet_id=row.pet, confidence=row.confidence, frames=row.frames, rejections=row.rejections,
        )
        for row in rows[:limit]
    ]  # fmt: skip
    return VisitPage(visits=page, next=page[-1].id if len(rows) > limit else None)
