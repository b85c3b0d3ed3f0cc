"""Follows each dog through a bowl's sightings."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from itertools import groupby

import numpy as np

from bowlsight.identity.sightings import Label, Sighting
from bowlsight.vision.geometry import Floats, unit

GAP = timedelta(seconds=30)
"""A dog that is not seen for longer than this has left."""
UNSEEN = timedelta(minutes=10)
"""The longest that frames with no usable face are taken for one dog's meal."""
LONGEST = timedelta(minutes=30)
"""A dog that sleeps in view starts a new visit this often, which bounds the work that each frame causes."""
LINK_SHARE = 0.8
"""Two single faces are less alike than a face and a gallery, so they link at this share of its threshold."""


class Track:
    """One dog's stay."""

    def __init__(self, first: Sighting) -> None:
        self.sightings: list[Sighting] = []
        self.claim: str | None = None
        """The one pet that any of its faces was taken for."""
        self.label: Label | None = None
        self._sums: dict[str, Floats] = {}  # of embeddings, by release: those of two releases never meet
        self.follow(first)

    @property
    def start(self) -> datetime:
        return self.sightings[0].at

    @property
    def end(self) -> datetime:
        return self.sightings[-1].at

    @property
    def open_until(self) -> datetime:
        return min(self.end + GAP, self._last_seen.at + UNSEEN, self.start + LONGEST)

    def assume(self, sighting: Sighting) -> None:
        """Add a sighting that is merely taken for this dog."""
        self.sightings.append(sighting)
        self.label = max(filter(None, [self.label, sighting.label]), default=None)

    def follow(self, sighting: Sighting) -> None:
        """Add a sighting that has been shown to be of this dog."""
        self.assume(sighting)
        self._last_seen = sighting
        if (look := sighting.look) and look.telling:
            self._sums[look.release] = self._sums.get(look.release, np.zeros(1)) + look.embedding
            self.claim = self.claim or look.match.pet

    def admits(self, sighting: Sighting) -> bool:
        """What an owner has told apart stays apart."""
        return not (self.label and sighting.label and self.label.pet != sighting.label.pet)

    def affinity(self, sighting: Sighting) -> float | None:
        """How well a face continues this track: by name, else by place, else by likeness. None if it does not."""
        in_place = sighting.follows(self._last_seen)
        if not (look := sighting.look):
            return -1.0 if in_place else None
        if look.match.pet and self.claim:
            return 3.0 if look.match.pet == self.claim else None
        likeness = float(unit(self._sums[look.release]) @ look.embedding) if look.release in self._sums else 0.0
        if in_place:
            return 1 + likeness
        return likeness if not self._sums or likeness >= LINK_SHARE * look.threshold else None


def track(sightings: Iterable[Sighting]) -> list[Track]:
    """Every sighting lands in exactly one track, whatever order they are given in."""
    tracks: list[Track] = []
    present: list[Track] = []
    for (at, _), frame in groupby(sorted(sightings, key=lambda s: (s.frame, s.id)), key=lambda s: s.frame):
        present = [candidate for candidate in present if at <= candidate.open_until]
        faces = list(frame)
        continued = _pair(faces, present)
        for sighting in sorted(faces, key=lambda s: (s.id not in continued, s.look is None)):
            hosts = [candidate for candidate in present if candidate.admits(sighting)]
            if sighting.id in continued:
                continued[sighting.id].follow(sighting)
            elif hosts and _says_little(sighting, alone=len(faces) == 1):
                # What cannot be made out is taken for the dog seen last, with its head in the bowl.
                max(hosts, key=lambda stay: stay.end).assume(sighting)
            else:
                tracks.append(Track(sighting))
                present.append(tracks[-1])
    return tracks


def _says_little(sighting: Sighting, alone: bool) -> bool:
    look = sighting.look
    return not look or (alone and not look.telling)


def _pair(faces: Sequence[Sighting], present: Sequence[Track]) -> dict[str, Track]:
    """The best pairs first; a track takes at most one face of a frame."""
    offers = [
        (affinity, face.id, candidate)
        for face in faces
        for candidate in present
        if candidate.admits(face) and (affinity := candidate.affinity(face)) is not None
    ]
    pairs: dict[str, Track] = {}
    for _, face_id, candidate in sorted(offers, key=lambda offer: -offer[0]):
        if face_id not in pairs and candidate not in pairs.values():
            pairs[face_id] = candidate
    return pairs
