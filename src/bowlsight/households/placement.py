"""Keeps the stored visits equal to `identity.visits` of the stored sightings. Callers hold the household's lock."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from bowlsight.catalog.base import new_id
from bowlsight.catalog.tables import Change, Correction, StoredSighting, Visit
from bowlsight.households.accounts import find_household
from bowlsight.identity.gallery import Match
from bowlsight.identity.sightings import Label, Look, Sighting
from bowlsight.identity.tracking import GAP, LONGEST
from bowlsight.identity.visits import Stay, visits


def place_sightings(session: Session, household: str, bowl: str, new: Iterable[StoredSighting]) -> None:
    runs: list[list[StoredSighting]] = []
    for row in sorted(new, key=lambda row: row.at):
        if not runs or row.at - runs[-1][-1].at > GAP:
            runs.append([])
        runs[-1].append(row)
    for run in runs:
        work_out_again(session, household, bowl, run[0].at, run[-1].at, run)


def work_out_again(
    session: Session, household: str, bowl: str, start: datetime, end: datetime, new: Sequence[StoredSighting] = ()
) -> None:
    """Every visit that a change between these times could touch."""
    unclaimed = _visits_around(session, household, bowl, start, end)
    rows = {row.id: row for row in (*sightings_of(session, household, unclaimed), *new)}
    placed, changed = [], []
    for stay in visits(_sightings(session, household, list(rows.values()))):
        members = [rows[sighting.id] for sighting in stay.track.sightings]
        # A visit keeps its id when late frames join it.
        earlier = next((unclaimed.pop(row.visit) for row in members if row.visit in unclaimed), None)
        visit = earlier or Visit(household=household, id=new_id(), bowl=bowl)
        _describe(visit, stay, members, rows[stay.best.id])
        session.add(visit)
        changed += [visit.id] if session.is_modified(visit) else []
        placed += [(row, visit.id) for row in members if row.visit != visit.id]
    session.flush()
    for row, visit_id in placed:
        row.visit = visit_id
    session.add_all(new)
    session.flush()
    for merged in unclaimed.values():
        session.delete(merged)
    announce(session, household, [*changed, *unclaimed])


def sightings_of(session: Session, household: str, visit_ids: Iterable[str]) -> Sequence[StoredSighting]:
    query = select(StoredSighting).filter_by(household=household).where(StoredSighting.visit.in_(visit_ids))
    return session.scalars(query.order_by(StoredSighting.at, StoredSighting.id)).all()


def corrections_of(session: Session, household: str, sightings: Iterable[StoredSighting]) -> Sequence[Correction]:
    """Those that stand, oldest first. A visit has several if late frames joined visits that were corrected alike."""
    standing = {row.correction for row in sightings} - {None}
    query = select(Correction).filter_by(household=household).where(Correction.id.in_(standing))
    return session.scalars(query.order_by(Correction.made_at)).all() if standing else []


def announce(session: Session, household: str, visit_ids: Iterable[str]) -> None:
    """Put visits at the head of the change feed."""
    home = find_household(session, household)
    for visit in visit_ids:
        home.last_change += 1
        session.merge(Change(household=household, visit=visit, number=home.last_change))


def _visits_around(session: Session, household: str, bowl: str, start: datetime, end: datetime) -> dict[str, Visit]:
    """Widen the window until no visit is open at its start, and none could be joined after its end."""
    while True:
        near = (Visit.open_until.between(start, end + GAP + LONGEST), Visit.started_at <= end + GAP)
        found = session.scalars(select(Visit).filter_by(household=household, bowl=bowl).where(*near)).all()
        wider = min([start, *(v.started_at for v in found)]), max([end, *(v.ended_at for v in found)])
        if wider == (start, end):
            return {visit.id: visit for visit in found}
        start, end = wider


def _sightings(session: Session, household: str, rows: Sequence[StoredSighting]) -> list[Sighting]:
    labels: dict[str | None, Label] = {
        given.id: Label(given.made_at, given.id, given.pet) for given in corrections_of(session, household, rows)
    }
    return [Sighting(row.id, row.capture, row.at, row.box, _look(row), labels.get(row.correction)) for row in rows]


def _look(row: StoredSighting) -> Look | None:
    if row.embedding is None:
        return None
    match = Match(row.doubt, row.nearest, row.similarity, row.runner_up, row.runner_up_similarity)
    return Look(row.embedding, row.clarity, row.release, row.threshold, row.margin, match)


def _describe(visit: Visit, stay: Stay, members: Sequence[StoredSighting], best: StoredSighting) -> None:
    visit.started_at, visit.ended_at, visit.open_until = stay.track.start, stay.track.end, stay.track.open_until
    visit.pet, visit.confidence, visit.doubt = stay.pet, stay.confidence, stay.doubt
    if visit.best != best.id:
        visit.emotion = visit.emotion_model = None
    visit.best, visit.release = best.id, best.release
    visit.review = None if not stay.track.label else "confirmed" if stay.pet == stay.guess else "corrected"
    # A frame counts as rejected only if it gave this visit no usable face.
    stages = {(row.capture, row.at): row.rejected for row in sorted(members, key=lambda row: not row.rejected)}
    visit.frames, visit.rejections = len(stages), dict(Counter(filter(None, stages.values())))
