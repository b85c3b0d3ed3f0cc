"""The alphabet of the ids that become parts of object keys."""

import re

from bowlsight.errors import Invalid

ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$"


def checked_id(text: str, what: str) -> str:
    if not re.fullmatch(ID_PATTERN, text):
        raise Invalid(f"{text!r} cannot name a {what}: use up to 64 letters, digits, - and _, led by a letter or digit")
    return text
