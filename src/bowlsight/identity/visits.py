"""Visits, as one pure function of a bowl's sightings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby
from statistics import fmean

import numpy as np

from bowlsight.vision.geometry import Floats, overlap, unit

GAP = timedelta(seconds=30)
"""A dog that is not seen for longer than this has left."""
UNSEEN = timedelta(minutes=10)
"""The longest that frames with no usable face are taken for one dog's meal."""
MOMENT = timedelta(seconds=0.6)
"""In a clip, too short for two dogs to change places."""
SAME_PLACE = 0.3
LINK_SHARE = 0.8
"""Two single faces are less alike than a face and a gallery, so they link at this share of its threshold."""
NAMED_SHARE = 1 / 3
"""Of a track's usable faces. One lucky frame among many does not name a stranger."""


@dataclass(frozen=True)
class Look:
    """A face that passed every gate."""

    embedding: Floats
    release: str
    threshold: float
    pet: str | None
    similarity: float | None


@dataclass(frozen=True)
class Sighting:
    id: str
    capture: str
    at: datetime
    box: Floats | None
    look: Look | None
    """None for a rejected face, or a frame with no face: something was at the bowl, but there is no telling who."""

    @property
    def frame(self) -> tuple[datetime, str]:
        return self.at, self.capture

    def follows(self, earlier: "Sighting") -> bool:
        """In the same place, a moment later in the same clip."""
        if self.box is None or earlier.box is None or self.capture != earlier.capture:
            return False
        return self.at - earlier.at <= MOMENT and bool(overlap(self.box, earlier.box) >= SAME_PLACE)


class Track:
    """One dog's stay."""

    def __init__(self, first: Sighting) -> None:
        self.sightings: list[Sighting] = []
        self._looks = 0
        self._names: list[Look] = []
        self._sums: dict[str, Floats] = {}  # of embeddings, by release: those of two releases never meet
        self.follow(first)

    @property
    def pet(self) -> str | None:
        return self._names[0].pet if self._names and len(self._names) >= NAMED_SHARE * self._looks else None

    @property
    def confidence(self) -> float | None:
        """The mean similarity of the frames that named the pet."""
        return fmean(look.similarity or 0 for look in self._names) if self.pet else None

    @property
    def end(self) -> datetime:
        return self.sightings[-1].at

    def is_open(self, at: datetime) -> bool:
        return at - self.end <= GAP and at - self._last_seen.at <= UNSEEN

    def follow(self, sighting: Sighting) -> None:
        """Add a sighting that has been shown to be of this dog, and not merely taken for it."""
        self.sightings.append(sighting)
        self._last_seen = sighting
        if look := sighting.look:
            self._looks += 1
            self._sums[look.release] = self._sums.get(look.release, np.zeros(1)) + look.embedding
            if look.pet:
                self._names.append(look)

    def affinity(self, sighting: Sighting) -> float | None:
        """How well a face continues this track: by name, else by place, else by likeness. None if it does not."""
        in_place = sighting.follows(self._last_seen)
        if not (look := sighting.look):
            return -1.0 if in_place else None
        if look.pet and self._names:
            return 3.0 if look.pet == self._names[0].pet else None
        likeness = float(unit(self._sums[look.release]) @ look.embedding) if look.release in self._sums else 0.0
        if in_place:
            return 1 + likeness
        return likeness if not self._looks or likeness >= LINK_SHARE * look.threshold else None


def track(sightings: Iterable[Sighting]) -> list[Track]:
    """Every sighting lands in exactly one track, whatever order they are given in."""
    tracks: list[Track] = []
    present: list[Track] = []
    for (at, _), frame in groupby(sorted(sightings, key=lambda s: (s.frame, s.id)), key=lambda s: s.frame):
        present = [candidate for candidate in present if candidate.is_open(at)]
        faces = list(frame)
        continued = _pair(faces, present)
        for sighting in sorted(faces, key=lambda s: (s.id not in continued, s.look is None)):
            if sighting.id in continued:
                continued[sighting.id].follow(sighting)
            elif present and not sighting.look:
                # What cannot be made out is taken for the dog seen last, with its head in the bowl.
                max(present, key=lambda stay: stay.end).sightings.append(sighting)
            else:
                tracks.append(Track(sighting))
                present.append(tracks[-1])
    return tracks


def _pair(faces: Sequence[Sighting], present: Sequence[Track]) -> dict[str, Track]:
    """The best pairs first; a track takes at most one face of a frame."""
    offers = [
        (affinity, face.id, candidate)
        for face in faces
        for candidate in present
        if (affinity := candidate.affinity(face)) is not None
    ]
    pairs: dict[str, Track] = {}
    for _, face_id, candidate in sorted(offers, key=lambda offer: -offer[0]):
        if face_id not in pairs and candidate not in pairs.values():
            pairs[face_id] = candidate
    return pairs
