"""Who may call what: the admin anything, an owner their own household."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from bowlsight.households.accounts import household_of
from bowlsight.households.fleet import Fleet
from bowlsight.storage.names import ID_PATTERN


async def _fleet(request: Request) -> Fleet:
    fleet: Fleet = request.app.state.fleet
    return fleet


TheFleet = Annotated[Fleet, Depends(_fleet)]
Id = Annotated[str, Path(pattern=ID_PATTERN)]


def _caller(
    request: Request, fleet: TheFleet, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> str | None:
    """The household that the key belongs to, or None for the admin."""
    admin_key = request.app.state.admin_key
    if admin_key and secrets.compare_digest(bearer.credentials.encode(), admin_key.encode()):
        return None
    if not (household := household_of(fleet.catalog, bearer.credentials)):
        raise HTTPException(401, "the key is not known", {"WWW-Authenticate": "Bearer"})
    return household


Caller = Annotated[str | None, Depends(_caller)]


async def _as_admin(household: Id, caller: Caller) -> str:
    if caller is not None:
        raise HTTPException(403, "this needs the admin key")
    return household


async def _as_owner(household: Id, caller: Caller) -> str:
    if caller not in (None, household):
        raise HTTPException(403, "the key belongs to another household")
    return household


Administered = Annotated[str, Depends(_as_admin)]
Owned = Annotated[str, Depends(_as_owner)]
