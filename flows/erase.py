"""Hourly."""

from datetime import timedelta

from prefect import State, flow
from prefect.states import Completed

from bowlsight.catalog.base import now
from bowlsight.households.erasure import sweep
from bowlsight.households.fleet import Fleet
from bowlsight.settings import Settings

WATCHED_FOR = timedelta(days=1)
"""A job that was under way at an erasure, and then died, may have left objects behind."""


@flow
def erase() -> State[None]:
    """Finish the erasures that an outage cut short, and sweep the recent ones again."""
    fleet = Fleet.open(Settings())
    return Completed(message=f"erasures swept: {sweep(fleet, since=now() - WATCHED_FOR)}")
