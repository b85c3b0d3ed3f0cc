"""Releases and emotion models in object storage, by digest."""

from contextlib import suppress
from typing import TypeVar

from bowlsight.errors import Invalid, NotFound
from bowlsight.release import Bundle, Release
from bowlsight.storage.objects import Storage

AnyBundle = TypeVar("AnyBundle", bound=Bundle)


class Damaged(OSError):
    """An outage, and no fault of whoever asked."""


def put_release(storage: Storage, bundle: Bundle) -> str:
    for name, data in bundle.files().items():
        storage.put(f"releases/{bundle.digest}/{name}", data)
    return bundle.digest


def get_release(storage: Storage, digest: str) -> Release:
    return get_bundle(storage, Release, digest)


def get_bundle(storage: Storage, kind: type[AnyBundle], digest: str) -> AnyBundle:
    with suppress(Invalid, NotFound):
        bundle = kind.read(lambda name: storage.get(f"releases/{digest}/{name}").data)
        if bundle.digest == digest:
            return bundle
    raise Damaged(f"the stored files of release {digest} are missing or damaged")


def is_whole(storage: Storage, kind: type[Bundle], digest: str) -> bool:
    with suppress(Damaged):
        return bool(get_bundle(storage, kind, digest))
    return False
