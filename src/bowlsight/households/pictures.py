"""Pictures for people, cut from the originals on request. None is stored, and none carries metadata."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, SQLColumnExpression, select
from sqlalchemy.orm import Session

from bowlsight.catalog.tables import Capture, StoredSighting, Visit
from bowlsight.errors import NotFound
from bowlsight.households.fleet import Fleet
from bowlsight.households.history import find_visit
from bowlsight.households.photos import find_photo
from bowlsight.storage import Storage
from bowlsight.vision.clips import frame_at
from bowlsight.vision.frame import Frame
from bowlsight.vision.geometry import Floats, Image, scaling
from bowlsight.vision.photos import encode

THUMBNAIL_SIDE = 256
MARGIN = 0.25
"""Around the face box. A later release may align the face otherwise, and should find it all there."""


@dataclass(frozen=True)
class Spot:
    """Where a face was seen, for a worker that has no catalog."""

    capture: str
    offset: timedelta
    box: Floats

    def frame(self, storage: Storage) -> Image:
        return frame_at(storage.get(self.capture).data, self.offset)


def spots_of(session: Session, visit: Visit, which: ColumnElement[bool], order: SQLColumnExpression[Any]) -> list[Spot]:
    its_own = StoredSighting.household == visit.household, StoredSighting.visit == visit.id
    query = select(StoredSighting, Capture).join(Capture).where(*its_own)
    return [
        Spot(capture.key, seen.at - capture.captured_at, seen.box)
        for seen, capture in session.execute(query.where(which).order_by(order))
        if capture.key and seen.box is not None
    ]


def visit_thumbnail(fleet: Fleet, household: str, visit: str) -> bytes:
    with fleet.catalog.reading() as session:
        best = session.get(StoredSighting, (household, find_visit(session, household, visit).best))
    if not best:
        raise NotFound("the visit has just changed: ask again")
    frame = frame_of(fleet, best)
    return _small(frame, THUMBNAIL_SIDE) if best.box is None else cut_out(frame, best.box, THUMBNAIL_SIDE)[0]


def photo_thumbnail(fleet: Fleet, household: str, pet: str, photo: str) -> bytes:
    with fleet.catalog.reading() as session:
        key = find_photo(session, household, pet, photo).key
    return _small(fleet.storage.get(key).data, THUMBNAIL_SIDE)


def frame_of(fleet: Fleet, sighting: StoredSighting) -> Image:
    with fleet.catalog.reading() as session:
        capture = session.get(Capture, (sighting.household, sighting.capture))
    if not capture or not capture.key:
        raise NotFound("the capture is no longer kept")
    return frame_at(fleet.storage.get(capture.key).data, sighting.at - capture.captured_at)


def cut_out(frame: Image, box: Floats, side: int) -> tuple[bytes, Floats]:
    """A JPEG of the face, and where its box is in that."""
    centre, reach = (box[:2] + box[2:]) / 2, (0.5 + MARGIN) * max(box[2:] - box[:2])
    last = np.array(frame.shape[1::-1]) - 1
    (left, top), (right, bottom) = (np.clip(centre + way * reach, 0, last).astype(int) for way in (-1, 1))
    face = frame[top : bottom + 1, left : right + 1]
    return _small(face, side), (box - (left, top, left, top)) * min(1, side / max(face.shape[:2]))


def _small(photo: Image | bytes, side: int) -> bytes:
    frame = Frame(photo)
    return encode(frame.warp(*scaling(frame.width, frame.height, min(1, side / max(frame.width, frame.height)))))
