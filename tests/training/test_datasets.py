import json

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowlsight.datasets import store
from bowlsight.datasets.example import Example, divide
from bowlsight.datasets.formats import draw_dogs
from bowlsight.datasets.manifest import freeze
from bowlsight.datasets.sources import Source
from bowlsight.errors import Invalid, NotFound
from bowlsight.spread import in_process
from bowlsight.storage import open_storage
from bowlsight.storage.parquet import from_parquet
from bowlsight.vision.photos import encode
from tests.builders import drawing, empty_room, photo


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)


def read(folder):
    skipped = {}
    return list(Source(folder).read(None, lambda path, why: skipped.update({path.name: why}))[1]), skipped


def test_a_folder_per_dog(tmp_path):
    write(tmp_path, {"Rex/1.jpg": photo("Rex"), "Rex/2.jpg": b"", "Mabel/1.jpg": photo("Mabel")})
    examples, skipped = read(tmp_path)
    assert [(example.dog, example.photo) for example in examples] == [("Mabel", photo("Mabel")), ("Rex", photo("Rex"))]
    assert skipped == {"2.jpg": "the file is empty"}


def test_dogflw_labels_follow_a_reduced_photo(tmp_path):
    rex = drawing("Rex")
    labels = json.dumps({"landmarks": (rex.landmarks * 8).tolist(), "bounding_boxes": [""] * 4}).encode("utf-8-sig")
    images = {f"images/{name}.jpg": encode(cv2.resize(rex.image, None, fx=8, fy=8)) for name in "abc"}
    write(tmp_path, images | {"labels/a.json": labels, "labels/b.json": b'{"landmarks": [[1, 2]]}'})
    (example,), skipped = read(tmp_path)
    assert example.image().shape == (960, 1280, 3)
    assert np.allclose(example.landmarks, rex.landmarks * 4)
    assert "46" in skipped["b.jpg"]
    assert "c.json" in skipped["c.jpg"]


@given(st.lists(st.text(max_size=5), min_size=10, unique=True))
def test_dogs_are_divided_the_same_way_in_any_order(dogs):
    splits = divide(dogs, with_test=True)
    assert splits == divide(dogs[::-1] * 2, with_test=True)
    assert set(splits.values()) == {"train", "val", "test"}


def test_drawn_dogs_are_seeded():
    assert list(draw_dogs([7], 2)) == list(draw_dogs([7], 2))
    assert len({example.photo for example in draw_dogs([7, 8], 2)}) == 4


def test_data_sets_keep_their_dogs_apart_and_can_be_replaced(any_storage):
    for name, dog in [("a", "Mabel"), ("a", "Rex"), ("b", "Rex")]:
        store.register(any_storage, name, [Example("1.jpg", photo(dog), dog=dog)])
    examples = store.load(any_storage, store.shards_of(store.find(any_storage, [])))
    assert [example.dog for example in examples] == ["a/Rex", "b/Rex"]
    with pytest.raises(NotFound, match="registered: a, b"):
        store.find(any_storage, ["c"])


def test_crops_are_the_pipelines_own_and_the_manifest_names_each_rejection(folder, starter, pipeline):
    storage = open_storage(folder)
    examples = [*draw_dogs([1, 2], 3, "train"), *draw_dogs([3, 4], 3, "val"), Example("room", encode(empty_room()))]
    manifest = freeze(storage, "run", "embedder", starter, store.register(storage, "d", examples).shards, in_process)
    rows = {row["source"]: row["rejected"] for row in from_parquet(storage.get(manifest.key).data)}
    assert (len(rows), rows["d/room"], rows["d/1/0"]) == (13, "detection", None)
    assert store.load(storage, manifest.shards)[0].photo == encode(pipeline.run(examples[0].photo).faces[0].crop)


@pytest.mark.parametrize(("part", "cause"), [("embedder", "two or more dogs"), ("detector", "with landmarks")])
def test_a_run_with_nothing_to_validate_on_is_refused(folder, starter, part, cause):
    storage = open_storage(folder)
    shards = store.register(storage, "d", draw_dogs([1, 2], 3, "train")).shards
    with pytest.raises(Invalid, match=f"{cause}.* val split"):
        freeze(storage, "run", part, starter, shards, in_process)
