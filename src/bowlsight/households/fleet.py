"""The catalog, the object store and the live release, which every use case needs."""

from functools import lru_cache

from sqlalchemy import select

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import LiveRelease
from bowlsight.release import Release
from bowlsight.settings import Settings
from bowlsight.storage import Storage, open_storage
from bowlsight.storage.releases import get_release, is_whole, put_release
from bowlsight.vision.pipeline import Pipeline


class Fleet:
    def __init__(self, catalog: Catalog, storage: Storage) -> None:
        self.catalog, self.storage = catalog, storage
        # Two, because the old release and the new are both in use during a rollout.
        self.pipeline = lru_cache(maxsize=2)(self._load_pipeline)

    @classmethod
    def open(cls, settings: Settings) -> "Fleet":
        return cls(Catalog(settings.catalog_url), open_storage(settings.storage_location))

    def set_up(self, starter: Release) -> None:
        """Bring the catalog up to date, and make the starter live if nothing is. Safe to repeat."""
        self.catalog.migrate()
        with self.catalog.writing() as session:
            if not (live := session.get(LiveRelease, 1)):
                session.add(live := LiveRelease(id=1, digest=starter.digest))
            if live.digest == starter.digest and not is_whole(self.storage, live.digest):
                put_release(self.storage, starter)

    def live_release(self) -> str:
        with self.catalog.reading() as session:
            return session.scalars(select(LiveRelease.digest)).one()

    def live_pipeline(self) -> Pipeline:
        return self.pipeline(self.live_release())

    def _load_pipeline(self, digest: str) -> Pipeline:
        return Pipeline(get_release(self.storage, digest))
