"""Where a household's objects are kept."""

from collections.abc import Iterator
from contextlib import contextmanager

from bowlsight.errors import BowlsightError
from bowlsight.storage import Storage

INBOX, QUARANTINE, FOR_TRAINING = "inbox/", "quarantine/", "fleet/"


def folders_by_id(household: str) -> list[str]:
    return [f"captures/{household}/", f"photos/{household}/", f"{QUARANTINE}{household}/", training_folder(household)]


def folders_by_name(name: str) -> list[str]:
    """What its bowls uploaded, and what was refused before the household existed."""
    return [f"{INBOX}{name}/", f"{QUARANTINE}{name}/"]


def training_folder(household: str) -> str:
    """Copies of its photos, made for training. They can be made again."""
    return f"{FOR_TRAINING}{household}/"


def album_folder(household: str, pet: str) -> str:
    return f"photos/{household}/{pet}/"


@contextmanager
def erased_if_refused(storage: Storage, key: str) -> Iterator[None]:
    """An object is written before its row. If an erasure comes between the two, the object has to go as well."""
    try:
        yield
    except BowlsightError:
        storage.erase([key])
        raise
