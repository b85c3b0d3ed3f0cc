"""Drops old visits with their captures, if the operator has set a period. Pets' photos stay."""

from contextlib import suppress
from datetime import datetime

from sqlalchemy import Select, delete, select

from bowlsight.catalog.tables import Capture, Correction, StoredSighting, Visit
from bowlsight.errors import Erased
from bowlsight.households.accounts import find_household
from bowlsight.households.erasure import drop_visits
from bowlsight.households.fleet import Fleet

VISITS_PER_COMMIT = 200


def expire(fleet: Fleet, cutoff: datetime) -> int:
    """How many visits went. One counts as old only if it was also received long ago, since bowls' clocks go wrong."""
    recent = select(StoredSighting.id).join(Capture).where(Capture.received_at >= cutoff)
    its_own = (StoredSighting.household == Visit.household, StoredSighting.visit == Visit.id)
    old = select(Visit.id).where(Visit.ended_at < cutoff, ~recent.where(*its_own).exists())
    with fleet.catalog.reading() as session:
        households = session.scalars(old.with_only_columns(Visit.household).distinct()).all()
    expired = 0
    for household in households:
        with suppress(Erased):
            while dropped := _drop(fleet, household, old.where(Visit.household == household)):
                expired += dropped
    return expired


def _drop(fleet: Fleet, household: str, old: Select[str]) -> int:
    with fleet.catalog.writing() as session:
        find_household(session, household, lock=True)
        visits = session.scalars(old.limit(VISITS_PER_COMMIT)).all()
        dropped, captures = drop_visits(session, household, Visit.id.in_(visits))
        in_force = select(StoredSighting.id).filter_by(household=household, correction=Correction.id).exists()
        about_them = delete(Correction).filter_by(household=household).where(Correction.visit.in_(visits))
        session.execute(about_them.where(~in_force))
        fleet.storage.erase(captures)  # before the commit, or a crash would leave objects that no row points to
    return dropped
