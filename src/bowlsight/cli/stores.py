"""The catalog and the object store that the settings name, for commands that need no server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bowlsight.households.fleet import Fleet
    from bowlsight.storage import Storage


def configured_storage() -> "Storage":
    from bowlsight.settings import Settings
    from bowlsight.storage import open_storage

    settings = Settings()
    settings.make_home()
    return open_storage(settings.storage_location)


@contextmanager
def configured_fleet() -> Iterator["Fleet"]:
    """Set up, if it is new."""
    from bowlsight.households.fleet import Fleet
    from bowlsight.households.outages import outages_explained
    from bowlsight.release import Release
    from bowlsight.settings import Settings

    settings = Settings()
    settings.make_home()
    with outages_explained():
        (fleet := Fleet.open(settings)).set_up(Release.load())
        yield fleet
