"""Capture times, as bowls write them."""

import re
from datetime import UTC, datetime

from bowlsight.errors import Invalid

YEARS = range(1970, 2300)


def parse_time(text: str) -> datetime:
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
