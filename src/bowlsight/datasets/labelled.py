"""Photos and clips with a condition, from a folder per label or from a manifest."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bowlsight.datasets.example import Example, Split, divide
from bowlsight.errors import Invalid
from bowlsight.sheets import read_sheet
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
            frames = [
                (offset.total_seconds(), photos.encode(rescale(frame, min(1, LONGEST_SIDE / max(frame.shape[:2])))))
                for offset, frame in clips.frames_of(clips.read_capture(found.path), FRAMES_PER_SECOND)
            ]
        except Invalid as error:
            on_skip(found.path, str(error))
            continue
        for seconds, photo in frames:
            source, place = f"{name}@{seconds:.2f}" if len(frames) > 1 else name, split or splits[found.dog or name]
            yield Example(source, photo, place, dog=found.dog, label=found.label, clip=name, seconds=seconds)


def _listed(folder: Path) -> Iterator[Recording]:
    """`Positive` and `positive` are one condition, and `Rex` and `rex` one dog."""
    for row in read_sheet(folder / MANIFEST, needs=["path", "dog", "condition"]):
        if empty := [column for column in ("path", "dog", "condition") if not row.cells[column]]:
            raise Invalid(f"{row.place} has no {empty[0]}")
        if Path(path := row.cells["path"].replace("\\", "/")).is_absolute():
            raise Invalid(f"{row.place}: give the path from {folder} on")
        dog, condition = row.cells["dog"].casefold(), row.cells["condition"].casefold()
        yield Recording(folder / path, condition, dog)
