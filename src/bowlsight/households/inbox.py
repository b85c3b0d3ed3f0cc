"""The names that bowls upload under: inbox/<household>/<bowl>/<capture time>[_suffix].<ext>."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import PurePosixPath

from bowlsight.errors import Invalid
from bowlsight.households.captures import Origin
from bowlsight.storage import Storage
from bowlsight.storage.names import checked_id
from bowlsight.storage.objects import Entry
from bowlsight.vision.photos import is_hidden

INBOX = "inbox/"
SETTLING = timedelta(seconds=2)
"""A file that changed this recently may still be being copied in."""
EXTENSION = re.compile(r"\.(?=[0-9]?[A-Za-z])[A-Za-z0-9]{2,5}$")
YEARS = range(1970, 2300)


def waiting(storage: Storage) -> Iterator[Entry]:
    return (entry for entry in storage.list(INBOX) if not is_hidden(PurePosixPath(entry.key)))


def is_settled(entry: Entry) -> bool:
    return abs(datetime.now(UTC) - entry.modified) >= SETTLING


def origin_of(entry: Entry) -> Origin:
    match entry.key.removeprefix(INBOX).split("/"):
        case [household, bowl, name]:
            captured_at = capture_time(EXTENSION.sub("", name).partition("_")[0]) or entry.modified
            return Origin(checked_id(household, "household"), checked_id(bowl, "bowl"), captured_at, entry.modified)
        case _:
            raise Invalid("the key should be inbox/<household>/<bowl>/<capture time>[_suffix].<ext>")


def extension_of(entry: Entry) -> str:
    found = EXTENSION.search(entry.key)
    return found[0].lower() if found else ""


def capture_time(text: str) -> datetime | None:
    """None for a name that makes no attempt at a time, such as `feeding` or `1`."""
    if not re.match(r"[0-9]{4}", text):
        return None
    if re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?", text):
        return datetime.fromtimestamp(float(text), UTC)
    if re.fullmatch(r"[0-9]{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC)
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise Invalid(f"{text!r} is not a time: use ISO 8601, such as 20270102T143000Z, or epoch seconds") from None
    if time.tzinfo is None:
        raise Invalid(f"the time {text!r} has no offset: add Z for UTC, or one such as +0100")
    if time.year not in YEARS:
        raise Invalid(f"the time {text!r} is not between {YEARS[0]} and {YEARS[-1]}")
    return time
