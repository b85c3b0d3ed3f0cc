"""What a bowl sends, and who was at it."""

from datetime import datetime, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from bowlsight.catalog.base import now
from bowlsight.errors import TooLarge
from bowlsight.households import captures, history
from bowlsight.households.objects import erased_if_refused
from bowlsight.intake import uploads
from bowlsight.vision.clips import MAX_CLIP_BYTES
from serving.access import BowlsHome, Id, Owned, TheFleet
from serving.identify import Identification, identification
from serving.limits import MAX_REQUEST_BYTES, TURN
from serving.metrics import TheMetrics
from serving.shapes import TAKES_A_FILE, File, Time, Visit

BOWL = "/households/{household}/bowls/{bowl}"

router = APIRouter(tags=["bowls"])


class Frame(Identification):
    visit: Visit | None = Field(description="The visit so far, of the clearest face.")
    visits: list[Visit] = Field(description="Of every dog in the frame.")
    repeated: bool = Field(description="Whether this frame had been recorded before.")


class UploadRequest(BaseModel, extra="forbid"):
    captured_at: Time
    bytes: int = Field(gt=0, le=MAX_CLIP_BYTES)
    extension: str = Field("jpg", pattern=r"^[0-9]?[A-Za-z][A-Za-z0-9]{1,3}$")


class Upload(BaseModel):
    method: Literal["PUT"] = "PUT"
    url: str = Field(description="Takes exactly that many bytes, with no key.")
    expires_at: datetime


class Presence(BaseModel):
    pet: str | None = Field(description="Null unless one pet, and no other dog, was there.")
    pet_id: str | None
    visits: list[Visit]


@router.post(f"{BOWL}/frames", openapi_extra=TAKES_A_FILE)
def send_frame(
    home: BowlsHome, bowl: Id, photo: File, fleet: TheFleet, metrics: TheMetrics,
    captured_at: Time | None = None, _: None = TURN,
) -> Frame:  # fmt: skip
    """The body is the photo. Frames may come late or twice; with no `captured_at`, the time of receipt stands in."""
    pipeline, origin = fleet.live_pipeline(), captures.Origin(home.id, bowl, captured_at or now(), now())
    findings = metrics.examine(pipeline, photo)
    with metrics.timed("record"):
        frames = [(origin.captured_at, captures.glimpses(findings))]
        seen = captures.file(fleet.storage, pipeline.release, origin, photo, "", frames)
        with erased_if_refused(fleet.storage, seen.key):
            ((capture, is_new),) = captures.record(fleet, [seen])
    visits = [Visit.of(named) for named in history.visits_in(fleet.catalog, home.id, capture)]
    answer = identification(fleet, home.id, pipeline.release, findings)
    return Frame(**vars(answer), visit=next(iter(visits), None), visits=visits, repeated=not is_new)


@router.post(f"{BOWL}/uploads", status_code=201)
def ask_to_upload(home: BowlsHome, bowl: Id, upload: UploadRequest, fleet: TheFleet, request: Request) -> Upload:
    """An address in the bowl's inbox folder, for one photo or clip. The next `ingest` takes it from there."""
    ticket = uploads.invite(fleet, home, bowl, upload.captured_at, upload.extension, upload.bytes)
    if not ticket.url and upload.bytes > MAX_REQUEST_BYTES:
        raise TooLarge(f"without S3, an upload can be {MAX_REQUEST_BYTES // 2**20} MiB at most")
    url = ticket.url or request.url_for("upload", recipient=home.id, token=ticket.token)
    return Upload(url=str(url), expires_at=now() + uploads.VALID_FOR)


def _invited(recipient: Id, token: str, fleet: TheFleet) -> tuple[str, int]:
    return uploads.redeem(fleet, recipient, token)


@router.put("/uploads/{recipient}/{token}", status_code=204, openapi_extra=TAKES_A_FILE)
def upload(recipient: Id, invited: Annotated[tuple[str, int], Depends(_invited)], data: File, fleet: TheFleet) -> None:
    """Where an upload address leads when the object store is a folder."""
    uploads.accept(fleet, recipient, *invited, data)


@router.get(f"{BOWL}/presence")
def who_was_there(
    home: Owned, bowl: Id, at: Time, fleet: TheFleet,
    within: Annotated[float, Query(ge=0, le=600, description="Seconds of grace, if no visit spans the time.")] = 5,
) -> Presence:  # fmt: skip
    """To attribute a reading from the bowl's scale."""
    visits = [
        Visit.of(named) for named in history.at_the_bowl(fleet.catalog, home.id, bowl, at, timedelta(seconds=within))
    ]
    pets = {(visit.pet, visit.pet_id) for visit in visits}
    pet, pet_id = pets.pop() if len(pets) == 1 else (None, None)
    return Presence(pet=pet, pet_id=pet_id, visits=visits)
