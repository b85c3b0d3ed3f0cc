"""What several routes take and give."""

from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import Depends, Request, Response
from pydantic import BaseModel, BeforeValidator, Field

from bowlsight.catalog import tables
from bowlsight.errors import Invalid
from bowlsight.households.history import Named
from bowlsight.identity.gallery import Doubt
from bowlsight.intake.times import parse_time
from bowlsight.storage.names import ID_PATTERN
from bowlsight.vision.face import Stage

NO_VERDICT = "It describes how a face looks, and is no verdict on the dog's welfare."
BINARY = {"schema": {"type": "string", "format": "binary"}}
TAKES_A_FILE = {"requestBody": {"required": True, "content": {"application/octet-stream": BINARY}}}
GIVES_A_JPEG: dict[str, Any] = {"response_class": Response, "responses": {200: {"content": {"image/jpeg": BINARY}}}}


def _time(value: object) -> datetime:
    try:
        return value if isinstance(value, datetime) else parse_time(str(value))
    except Invalid as error:
        raise ValueError(f"{error}; in an address, write + as %2B" if " " in str(value) else error) from None


async def _body(request: Request) -> bytes:
    return await request.body()


Time = Annotated[datetime, BeforeValidator(_time), Field(description="ISO 8601 with an offset, or epoch time.")]
IdField = Annotated[str, Field(pattern=ID_PATTERN)]
File = Annotated[bytes, Depends(_body)]
"""The body, whatever the Content-Type says. It comes after the household, and so is read only for one who may ask."""


def jpeg(data: bytes) -> Response:
    return Response(data, media_type="image/jpeg")


class Visit(BaseModel):
    id: str
    bowl: str
    start: datetime
    end: datetime
    pet: str | None = Field(description="The name, or null for an unknown dog.")
    pet_id: str | None
    confidence: float | None = Field(description="The pet's mean similarity in the clearest frames.")
    why_unknown: Doubt | None
    review: Literal["confirmed", "corrected"] | None = Field(description="Null until someone says who it was.")
    release: str
    frames: int
    rejections: dict[Stage, int] = Field(description="The frames with no usable face, by stage.")
    emotion: str | None = Field(description=f"Null for some minutes after the visit, or if unsure. {NO_VERDICT}")

    @classmethod
    def of(cls, named: Named) -> "Visit":
        row, name = named
        renamed = {
            "start": row.started_at,
            "end": row.ended_at,
            "pet": name,
            "pet_id": row.pet,
            "why_unknown": row.doubt,
        }
        return cls.model_validate(vars(row) | renamed)


class Receipt(BaseModel, from_attributes=True):
    id: str
    requested_at: datetime
    completed_at: datetime | None = Field(description="Null while objects remain for the `erase` flow to clear.")
    removed: dict[str, int]

    @classmethod
    def answering(cls, erasure: tables.Erasure, response: Response) -> "Receipt":
        response.status_code = 200 if erasure.completed_at else 202
        return cls.model_validate(erasure)
