"""What every object store does."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol


@dataclass(frozen=True)
class Entry:
    key: str
    size: int
    modified: datetime


@dataclass(frozen=True)
class Stored:
    data: bytes
    version: str
    """Changes whenever the object is overwritten with other bytes."""


class Storage(Protocol):
    def put(self, key: str, data: bytes) -> None:
        """Write an object whole, or not at all."""

    def get(self, key: str) -> Stored:
        """Raises NotFound."""

    def exists(self, key: str) -> bool: ...

    def list(self, prefix: str) -> Iterator[Entry]:
        """Everything under a prefix that ends in a slash, lazily."""

    def move(self, key: str, new_key: str) -> None:
        """Rename an object without reading it."""

    def delete(self, key: str, version: str) -> None:
        """Remove an object, unless it has been overwritten since that version was read."""

    def delete_many(self, versions: Mapping[str, str]) -> None:
        """The same for up to a thousand, by key."""

    def erase(self, keys: Iterable[str]) -> int:
        """Remove objects with all their old versions, and count them. A key that ends in a slash is a whole folder."""

    def upload_url(self, key: str, size: int, seconds: int) -> str | None:
        """An address that takes a PUT of that one object with no key, if the store can make one."""


def older_than(time: datetime, storage: Storage, prefix: str) -> list[str]:
    return [entry.key for entry in storage.list(prefix) if entry.modified < time]
