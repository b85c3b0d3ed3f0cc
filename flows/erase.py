"""Hourly."""

from datetime import timedelta

from prefect import State, flow
from prefect.states import Completed

from bowlsight.catalog.base import now
from bowlsight.households.erasure import sweep
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import FOR_TRAINING, QUARANTINE
from bowlsight.households.retention import expire
from bowlsight.settings import Settings
from bowlsight.storage.jobs import JOBS
from bowlsight.storage.objects import older_than

WATCHED_FOR = timedelta(days=1)
"""A job that was under way at an erasure, and then died, may have left objects behind."""
RETRIED_WITHIN = timedelta(days=14)
"""What a run needs in order to be retried is kept this long."""


@flow
def erase() -> State[None]:
    """Finish the erasures that an outage cut short, clear what old runs have left, and apply any retention period."""
    settings = Settings()
    fleet, stale = Fleet.open(settings), now() - RETRIED_WITHIN
    storage, said = fleet.storage, f"erasures swept: {sweep(fleet, since=now() - WATCHED_FOR)}"
    checkpoints = [key for key in older_than(stale, storage, "training/") if "/checkpoints/" in key]
    storage.erase([*older_than(stale, storage, JOBS), *older_than(stale, storage, FOR_TRAINING), *checkpoints])
    if settings.retention_days:
        cutoff = now() - timedelta(days=settings.retention_days)
        storage.erase(older_than(cutoff, storage, QUARANTINE))
        said += f"; visits expired: {expire(fleet, cutoff)}"
    return Completed(message=said)
