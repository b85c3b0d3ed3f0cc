"""Small things that many tests need."""

import io
from datetime import UTC, datetime, timedelta
from functools import cache

import av
import numpy as np

from bowlsight.households.accounts import create_household
from bowlsight.households.pets import add_pet, enrol
from bowlsight.simulation.dogs import CAST, DrawnDog, Pose, room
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
    buffer = io.BytesIO()
    with av.open(buffer, "w", format=container) as output:
        stream = output.add_stream("mpeg4", rate=rate, bit_rate=4_000_000)
        stream.height, stream.width = images[0].shape[:2]
        for image in images:
            output.mux(stream.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
        output.mux(stream.encode())
    return buffer.getvalue()


def move_in(fleet, household="home", dogs=("Mabel", "Rex")):
    """A household with enrolled pets. Returns their ids by name."""
    create_household(fleet.catalog, household)
    pets = {dog: add_pet(fleet.catalog, household, dog).id for dog in dogs}
    for dog, pet in pets.items():
        for number in range(ENROLLED):
            enrol(fleet, household, pet, photo(dog, number))
    return pets
