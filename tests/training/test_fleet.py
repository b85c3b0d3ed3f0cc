"""The fleet's own photos, on their way into a retrain."""

import pytest

from bowlsight.datasets import store
from bowlsight.datasets.fleet import Contribution, contributions, copy_photos, drop_withdrawn
from bowlsight.datasets.formats import draw_dogs
from bowlsight.datasets.manifest import freeze
from bowlsight.errors import BowlsightError
from bowlsight.households.accounts import allow_training
from bowlsight.households.erasure import erase_pet
from bowlsight.settings import Settings
from bowlsight.spread import in_process
from bowlsight.storage.parquet import from_parquet
from bowlsight.training.plan import Order, draw_up
from tests.builders import ENROLLED, Home

ORDER = Order(run="run", part="embedder", recipe_name="tiny", epochs=None, backbone=None, workers=1, gpu=False)


def copy(fleet, spread=in_process):
    shards = [contribution.shard("run") for contribution in contributions(fleet.catalog)]
    drop_withdrawn(fleet, copy_photos(fleet, "run", shards, spread))
    return shards


def test_only_those_who_opted_in_are_frozen_and_they_can_take_it_all_back(fleet, home, starter):
    Home(fleet, "private", ["Biscuit"]), allow_training(fleet, home.id, True)
    public = store.register(fleet.storage, "d", [*draw_dogs([1, 2], 2, "train"), *draw_dogs([3, 4], 2, "val")])
    manifest = freeze(fleet.storage, "run", "embedder", starter, public.shards + copy(fleet), in_process)
    rows = [row for row in from_parquet(fleet.storage.get(manifest.key).data) if row["dog"].startswith("fleet/")]
    assert (len(rows), len({row["dog"] for row in rows}), len({row["split"] for row in rows})) == (2 * ENROLLED, 2, 1)
    assert not any(name in repr(rows) for name in (home.id, *home.pets.values()))

    allow_training(fleet, home.id, False)
    assert not any(example.fleet for example in store.load(fleet.storage, manifest.shards))
    assert len(list(fleet.storage.list("datasets/shards/"))) == 2
    assert not home.objects("fleet/")


@pytest.mark.parametrize("erasure", [True, False])
def test_a_copy_that_is_written_after_a_withdrawal_goes_too(fleet, home, erasure):
    def late(start, items):
        erase_pet(fleet, home.id, home.pets["Rex"]) if erasure else allow_training(fleet, home.id, False)
        yield from in_process(start, items)
        assert home.objects("fleet/")

    allow_training(fleet, home.id, True)
    copy(fleet, late)
    assert not home.objects("fleet/")


def test_a_tenth_of_households_is_held_out_for_each_purpose():
    splits = [Contribution(f"{number:032x}", {}).split for number in range(1000)]
    assert (splits.count("val"), splits.count("test")) == pytest.approx((100, 100), abs=30)


@pytest.mark.parametrize(
    ("change", "datasets", "cause"),
    [
        ({"recipe_name": "best"}, [], "no embedder recipe"),
        ({"gpu": True}, [], "BOWLSIGHT_BATCH_GPUS is 0"),
        ({"workers": 99}, [], "too many"),
        ({}, ["cats"], "no data set cats"),
        ({}, [], "val split needs 5 dogs"),
    ],
)
def test_a_retrain_that_could_not_finish_is_refused_at_once(fleet, change, datasets, cause):
    store.register(fleet.storage, "d", draw_dogs([1], 1))
    with pytest.raises(BowlsightError, match=cause):
        draw_up(fleet, Settings(batch_gpus=0), ORDER.model_copy(update=change), datasets, with_fleet=True)
