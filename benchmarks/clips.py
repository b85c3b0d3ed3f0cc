"""Ingesting a clip, on one core: three drawn dogs in turn, in H.264 at 720p and 30 frames a second."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

import av
import numpy as np

from benchmarks.bench import Bench, Row, on_one_core, seconds
from benchmarks.frames import HEIGHT, WIDTH
from bowlsight.catalog.base import now
from bowlsight.households.accounts import create_household, household_named
from bowlsight.households.captures import Origin, glimpses, observe, record
from bowlsight.households.fleet import Fleet
from bowlsight.households.history import Filter, list_visits
from bowlsight.households.pets import add_pet
from bowlsight.households.photos import enrol
from bowlsight.simulation.camera import speckle
from bowlsight.simulation.dogs import CAST, DrawnDog, Pose, room
from bowlsight.simulation.experiment import as_clip
from bowlsight.vision.clips import frames_of
from bowlsight.vision.photos import encode

RATE, SECONDS_EACH = 30, 3
PETS, STRANGER = ["Mabel", "Rex"], 81
"""The stranger's seed. One that is just like enough to join a pet's visit would do so by chance."""


def measure(bench: Bench) -> Iterator[Row]:
    fleet, clip = Fleet.open(bench.new_stores()), _clip()
    create_household(fleet.catalog, "home")
    household = household_named(fleet.catalog, "home").id
    for name in PETS:
        pet = add_pet(fleet.catalog, household, name).id
        for drawing in DrawnDog(CAST[name]).album(4):
            enrol(fleet, household, pet, encode(drawing.image))
    origin, seen = Origin(household, "sampled", now(), now()), []

    def ingest() -> None:
        seen.append(observe(fleet.storage, bench.pipeline, origin, clip, ".mp4"))
        record(fleet, seen)

    with on_one_core(), av.open(io.BytesIO(clip), "r") as container:
        decoded = container.decode(video=0)
        reference = seconds(lambda: bench.reference.on_frame(next(decoded).to_ndarray(format="bgr24")), repeats=60)
        ours = seconds(ingest) / (3 * SECONDS_EACH * RATE)

    every = [(origin.captured_at + at, glimpses(bench.pipeline.run(frame))) for at, frame in frames_of(clip, 2 * RATE)]
    record(fleet, [replace(seen[0], origin=replace(origin, bowl="every"), frames=every)])
    sampled, full = (list_visits(fleet.catalog, household, 99, Filter(bowl=bowl)) for bowl in ("sampled", "every"))
    same = len(sampled) == len(full) and all(
        one[1] == other[1] and abs(one[0].started_at - other[0].started_at) < timedelta(seconds=1)
        for one, other in zip(sampled, full, strict=True)
    )
    visits = f"the same {len(full)} visits as" if same else f"{len(sampled)} visits, against {len(full)}"
    yield "A clip of drawn dogs, per frame of video", f"{reference / ours:.0f}x, with {visits} from every frame", "10x"


def _clip() -> bytes:
    rng = np.random.default_rng(0)
    background, times = room(rng, WIDTH, HEIGHT), np.arange(SECONDS_EACH * RATE) / RATE
    poses = [Pose(roll=0.2 * np.sin(3 * at), mouth=at % 1, size=0.5) for at in times]
    images = [
        speckle(DrawnDog(seed).draw(background, replace(pose, centre=(across, 0.5))).image, 2, rng)
        for seed, across in zip([*(CAST[name] for name in PETS), STRANGER], (0.25, 0.75, 0.3), strict=True)
        for pose in poses
    ]
    return as_clip(images, RATE, codec="libx264")
