"""Capture times, as bowls write them."""

import re
from datetime import UTC, datetime, tzinfo

from bowlsight.errors import Invalid

YEARS = range(1970, 2300)


class NoOffset(Invalid):
    """The time could be that of any place."""


def parse_time(text: str, zone: tzinfo | None = None) -> datetime:
    """`zone` is for a time that has no offset."""
    if re.fullmatch(r"[0-9]{9,10}(\.[0-9]+)?", text):
        return datetime.fromtimestamp(float(text), UTC)
    if re.fullmatch(r"[0-9]{13}", text):
        return datetime.fromtimestamp(int(text) / 1000, UTC)
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        raise Invalid(f"{text!r} is not a time: use ISO 8601, such as 20270102T143000Z, or epoch seconds") from None
    if len(text) <= len("2027-01-02"):
        raise Invalid(f"{text!r} is a date with no time of day")
    if time.tzinfo is None:
        if not zone:
            raise NoOffset(f"the time {text!r} has no offset: add Z for UTC, or one such as +0100")
        time = time.replace(tzinfo=zone)
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            raise Invalid(f"the clocks of {zone} changed at {text!r}: give that time an offset")
    if time.year not in YEARS:
        raise Invalid(f"the time {text!r} is not between {YEARS[0]} and {YEARS[-1]}")
    return time
