"""Which pet is in this photo?"""

from fastapi import APIRouter, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import roster_for
from bowlsight.identity.gallery import Doubt, Match
from bowlsight.release import Release
from bowlsight.vision.face import Face, Findings, Stage
from bowlsight.vision.overlay import overlay
from bowlsight.vision.photos import decode, encode
from serving.access import Owned, TheFleet
from serving.limits import TURN
from serving.metrics import TheMetrics
from serving.shapes import GIVES_A_JPEG, TAKES_A_FILE, File, jpeg

router = APIRouter(prefix="/households/{household}", tags=["identify"])


class NamedFace(BaseModel):
    box: list[float]
    score: float
    rejected: Stage | None
    pet: str | None
    pet_id: str | None
    similarity: float | None
    why_unknown: Doubt | None


class Identification(BaseModel):
    release: str
    rejected: Stage | None
    faces: list[NamedFace]


@router.post("/identify", openapi_extra=TAKES_A_FILE)
async def identify(home: Owned, photo: File, fleet: TheFleet, metrics: TheMetrics, _: None = TURN) -> Identification:
    """The body is the photo, which is not stored."""

    def answer() -> Identification:
        pipeline = fleet.live_pipeline()
        return identification(fleet, home.id, pipeline.release, metrics.examine(pipeline, photo))

    return await run_in_threadpool(answer)  # a plain function's answer would be checked in a second thread


@router.post("/overlay", openapi_extra=TAKES_A_FILE, **GIVES_A_JPEG)
def draw_overlay(home: Owned, photo: File, fleet: TheFleet, _: None = TURN) -> Response:
    """The photo with its boxes, landmarks and aligned crops, and the stage that refused each face."""
    return jpeg(encode(overlay(decode(photo), fleet.live_pipeline().run(photo))))


def identification(fleet: Fleet, household: str, release: Release, findings: Findings) -> Identification:
    roster = roster_for(fleet, household, release.digest)
    matches = roster.gallery.name(findings.faces, release.spec.thresholds)

    def named(face: Face, match: Match) -> NamedFace:
        answer = {"pet": match.pet and roster.names[match.pet], "pet_id": match.pet, "why_unknown": match.doubt}
        return NamedFace.model_validate(face.summary() | answer | {"similarity": match.similarity})

    faces = list(map(named, findings.faces, matches))
    return Identification(release=release.digest, rejected=findings.rejected, faces=faces)
