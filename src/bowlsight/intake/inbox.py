"""The names that bowls upload under: inbox/<household>/<bowl>/<capture time>[_suffix].<ext>."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import islice
from pathlib import PurePosixPath

from pydantic import BaseModel

from bowlsight.errors import Invalid
from bowlsight.households.objects import INBOX
from bowlsight.intake.times import parse_time
from bowlsight.storage import Storage
from bowlsight.storage.names import checked_id
from bowlsight.storage.objects import Entry
from bowlsight.vision.photos import is_hidden

SETTLING = timedelta(seconds=2)
"""A file that changed this recently may still be being copied in."""
EXTENSION = re.compile(r"\.(?=[0-9]?[A-Za-z])[A-Za-z0-9]{2,5}$")
MAX_COUNTED = 10_000


class Backlog(BaseModel):
    uploads: int
    """Counted up to 10,000."""
    oldest: datetime | None


def waiting(storage: Storage) -> Iterator[Entry]:
    return (entry for entry in storage.list(INBOX) if not is_hidden(PurePosixPath(entry.key)))


def backlog(storage: Storage) -> Backlog:
    times = [entry.modified for entry in islice(waiting(storage), MAX_COUNTED)]
    return Backlog(uploads=len(times), oldest=min(times, default=None))


def is_settled(entry: Entry) -> bool:
    return abs(datetime.now(UTC) - entry.modified) >= SETTLING


def household_name(entry: Entry) -> str:
    return entry.key.removeprefix(INBOX).partition("/")[0]


def bowl_and_time(entry: Entry) -> tuple[str, datetime]:
    match entry.key.removeprefix(INBOX).split("/"):
        case [household, bowl, name]:
            checked_id(household, "household")
            return checked_id(bowl, "bowl"), time_in(name) or entry.modified
        case _:
            raise Invalid("the key should be inbox/<household>/<bowl>/<capture time>[_suffix].<ext>")


def time_in(name: str, zone: tzinfo | None = None) -> datetime | None:
    return parse_time(EXTENSION.sub("", name).partition("_")[0], zone) if claims_a_time(name) else None


def claims_a_time(name: str) -> bool:
    """`feeding.mp4` and `1.jpg` do not."""
    return bool(re.match(r"[0-9]{4}", name))


def extension_of(name: str) -> str:
    found = EXTENSION.search(name)
    return found[0].lower() if found else ""
