"""Looks at filed captures again, with the live release and today's galleries."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import AwareDatetime, BaseModel
from sqlalchemy import select, tuple_

from bowlsight.catalog.tables import Capture, StoredSighting
from bowlsight.errors import Erased
from bowlsight.households.accounts import household_named
from bowlsight.households.captures import Frames, look_through, named_sightings
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import writing_with_roster
from bowlsight.households.placement import work_out_again
from bowlsight.identity.gallery import Doubt
from bowlsight.release import Release
from bowlsight.spread import Spread, counted
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_release
from bowlsight.vision.geometry import overlap
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

CAPTURES_PER_PAGE = 10_000


class Reprocess(BaseModel, frozen=True):
    since: AwareDatetime
    until: AwareDatetime
    household: str | None = None


class ReprocessReport(BaseModel):
    reprocessed: int = 0
    reviewed: int = 0
    """Left as they are, since an owner has said who it was."""
    erased: int = 0
    """Gone meanwhile, or left as they are since they may show a pet that has been erased."""
    failed: int = 0

    def __str__(self) -> str:
        return f"captures {counted(self)}"


@dataclass(frozen=True)
class Filed:
    household: str
    id: str
    key: str
    captured_at: AwareDatetime


def reprocess(fleet: Fleet, request: Reprocess, spread: Spread) -> ReprocessReport:
    release, outcomes = fleet.live_pipeline().release, Counter[str]()
    for page in _pages(fleet, request):
        for filed, frames in spread(partial(_start_worker, fleet.storage, release.digest), page):
            try:
                outcomes["failed" if frames is None else _replace(fleet, release, filed, frames)] += 1
            except Erased:
                outcomes["erased"] += 1
        logger.info("%s", ReprocessReport(**outcomes))
    return ReprocessReport(**outcomes)


def _pages(fleet: Fleet, request: Reprocess) -> Iterator[list[Filed]]:
    query = select(Capture.household, Capture.id, Capture.key, Capture.captured_at).where(Capture.key.is_not(None))
    query = query.where(Capture.captured_at >= request.since, Capture.captured_at < request.until)
    if request.household:
        query = query.where(Capture.household == household_named(fleet.catalog, request.household).id)
    query, last = query.order_by(Capture.household, Capture.id).limit(CAPTURES_PER_PAGE), ("", "")
    while True:
        with fleet.catalog.reading() as session:
            rows = session.execute(query.where(tuple_(Capture.household, Capture.id) > last))
            page = [Filed(**row) for row in rows.mappings()]
        if not page:
            return
        yield page
        last = page[-1].household, page[-1].id


def _start_worker(storage: Storage, release: str) -> Callable[[Filed], tuple[Filed, Frames | None]]:
    pipeline = Pipeline(get_release(storage, release))

    def look(filed: Filed) -> tuple[Filed, Frames | None]:
        try:
            return filed, look_through(pipeline, filed.captured_at, storage.get(filed.key).data)
        except Exception:
            logger.exception("%s could not be read", filed.key)
            return filed, None

    return look


def _replace(fleet: Fleet, release: Release, filed: Filed, frames: Frames) -> str:
    with writing_with_roster(fleet, filed.household, release.digest) as (session, roster):
        capture = session.get(Capture, (filed.household, filed.id))
        if not capture or not capture.key:
            return "erased"
        old = session.scalars(select(StoredSighting).filter_by(household=filed.household, capture=filed.id)).all()
        if any(sighting.correction for sighting in old):
            return "reviewed"
        if any(map(_may_be_an_erased_pet, old)):
            return "erased"
        for new in named_sightings(capture, frames, release.digest, release.spec.thresholds, roster):
            new.visit = _forerunner(new, old).visit  # so that visits keep their ids
            session.add(new)
        for sighting in old:
            session.delete(sighting)
        work_out_again(session, filed.household, capture.bowl, capture.captured_at, frames[-1][0])
    return "reprocessed"


def _may_be_an_erased_pet(sighting: StoredSighting) -> bool:
    """Its housemate would now win unopposed."""
    was_nearest = sighting.similarity is not None and not sighting.nearest
    return was_nearest or (sighting.doubt == Doubt.CLOSE_CALL and not sighting.runner_up)


def _forerunner(new: StoredSighting, old: Sequence[StoredSighting]) -> StoredSighting:
    def shared(other: StoredSighting) -> float:
        return 0 if new.box is None or other.box is None else float(overlap(new.box, other.box))

    return min(old, key=lambda other: (abs(other.at - new.at), -shared(other)))
