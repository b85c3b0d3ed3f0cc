"""Stops every process of a platform once its owner is gone, however it went.

The owner holds this process's standard input open. Even SIGKILL closes it.
"""

import shutil
import sys
import time
from contextlib import suppress

import psutil

MARK = "BOWLSIGHT_PLATFORM"
"""In the environment of all of a platform's processes: Ray's jobs leave their session and outlive their parent."""
GRACE_SECONDS = 5


def marked(mark: str) -> set[psutil.Process]:
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.environ().get(MARK) == mark and process.status() != psutil.STATUS_ZOMBIE:
                found |= {process, *process.children(recursive=True)}
    return found


def reap(mark: str) -> None:
    processes = marked(mark)
    for stop in (psutil.Process.terminate, psutil.Process.kill, psutil.Process.kill):
        for process in processes:
            with suppress(psutil.Error):
                stop(process)
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_is_alive, processes)) and time.monotonic() < deadline:
            time.sleep(0.1)
        processes = set(filter(_is_alive, processes)) | marked(mark)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


if __name__ == "__main__":
    scratch = sys.argv[1]
    sys.stdin.buffer.read()
    reap(scratch)
    shutil.rmtree(scratch, ignore_errors=True)
