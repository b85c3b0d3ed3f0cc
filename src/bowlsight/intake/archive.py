"""What an existing archive holds: each file's household, bowl, time and pet. Nothing here writes."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path, PurePosixPath

from bowlsight.errors import Invalid
from bowlsight.households.pets import checked_name
from bowlsight.intake.inbox import time_in
from bowlsight.intake.times import NoOffset, parse_time
from bowlsight.sheets import read_sheet
from bowlsight.spread import counted
from bowlsight.storage import Storage
from bowlsight.storage.names import checked_id
from bowlsight.storage.objects import Entry
from bowlsight.vision import clips, photos

NO_PET = {"", "-", "?", "n/a", "na", "nan", "none", "null", "unknown"}
COLUMNS = {"path", "household", "bowl", "time", "pet"}


@dataclass(frozen=True)
class Item:
    key: str
    household: str
    bowl: str
    captured_at: datetime
    pet: str | None


@dataclass(frozen=True)
class Assumed:
    """For what neither the manifest nor the file's path says."""

    household: str | None = None
    bowl: str | None = None
    zone: tzinfo | None = None


@dataclass
class Survey:
    items: list[Item] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    undated: int = 0
    """Timed by the file's last change, for want of anything better."""
    unlisted: int = 0

    def __str__(self) -> str:
        counts = {
            "captures": len(self.items),
            "households": len({item.household for item in self.items}),
            "bowls": len({(item.household, item.bowl) for item in self.items}),
            "labelled with a pet": sum(item.pet is not None for item in self.items),
            "timed by the file's last change": self.undated,
            "files not in the manifest": self.unlisted,
        }
        return counted(counts.items())


def survey(source: Storage, manifest: Path | None, assumed: Assumed) -> Survey:
    """With a manifest, the files that it lists. Without, every photo and clip."""
    files = {_plain(entry.key): entry for entry in source.list("") if not photos.is_hidden(PurePosixPath(entry.key))}
    captures = [key for key in files if PurePosixPath(key).suffix.lower() in photos.SUFFIXES | clips.SUFFIXES]
    rows = _listed(manifest) if manifest else [(key, {"path": key}) for key in captures]
    found = Survey(unlisted=len({*captures} - {_plain(cells["path"]) for _, cells in rows}))
    spellings: dict[str, str] = {}
    for place, cells in rows:
        try:
            if not (entry := files.get(_plain(cells["path"]))):
                raise Invalid(f"the archive has no file {cells['path']!r}")
            time = _time(entry, cells, assumed.zone)
            item = _item(entry, cells, time or entry.modified, assumed)
            for name in (item.household, f"{item.household}/{item.bowl}"):
                if (earlier := spellings.setdefault(name.lower(), name)) != name:
                    raise Invalid(f"{name} is {earlier} elsewhere, and ids that differ in case would be kept apart")
            found.items.append(item)
            found.undated += not time
        except Invalid as problem:
            found.problems.append(f"{place}: {problem}{', or give --timezone' * isinstance(problem, NoOffset)}")
    return found


def _listed(manifest: Path) -> list[tuple[str, dict[str, str]]]:
    rows = read_sheet(manifest, ["path"])
    # A column under another name would be passed over, and its captures quietly timed by their files.
    if rows and (others := rows[0].cells.keys() - COLUMNS - {""}) and "time" not in rows[0].cells:
        raise Invalid(f"{manifest} has {', '.join(sorted(others))}, and no column `time`: rename or remove those")
    return [(row.place, row.cells) for row in rows]


def _item(entry: Entry, cells: Mapping[str, str], time: datetime, assumed: Assumed) -> Item:
    clips.check_size(entry.size)
    folders = iter(PurePosixPath(entry.key).parts[:-1])

    def named(what: str, otherwise: str | None) -> str:
        if what in cells and not (cells[what] or otherwise):
            raise Invalid(f"its {what} is empty")
        folder = None if otherwise else next(folders, None)
        if not (name := cells.get(what) or otherwise or folder):
            raise Invalid(f"nothing names its {what}: use <household>/<bowl>/ folders, a manifest, or --{what}")
        return checked_id(name, what)

    pet = None if cells.get("pet", "").lower() in NO_PET else checked_name(cells["pet"])
    return Item(entry.key, named("household", assumed.household), named("bowl", assumed.bowl), time, pet)


def _time(entry: Entry, cells: Mapping[str, str], zone: tzinfo | None) -> datetime | None:
    return parse_time(cells["time"], zone) if cells.get("time") else time_in(PurePosixPath(entry.key).name, zone)


def _plain(path: str) -> str:
    """As it is written on any system."""
    return PurePosixPath(unicodedata.normalize("NFC", path).replace("\\", "/")).as_posix()
