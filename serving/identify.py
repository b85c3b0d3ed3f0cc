"""Which pet is in this photo?"""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel

from bowlsight.households.galleries import gallery_for
from bowlsight.households.pets import pet_names
from bowlsight.vision.face import Stage
from bowlsight.vision.photos import decode
from serving.access import Owned, TheFleet

IMAGE_BODY = {
    "requestBody": {"required": True, "content": {"image/*": {"schema": {"type": "string", "format": "binary"}}}}
}

router = APIRouter(tags=["identify"])


class NamedFace(BaseModel):
    box: list[float]
    score: float
    rejected: Stage | None
    pet: str | None
    pet_id: str | None
    similarity: float | None


class Identification(BaseModel):
    release: str
    rejected: Stage | None
    faces: list[NamedFace]


async def _body(request: Request, _household: Owned) -> bytes:
    """Read only for a caller who may ask, and whatever the Content-Type says."""
    return await request.body()


@router.post("/identify", openapi_extra=IMAGE_BODY)
def identify(household: Owned, photo: Annotated[bytes, Depends(_body)], fleet: TheFleet) -> Identification:
    """The body is the photo, which is not stored."""
    pipeline = fleet.live_pipeline()
    release = pipeline.release
    gallery, names = gallery_for(fleet, household, release.digest), pet_names(fleet.catalog, household)
    findings = pipeline.run(decode(photo))
    faces = [
        NamedFace(**face.summary(), pet=match.pet and names[match.pet], pet_id=match.pet, similarity=match.similarity)
        for face, match in zip(findings.faces, gallery.name(findings.faces, release.spec.thresholds), strict=True)
    ]
    return Identification(release=release.digest, rejected=findings.rejected, faces=faces)
