"""Each pet's photos."""

from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, File, Response, UploadFile
from pydantic import BaseModel

from bowlsight.errors import Invalid
from bowlsight.households import photos as album
from bowlsight.households.pictures import photo_thumbnail
from serving.access import Id, Owned, TheFleet
from serving.limits import TURN
from serving.shapes import GIVES_A_JPEG, jpeg

MAX_PHOTOS = 20

router = APIRouter(prefix="/households/{household}/pets/{pet}/photos", tags=["photos"])


class PhotoOutcome(BaseModel):
    filename: str | None
    accepted: bool
    id: str | None = None
    reason: str | None = None
    warnings: list[str] = []


class Enrolment(BaseModel):
    photos: list[PhotoOutcome]


class Photo(BaseModel):
    id: str
    source: Literal["enrolled", "visit"]
    night: bool
    created_at: datetime


class Photos(BaseModel):
    photos: list[Photo]


@router.post("")
def enrol(
    home: Owned,
    pet: Id,
    photos: Annotated[list[UploadFile], File(max_length=MAX_PHOTOS)],
    fleet: TheFleet,
    _: None = TURN,
) -> Enrolment:
    """Each photo is accepted or gets a reason. The pet is recognised from the next request on."""

    def outcome(photo: UploadFile) -> PhotoOutcome:
        try:
            enrolled = album.enrol(fleet, home.id, pet, photo.file.read())
        except Invalid as reason:
            return PhotoOutcome(filename=photo.filename, accepted=False, reason=str(reason))
        return PhotoOutcome(filename=photo.filename, accepted=True, **vars(enrolled))

    return Enrolment(photos=[outcome(photo) for photo in photos])


@router.get("")
def list_photos(home: Owned, pet: Id, fleet: TheFleet) -> Photos:
    """Newest first."""
    rows = album.list_photos(fleet.catalog, home.id, pet)
    return Photos(photos=[Photo(**vars(row), source="visit" if row.sighting else "enrolled") for row in rows])


@router.get("/{photo}/thumbnail", **GIVES_A_JPEG)
def get_photo_thumbnail(home: Owned, pet: Id, photo: Id, fleet: TheFleet, _: None = TURN) -> Response:
    return jpeg(photo_thumbnail(fleet, home.id, pet, photo))


@router.delete("/{photo}", status_code=204)
def remove_photo(home: Owned, pet: Id, photo: Id, fleet: TheFleet) -> None:
    album.remove_photo(fleet, home.id, pet, photo)
