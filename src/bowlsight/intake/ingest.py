"""Empties the inbox: each capture is filed, committed once, and only then removed."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, islice

from pydantic import BaseModel, PositiveInt

from bowlsight.catalog.base import now
from bowlsight.catalog.tables import Household
from bowlsight.errors import Erased, Invalid, NotFound
from bowlsight.households import erasure
from bowlsight.households.accounts import household_named
from bowlsight.households.captures import Observation, Origin, observe, record
from bowlsight.households.fleet import Fleet
from bowlsight.intake import inbox, quarantine
from bowlsight.spread import Spread, batched, counted
from bowlsight.storage import Storage
from bowlsight.storage.objects import Entry
from bowlsight.storage.releases import get_release
from bowlsight.vision.clips import check_size
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

UPLOADS_PER_PAGE = 10_000
CAPTURES_PER_COMMIT = 64


class Ingest(BaseModel, frozen=True):
    limit: PositiveInt = 100_000
    """Uploads in one run, not counting those that it defers. The rest wait for the next."""


class IngestReport(BaseModel):
    recorded: int = 0
    repeated: int = 0
    quarantined: int = 0
    deferred: int = 0
    """Left in the inbox after an error that may pass."""
    erased: int = 0
    """Dropped, since their household has been erased."""

    def __str__(self) -> str:
        return f"captures {counted(self)}"


@dataclass(frozen=True)
class Upload:
    entry: Entry
    origin: Origin


@dataclass(frozen=True)
class Read:
    key: str
    version: str
    observation: Observation


def ingest(fleet: Fleet, request: Ingest, spread: Spread) -> IngestReport:
    started, outcomes, waiting = now(), Counter[str](), filter(inbox.is_settled, inbox.waiting(fleet.storage))
    # Deferred uploads are passed over, or a household with enough of them would hold up all that come after it.
    while page := list(islice(waiting, min(UPLOADS_PER_PAGE, request.limit - outcomes.total() + outcomes["deferred"]))):
        admitted = list(_admit(fleet, page))
        outcomes.update(outcome for outcome in admitted if isinstance(outcome, str))
        uploads = [upload for upload in admitted if isinstance(upload, Upload)]
        results = spread(partial(_start_worker, fleet.storage, fleet.live_release()), uploads)
        for _, alike in groupby(results, key=_bowl_of):
            for batch in batched(alike, CAPTURES_PER_COMMIT):
                reads = [read for read in batch if isinstance(read, Read)]
                outcomes.update(_commit(fleet, reads) if reads else map(str, batch))
    erasure.sweep(fleet, since=started)
    return IngestReport(**outcomes)


def _admit(fleet: Fleet, page: Sequence[Entry]) -> Iterator[Upload | str]:
    """Refuse what is not worth reading."""
    for name, entries in groupby(page, key=inbox.household_name):
        home: Household | None = None
        with suppress(Invalid, NotFound):
            home = household_named(fleet.catalog, name)
        erased = erasure.was_erased(fleet.catalog, name)
        for entry in entries:
            if erased and (not home or entry.modified < home.created_at.replace(microsecond=0)):
                fleet.storage.erase([entry.key])
                yield "erased"
                continue
            try:
                yield _upload(entry, home)
            except Invalid as reason:
                place = quarantine.place_for(fleet.storage, entry, home.id if home else None, reason)
                fleet.storage.move(entry.key, place)
                yield "quarantined"


def _upload(entry: Entry, home: Household | None) -> Upload:
    bowl, captured_at = inbox.bowl_and_time(entry)
    if not home:
        raise Invalid(f"there is no household {inbox.household_name(entry)}")
    check_size(entry.size)
    return Upload(entry, Origin(home.id, bowl, captured_at, entry.modified))


def _start_worker(storage: Storage, release: str) -> Callable[[Upload], Read | str]:
    pipeline = Pipeline(get_release(storage, release))

    def read(upload: Upload) -> Read | str:
        stored = storage.get(key := upload.entry.key)
        try:
            seen = observe(storage, pipeline, upload.origin, stored.data, inbox.extension_of(key))
        except Invalid as reason:
            storage.put(quarantine.place_for(storage, upload.entry, upload.origin.household, reason), stored.data)
            storage.delete(key, stored.version)
            return "quarantined"
        return Read(key, stored.version, seen)

    def read_or_defer(upload: Upload) -> Read | str:
        try:
            return read(upload)
        except NotFound:  # another run, or an erasure, has seen to it
            return "repeated"
        except Exception:
            logger.exception("an upload of household %s could not be read", upload.origin.household)
            return "deferred"

    return read_or_defer


def _bowl_of(result: Read | str) -> tuple[str, str] | None:
    return (result.observation.origin.household, result.observation.origin.bowl) if isinstance(result, Read) else None


def _commit(fleet: Fleet, reads: Sequence[Read]) -> list[str]:
    try:
        recorded = record(fleet, [read.observation for read in reads])
        fleet.storage.delete_many({read.key: read.version for read in reads})
    except Erased:
        return ["erased"] * len(reads)
    except Exception:  # one bad household must not hold up the fleet
        logger.exception("uploads of household %s could not be recorded", reads[0].observation.origin.household)
        return ["deferred"] * len(reads)
    return ["recorded" if is_new else "repeated" for _, is_new in recorded]
