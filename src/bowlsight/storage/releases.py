"""Releases in object storage, by digest."""

from contextlib import suppress

from bowlsight.errors import Invalid, NotFound
from bowlsight.release import Release
from bowlsight.storage.objects import Storage


class Damaged(OSError):
    """An outage, and no fault of whoever asked."""


def put_release(storage: Storage, release: Release) -> str:
    for name, data in release.files().items():
        storage.put(f"releases/{release.digest}/{name}", data)
    return release.digest


def get_release(storage: Storage, digest: str) -> Release:
    with suppress(Invalid, NotFound):
        release = Release.read(lambda name: storage.get(f"releases/{digest}/{name}").data)
        if release.digest == digest:
            return release
    raise Damaged(f"the stored files of release {digest} are missing or damaged")


def is_whole(storage: Storage, digest: str) -> bool:
    with suppress(Damaged):
        return bool(get_release(storage, digest))
    return False
