"""The contract that a folder and S3 both keep."""

import pickle
from datetime import UTC, datetime, timedelta

import boto3
import pytest

from bowlsight.errors import Invalid, NotFound
from bowlsight.storage import open_storage
from bowlsight.storage.names import checked_id
from bowlsight.storage.releases import get_release, put_release


@pytest.mark.parametrize("key", ["a", "a/b/c.jpg", "a/2026-05-01T12:00:00+02:00 [1] 犬%41.jpg"])
def test_what_is_put_is_got_and_listed(any_storage, key):
    any_storage.put(f"inbox/{key}", b"bytes")
    (entry,) = any_storage.list("inbox/")
    assert (entry.key, entry.size) == (f"inbox/{key}", 5)
    assert abs(datetime.now(UTC) - entry.modified) < timedelta(minutes=5)
    assert any_storage.exists(entry.key)
    assert any_storage.get(entry.key).data == b"bytes"


def test_a_missing_object(any_storage):
    assert not any_storage.exists("nothing")
    assert not list(any_storage.list("nowhere/"))
    any_storage.delete("nothing", '"0"')
    with pytest.raises(NotFound):
        any_storage.get("nothing")


def test_a_prefix_is_a_whole_folder(any_storage):
    for key in ("home/1", "home/deep/2", "homestead/3"):
        any_storage.put(key, b"x")
    assert {entry.key for entry in any_storage.list("home/")} == {"home/1", "home/deep/2"}


def test_delete_spares_an_object_that_was_overwritten(any_storage):
    any_storage.put("key", b"first")
    first = any_storage.get("key")
    any_storage.put("key", b"later")
    any_storage.delete("key", first.version)
    later = any_storage.get("key")
    assert later.data == b"later"
    any_storage.delete("key", later.version)
    assert not any_storage.exists("key")


def test_deleting_many_spares_those_that_were_overwritten(any_storage):
    keys = ["in/changed", "in/gone", "in/plain", "in/<a> & \x01"]
    for key in keys:
        any_storage.put(key, b"first")
    versions = {key: any_storage.get(key).version for key in keys}
    any_storage.put("in/changed", b"later")
    any_storage.delete("in/gone", versions["in/gone"])
    any_storage.delete_many(versions)
    assert [entry.key for entry in any_storage.list("in/")] == ["in/changed"]


def test_move(any_storage):
    any_storage.put("from/a", b"x")
    any_storage.move("from/a", "to/b")
    assert not any_storage.exists("from/a")
    assert any_storage.get("to/b").data == b"x"


def test_erase_takes_whole_folders_and_exact_keys(any_storage):
    kept = {"homestead/3", "other/10", "other/deep/1"}
    for key in ("home/1", "home/deep/2", "other/1", "other/2", "lone/1", *kept):
        any_storage.put(key, b"x")
    assert any_storage.erase(["home/", "other/1", "other/2", "lone/1", "never/there", "nor/"]) == 5
    assert {entry.key for entry in any_storage.list("")} == kept


def test_no_old_version_outlives_an_erasure_or_ingestion(versioned_s3):
    storage, (bucket, prefix) = open_storage(versioned_s3), versioned_s3.removeprefix("s3://").split("/")
    for key, data in [("home/1", b"old"), ("home/1", b"new"), ("home/2", b"x"), ("inbox/1", b"x")]:
        storage.put(key, data)
    client = boto3.Session().client("s3")
    client.delete_object(Bucket=bucket, Key=f"{prefix}/home/2")
    storage.delete_many({"inbox/1": storage.get("inbox/1").version})
    assert storage.erase(["home/"]) == 3
    assert not client.list_object_versions(Bucket=bucket, Prefix=f"{prefix}/").keys() & {"Versions", "DeleteMarkers"}


def test_a_worker_reaches_the_same_objects(any_storage):
    any_storage.put("key", b"x")
    assert pickle.loads(pickle.dumps(any_storage)).get("key").data == b"x"


def test_a_damaged_release_is_never_loaded(any_storage, starter):
    digest = put_release(any_storage, starter)
    assert get_release(any_storage, digest) == starter
    any_storage.put(f"releases/{digest}/embedder.onnx", starter.models["embedder"][:-1])
    with pytest.raises(OSError, match="damaged"):
        get_release(any_storage, digest)


@pytest.mark.parametrize("key", ["../outside", "a/../../outside", "/outside"])
def test_a_key_cannot_leave_the_folder(folder, key):
    with pytest.raises(Invalid):
        open_storage(folder).put(key, b"x")


@pytest.mark.parametrize("text", ["", "..", "a/b", "a b", "-a", "a\n", "é", "a" * 65])
def test_ids_keep_to_their_alphabet(text):
    with pytest.raises(Invalid):
        checked_id(text, "household")
