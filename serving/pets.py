"""Pets and enrolment."""

from typing import Annotated

from fastapi import APIRouter, File, UploadFile
from pydantic import BaseModel

from bowlsight.errors import Invalid
from bowlsight.households import pets
from serving.access import Id, Owned, TheFleet

MAX_PHOTOS = 20

router = APIRouter(tags=["pets"])


class NewPet(BaseModel):
    name: str


class Pet(BaseModel):
    id: str
    name: str


class Pets(BaseModel):
    pets: list[Pet]


class PhotoOutcome(BaseModel):
    filename: str | None
    accepted: bool
    id: str | None = None
    reason: str | None = None


class Enrolment(BaseModel):
    photos: list[PhotoOutcome]


@router.post("/pets", status_code=201)
def add_pet(household: Owned, pet: NewPet, fleet: TheFleet) -> Pet:
    added = pets.add_pet(fleet.catalog, household, pet.name)
    return Pet(id=added.id, name=added.name)


@router.get("/pets")
def list_pets(household: Owned, fleet: TheFleet) -> Pets:
    return Pets(pets=[Pet(id=pet, name=name) for pet, name in pets.pet_names(fleet.catalog, household).items()])


@router.post("/pets/{pet}/photos")
def enrol(
    household: Owned, pet: Id, photos: Annotated[list[UploadFile], File(max_length=MAX_PHOTOS)], fleet: TheFleet
) -> Enrolment:
    """Each photo is accepted or gets a reason. The pet is recognised from the next request on."""

    def outcome(photo: UploadFile) -> PhotoOutcome:
        try:
            photo_id = pets.enrol(fleet, household, pet, photo.file.read())
        except Invalid as reason:
            return PhotoOutcome(filename=photo.filename, accepted=False, reason=str(reason))
        return PhotoOutcome(filename=photo.filename, accepted=True, id=photo_id)

    return Enrolment(photos=[outcome(photo) for photo in photos])
