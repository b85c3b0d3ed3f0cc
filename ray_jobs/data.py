"""`bowlsight.spread.Spread` on Ray Data."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import ray.data

from bowlsight.settings import Settings
from bowlsight.spread import Item, Result
from bowlsight.vision.runtime import has_cuda
from ray_jobs.driver import show_progress

BLOCKS_PER_WORKER = 8
ITEMS_PER_BLOCK = 64
"""At most, so that the driver can commit early results while later ones are computed."""


@dataclass(frozen=True)
class RayData:
    workers: int

    def __call__(self, start: Callable[[], Callable[[Item], Result]], items: Sequence[Item]) -> Iterator[Result]:
        if not items:
            return
        ray.data.DataContext.get_current().enable_progress_bars = False
        blocks = min(len(items), max(BLOCKS_PER_WORKER * self.workers, len(items) // ITEMS_PER_BLOCK))
        # All are asked for at once, since Ray Data is slow to add any. It goes ahead with those that it gets.
        workers = min(self.workers, len(items))
        pool = ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers)
        rows = ray.data.from_items([{"item": pickle.dumps(item)} for item in items], override_num_blocks=blocks)
        gpus = min(1, Settings().batch_gpus / self.workers) if has_cuda() else 0
        for row in rows.map(_Worker, fn_constructor_args=(start,), compute=pool, num_cpus=1, num_gpus=gpus).iter_rows():
            yield pickle.loads(row["result"])


class _Worker:
    def __init__(self, start: Callable[[], Callable[[Any], Any]]) -> None:
        show_progress()
        self._work = start()

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        return {"result": pickle.dumps(self._work(pickle.loads(row["item"])))}
