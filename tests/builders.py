"""Small things that many tests need."""

from datetime import UTC, datetime, timedelta
from functools import cache

import numpy as np

from bowlsight.catalog.base import Table, now
from bowlsight.households.accounts import create_household, household_named
from bowlsight.households.captures import Origin, observe, record
from bowlsight.households.galleries import roster_for
from bowlsight.households.history import list_visits, visits_in
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol
from bowlsight.intake.ingest import Ingest, ingest
from bowlsight.simulation.camera import infrared
from bowlsight.simulation.dogs import CAST, DrawnDog, Pose, room
from bowlsight.simulation.experiment import as_clip
from bowlsight.spread import in_process
from bowlsight.vision.photos import encode

SEEDS = CAST | {"Stranger": CAST["Scout"]}
ENROLLED = 4
NOON = datetime(2026, 5, 1, 12, tzinfo=UTC)


def at(seconds):
    return NOON + timedelta(seconds=seconds)


@cache
def drawing(dog, number=ENROLLED):
    """Numbers from ENROLLED on are not enrolled."""
    return next(DrawnDog(SEEDS[dog]).album(1, start=number))


def photo(dog, number=ENROLLED):
    return encode(drawing(dog, number).image)


def empty_room(width=320, height=240):
    return room(np.random.default_rng(0), width, height)


def side_by_side(left, right):
    image = DrawnDog(SEEDS[left]).draw(empty_room(640, 360), Pose(size=0.55, centre=(0.26, 0.5))).image
    return DrawnDog(SEEDS[right]).draw(image, Pose(size=0.55, centre=(0.74, 0.5))).image


def clip(images, rate=8, container="mp4"):
    return as_clip(images, rate, container)


def night_photo(dog, number=ENROLLED):
    return encode(infrared(drawing(dog, number).image, np.random.default_rng(number)))


class Home:
    """A household with enrolled pets, worked directly and not over HTTP."""

    def __init__(self, fleet, name="home", dogs=("Mabel", "Rex")):
        create_household(fleet.catalog, name)
        self.fleet, self.name, self.id = fleet, name, household_named(fleet.catalog, name).id
        self.pets = {dog: add_pet(fleet.catalog, self.id, dog).id for dog in dogs}
        for dog, pet in self.pets.items():
            for number in range(ENROLLED):
                enrol(fleet, self.id, pet, photo(dog, number))

    def observe(self, seconds, data, bowl="kitchen"):
        return observe(
            self.fleet.storage, self.fleet.live_pipeline(), Origin(self.id, bowl, at(seconds), NOON), data, ""
        )

    def see(self, seconds, data, bowl="kitchen"):
        """Record a capture. Returns the id of its first visit."""
        ((capture, _),) = record(self.fleet, [self.observe(seconds, data, bowl)])
        return visits_in(self.fleet.catalog, self.id, capture)[0][0].id

    def see_now(self, data, bowl="kitchen"):
        return self.see((now() - NOON).total_seconds(), data, bowl)

    def upload(self, seconds, data, place=None):
        self.fleet.storage.put(f"inbox/{place or self.name + '/kitchen'}/{at(seconds):%Y%m%dT%H%M%SZ}.jpg", data)

    def ingest(self, spread=in_process, **request):
        return ingest(self.fleet, Ingest(**request), spread)

    def rows(self):
        """Oldest first."""
        return [visit for visit, _ in list_visits(self.fleet.catalog, self.id, 100)[::-1]]

    def visits(self):
        return [(name, visit.frames) for visit, name in list_visits(self.fleet.catalog, self.id, 100)[::-1]]

    def gallery(self, release=None):
        return roster_for(self.fleet, self.id, release or self.fleet.live_release()).gallery

    def objects(self, prefix):
        return [self.fleet.storage.get(entry.key).data for entry in self.fleet.storage.list(prefix)]


def everything_in(fleet):
    """Every row, and every object's key, as text."""
    with fleet.catalog.engine.connect() as connection:
        rows = [connection.execute(table.select()).all() for table in Table.metadata.sorted_tables]
    return repr([[tuple(row) for table in rows for row in table], [entry.key for entry in fleet.storage.list("")]])


def bearer(key):
    return {"Authorization": f"Bearer {key}"}
