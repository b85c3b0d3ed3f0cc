"""Who may call what: an admin anything, an owner their own household, a bowl its own frames and uploads."""

import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import SecretStr

from bowlsight.catalog.tables import Household
from bowlsight.households.accounts import household_named
from bowlsight.households.fleet import Fleet
from bowlsight.households.keys import recognise
from bowlsight.storage.names import ID_PATTERN

FIRST_KEY = "admin"
"""Stands for the id of the key in the settings, which opens a new installation."""


@dataclass(frozen=True)
class Caller:
    key: str
    home: Household | None = None
    """None for an admin."""
    bowl: str | None = None


async def _fleet(request: Request) -> Fleet:
    fleet: Fleet = request.app.state.fleet
    return fleet


TheFleet = Annotated[Fleet, Depends(_fleet)]
Id = Annotated[str, Path(pattern=ID_PATTERN)]
Bearer = Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]


def _matches(bearer: HTTPAuthorizationCredentials, key: SecretStr | None) -> bool:
    return key is not None and secrets.compare_digest(bearer.credentials.encode(), key.get_secret_value().encode())


def _caller(request: Request, fleet: TheFleet, bearer: Bearer) -> Caller:
    if _matches(bearer, request.app.state.settings.admin_key):
        return Caller(FIRST_KEY)
    if not (found := recognise(fleet.catalog, bearer.credentials)):
        raise HTTPException(401, "the key is not known", {"WWW-Authenticate": "Bearer"})
    key, home = found
    if home:
        request.app.state.rates.spend(key.id, is_bowl=key.bowl is not None)
    return Caller(key.id, home, key.bowl)


TheCaller = Annotated[Caller, Depends(_caller)]


def as_admin(caller: TheCaller) -> None:
    if caller.home:
        raise HTTPException(403, "this needs an admin's key")


def as_monitor(request: Request, fleet: TheFleet, bearer: Bearer) -> None:
    """Prometheus has a key that opens nothing else."""
    if not _matches(bearer, request.app.state.settings.metrics_key):
        as_admin(_caller(request, fleet, bearer))


async def _as_owner(household: Id, caller: TheCaller, fleet: TheFleet) -> Household:
    if caller.bowl:
        raise HTTPException(403, "a bowl's key only sends that bowl's frames and uploads")
    return await _home(household, caller, fleet)


async def _as_bowl(household: Id, bowl: Id, caller: TheCaller, fleet: TheFleet) -> Household:
    if caller.bowl not in (None, bowl):
        raise HTTPException(403, "the key belongs to another bowl")
    return await _home(household, caller, fleet)


async def _home(name: str, caller: Caller, fleet: Fleet) -> Household:
    if caller.home and caller.home.name != name:
        raise HTTPException(403, "the key belongs to another household")
    return caller.home or await run_in_threadpool(household_named, fleet.catalog, name)


ADMIN_ONLY = [Depends(as_admin)]
Owned = Annotated[Household, Depends(_as_owner)]
BowlsHome = Annotated[Household, Depends(_as_bowl)]
