"""DogFLW's layout: `images/`, and `labels/` with a JSON file for each."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from bowlsight.datasets.keypoints import VISIBLE, Marked
from bowlsight.vision.photos import photos_in


def looks_like_dogflw(folder: Path) -> bool:
    return (folder / "images").is_dir() and (folder / "labels").is_dir()


def read_dogflw(folder: Path, on_skip: Callable[[Path, str], None]) -> Iterator[Marked]:
    """A landmark's third value, if it has one, is 0 when it is occluded. The boxes can be empty, and are not read."""
    for photo in photos_in(folder / "images"):
        labels = folder / "labels" / f"{photo.stem}.json"
        try:
            rows = [(x, y, VISIBLE - (seen == [0])) for x, y, *seen in json.loads(labels.read_bytes())["landmarks"]]
            yield Marked(photo.relative_to(folder).as_posix(), np.array(rows, dtype=float).reshape(-1, 3))
        except OSError as error:
            on_skip(photo, f"{labels.name}: {error.strerror}")
        except (ValueError, KeyError, TypeError) as error:
            on_skip(photo, f'{labels.name} is not JSON with a "landmarks" list: {error}')
