"""Recording a capture: look at it outside any transaction, then name its faces and commit it once."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select

from bowlsight.catalog.tables import Capture, StoredSighting, new_id
from bowlsight.households.accounts import find_household
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import gallery_for
from bowlsight.households.visits import place_sightings
from bowlsight.identity.gallery import Gallery
from bowlsight.release import Thresholds
from bowlsight.storage import Storage
from bowlsight.vision.clips import frames_of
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


@dataclass(frozen=True)
class Observation:
    """A filed capture, and what one release saw in each of its frames."""

    origin: Origin
    digest: str
    key: str
    release: str
    thresholds: Thresholds
    frames: list[tuple[datetime, list[Glimpse]]]


def observe(storage: Storage, pipeline: Pipeline, origin: Origin, data: bytes, suffix: str) -> Observation:
    """Run the pipeline and file the bytes. Needs no catalog, so any worker can do it."""
    frames = [(origin.captured_at + offset, _glimpses(pipeline.run(frame))) for offset, frame in frames_of(data)]
    digest, time = hashlib.sha256(data).hexdigest(), origin.captured_at.astimezone(UTC)
    key = f"captures/{origin.household}/{origin.bowl}/{time:%Y-%m-%d/%H%M%S.%f}_{digest[:16]}{suffix}"
    storage.put(key, data)
    return Observation(origin, digest, key, pipeline.release.digest, pipeline.release.spec.thresholds, frames)


def record(fleet: Fleet, seen: Observation) -> bool:
    """False if the capture was recorded before."""
    origin = seen.origin
    capture = Capture(**vars(origin), id=new_id(), digest=seen.digest, key=seen.key)
    sightings = list(_sightings(capture, seen, gallery_for(fleet, origin.household, seen.release)))
    same = select(Capture.id).filter_by(
        household=origin.household, bowl=origin.bowl, captured_at=origin.captured_at, digest=seen.digest
    )
    with fleet.catalog.writing() as session:
        find_household(session, origin.household, lock=True)
        if session.scalar(same):
            return False
        session.add(capture)
        place_sightings(session, origin.household, origin.bowl, sightings)
    return True


def _sightings(capture: Capture, seen: Observation, gallery: Gallery) -> Iterator[StoredSighting]:
    for at, faces in seen.frames:
        matches = gallery.name_embeddings([face.embedding for face in faces], seen.thresholds)
        for face, match in zip(faces, matches, strict=True):
            yield StoredSighting(
                household=capture.household, id=new_id(), capture=capture.id, at=at,
                release=seen.release, threshold=seen.thresholds.similarity, **vars(face), **vars(match),
            )  # fmt: skip


def _glimpses(findings: Findings) -> list[Glimpse]:
    faces = [Glimpse(f.rejected, f.detection.box, None if f.rejected else f.embedding) for f in findings.faces]
    return faces or [Glimpse(findings.rejected)]
