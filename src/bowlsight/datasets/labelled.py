"""Photos and clips with a condition, from a folder per label or from a manifest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bowlsight.datasets.codings import read_coding, seconds_in
from bowlsight.datasets.example import Example, Split, divide
from bowlsight.errors import Invalid
from bowlsight.sheets import Row, read_sheet
from bowlsight.vision import clips, photos
from bowlsight.vision.geometry import rescale

MANIFEST = "manifest.csv"
LONGEST_SIDE = 960
FRAMES_PER_SECOND = 5
"""As often as the paper's coders looked."""


@dataclass(frozen=True)
class Recording:
    path: Path
    label: str
    dog: str | None = None
    coding: Path | None = None
    start: float | None = None
    """Where the clip begins, in the coding's time."""


def recordings_in(folder: Path) -> list[Recording]:
    if (folder / MANIFEST).exists():
        return list(_listed(folder))
    found = [
        Recording(path, path.relative_to(folder).parts[0])
        for path in photos.photos_in(folder, photos.SUFFIXES | clips.SUFFIXES)
        if path.parent != folder
    ]
    if not found:
        raise Invalid(f"{folder} should hold a {MANIFEST}, or one folder of photos or clips per label")
    return found


def read_labelled(folder: Path, split: Split | None, on_skip: Callable[[Path, str], None]) -> Iterator[Example]:
    """One example for each frame. A dog's, or else a clip's, are all in one split."""
    recordings = {found.path.relative_to(folder).as_posix(): found for found in recordings_in(folder)}
    splits = divide([found.dog or name for name, found in recordings.items()], with_test=True)
    for name, found in recordings.items():
        try:
            coding = found.coding and read_coding(found.coding, found.path, found.dog or "", found.start)
            frames = [
                (offset.total_seconds(), photos.encode(rescale(frame, min(1, LONGEST_SIDE / max(frame.shape[:2])))))
                for offset, frame in clips.frames_of(clips.read_capture(found.path), FRAMES_PER_SECOND)
            ]
        except Invalid as error:
            on_skip(found.path, str(error))
            continue
        for seconds, photo in frames:
            source, place = f"{name}@{seconds:.2f}" if len(frames) > 1 else name, split or splits[found.dog or name]
            codes = coding.at(seconds, reach=0.5 / FRAMES_PER_SECOND) if coding else None
            yield Example(
                source, photo, place, dog=found.dog, label=found.label, clip=name, seconds=seconds, codes=codes
            )


def _listed(folder: Path) -> Iterator[Recording]:
    """`Positive` and `positive` are one condition, and `Rex` and `rex` one dog."""
    for row in read_sheet(folder / MANIFEST, ["path", "dog", "condition"]):
        if empty := [column for column in ("path", "dog", "condition") if not row.cells[column]]:
            raise Invalid(f"{row.place} has no {empty[0]}")
        yield Recording(
            path=_within(folder, row, "path"),
            label=row.cells["condition"].casefold(),
            dog=row.cells["dog"].casefold(),
            coding=_within(folder, row, "coding") if row.cells.get("coding") else None,
            start=seconds_in(row, "start") if row.cells.get("start") else None,
        )


def _within(folder: Path, row: Row, column: str) -> Path:
    if Path(path := row.cells[column].replace("\\", "/")).is_absolute():
        raise Invalid(f"{row.place}: give the {column} from {folder} on")
    return folder / path
