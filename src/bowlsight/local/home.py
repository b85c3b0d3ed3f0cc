"""The folder that holds an embedded platform's state."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel

from bowlsight.catalog.base import new_secret
from bowlsight.errors import Conflict, Invalid, NotFound
from bowlsight.settings import Settings


class Addresses(BaseModel, frozen=True):
    api: str
    prefect: str
    mlflow: str
    ray: str


class Home:
    def __init__(self, settings: Settings) -> None:
        self._settings, self.path = settings, settings.home
        self.key_file, self.logs = self.path / "admin.key", self.path / "logs"
        self._addresses = self.path / "addresses.json"

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Yields the lock's descriptor. The lock lasts while any process has that open."""
        try:
            self._settings.make_home()
            lock = (self.path / "lock").open("w")
        except OSError as error:
            raise Invalid(f"{self.path} cannot be the home folder: {error.strerror}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Conflict(f"Bowlsight is already running in {self.path}: stop it, or set BOWLSIGHT_HOME") from None
            try:
                yield lock.fileno()
            finally:
                self._addresses.unlink(missing_ok=True)

    def admin_key(self) -> str:
        if self._settings.admin_key:
            return self._settings.admin_key.get_secret_value()
        if not self.key_file.exists():
            write_secret(self.key_file)
        return self.key_file.read_text().strip()

    def announce(self, addresses: Addresses) -> None:
        self._addresses.write_text(addresses.model_dump_json(indent=2))

    def addresses(self) -> Addresses:
        if not self._addresses.exists():
            raise NotFound(f"Bowlsight is not running in {self.path}: start it with `bowlsight up`")
        return Addresses.model_validate_json(self._addresses.read_bytes())


def write_secret(path: Path) -> None:
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        file.write(new_secret())
