"""Visits in pages, in a feed and as files."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Response
from pydantic import BaseModel, Field

from bowlsight.households import exports, history
from serving.access import Owned, TheFleet
from serving.limits import TURN
from serving.shapes import BINARY, IdField, Time, Visit

EPOCH, TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)
FORMATS = {
    "csv": ("text/csv", exports.visits_as_csv),
    "parquet": ("application/vnd.apache.parquet", exports.visits_as_parquet),
}

router = APIRouter(prefix="/households/{household}", tags=["visits"])


class VisitPage(BaseModel):
    visits: list[Visit]
    next: str | None = Field(description="Pass it as `after` for the next page; null on the last.")


class Change(BaseModel):
    id: str
    visit: Visit | None = Field(description="As it is now. Null if it was joined to another, or erased.")


class Changes(BaseModel):
    changes: list[Change]
    cursor: int = Field(description="Pass it as `after`, now or later, for what follows.")


async def _filter(
    bowl: IdField | None = None, pet_id: IdField | None = None, named: bool | None = None,
    reviewed: bool | None = None, since: Time | None = None, until: Time | None = None,
) -> history.Filter:  # fmt: skip
    return history.Filter(bowl, pet_id, named, reviewed, since, until)


Filter = Annotated[history.Filter, Depends(_filter)]
Limit = Annotated[int, Query(ge=1, le=500)]


@router.get("/visits")
def list_visits(
    home: Owned, fleet: TheFleet, only: Filter, limit: Limit = 100,
    after: Annotated[str | None, Query(pattern=r"^-?[0-9]{1,17}_[0-9a-f]{32}$")] = None,
) -> VisitPage:  # fmt: skip
    """Newest first. `since` and `until` apply to the start."""
    rows = history.list_visits(fleet.catalog, home.id, limit + 1, only, _position(after) if after else None)
    page = [Visit.of(row) for row in rows[:limit]]
    return VisitPage(visits=page, next=f"{(page[-1].start - EPOCH) // TICK}_{page[-1].id}" if rows[limit:] else None)


@router.get("/changes")
def follow_changes(
    home: Owned, fleet: TheFleet, after: Annotated[int, Query(ge=0, lt=2**53)] = 0, limit: Limit = 100
) -> Changes:
    """Visits in the order in which they last changed. An empty list means that the reader has caught up."""
    rows = history.changes_after(fleet.catalog, home.id, after, limit)
    changes = [Change(id=change.visit, visit=named and Visit.of(named)) for change, named in rows]
    return Changes(changes=changes, cursor=rows[-1][0].number if rows else after)


@router.get(
    "/visits.{format}",
    response_class=Response,
    responses={200: {"content": {kind: BINARY for kind, _ in FORMATS.values()}}},
)
def export_visits(
    home: Owned, format: Literal["csv", "parquet"], fleet: TheFleet, only: Filter, _: None = TURN
) -> Response:
    """Oldest first."""
    kind, write = FORMATS[format]
    headers = {"Content-Disposition": f'attachment; filename="{home.name}-visits.{format}"'}
    return Response(write(fleet.catalog, home.id, only), headers=headers, media_type=kind)


def _position(cursor: str) -> tuple[datetime, str]:
    ticks, _, visit = cursor.partition("_")
    return EPOCH + max(int(ticks), -(10**15)) * TICK, visit
