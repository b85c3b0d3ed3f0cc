"""Addresses that take one upload into a bowl's inbox folder, with no key."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from itsdangerous import BadData, URLSafeTimedSerializer

from bowlsight.catalog.tables import Household
from bowlsight.errors import Invalid, NotFound
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import INBOX, erased_if_refused

VALID_FOR = timedelta(minutes=15)


@dataclass(frozen=True)
class Ticket:
    url: str | None
    """The object store's own address, if it has one."""
    token: str
    """Otherwise the API takes the upload, on seeing this."""


def invite(fleet: Fleet, home: Household, bowl: str, captured_at: datetime, extension: str, size: int) -> Ticket:
    name = f"{captured_at.astimezone(UTC):%Y%m%dT%H%M%S.%fZ}_{secrets.token_hex(4)}.{extension}"
    key = f"{INBOX}{home.name}/{bowl}/{name}"
    token = URLSafeTimedSerializer(home.secret).dumps([key, size])
    return Ticket(fleet.storage.upload_url(key, size, VALID_FOR.seconds), token)


def redeem(fleet: Fleet, household: str, token: str) -> tuple[str, int]:
    """The object's key and size. Asked before the body is read."""
    with fleet.catalog.reading() as session:
        secret = find_household(session, household).secret
    try:
        key, size = URLSafeTimedSerializer(secret).loads(token, max_age=VALID_FOR.seconds)
    except BadData:
        raise NotFound("this upload address has expired, or was never given out") from None
    return key, size


def accept(fleet: Fleet, household: str, key: str, size: int, data: bytes) -> None:
    if len(data) != size:
        raise Invalid(f"this address is for an upload of {size} bytes, and {len(data)} came")
    fleet.storage.put(key, data)
    with erased_if_refused(fleet.storage, key), fleet.catalog.reading() as session:
        find_household(session, household)
