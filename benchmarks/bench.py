"""What every benchmark is given, and what it gives back."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from uuid import uuid4

import boto3
from sqlalchemy import make_url

from benchmarks.reference import Reference
from bowlsight.catalog.database import create_if_missing
from bowlsight.households.accounts import create_household, household_named
from bowlsight.households.fleet import Fleet
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol
from bowlsight.release import Release
from bowlsight.settings import Settings
from bowlsight.vision.pipeline import Pipeline

Row = tuple[str, str, str]
"""What was measured, the figure, and its target if it has one."""
KEY = "the-benchmarks-key"


@dataclass(frozen=True)
class Bench:
    folder: Path
    pipeline: Pipeline
    reference: Reference
    frames: Sequence[bytes]
    scale: float
    """Of the long runs' sizes."""

    def sized(self, count: int) -> int:
        return max(10, round(self.scale * count))

    def new_stores(self) -> Settings:
        """An empty database and bucket on the servers of `.ci/with-services`, set up."""
        name = f"bench{uuid4().hex}"
        url = make_url(os.environ["TEST_POSTGRES_URL"]).set(database=name).render_as_string(hide_password=False)
        create_if_missing(url)
        boto3.Session().client("s3").create_bucket(Bucket=name)
        stores = {"home": self.folder / name, "database_url": url, "storage": f"s3://{name}"}
        settings = Settings.model_validate(stores | {"admin_key": KEY, "schedules": False})
        Fleet.open(settings).set_up(Release.load())
        return settings

    def move_in(self, fleet: Fleet, name: str) -> str:
        """A household with three pets. Returns its id."""
        create_household(fleet.catalog, name)
        household = household_named(fleet.catalog, name).id
        for number, frame in enumerate(self.frames[:3]):
            enrol(fleet, household, add_pet(fleet.catalog, household, f"pet {number}").id, frame)
        return household


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


@contextmanager
def on_one_core() -> Iterator[None]:
    """This thread, and the processes that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
