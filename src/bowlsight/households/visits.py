"""Keeps the stored visits equal to `identity.visits.track` of the stored sightings, and lists them."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import StoredSighting, Visit, new_id
from bowlsight.errors import Invalid
from bowlsight.households.accounts import find_household
from bowlsight.identity.visits import GAP, Look, Sighting, Track, track


def place_sightings(session: Session, household: str, bowl: str, new: Sequence[StoredSighting]) -> None:
    """Add sightings, and work out again the visits that they could touch. The caller holds the household's lock."""
    unclaimed = _visits_around(session, household, bowl, min(row.at for row in new), max(row.at for row in new))
    query = select(StoredSighting).where(StoredSighting.household == household, StoredSighting.visit.in_(unclaimed))
    rows = {row.id: row for row in (*session.scalars(query), *new)}
    placed = []
    for stay in track(map(_sighting, rows.values())):
        members = [rows[sighting.id] for sighting in stay.sightings]
        # A visit keeps its id when late frames join it.
        earlier = next((unclaimed.pop(row.visit) for row in members if row.visit in unclaimed), None)
        visit = earlier or Visit(household=household, id=new_id(), bowl=bowl)
        _describe(visit, stay, members)
        session.add(visit)
        placed += [(row, visit.id) for row in members]
    session.flush()
    for row, visit_id in placed:
        row.visit = visit_id
    session.add_all(new)
    session.flush()
    for merged in unclaimed.values():
        session.delete(merged)


def list_visits(catalog: Catalog, household: str, limit: int, after: str | None = None) -> Sequence[Visit]:
    """Newest first. `after` is the id of the last visit of the page before."""
    query = select(Visit).filter_by(household=household).order_by(Visit.started_at.desc(), Visit.id.desc())
    with catalog.reading() as session:
        find_household(session, household)
        if after:
            if not (last := session.get(Visit, (household, after))):
                raise Invalid(f"there is no visit {after} to continue after")
            query = query.where(tuple_(Visit.started_at, Visit.id) < (last.started_at, last.id))
        return session.scalars(query.limit(limit)).all()


def _visits_around(session: Session, household: str, bowl: str, start: datetime, end: datetime) -> dict[str, Visit]:
    """Widen the window until the bowl is quiet on both sides, since nothing carries over a gap."""
    while True:
        near = (Visit.ended_at >= start - GAP, Visit.started_at <= end + GAP)
        visits = session.scalars(select(Visit).filter_by(household=household, bowl=bowl).where(*near)).all()
        wider = min([start, *(v.started_at for v in visits)]), max([end, *(v.ended_at for v in visits)])
        if wider == (start, end):
            return {visit.id: visit for visit in visits}
        start, end = wider


def _sighting(row: StoredSighting) -> Sighting:
    look = None if row.embedding is None else Look(row.embedding, row.release, row.threshold, row.pet, row.similarity)
    return Sighting(row.id, row.capture, row.at, row.box, look)


def _describe(visit: Visit, stay: Track, members: Sequence[StoredSighting]) -> None:
    visit.started_at, visit.ended_at = members[0].at, stay.end
    visit.pet, visit.confidence = stay.pet, stay.confidence
    # A frame counts as rejected only if it gave this visit no usable face.
    stages = {(row.capture, row.at): row.rejected for row in sorted(members, key=lambda row: not row.rejected)}
    visit.frames, visit.rejections = len(stages), dict(Counter(filter(None, stages.values())))
