"""Recording captures: look at them outside any transaction, then name their faces and commit each once."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from bowlsight.catalog.base import new_id
from bowlsight.catalog.tables import Capture, StoredSighting
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import Roster, writing_with_roster
from bowlsight.households.placement import place_sightings
from bowlsight.release import Release, Thresholds
from bowlsight.storage import Storage
from bowlsight.vision.clips import shots_of
from bowlsight.vision.face import Findings, Stage
from bowlsight.vision.geometry import Floats
from bowlsight.vision.pipeline import Pipeline


@dataclass(frozen=True)
class Origin:
    household: str
    bowl: str
    captured_at: datetime
    received_at: datetime


@dataclass(frozen=True)
class Glimpse:
    """What the catalog keeps of a face. Only a face that passed every gate has an embedding."""

    rejected: Stage | None
    box: Floats | None = None
    embedding: Floats | None = None
    clarity: float = 0.0
    night: bool = False


Frames = list[tuple[datetime, list[Glimpse]]]


@dataclass(frozen=True)
class Observation:
    """A filed capture, and what one release saw in each of its frames."""

    origin: Origin
    digest: str
    key: str
    release: str
    thresholds: Thresholds
    frames: Frames


def observe(storage: Storage, pipeline: Pipeline, origin: Origin, data: bytes, suffix: str) -> Observation:
    """Run the pipeline and file the bytes. Needs no catalog, so any worker can do it."""
    return file(storage, pipeline.release, origin, data, suffix, look_through(pipeline, origin.captured_at, data))


def look_through(pipeline: Pipeline, start: datetime, data: bytes) -> Frames:
    return [(start + offset, glimpses(pipeline.run(frame))) for offset, frame in shots_of(data)]


def glimpses(findings: Findings) -> list[Glimpse]:
    return [
        Glimpse(
            face.rejected,
            face.detection.box,
            None if face.rejected else face.embedding,
            face.detection.clarity,
            face.at_night,
        )
        for face in findings.faces
    ] or [Glimpse(findings.rejected)]


def file(storage: Storage, release: Release, origin: Origin, data: bytes, suffix: str, frames: Frames) -> Observation:
    digest, time = content_digest(data), origin.captured_at.astimezone(UTC)
    key = f"captures/{origin.household}/{origin.bowl}/{time:%Y-%m-%d/%H%M%S.%f}_{digest[:16]}{suffix}"
    storage.put(key, data)
    return Observation(origin, digest, key, release.digest, release.spec.thresholds, frames)


def content_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def record(fleet: Fleet, observations: Sequence[Observation]) -> list[tuple[str, bool]]:
    """Captures of one bowl, seen by one release, in one transaction. For each, its id and whether it is new."""
    household, bowl = observations[0].origin.household, observations[0].origin.bowl
    times = [seen.origin.captured_at for seen in observations]
    earlier = select(Capture).filter_by(household=household, bowl=bowl).where(Capture.captured_at.in_(times))
    outcomes, copies = [], []
    sightings: list[StoredSighting] = []
    with writing_with_roster(fleet, household, observations[0].release) as (session, roster):
        known = {(capture.captured_at, capture.digest): capture for capture in session.scalars(earlier)}
        for seen in observations:
            new = Capture(**vars(seen.origin), id=new_id(), digest=seen.digest, key=seen.key)
            capture = known.setdefault((new.captured_at, new.digest), new)
            outcomes.append((capture.id, capture is new))
            if capture is new:
                session.add(capture)
                sightings += named_sightings(capture, seen.frames, seen.release, seen.thresholds, roster)
            elif capture.key != seen.key:  # it came again under another extension, and no row points to this copy
                copies.append(seen.key)
        place_sightings(session, household, bowl, sightings)
    fleet.storage.erase(copies)
    return outcomes


def named_sightings(
    capture: Capture, frames: Frames, release: str, thresholds: Thresholds, roster: Roster
) -> Iterator[StoredSighting]:
    for at, faces in frames:
        matches = roster.gallery.name_embeddings([face.embedding for face in faces], thresholds)
        for face, match in zip(faces, matches, strict=True):
            yield StoredSighting(
                household=capture.household, id=new_id(), capture=capture.id, at=at, release=release,
                threshold=thresholds.similarity, margin=thresholds.margin, **vars(face), **vars(match),
            )  # fmt: skip
