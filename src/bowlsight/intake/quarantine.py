"""Uploads that cannot be ingested, each kept beside its reason."""

import logging
from collections.abc import Iterator
from datetime import datetime
from itertools import groupby

from pydantic import BaseModel

from bowlsight.errors import Conflict
from bowlsight.households.objects import INBOX, QUARANTINE
from bowlsight.intake.inbox import claims_a_time, extension_of
from bowlsight.release import digest_of
from bowlsight.storage import Storage
from bowlsight.storage.objects import Entry

logger = logging.getLogger(__name__)

REASON = "reason.json"


class Refused(BaseModel, frozen=True):
    id: str
    key: str
    """Where it was in the inbox."""
    uploaded_at: datetime
    reason: str
    kept_at: str


def place_for(storage: Storage, upload: Entry, household: str | None, reason: Exception) -> str:
    """Write the reason, and return the key for the file. A second upload of that name gets a place of its own."""
    key, name = upload.key.encode(errors="replace").decode(), digest_of(repr(upload).encode())
    folders = key.removeprefix(INBOX).split("/")[:-1]
    place = QUARANTINE + "/".join([*([household, *folders[1:]] if household else folders), name])
    kept_at = f"{place}/upload{extension_of(key)}"
    refused = Refused(id=name, key=key, uploaded_at=upload.modified, reason=str(reason), kept_at=kept_at)
    storage.put(f"{place}/{REASON}", refused.model_dump_json(indent=2).encode())
    logger.warning("upload %s is quarantined", name)
    return kept_at


def quarantined(storage: Storage) -> Iterator[Refused]:
    for place, entries in groupby(storage.list(QUARANTINE), key=lambda entry: entry.key.rpartition("/")[0]):
        keys = {entry.key for entry in entries}
        if (note := f"{place}/{REASON}") in keys and len(keys) > 1:
            yield Refused.model_validate_json(storage.get(note).data)


def retry(storage: Storage, refused: Refused) -> None:
    """Put it back in the inbox. One that was timed by its upload keeps that time."""
    folder, _, name = refused.key.rpartition("/")
    key = refused.key if claims_a_time(name) else f"{folder}/{refused.uploaded_at:%Y%m%dT%H%M%S.%f%z}_{name}"
    if storage.exists(key):
        raise Conflict(f"{key} is in the inbox again; retry {refused.id} after the next ingest")
    storage.move(refused.kept_at, key)
    storage.erase([refused.kept_at.rpartition("/")[0] + "/"])
