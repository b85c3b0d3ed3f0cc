"""The 120 breeds of Stanford Dogs, and so of DogFLW. Each one's usual type of ear is model-labelled."""

import re
from functools import cache
from pathlib import Path

from bowlsight.sheets import read_sheet


def breed_of(file_name: str, stated: str | None = None) -> tuple[str | None, str | None]:
    """The breed, as stated or by the WordNet id that the file's name starts with, and its type of ear."""
    key = stated.casefold() if stated else re.split(r"[_-]", file_name)[0]
    return _breeds().get(key, (stated, None))


@cache
def _breeds() -> dict[str, tuple[str, str]]:
    rows = [row.cells for row in read_sheet(Path(__file__).with_name("breeds.csv"), ["wordnet", "breed", "ears"])]
    return {key: (row["breed"], row["ears"]) for row in rows for key in (row["wordnet"], row["breed"].casefold())}
