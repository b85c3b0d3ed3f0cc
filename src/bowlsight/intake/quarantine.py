"""Uploads that cannot be ingested, each kept beside its reason."""

import logging

from bowlsight.catalog.base import new_id
from bowlsight.households.objects import INBOX, QUARANTINE
from bowlsight.intake.inbox import extension_of
from bowlsight.storage import Storage

logger = logging.getLogger(__name__)

REASON = "reason.txt"


def place_for(storage: Storage, key: str, household: str | None, reason: Exception) -> str:
    """Write the reason, and return the key for the file. A second upload of that name gets a place of its own."""
    folders = key.removeprefix(INBOX).split("/")[:-1]
    place = QUARANTINE + "/".join([*([household, *folders[1:]] if household else folders), new_id()])
    logger.warning("%s is quarantined in %s: %s", key, place, reason)
    storage.put(f"{place}/{REASON}", f"{key}\n{reason}\n".encode(errors="surrogateescape"))
    return f"{place}/upload{extension_of(key)}"
