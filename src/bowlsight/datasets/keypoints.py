"""Photos with landmarks, whichever file the labels came from."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bowlsight.datasets.breeds import breed_of
from bowlsight.datasets.example import Example, Split, divide
from bowlsight.datasets.formats import reduced
from bowlsight.datasets.schemes import Scheme
from bowlsight.errors import Invalid
from bowlsight.vision.geometry import Floats
from bowlsight.vision.photos import decode, read_photo

UNLABELLED, OCCLUDED, VISIBLE = 0, 1, 2


@dataclass(frozen=True)
class Marked:
    """One face."""

    photo: str
    """Its path, from the folder of photos."""
    points: Floats
    """Rows of x, y and visibility, as in COCO."""
    size: tuple[int, int] | None = None
    """The width and the height that the labelling tool saw."""
    breed: str | None = None
    ears: str | None = None


def read_marked(
    folder: Path, faces: Sequence[Marked], scheme: Scheme, split: Split | None, on_skip: Callable[[Path, str], None]
) -> Iterator[Example]:
    """One example for each face. A photo's are all in one split."""
    splits = divide([Path(face.photo).name for face in faces], with_test=False)
    in_photo, taken = Counter(face.photo for face in faces), Counter[str]()
    for face in faces:
        try:
            photo, scale = reduced(_photo(folder, face))
            points = _checked(face.points, scheme)
        except Invalid as error:
            on_skip(folder / face.photo, str(error))
            continue
        taken[face.photo] += 1
        breed, ears = breed_of(Path(face.photo).name, face.breed)
        yield Example(
            source=face.photo if in_photo[face.photo] == 1 else f"{face.photo}#{taken[face.photo]}",
            photo=photo,
            split=split or splits[Path(face.photo).name],
            landmarks=np.where(points[:, 2:] == UNLABELLED, np.nan, points[:, :2] * scale).tolist(),
            occluded=np.flatnonzero(points[:, 2] == OCCLUDED).tolist(),
            one_of_several=in_photo[face.photo] > 1,
            breed=breed,
            ears=face.ears or ears,
        )


def _photo(folder: Path, face: Marked) -> bytes:
    if Path(face.photo).is_absolute() or ".." in Path(face.photo).parts:
        raise Invalid(f"its path should start from {folder}")
    photo = read_photo(folder / face.photo)
    if face.size and face.size != (shown := decode(photo).shape[1::-1]):
        raise Invalid("it was labelled at {}x{} and is {}x{}: resized or turned since?".format(*face.size, *shown))
    return photo


def _checked(points: Floats, scheme: Scheme) -> Floats:
    known = points[points[:, 2] != UNLABELLED, :2]
    if len(points) != len(scheme.points):
        raise Invalid(f"it has {len(points)} landmarks, and the scheme has {len(scheme.points)}")
    if len(known) < min(len(points), 3):
        raise Invalid("too few of its landmarks are labelled")
    if not np.isfinite(known).all() or (len(points) >= 3 and not np.ptp(known, axis=0).all()):
        raise Invalid("its landmarks should be distinct [x, y] points")
    return points
