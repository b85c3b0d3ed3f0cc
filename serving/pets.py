"""Pets."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from bowlsight.households import corrections, erasure, pets
from bowlsight.households.galleries import roster_for
from bowlsight.households.strangers import unknown_dogs
from serving.access import Id, Owned, TheCaller, TheFleet
from serving.shapes import IdField, Receipt, Visit

MAX_VISITS = 20

router = APIRouter(prefix="/households/{household}", tags=["pets"])


class Name(BaseModel, extra="forbid"):
    name: str


class NewPet(Name):
    visits: list[IdField] = Field([], max_length=MAX_VISITS, description="Visits that it made, to enrol it from.")


class Pet(BaseModel, from_attributes=True):
    id: str
    name: str


class ListedPet(Pet):
    recognisable: bool = Field(description="False until it has a usable photo.")
    hard_to_tell_from: list[str] = Field(description="The ids of housemates that look very like it.")


class Pets(BaseModel):
    pets: list[ListedPet]


class UnknownDog(BaseModel):
    visits: list[Visit]


class UnknownDogs(BaseModel):
    dogs: list[UnknownDog]


@router.post("/pets", status_code=201)
def add_pet(home: Owned, pet: NewPet, caller: TheCaller, fleet: TheFleet) -> Pet:
    return Pet.model_validate(corrections.adopt(fleet, home.id, pet.name, pet.visits, corrections.Author(caller.key)))


@router.get("/pets")
def list_pets(home: Owned, fleet: TheFleet) -> Pets:
    release = fleet.live_pipeline().release
    roster = roster_for(fleet, home.id, release.digest)

    def listed(pet: str, name: str) -> ListedPet:
        alike = roster.gallery.look_alikes(pet, release.spec.thresholds)
        return ListedPet(id=pet, name=name, recognisable=pet in roster.gallery.directions, hard_to_tell_from=alike)

    return Pets(pets=[listed(pet, name) for pet, name in roster.names.items()])


@router.patch("/pets/{pet}")
def rename_pet(home: Owned, pet: Id, new: Name, fleet: TheFleet) -> Pet:
    return Pet.model_validate(pets.rename_pet(fleet.catalog, home.id, pet, new.name))


@router.delete("/pets/{pet}", responses={202: {"model": Receipt}})
def erase_pet(home: Owned, pet: Id, fleet: TheFleet, response: Response) -> Receipt:
    """With its photos, its visits and their captures. This cannot be undone."""
    return Receipt.answering(erasure.erase_pet(fleet, home.id, pet), response)


@router.get("/unknown-dogs")
def list_unknown_dogs(home: Owned, fleet: TheFleet) -> UnknownDogs:
    """Recent unknown visits, grouped by likeness."""
    groups = unknown_dogs(fleet, home.id)
    return UnknownDogs(dogs=[UnknownDog(visits=[Visit.of((visit, None)) for visit in group]) for group in groups])


@router.get("/gallery")
def export_gallery(home: Owned, fleet: TheFleet, response: Response) -> dict[str, list[float]]:
    """Each pet's name, with its mean as a unit vector. The header `Bowlsight-Release` says which release made them."""
    release = response.headers["Bowlsight-Release"] = fleet.live_release()
    roster = roster_for(fleet, home.id, release)
    return {roster.names[pet]: mean.tolist() for pet, mean in roster.gallery.directions.items()}
