"""Starts the platform's processes, waits for them, and notices when one dies."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bowlsight.errors import BowlsightError
from bowlsight.local.reaper import MARK

START_SECONDS = 300
LOG_LINES = 15


class Processes:
    def __init__(self, environment: Mapping[str, str], folder: Path, logs: Path) -> None:
        self._environment, self._folder, self._logs = environment, folder, logs
        self._services: dict[str, subprocess.Popen[bytes]] = {}
        self._steps: dict[str, subprocess.Popen[bytes]] = {}

    def serve(self, name: str, *module: object, **environment: str) -> None:
        """Start `python -m ...`, which should run until the platform stops."""
        self._services[name] = self._spawn(name, module, environment)

    def step(self, name: str, *module: object) -> Callable[[], bool]:
        """Start `python -m ...`, which should end well. Returns a test of whether it has."""
        process = self._steps[name] = self._spawn(name, module, {})
        return lambda: process.poll() == 0

    def wait_for(self, name: str, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.check()
            if time.monotonic() > deadline:
                raise self._failure(name, f"was not ready in {START_SECONDS} seconds")
            time.sleep(0.25)

    def check(self) -> None:
        for name, process in (self._services | self._steps).items():
            if (status := process.poll()) is not None and (status or name in self._services):
                raise self._failure(name, f"stopped with status {status}")

    def collect(self) -> None:
        for process in (self._services | self._steps).values():
            process.wait()

    def _spawn(self, name: str, module: tuple[object, ...], environment: dict[str, str]) -> subprocess.Popen[bytes]:
        with (self._logs / f"{name}.log").open("wb") as log:
            # In a session of its own, Ctrl-C reaches only the owner, which then stops everything.
            return subprocess.Popen(
                [sys.executable, "-m", *map(str, module)], env={**self._environment, **environment}, cwd=self._folder,
                stdin=subprocess.DEVNULL, stdout=log, stderr=subprocess.STDOUT, start_new_session=True,
            )  # fmt: skip

    def _failure(self, name: str, what: str) -> BowlsightError:
        log = self._logs / f"{name}.log"
        tail = "\n".join(log.read_text(errors="replace").splitlines()[-LOG_LINES:])
        return BowlsightError(f"{name} {what}. The end of {log}:\n{tail}")


@contextmanager
def supervised(environment: Mapping[str, str], scratch: Path, logs: Path, lock: int) -> Iterator[Processes]:
    """The reaper removes `scratch`, and keeps the descriptor `lock` open until the last process has gone."""
    logs.mkdir(exist_ok=True)
    processes = Processes({**environment, MARK: str(scratch)}, scratch, logs)
    command = [sys.executable, "-m", "bowlsight.local.reaper", str(scratch)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[lock], start_new_session=True) as reaper:
        try:
            yield processes
        finally:
            reaper.communicate()
            processes.collect()
