"""The catalog, the object store and the live release, which every use case needs."""

from functools import lru_cache

from sqlalchemy import bindparam, select

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import LiveRelease
from bowlsight.emotion.model import EmotionModel
from bowlsight.emotion.reader import EmotionReader
from bowlsight.release import Bundle, Kind, Release
from bowlsight.settings import Settings
from bowlsight.storage import Storage, open_storage
from bowlsight.storage.releases import get_bundle, get_release, is_whole, put_release
from bowlsight.vision.pipeline import Pipeline

BUNDLES: dict[Kind, type[Bundle]] = {"identification": Release, "emotion": EmotionModel}
LIVE = select(LiveRelease.digest).filter_by(kind=bindparam("kind"))


class Fleet:
    def __init__(self, catalog: Catalog, storage: Storage) -> None:
        self.catalog, self.storage = catalog, storage
        # Two, because the old release and the new are both in use during a rollout.
        self.pipeline = lru_cache(maxsize=2)(self._load_pipeline)
        self.emotion_reader = lru_cache(maxsize=1)(self._load_emotion_reader)

    @classmethod
    def open(cls, settings: Settings) -> "Fleet":
        return cls(Catalog(settings.catalog_url), open_storage(settings.storage_location))

    def set_up(self, starter: Release) -> None:
        """Bring the catalog up to date, and make the starters live if nothing is. Safe to repeat."""
        self.catalog.migrate()
        with self.catalog.writing() as session:
            for kind, bundle in zip(BUNDLES, (starter, EmotionModel.load()), strict=True):
                if not (live := session.get(LiveRelease, kind)):
                    session.add(live := LiveRelease(kind=kind, digest=bundle.digest))
                if live.digest == bundle.digest and not is_whole(self.storage, BUNDLES[kind], live.digest):
                    put_release(self.storage, bundle)

    def live_release(self, kind: Kind = "identification") -> str:
        return str(self.catalog.look_up(LIVE, kind=kind).scalar_one())

    def load(self, kind: Kind, digest: str) -> Pipeline | EmotionReader:
        return self.emotion_reader(digest) if kind == "emotion" else self.pipeline(digest)

    def live_pipeline(self) -> Pipeline:
        return self.pipeline(self.live_release())

    def _load_pipeline(self, digest: str) -> Pipeline:
        return Pipeline(get_release(self.storage, digest))

    def _load_emotion_reader(self, digest: str) -> EmotionReader:
        return EmotionReader(get_bundle(self.storage, EmotionModel, digest))
