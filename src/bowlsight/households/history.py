"""Questions about past visits."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Select, and_, select, tuple_
from sqlalchemy.orm import Session

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Change, Correction, Pet, StoredSighting, Visit
from bowlsight.errors import NotFound
from bowlsight.households.pets import pets_of
from bowlsight.households.placement import sightings_of
from bowlsight.identity.tracking import GAP, LONGEST

Named = tuple[Visit, str | None]
"""A visit, with its pet's name."""


@dataclass(frozen=True)
class Filter:
    bowl: str | None = None
    pet_id: str | None = None
    named: bool | None = None
    reviewed: bool | None = None
    since: datetime | None = None
    until: datetime | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if self.bowl:
            yield Visit.bowl == self.bowl
        if self.pet_id:
            yield Visit.pet == self.pet_id
        for wanted, column in ((self.named, Visit.pet), (self.reviewed, Visit.review)):
            if wanted is not None:
                yield column.is_not(None) if wanted else column.is_(None)
        if self.since:
            yield Visit.started_at >= self.since
        if self.until:
            yield Visit.started_at < self.until


@dataclass(frozen=True)
class Account:
    """Everything that went into a visit."""

    visit: Visit
    sightings: Sequence[StoredSighting]
    corrections: Sequence[Correction]
    names: dict[str | None, str]


def list_visits(
    catalog: Catalog, household: str, limit: int, only: Filter | None = None, before: tuple[datetime, str] | None = None
) -> list[Named]:
    """Newest first. `before` is the start and the id of the last visit of the page before."""
    query = _named(household).where(*(only or Filter()).conditions())
    if before:
        query = query.where(tuple_(Visit.started_at, Visit.id) < before)
    with catalog.reading() as session:
        return _all(session, query.order_by(Visit.started_at.desc(), Visit.id.desc()).limit(limit))


def at_the_bowl(catalog: Catalog, household: str, bowl: str, time: datetime, grace: timedelta) -> list[Named]:
    """The visits under way at that time, or failing any, those that came within `grace` of it."""
    query = _named(household).where(
        Visit.bowl == bowl,
        Visit.open_until.between(time - grace, time + grace + LONGEST + GAP),
        Visit.started_at <= time + grace,
        Visit.ended_at >= time - grace,
    )
    with catalog.reading() as session:
        near = _all(session, query.order_by(Visit.started_at))
    return [(visit, name) for visit, name in near if visit.started_at <= time <= visit.ended_at] or near


def visits_in(catalog: Catalog, household: str, capture: str) -> list[Named]:
    """That of the clearest face first."""
    query = (
        _named(household)
        .join(StoredSighting, and_(StoredSighting.household == household, StoredSighting.visit == Visit.id))
        .where(StoredSighting.capture == capture)
        .order_by(StoredSighting.rejected.is_not(None), StoredSighting.clarity.desc())
    )
    with catalog.reading() as session:
        return list(dict.fromkeys(_all(session, query)))


def changes_after(catalog: Catalog, household: str, number: int, limit: int) -> list[tuple[Change, Named | None]]:
    """Oldest first, each visit once, as it is now. None for one that has gone."""
    query = (
        select(Change, Visit, Pet.name)
        .select_from(Change)
        .outerjoin(Visit, and_(Visit.household == household, Visit.id == Change.visit))
        .outerjoin(Pet, and_(Pet.household == household, Pet.id == Visit.pet))
        .where(Change.household == household, Change.number > number)
    )
    with catalog.reading() as session:
        rows = session.execute(query.order_by(Change.number).limit(limit))
        return [(change, (visit, name) if visit else None) for change, visit, name in rows]


def account_of(catalog: Catalog, household: str, visit_id: str) -> Account:
    with catalog.reading() as session:
        visit, sightings = find_visit(session, household, visit_id), sightings_of(session, household, [visit_id])
        about_it = (Correction.visit == visit_id) | Correction.id.in_({row.correction for row in sightings} - {None})
        query = select(Correction).filter_by(household=household).where(about_it).order_by(Correction.made_at)
        names: dict[str | None, str] = {pet.id: pet.name for pet in pets_of(session, household)}
        return Account(visit, sightings, session.scalars(query).all(), names)


def find_visit(session: Session, household: str, visit: str) -> Visit:
    if not (found := session.get(Visit, (household, visit))):
        raise NotFound(f"this household has no visit {visit}; a late frame may have joined it to another")
    return found


def _named(household: str) -> Select[Visit, str]:
    pets = and_(Pet.household == household, Pet.id == Visit.pet)
    return select(Visit, Pet.name).select_from(Visit).outerjoin(Pet, pets).where(Visit.household == household)


def _all(session: Session, query: Select[Visit, str]) -> list[Named]:
    return [(visit, name) for visit, name in session.execute(query)]
