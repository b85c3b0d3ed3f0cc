"""Visits as files, for spreadsheets and for analysis."""

import csv
import io
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow

from bowlsight.catalog import Catalog
from bowlsight.errors import TooLarge
from bowlsight.households.history import Filter, list_visits
from bowlsight.storage.parquet import to_parquet

MAX_EXPORTED = 50_000
TEXT, TIME = pyarrow.string(), pyarrow.timestamp("us", "UTC")
COLUMNS = pyarrow.schema({
    "id": TEXT, "bowl": TEXT, "start": TIME, "end": TIME, "pet": TEXT, "pet_id": TEXT,
    "confidence": pyarrow.float64(), "why_unknown": TEXT, "review": TEXT, "frames": pyarrow.int64(), "release": TEXT,
    "emotion": TEXT,
})  # fmt: skip


def visits_as_parquet(catalog: Catalog, household: str, only: Filter) -> bytes:
    return to_parquet([dict(zip(COLUMNS.names, row, strict=True)) for row in _rows(catalog, household, only)], COLUMNS)


def visits_as_csv(catalog: Catalog, household: str, only: Filter) -> bytes:
    """With a byte-order mark, without which Excel misreads names."""
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS.names, *(map(_cell, row) for row in _rows(catalog, household, only))])
    return text.getvalue().encode("utf-8-sig")


def _rows(catalog: Catalog, household: str, only: Filter) -> Iterator[Sequence[Any]]:
    """Oldest first."""
    visits = list_visits(catalog, household, MAX_EXPORTED + 1, only)
    if len(visits) > MAX_EXPORTED:
        raise TooLarge(f"an export holds {MAX_EXPORTED} visits at most: narrow it with `since` and `until`")
    for v, name in reversed(visits):
        answer = name, v.pet, v.confidence, v.doubt, v.review
        yield v.id, v.bowl, v.started_at, v.ended_at, *answer, v.frames, v.release, v.emotion


def _cell(value: Any) -> Any:
    """A spreadsheet would run a name that starts like a formula."""
    if isinstance(value, str) and value.startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value.isoformat() if hasattr(value, "isoformat") else value
