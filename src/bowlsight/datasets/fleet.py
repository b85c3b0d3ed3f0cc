"""The photos of households that have opted in, as a data set for one training run.

Each household's copies lie in its own folder, so that an erasure or a change of mind takes them at once.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from bowlsight.catalog import Catalog
from bowlsight.catalog.tables import Household, Photo
from bowlsight.datasets.example import Example, Split
from bowlsight.datasets.formats import reduced
from bowlsight.datasets.store import DataSet
from bowlsight.errors import Invalid, NotFound
from bowlsight.households.fleet import Fleet
from bowlsight.households.objects import FOR_TRAINING, training_folder
from bowlsight.release import digest_of
from bowlsight.spread import Spread
from bowlsight.storage import Storage
from bowlsight.storage.parquet import to_parquet

PHOTOS_PER_PET = 24
MAX_PHOTOS = 200_000
"""Each training worker holds their crops in memory."""
HELD_OUT: dict[int, Split] = {0: "val", 1: "test"}


@dataclass(frozen=True)
class Contribution:
    household: str
    albums: dict[str, list[str]]
    """The objects of each pet's photos."""

    @property
    def split(self) -> Split:
        """The same in every run, so no release is ever judged on a household that it, or its base, has learned."""
        return HELD_OUT.get(zlib.crc32(self.household.encode()) % 10, "train")

    def shard(self, run: str) -> str:
        return f"{training_folder(self.household)}{run}.parquet"


def contributions(catalog: Catalog) -> list[Contribution]:
    """The latest photos that owners have enrolled or confirmed."""
    age = func.row_number().over(partition_by=(Photo.household, Photo.pet), order_by=Photo.taken_at.desc()).label("age")
    ranked = select(Photo, age).join(Household).where(Household.training).subquery().c
    query = select(ranked.household, ranked.pet, ranked.key).where(ranked.age <= PHOTOS_PER_PET)
    homes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    with catalog.reading() as session:
        for household, pet, key in session.execute(query.order_by(ranked.taken_at.desc()).limit(MAX_PHOTOS)):
            homes[household][pet].append(key)
    return [Contribution(household, dict(albums)) for household, albums in sorted(homes.items())]


def as_data_sets(given: Iterable[Contribution], run: str) -> list[DataSet]:
    """One for each split, as they will be once `copy_photos` has run."""
    by_split: dict[Split, list[Contribution]] = defaultdict(list)
    for contribution in given:
        by_split[contribution.split].append(contribution)

    def data_set(split: Split, homes: Sequence[Contribution]) -> DataSet:
        albums, shards = [len(album) for home in homes for album in home.albums.values()], [h.shard(run) for h in homes]
        about = {"photos": {split: sum(albums)}, "albums": {split: albums}, "with_landmarks": 0}
        return DataSet.model_validate({"name": f"the fleet's {split}", "shards": shards} | about)

    return [data_set(split, homes) for split, homes in by_split.items()]


def copy_photos(fleet: Fleet, run: str, shards: Iterable[str], spread: Spread) -> list[Contribution]:
    """Make those of the shards that are the fleet's, in place of an earlier run's."""
    fleet.storage.erase([FOR_TRAINING])
    wanted = set(shards)
    return list(spread(partial(_start_worker, fleet.storage, run), [
        contribution for contribution in contributions(fleet.catalog) if contribution.shard(run) in wanted
    ]))  # fmt: skip


def drop_withdrawn(fleet: Fleet, copied: Iterable[Contribution]) -> None:
    """A worker may have written a copy just after an owner had the folder cleared."""
    query = select(Photo.key).join(Household).where(Household.training)
    for contribution in copied:
        with fleet.catalog.reading() as session:
            allowed = set(session.scalars(query.where(Photo.household == contribution.household)))
        if not all(allowed.issuperset(album) for album in contribution.albums.values()):
            fleet.storage.erase([training_folder(contribution.household)])


def count_confirmed(catalog: Catalog, since: datetime) -> int:
    query = select(func.count()).select_from(Photo).join(Household).where(Household.training)
    with catalog.reading() as session:
        return session.scalars(query.where(Photo.sighting.is_not(None), Photo.created_at > since)).one()


def _start_worker(storage: Storage, run: str) -> Callable[[Contribution], Contribution]:
    def copy(contribution: Contribution) -> Contribution:
        rows = []
        for pet, album in contribution.albums.items():
            # The manifest outlives an erasure, so it gets no id.
            dog = f"fleet/{digest_of(contribution.household.encode())}/{digest_of(pet.encode())}"
            for key in album:
                with suppress(NotFound, Invalid):
                    source, (photo, _) = f"{dog}/{digest_of(key.encode())}", reduced(storage.get(key).data)
                    rows.append(asdict(Example(source, photo, contribution.split, dog=dog, fleet=True)))
        if rows:
            storage.put(contribution.shard(run), to_parquet(rows))
        return contribution

    return copy
