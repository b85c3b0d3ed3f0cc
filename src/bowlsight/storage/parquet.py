"""Rows to Parquet bytes and back."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow
import pyarrow.parquet


def to_parquet(rows: Sequence[Mapping[str, Any]], schema: pyarrow.Schema | None = None) -> bytes:
    sink = pyarrow.BufferOutputStream()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows, schema), sink)
    return bytes(sink.getvalue())


def from_parquet(data: bytes) -> list[dict[str, Any]]:
    return list(pyarrow.parquet.read_table(pyarrow.BufferReader(data)).to_pylist())
