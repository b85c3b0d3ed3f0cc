"""Objects as files under a folder."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from bowlsight.errors import Invalid, NotFound
from bowlsight.storage.objects import Entry, Stored


class FolderStorage:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, key: str, data: bytes) -> None:
        path, staging = self._writable(key), self._root / ".staging"
        staging.mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=staging, delete=False) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(file.name, path)

    def get(self, key: str) -> Stored:
        try:
            with self._path(key).open("rb") as file:
                version = _version(os.fstat(file.fileno()))
                return Stored(file.read(), version)
        except FileNotFoundError:
            raise NotFound(f"there is no object {key}") from None

    def exists(self, key: str) -> bool:
        return self._path(key).is_file()

    def list(self, prefix: str) -> Iterator[Entry]:
        for folder, subfolders, names in os.walk(self._path(prefix)):
            subfolders.sort()
            for path in (Path(folder, name) for name in sorted(names)):
                try:
                    status = path.stat()
                except FileNotFoundError:
                    continue
                key = path.relative_to(self._root).as_posix()
                yield Entry(key, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

    def move(self, key: str, new_key: str) -> None:
        os.replace(self._path(key), self._writable(new_key))

    def delete(self, key: str, version: str) -> None:
        path = self._path(key)
        with suppress(FileNotFoundError):
            if _version(path.stat()) == version:
                path.unlink()

    def delete_many(self, versions: Mapping[str, str]) -> None:
        for key, version in versions.items():
            self.delete(key, version)

    def erase(self, keys: Iterable[str]) -> int:
        erased = 0
        for key in keys:
            for doomed in [entry.key for entry in self.list(key)] if key.endswith("/") else [key]:
                with suppress(FileNotFoundError):
                    self._path(doomed).unlink()
                    erased += 1
            if key.endswith("/"):  # the names of the empty folders say something too
                shutil.rmtree(self._path(key), ignore_errors=True)
        return erased

    def upload_url(self, key: str, size: int, seconds: int) -> None:
        return None

    def _path(self, key: str) -> Path:
        if key.startswith("/") or ".." in key.split("/"):
            raise Invalid(f"the object key {key!r} leads outside the store")
        return self._root / key

    def _writable(self, key: str) -> Path:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _version(status: os.stat_result) -> str:
    return f"{status.st_ino}-{status.st_size}-{status.st_ctime_ns}"
