"""What happens in the demo's household: who lives there, and what the bowl uploads."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path

import cv2

from bowlsight.errors import Invalid
from bowlsight.simulation.dogs import CAST, DrawnDog
from bowlsight.vision.photos import albums_in, decode, encode, read_photo

PETS = 3
ENROLMENT_PHOTOS = 4
FRAMES_PER_MEAL = 3
MEALS_PER_DOG = 2
PHOTOS_PER_DOG = ENROLMENT_PHOTOS + FRAMES_PER_MEAL * MEALS_PER_DOG
BETWEEN_MEALS, BETWEEN_FRAMES = timedelta(minutes=20), timedelta(seconds=3)

Albums = Mapping[str, Sequence[bytes]]


@dataclass(frozen=True)
class Event:
    start: datetime
    truth: str
    pet: str | None
    """The right answer."""
    frames: Sequence[bytes]

    def uploads(self) -> Iterator[tuple[str, bytes]]:
        for number, frame in enumerate(self.frames):
            yield f"{self.start + number * BETWEEN_FRAMES:%Y%m%dT%H%M%SZ}.jpg", frame


@dataclass(frozen=True)
class Script:
    enrolment: Albums
    next_door: Albums
    """The stranger has a home too, with a gallery that must not name it in this one."""
    events: list[Event]


def drawn_albums() -> Albums:
    return {name: [encode(d.image) for d in DrawnDog(seed).album(PHOTOS_PER_DOG)] for name, seed in CAST.items()}


def folder_albums(folder: Path) -> Albums:
    """Up to four of the folder's dogs, the best photographed first."""
    albums: dict[str, list[bytes]] = {}
    for dog, paths in sorted(albums_in(folder).items(), key=lambda album: -len(album[1])):
        if len(albums) <= PETS and (photos := list(islice(_readable(paths), PHOTOS_PER_DOG))):
            albums[dog] = photos
    if len(albums) < 2:
        raise Invalid(
            f"the demo needs readable photos of two or more dogs, one folder each; {folder} has {len(albums)}"
        )
    return albums


def write_script(albums: Albums) -> Script:
    """The last dog plays the stranger. No photo of a pet is both enrolled and uploaded."""
    *pets, stranger = albums
    enrolment = {pet: albums[pet][: min(ENROLMENT_PHOTOS, math.ceil(len(albums[pet]) / 2))] for pet in pets}
    scenes: list[tuple[str, str | None, Sequence[bytes]]] = []
    for meal in range(MEALS_PER_DOG):
        for pet in pets:
            if frames := albums[pet][len(enrolment[pet]) + meal * FRAMES_PER_MEAL :][:FRAMES_PER_MEAL]:
                scenes.append((pet, pet, frames))
    small = cv2.resize(decode(albums[stranger][0]), (320, 240), interpolation=cv2.INTER_AREA)
    scenes += [
        (f"a stranger ({stranger})", None, albums[stranger][:FRAMES_PER_MEAL]),
        ("a blurred frame", None, [encode(cv2.GaussianBlur(small, (0, 0), 12))]),
        ("a corrupt file", None, [encode(small)[:200]]),
    ]
    first = datetime.now(UTC).replace(second=0, microsecond=0) - len(scenes) * BETWEEN_MEALS
    events = [Event(first + number * BETWEEN_MEALS, *scene) for number, scene in enumerate(scenes)]
    return Script(enrolment, {stranger: albums[stranger][-ENROLMENT_PHOTOS:]}, events)


def _readable(paths: Sequence[Path]) -> Iterator[bytes]:
    for path in paths:
        with suppress(Invalid):
            decode(photo := read_photo(path))
            yield photo
