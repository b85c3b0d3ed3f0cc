"""An owner's word on who it was. It attaches to the sightings, so no recomputation undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from bowlsight.catalog.base import new_id, now
from bowlsight.catalog.tables import Correction, Pet, Photo, StoredSighting, Visit
from bowlsight.errors import Conflict
from bowlsight.households.accounts import find_household
from bowlsight.households.confirmed import learn_from
from bowlsight.households.fleet import Fleet
from bowlsight.households.history import find_visit
from bowlsight.households.pets import add_pet_in, checked_name, find_pet
from bowlsight.households.photos import drop_photos
from bowlsight.households.placement import announce, corrections_of, sightings_of, work_out_again


@dataclass(frozen=True)
class Author:
    key: str
    name: str | None = None
    """Whom the app says it was."""


def correct(fleet: Fleet, household: str, visit: str, pet: str | None, author: Author) -> None:
    """None stands for a dog that is not theirs."""
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True)
        outdated = _correct(session, find_visit(session, household, visit), pet, author)
    fleet.storage.erase(outdated)
    learn_from(fleet, household, visit)


def adopt(fleet: Fleet, household: str, name: str, visits: Sequence[str], author: Author) -> Pet:
    """A new pet, enrolled from the visits that it has already made."""
    visits, outdated = list(dict.fromkeys(visits)), []
    with fleet.catalog.writing() as session:
        pet = add_pet_in(session, household, name)
        for visit in visits:
            outdated += _correct(session, find_visit(session, household, visit), pet.id, author)
    fleet.storage.erase(outdated)
    for visit in visits:
        learn_from(fleet, household, visit)
    return pet


def vouch_for(fleet: Fleet, household: str, capture: str, pet: str, author: Author) -> bool:
    """Name the dog in one capture, unless someone has had their say on it. Its visit splits if it has to.

    Returns whether it did. The gallery learns from it at the next `learn_from`.
    """
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True)
        sightings = session.scalars(select(StoredSighting).filter_by(household=household, capture=capture)).all()
        visits = {sighting.visit for sighting in sightings}
        undone = select(Correction.id).filter_by(household=household).where(Correction.undone_at.is_not(None))
        if any(row.correction for row in sightings) or session.scalar(undone.where(Correction.visit.in_(visits))):
            return False
        if len(visits) != 1:
            raise Conflict("it shows more than one dog, so its label was not used")
        visit = find_visit(session, household, visits.pop())
        correction = Correction(
            household=household, id=new_id(), visit=visit.id, pet=find_pet(session, household, pet).id,
            made_with=author.key, made_by=author.name,
        )  # fmt: skip
        for sighting in sightings:
            sighting.correction = correction.id
        session.add(correction)
        work_out_again(session, household, visit.bowl, visit.started_at, visit.ended_at)
        correction.visit = sightings[0].visit
    return True


def undo(fleet: Fleet, household: str, visit: str, author: Author) -> None:
    """The visit goes back to the correction before, or to what the faces say."""
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True)
        found, sightings = find_visit(session, household, visit), sightings_of(session, household, [visit])
        if not (standing := corrections_of(session, household, sightings)):
            raise Conflict("this visit has no correction to undo")
        for correction in standing:
            correction.undone_at, correction.undone_with = now(), author.key
        before: dict[str | None, str | None] = {correction.id: correction.replaced for correction in standing}
        for sighting in sightings:
            sighting.correction = before.get(sighting.correction)
        outdated = _settle(session, found, sightings)
    fleet.storage.erase(outdated)
    learn_from(fleet, household, visit)


def _correct(session: Session, visit: Visit, pet: str | None, author: Author) -> list[str]:
    household, sightings = visit.household, sightings_of(session, visit.household, [visit.id])
    if pet and _vouched_for_beside(session, visit, find_pet(session, household, pet)):
        raise Conflict("another dog in the same frames is already confirmed as this pet: correct that visit first")
    standing = corrections_of(session, household, sightings)
    correction = Correction(
        household=household, visit=visit.id, pet=pet, replaced=standing[-1].id if standing else None,
        made_with=author.key, made_by=None if author.name is None else checked_name(author.name),
    )  # fmt: skip
    session.add(correction)
    session.flush()
    for sighting in sightings:
        sighting.correction = correction.id
    return _settle(session, visit, sightings)


def _settle(session: Session, visit: Visit, sightings: Sequence[StoredSighting]) -> list[str]:
    """What the gallery learned from the visit's last answer goes at once. Returns the objects of those photos."""
    outdated = drop_photos(session, visit.household, Photo.sighting.in_([sighting.id for sighting in sightings]))
    work_out_again(session, visit.household, visit.bowl, visit.started_at, visit.ended_at)
    announce(session, visit.household, [visit.id])
    return outdated


def _vouched_for_beside(session: Session, visit: Visit, pet: Pet) -> bool:
    ours, theirs = aliased(StoredSighting), aliased(StoredSighting)
    query = select(theirs.id).where(
        *(table.household == visit.household for table in (ours, theirs, Correction)),
        ours.visit == visit.id, ours.rejected.is_(None), theirs.visit != visit.id, theirs.rejected.is_(None),
        theirs.capture == ours.capture, theirs.at == ours.at,
        Correction.id == theirs.correction, Correction.pet == pet.id,
    )  # fmt: skip
    return session.scalar(query.limit(1)) is not None
