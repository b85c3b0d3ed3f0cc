"""The folder layouts that can be registered as data sets."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from bowlsight.datasets.example import Example, Split, divide
from bowlsight.errors import Invalid
from bowlsight.simulation.dogs import DrawnDog
from bowlsight.vision import scheme
from bowlsight.vision.geometry import Floats, rescale
from bowlsight.vision.photos import albums_in, decode, encode, photos_in, read_photo

Format = Literal["dogs", "dogflw", "unlabelled", "no-dog"]

LONGEST_SIDE = 1280


@dataclass(frozen=True)
class Listed:
    path: Path
    dog: str | None = None
    labels: Path | None = None


def read_folder(
    folder: Path, layout: Format | None, split: Split | None, on_skip: Callable[[Path, str], None]
) -> Iterator[Example]:
    """The folder's examples: all in one split if that is given, or else divided dog by dog."""
    layout = layout or ("dogflw" if (folder / "images").is_dir() and (folder / "labels").is_dir() else "dogs")
    listing = _list(folder, layout)
    groups = [item.dog or item.path.name for item in listing]
    splits = divide(groups, with_test=layout == "dogs")
    for item, group in zip(listing, groups, strict=True):
        try:
            photo, scale = reduced(read_photo(item.path))
            landmarks = (_landmarks(item.labels) * scale).tolist() if item.labels else None
        except Invalid as error:
            on_skip(item.path, str(error))
            continue
        source = item.path.relative_to(folder).as_posix()
        yield Example(source, photo, split or splits[group], layout != "no-dog", item.dog, landmarks)


def draw_dogs(seeds: Sequence[int], photos_each: int, split: Split | None = None) -> Iterator[Example]:
    splits = divide([str(seed) for seed in seeds], with_test=True)
    for seed in seeds:
        for number, drawing in enumerate(DrawnDog(seed).album(photos_each)):
            dog, photo = str(seed), encode(drawing.image)
            yield Example(f"{dog}/{number}", photo, split or splits[dog], dog=dog, landmarks=drawing.landmarks.tolist())


def _list(folder: Path, layout: Format) -> list[Listed]:
    match layout:
        case "dogs":
            return [Listed(path, dog) for dog, album in albums_in(folder).items() for path in album]
        case "dogflw":
            photos = photos_in(folder / "images")
            return [Listed(path, labels=folder / "labels" / f"{path.stem}.json") for path in photos]
        case "unlabelled" | "no-dog":
            return [Listed(path) for path in photos_in(folder)]


def reduced(photo: bytes) -> tuple[bytes, float]:
    """The photo, no larger than it needs to be, and the scale that it was reduced by."""
    image = decode(photo)
    scale = LONGEST_SIDE / max(image.shape[:2])
    return (encode(rescale(image, scale)), scale) if scale < 1 else (photo, 1.0)


def _landmarks(labels: Path) -> Floats:
    """DogFLW's boxes can be empty, so the box always comes from the points."""
    try:
        points = np.array(json.loads(labels.read_bytes())["landmarks"], dtype=float)
    except OSError as error:
        raise Invalid(f"{labels.name}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError) as error:
        raise Invalid(f'{labels.name} is not JSON with a "landmarks" list: {error}') from None
    if points.shape != (scheme.POINTS, 2) or not np.isfinite(points).all() or not np.ptp(points, axis=0).all():
        raise Invalid(f"{labels.name} should have {scheme.POINTS} distinct [x, y] landmarks")
    return points
