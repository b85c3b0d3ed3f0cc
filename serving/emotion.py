"""How does this face look?"""

import base64

from fastapi import APIRouter
from pydantic import BaseModel, Field

from bowlsight.emotion.explained import Explained
from bowlsight.vision.face import Face, Stage
from bowlsight.vision.frame import Frame
from bowlsight.vision.photos import encode
from serving.access import Owned, TheFleet
from serving.limits import TURN
from serving.shapes import NO_VERDICT, TAKES_A_FILE, File

router = APIRouter(prefix="/households/{household}", tags=["identify"])


class ExpressiveFace(BaseModel):
    box: list[float]
    score: float
    rejected: Stage | None
    emotion: dict[str, float] = Field(description="A score for each of the model's labels.")
    looks: str | None = Field(description=f"Null if the model is unsure, or the face is rejected. {NO_VERDICT}")
    heat: dict[str, float] = Field(description="The share of the heat map on the ears, the eyes and the muzzle.")
    heat_map: str | None = Field(description="A JPEG in base64, if it was asked for.")


class Expressions(BaseModel):
    model: str
    rejected: Stage | None
    faces: list[ExpressiveFace]


@router.post("/emotion", openapi_extra=TAKES_A_FILE)
def read_emotion(home: Owned, photo: File, fleet: TheFleet, heat_map: bool = False, _: None = TURN) -> Expressions:
    """The body is the photo, which is not stored."""
    reader = fleet.emotion_reader(fleet.live_release("emotion"))
    findings = fleet.live_pipeline().run(frame := Frame(photo))

    def described(face: Face) -> ExpressiveFace:
        explained = Explained.of(reader, frame, face)
        picture = base64.b64encode(encode(explained.picture())).decode() if heat_map else None
        return ExpressiveFace(**face.summary(), **explained.summary(), heat_map=picture)

    faces = list(map(described, findings.faces))
    return Expressions(model=reader.model.digest, rejected=findings.rejected, faces=faces)
