"""Plain folders of photos, and drawn dogs, as examples."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Literal

from bowlsight.datasets.example import Example, Split, divide
from bowlsight.errors import Invalid
from bowlsight.simulation.dogs import DrawnDog
from bowlsight.vision.geometry import rescale
from bowlsight.vision.photos import albums_in, decode, encode, photos_in, read_photo

Format = Literal["dogs", "unlabelled", "no-dog"]
Layout = Literal[Format, "dogflw", "emotion"]

LONGEST_SIDE = 1280


def read_folder(
    folder: Path, layout: Format, split: Split | None, on_skip: Callable[[Path, str], None]
) -> Iterator[Example]:
    """The folder's examples: all in one split if that is given, or else divided dog by dog."""
    dogs: dict[Path, str | None] = (
        {path: dog for dog, album in albums_in(folder).items() for path in album}
        if layout == "dogs"
        else dict.fromkeys(photos_in(folder))
    )
    splits = divide([dog or path.name for path, dog in dogs.items()], with_test=layout == "dogs")
    for path, dog in dogs.items():
        try:
            photo, _ = reduced(read_photo(path))
        except Invalid as error:
            on_skip(path, str(error))
            continue
        source = path.relative_to(folder).as_posix()
        yield Example(source, photo, split or splits[dog or path.name], layout != "no-dog", dog)


def draw_dogs(seeds: Sequence[int], photos_each: int, split: Split | None = None) -> Iterator[Example]:
    splits = divide([str(seed) for seed in seeds], with_test=True)
    for seed in seeds:
        for number, drawing in enumerate(DrawnDog(seed).album(photos_each)):
            dog, photo = str(seed), encode(drawing.image)
            yield Example(f"{dog}/{number}", photo, split or splits[dog], dog=dog, landmarks=drawing.landmarks.tolist())


def reduced(photo: bytes) -> tuple[bytes, float]:
    """The photo, no larger than it needs to be, and the scale that it was reduced by."""
    image = decode(photo)
    scale = LONGEST_SIDE / max(image.shape[:2])
    return (encode(rescale(image, scale)), scale) if scale < 1 else (photo, 1.0)
