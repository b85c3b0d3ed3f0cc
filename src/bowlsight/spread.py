"""How batch work is handed out, so that the same code runs in one process or on Ray Data."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Protocol, TypeVar

CPU_QUOTA = Path("/sys/fs/cgroup/cpu.max")

Item = TypeVar("Item")
Result = TypeVar("Result")


class Spread(Protocol):
    def __call__(self, start: Callable[[], Callable[[Item], Result]], items: Sequence[Item]) -> Iterator[Result]:
        """Each worker calls `start` once, to load its models, and then what that returns on its items.

        Results come in any order. `start`, the items and the results must pickle.
        """


def in_process(start: Callable[[], Callable[[Item], Result]], items: Sequence[Item]) -> Iterator[Result]:
    return map(start(), items) if items else iter(())


def in_threads(start: Callable[[], Callable[[Item], Result]], items: Sequence[Item]) -> Iterator[Result]:
    """On every core that this process may use. The models and the decoders let go of Python's lock."""
    if usable_cpus() == 1:
        yield from in_process(start, items)
    elif items:
        with ThreadPoolExecutor(usable_cpus()) as threads:
            yield from threads.map(start(), items)


def usable_cpus() -> int:
    """Those that the process may run on, or fewer if its container has a quota."""
    cpus = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no such file, or "max"
        allowed, period = map(int, CPU_QUOTA.read_text().split())
        return min(cpus, math.ceil(allowed / period))
    return cpus


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def counted(outcomes: Iterable[tuple[str, int]]) -> str:
    """What became of a batch's items, in words."""
    return "; ".join(f"{outcome}: {count}" for outcome, count in outcomes)
