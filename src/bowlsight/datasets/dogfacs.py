"""The variables of the Dog Facial Action Coding System that the emotion paper uses."""

import re
from functools import cache

PAPERS_VARIABLES = {
    "AU101": "Inner brow raiser",
    "AU145": "Blink",
    "AU12": "Lip corner puller",
    "AU116": "Lower lip depressor",
    "AU25": "Lips part",
    "AU26": "Jaw drop",
    "AD19": "Tongue show",
    "AD137": "Nose lick",
    "AD126": "Panting",
    "EAD102": "Ears adductor",
    "EAD103": "Ears flattener",
}
UNDIRECTED = {*PAPERS_VARIABLES.values(), "Ears forward"}
"""Known to be the same in a mirror and at a tilt. Any other might be "Eyes up" or "Head turn left"."""


@cache
def variable_named(text: str) -> str:
    """`EAD103`, `ears_flattener` and `Ears Flattener (EAD 103)` are one variable."""
    for code, name in PAPERS_VARIABLES.items():
        if _bare(text) in map(_bare, (code, name, code + name, name + code)):
            return name
    return " ".join(text.replace("_", " ").split()).capitalize()


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())
