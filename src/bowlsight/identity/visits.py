"""Visits, as one pure function of a bowl's sightings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bowlsight.identity.gallery import Doubt
from bowlsight.identity.sightings import Look, Sighting
from bowlsight.identity.tracking import Track, track

POOLED = 5
"""A visit is judged on its clearest faces, however many others it has."""
CLARITY_POWER = 4
"""A face half as clear as another has a sixteenth of its say."""


@dataclass(frozen=True)
class Stay:
    track: Track
    best: Sighting
    """The frame that shows the dog best."""
    guess: str | None
    """The name that the faces alone would give."""
    pet: str | None
    confidence: float | None
    doubt: str | None


def visits(sightings: Iterable[Sighting]) -> list[Stay]:
    stays = [_judge(found) for found in track(sightings)]
    vouched = {(stay.pet, seen.frame) for stay in stays if stay.track.label for seen in _faces(stay.track)}

    def settled(stay: Stay) -> Stay:
        if stay.pet and not stay.track.label and any((stay.pet, s.frame) in vouched for s in _faces(stay.track)):
            return replace(stay, pet=None, confidence=None, doubt=Doubt.PET_SEEN_BESIDE)
        return stay

    return list(map(settled, stays))


def _judge(found: Track) -> Stay:
    ranked = sorted(found.sightings, key=lambda seen: (-seen.look.clarity if seen.look else 0, seen.box is None))
    looks = [seen.look for seen in ranked[:POOLED] if seen.look]
    confidence = _pooled(found.claim, looks) if found.claim else None
    guess = None if confidence is None else found.claim
    if label := found.label:
        agreed = confidence if label.pet == guess else None
        return Stay(found, ranked[0], guess, label.pet, agreed, None if label.pet else Doubt.NOT_OURS)
    doubt = Doubt.OUTVOTED if found.claim else looks[0].match.doubt if looks else Doubt.NO_USABLE_FACE
    return Stay(found, ranked[0], guess, guess, confidence, None if guess else doubt)


def _pooled(pet: str, looks: Sequence[Look]) -> float | None:
    """The pet's mean similarity, if the faces together meet the bar that a single face has to."""
    rows = [(*look.match.standing(pet), look.threshold, look.margin) for look in looks]
    weights = [look.clarity**CLARITY_POWER + 1e-9 for look in looks]
    similarity, lead, threshold, margin = np.average(rows, axis=0, weights=weights)
    return float(similarity) if similarity >= threshold and lead >= margin else None


def _faces(found: Track) -> list[Sighting]:
    return [seen for seen in found.sightings if seen.look]
