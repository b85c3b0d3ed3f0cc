"""Rebuilds the galleries that are out of date, ahead of the requests that would otherwise have to."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import BaseModel
from sqlalchemy import Select, and_, func, select

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Embedding, Household, Photo, StoredGallery
from bowlsight.errors import Erased
from bowlsight.households.fleet import Fleet
from bowlsight.households.galleries import Backlog, Vectors, backlog_of, embed_backlog, store_gallery
from bowlsight.spread import Spread, batched
from bowlsight.storage import Storage
from bowlsight.storage.releases import get_release
from bowlsight.vision.pipeline import Pipeline

logger = logging.getLogger(__name__)

HOUSEHOLDS_PER_PAGE = 5000

Outcome = tuple[str, Vectors | str]
"""A household, with its new embeddings or the reason that it has none."""


class Rebuild(BaseModel, frozen=True):
    release: str


class GalleryReport(BaseModel):
    rebuilt: int = 0
    embedded: int = 0
    """Photos. The others' embeddings were stored."""
    failed: dict[str, str] = {}
    """The reason, by household."""

    def __str__(self) -> str:
        return f"galleries rebuilt: {self.rebuilt}; failed: {len(self.failed)}; photos embedded: {self.embedded}"


@dataclass(frozen=True)
class RejectedAlbum:
    household: str
    pet: str
    rejected: int
    photos: int


def count_stale(fleet: Fleet, release: str) -> int:
    with fleet.catalog.reading() as session:
        return session.scalars(select(func.count()).select_from(_stale(release).subquery())).one()


def rebuild(fleet: Fleet, release: str, spread: Spread) -> GalleryReport:
    """One household's failure is kept to itself."""
    with fleet.catalog.reading() as session:
        stale = session.scalars(_stale(release)).all()
    report, loaded = GalleryReport(), fleet.pipeline(release).release
    for page in batched(stale, HOUSEHOLDS_PER_PAGE):
        for household, outcome in _embed(fleet, release, page, spread):
            try:
                if isinstance(outcome, str):
                    raise OSError(outcome)
                store_gallery(fleet, household, loaded, outcome)
                report.rebuilt, report.embedded = report.rebuilt + 1, report.embedded + len(outcome)
            except Erased:
                continue
            except Exception as error:
                logger.warning("the gallery of %s was not rebuilt: %s", household, error)
                report.failed[household] = str(error)
    return report


def rejected_albums(catalog: Catalog, release: str) -> list[RejectedAlbum]:
    """The pets with photos that the release would not accept today, worst first. Those photos still count."""
    rejected, photos = func.count(Embedding.rejected), func.count()
    embedded = and_(Embedding.household == Photo.household, Embedding.photo == Photo.id, Embedding.release == release)
    query = select(Photo.household, Photo.pet, rejected, photos).join(Embedding, embedded)
    query = query.group_by(Photo.household, Photo.pet).having(rejected > 0).order_by(photos - rejected)
    with catalog.reading() as session:
        return [RejectedAlbum(*row) for row in session.execute(query)]


def _embed(fleet: Fleet, release: str, households: Sequence[str], spread: Spread) -> Iterator[Outcome]:
    with fleet.catalog.reading() as session:
        backlogs = [backlog_of(session, household, release) for household in households]
    yield from ((backlog.household, {}) for backlog in backlogs if not backlog.photos)
    yield from spread(partial(_start_worker, fleet.storage, release), [work for work in backlogs if work.photos])


def _start_worker(storage: Storage, release: str) -> Callable[[Backlog], Outcome]:
    pipeline = Pipeline(get_release(storage, release))

    def work(backlog: Backlog) -> Outcome:
        try:
            return backlog.household, embed_backlog(storage, pipeline, backlog)
        except Exception as error:
            return backlog.household, str(error)

    return work


def _stale(release: str) -> Select[str]:
    current = select(StoredGallery).filter_by(household=Household.id, revision=Household.revision, release=release)
    return select(Household.id).where(Household.revision > 0, ~current.exists())
