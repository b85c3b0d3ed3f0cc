"""One visit: how it got its answer, and the owner's correction of it."""

from datetime import datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from bowlsight.catalog.tables import StoredSighting
from bowlsight.households import corrections, history
from bowlsight.households.pictures import visit_thumbnail
from bowlsight.identity.gallery import Doubt
from bowlsight.vision.face import Stage
from serving.access import Id, Owned, TheCaller, TheFleet
from serving.limits import TURN
from serving.shapes import GIVES_A_JPEG, IdField, Visit, jpeg

router = APIRouter(prefix="/households/{household}/visits/{visit}", tags=["visits"])


class Candidate(BaseModel):
    pet: str
    pet_id: str
    similarity: float


class Sighting(BaseModel):
    at: datetime
    box: list[float] | None
    rejected: Stage | None
    clarity: float
    nearest: Candidate | None
    runner_up: Candidate | None
    threshold: float
    margin: float
    why_unknown: Doubt | None = Field(description="Null if this face alone would be named after the nearest pet.")


class Correction(BaseModel):
    pet_id: str | None
    made_at: datetime
    made_with: str = Field(description="The id of the key.")
    made_by: str | None
    undone_at: datetime | None
    undone_with: str | None


class VisitDetail(Visit):
    best: Sighting = Field(description="The clearest, which the thumbnail shows.")
    sightings: list[Sighting]
    corrections: list[Correction]


class Answer(BaseModel, extra="forbid"):
    pet_id: IdField | None = Field(description="Null for a dog that is not one of theirs.")
    by: str | None = Field(None, description="Who says so, for the record.")


@router.get("")
def explain_visit(home: Owned, visit: Id, fleet: TheFleet) -> VisitDetail:
    account = history.account_of(fleet.catalog, home.id, visit)
    sightings = {row.id: _sighting(row, account.names) for row in account.sightings}
    return VisitDetail(
        **vars(Visit.of((account.visit, account.names.get(account.visit.pet)))),
        best=sightings[account.visit.best],
        sightings=list(sightings.values()),
        corrections=[Correction(**vars(row), pet_id=row.pet) for row in account.corrections],
    )


@router.get("/thumbnail", **GIVES_A_JPEG)
def get_visit_thumbnail(home: Owned, visit: Id, fleet: TheFleet, _: None = TURN) -> Response:
    return jpeg(visit_thumbnail(fleet, home.id, visit))


@router.patch("")
def correct_visit(home: Owned, visit: Id, answer: Answer, caller: TheCaller, fleet: TheFleet) -> VisitDetail:
    """Say who it was. The visit's clearest frames join that pet's photos."""
    corrections.correct(fleet, home.id, visit, answer.pet_id, corrections.Author(caller.key, answer.by))
    return explain_visit(home, visit, fleet)


@router.delete("/correction")
def undo_correction(home: Owned, visit: Id, caller: TheCaller, fleet: TheFleet) -> VisitDetail:
    corrections.undo(fleet, home.id, visit, corrections.Author(caller.key))
    return explain_visit(home, visit, fleet)


def _sighting(row: StoredSighting, names: dict[str | None, str]) -> Sighting:
    def candidate(pet: str | None, similarity: float | None) -> Candidate | None:
        return Candidate(pet=names[pet], pet_id=pet, similarity=similarity or 0) if pet else None

    return Sighting.model_validate(
        vars(row)
        | {
            "box": None if row.box is None else row.box.astype(float).round(1).tolist(),
            "nearest": candidate(row.nearest, row.similarity),
            "runner_up": candidate(row.runner_up, row.runner_up_similarity),
            "why_unknown": row.doubt,
        }
    )
