"""The `ingest` flow, from the S3 server into PostgreSQL. Both of those share its cores."""

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import psutil

from benchmarks.bench import Bench, Row, seconds
from bowlsight.catalog.base import now
from bowlsight.households.fleet import Fleet
from bowlsight.intake.inbox import SETTLING
from bowlsight.local.platform import Platform, running
from bowlsight.spread import batched, in_threads
from bowlsight.storage import Storage

PHOTOS_PER_MEAL, HOUSEHOLDS = 20, 50


def measure(bench: Bench) -> Iterator[Row]:
    fleet = Fleet.open(settings := bench.new_stores())
    for number in range(HOUSEHOLDS):
        bench.move_in(fleet, f"home-{number}")
    bare = len(bench.frames) / seconds(lambda: [*in_threads(lambda: bench.pipeline.run, bench.frames)], repeats=3)
    moving = len(bench.frames) / _seconds_to_move(bench, fleet.storage)
    few, many = bench.sized(1_000), bench.sized(10_000)
    with running(settings, 0, lambda _: None) as platform:
        (short, small), (long, large) = (_ingest(bench, fleet, platform, photos) for photos in (few, many))
    figure = f"{many / long / bare:.0%} of the bare pipeline ({many / long:.0f} a second)"
    yield f"Ingesting {many:,} photos from S3", figure, "70%"
    yield "The bare pipeline with only the same S3 calls", f"{moving / bare:.0%} of it without them", ""
    figure = f"{long / short:.1f}x the time; {large:.0f} MB against {small:.0f} MB"
    yield f"Ingesting those, against {few:,}", figure, "11x; no more memory"


def _seconds_to_move(bench: Bench, storage: Storage) -> float:
    """The least that ingestion could take, with no catalog, flow or cluster."""
    for number, frame in enumerate(bench.frames):
        storage.put(f"before/{number}", frame)

    def move(numbers: Sequence[int]) -> None:
        stored = {f"before/{number}": storage.get(f"before/{number}") for number in numbers}
        for key, photo in stored.items():
            bench.pipeline.run(photo.data)
            storage.put(f"after/{key}", photo.data)
        storage.delete_many({key: photo.version for key, photo in stored.items()})

    return seconds(lambda: [*in_threads(lambda: move, [*batched(range(len(bench.frames)), PHOTOS_PER_MEAL // 2)])])


def _ingest(bench: Bench, fleet: Fleet, platform: Platform, photos: int) -> tuple[float, float]:
    """Its seconds, and the most megabytes that it added to the platform's."""
    began = now() - timedelta(days=photos // 100)

    def upload(number: int) -> None:
        meal, frame = divmod(number, PHOTOS_PER_MEAL)
        at = began + timedelta(hours=meal // HOUSEHOLDS, seconds=frame)
        key = f"inbox/home-{meal % HOUSEHOLDS}/kitchen/{at:%Y%m%dT%H%M%SZ}.jpg"
        fleet.storage.put(key, bench.frames[meal % len(bench.frames)])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(upload, range(photos)))
        time.sleep(SETTLING.total_seconds())
        idle = peak = _megabytes()
        start, run = time.perf_counter(), threads.submit(platform.prefect.run, "ingest", {}, lambda _: None)
        while not run.done():
            peak = max(peak, _megabytes())
            time.sleep(1)
    assert f"recorded: {photos};" in run.result(), run.result()
    return time.perf_counter() - start, peak - idle


def _megabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += (memory := process.memory_info()).rss - memory.shared
    return total / 10**6
