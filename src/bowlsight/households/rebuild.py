"""Rebuilds the galleries that are out of date, ahead of the requests that would otherwise have to."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import chain

from pydantic import BaseModel
from sqlalchemy import Select, func, select

from bowlsight.catalog.tables import Household, StoredGallery
from bowlsight.errors import Erased
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import Backlog, Vectors, backlog_of, embed_backlog, store_gallery
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_release
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

Outcome = tuple[str, Vectors | str]
"""A household, with its new embeddings or the reason that it has none."""


class Rebuild(BaseModel, frozen=True):
    release: str


class GalleryReport(BaseModel):
    rebuilt: int = 0
    failed: dict[str, str] = {}
    """The reason, by household."""

    def __str__(self) -> str:
        return f"galleries rebuilt: {self.rebuilt}; failed: {len(self.failed)}"


def count_stale(fleet: Fleet, release: str) -> int:
    with fleet.catalog.reading() as session:
        return session.scalars(select(func.count()).select_from(_stale(release).subquery())).one()


def rebuild(fleet: Fleet, release: str, spread: Spread) -> GalleryReport:
    """One household's failure is kept to itself."""
    with fleet.catalog.reading() as session:
        names = dict(session.execute(_stale(release)).all())
        backlogs = [backlog_of(session, household, release) for household in names]
    embedded: list[Outcome] = [(backlog.household, {}) for backlog in backlogs if not backlog.photos]
    work, report = [backlog for backlog in backlogs if backlog.photos], GalleryReport()
    for household, outcome in chain(embedded, spread(partial(_start_worker, fleet.storage, release), work)):
        if isinstance(outcome, str):
            logger.warning("the gallery of %s was not rebuilt: %s", names[household], outcome)
            report.failed[names[household]] = outcome
            continue
        with suppress(Erased):
            store_gallery(fleet, household, fleet.pipeline(release).release, outcome)
            report.rebuilt += 1
    return report


def _start_worker(storage: Storage, release: str) -> Callable[[Backlog], Outcome]:
    pipeline = Pipeline(get_release(storage, release))

    def work(backlog: Backlog) -> Outcome:
        try:
            return backlog.household, embed_backlog(storage, pipeline, backlog)
        except Exception as error:
            return backlog.household, str(error)

    return work


def _stale(release: str) -> Select[str, str]:
    current = select(StoredGallery).filter_by(household=Household.id, revision=Household.revision, release=release)
    return select(Household.id, Household.name).where(Household.revision > 0, ~current.exists())
