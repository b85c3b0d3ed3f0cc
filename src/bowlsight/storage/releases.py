"""Releases in object storage, by digest."""

from bowlsight.release import Release
from bowlsight.storage.objects import Storage


def put_release(storage: Storage, release: Release) -> str:
    for name, data in release.files().items():
        storage.put(f"releases/{release.digest}/{name}", data)
    return release.digest


def get_release(storage: Storage, digest: str) -> Release:
    release = Release.read(lambda name: storage.get(f"releases/{digest}/{name}").data)
    if release.digest != digest:
        raise OSError(f"the stored files of release {digest} are damaged")
    return release
