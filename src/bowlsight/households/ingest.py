"""Empties the inbox: each capture is filed, committed once, and only then removed."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice

from pydantic import BaseModel, PositiveInt

from bowlsight.catalog.tables import new_id
from bowlsight.errors import Invalid, NotFound, TooLarge
from bowlsight.households import inbox
from bowlsight.households.accounts import find_household
from bowlsight.households.captures import Observation, Origin, observe, record
from bowlsight.households.fleet import Fleet
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.objects import Entry
from bowlsight.storage.releases import get_release
from bowlsight.vision.clips import MAX_CLIP_BYTES
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)


class Ingest(BaseModel, frozen=True):
    limit: PositiveInt = 10_000
    """Uploads in one run. The rest wait for the next."""


class IngestReport(BaseModel):
    recorded: int = 0
    repeated: int = 0
    quarantined: int = 0
    deferred: int = 0
    """Left in the inbox after an error that may pass."""

    def __str__(self) -> str:
        return "captures " + "; ".join(f"{outcome}: {count}" for outcome, count in self)


@dataclass(frozen=True)
class Upload:
    entry: Entry
    origin: Origin


@dataclass(frozen=True)
class Read:
    entry: Entry
    version: str
    observation: Observation


def ingest(fleet: Fleet, request: Ingest, spread: Spread) -> IngestReport:
    report, uploads = IngestReport(), []
    for entry in list(islice(filter(inbox.is_settled, inbox.waiting(fleet.storage)), request.limit)):
        try:
            uploads.append(_admit(fleet, entry))
        except (Invalid, NotFound) as error:
            fleet.storage.move(entry.key, _quarantine(fleet.storage, entry, error))
            report.quarantined += 1

    for outcome in spread(partial(_start_worker, fleet.storage, fleet.live_release()), uploads):
        counted = _commit(fleet, outcome) if isinstance(outcome, Read) else outcome
        setattr(report, counted, getattr(report, counted) + 1)
    return report


def _admit(fleet: Fleet, entry: Entry) -> Upload:
    """Refuse what is not worth reading."""
    origin = inbox.origin_of(entry)
    with fleet.catalog.reading() as session:
        find_household(session, origin.household)
    if entry.size > MAX_CLIP_BYTES:
        raise TooLarge(f"the file is larger than {MAX_CLIP_BYTES // 2**20} MiB")
    return Upload(entry, origin)


def _start_worker(storage: Storage, release: str) -> Callable[[Upload], Read | str]:
    pipeline = Pipeline(get_release(storage, release))

    def read(upload: Upload) -> Read | str:
        entry = upload.entry
        stored = storage.get(entry.key)
        try:
            seen = observe(storage, pipeline, upload.origin, stored.data, inbox.extension_of(entry))
        except Invalid as error:
            storage.put(_quarantine(storage, entry, error), stored.data)
            storage.delete(entry.key, stored.version)
            return "quarantined"
        return Read(entry, stored.version, seen)

    def read_or_defer(upload: Upload) -> Read | str:
        try:
            return read(upload)
        except Exception:
            logger.exception("%s could not be read", upload.entry.key)
            return "deferred"

    return read_or_defer


def _commit(fleet: Fleet, read: Read) -> str:
    try:
        is_new = record(fleet, read.observation)
        fleet.storage.delete(read.entry.key, read.version)
    except Exception:  # one bad household must not hold up the fleet
        logger.exception("%s could not be recorded", read.entry.key)
        return "deferred"
    return "recorded" if is_new else "repeated"


def _quarantine(storage: Storage, entry: Entry, reason: Exception) -> str:
    """Write the reason, and return the key for the file. A second upload of that name gets a place of its own."""
    folder, _, _ = entry.key.removeprefix(inbox.INBOX).rpartition("/")
    place = "/".join(filter(None, ["quarantine", folder, new_id()]))
    logger.warning("%s is quarantined in %s: %s", entry.key, place, reason)
    storage.put(f"{place}/reason.txt", f"{entry.key}: {reason}\n".encode(errors="replace"))
    return f"{place}/upload{inbox.extension_of(entry)}"
