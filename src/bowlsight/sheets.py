"""Tables that people bring: CSV as a spreadsheet saves it, or Parquet."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow
import pyarrow.parquet

from bowlsight.errors import Invalid

DELIMITERS = ",;\t|"
PREAMBLE_ROWS = 50


@dataclass(frozen=True)
class Row:
    place: str
    """The file and the line, for messages."""
    cells: dict[str, str]
    """By the column's name in lower case, without the spaces around them."""


def read_sheet(path: Path, *headers: Collection[str]) -> list[Row]:
    """The rows under the first line that names all the columns of one of the headers. Empty rows are left out."""
    try:
        for table in _tables(path):
            lines = iter(table)
            for _, (_, header) in zip(range(PREAMBLE_ROWS), lines, strict=False):
                names = [name.lower() for name in _texts(header)]
                if any(set(needs) <= set(names) for needs in headers):
                    return _rows(path, names, lines)
    except OSError as error:
        raise Invalid(f"{path}: {error.strerror or error}") from None
    except UnicodeError:
        raise Invalid(f'{path} is not UTF-8 text: save it as "CSV UTF-8"') from None
    except (csv.Error, pyarrow.ArrowException) as error:
        raise Invalid(f"{path} cannot be read as a table: {error}") from None
    raise Invalid(f"{path} has no header with the columns {'; or '.join(map(', '.join, headers))}")


Lines = Iterable[tuple[int, Sequence[Any]]]


def _tables(path: Path) -> Iterator[Lines]:
    """Each way to read the file."""
    if path.suffix.lower() == ".parquet":
        table = pyarrow.parquet.read_table(path)
        yield enumerate([table.column_names, *(list(row.values()) for row in table.to_pylist())])
        return
    if "\0" in (text := path.read_text(encoding="utf-8-sig")):
        raise UnicodeError
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        yield ((reader.line_num, cells) for cells in reader)


def _rows(path: Path, names: Sequence[str], lines: Lines) -> list[Row]:
    if twice := {name for name in names if name and names.count(name) > 1}:
        raise Invalid(f"{path} has more than one column named {', '.join(sorted(twice))}")
    rows = []
    for number, values in lines:
        place, cells = f"{path.name} line {number}", _texts(values)
        if any(cells[len(names) :]):
            raise Invalid(f"{place} has more cells than the header: put quotes around a value that holds the separator")
        if any(cells):
            rows.append(Row(place, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))))
    return rows


def _texts(values: Sequence[Any]) -> list[str]:
    return ["" if value is None else str(value).strip() for value in values]
