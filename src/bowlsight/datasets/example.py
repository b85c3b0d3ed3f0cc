"""One labelled photo."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from bowlsight.vision.geometry import Image
from bowlsight.vision.photos import decode

Split = Literal["train", "val", "test"]
"""`val` picks checkpoints and thresholds; `test` is seen only by the promotion gate."""
HELD_OUT_SHARE = 0.1


@dataclass(frozen=True)
class Example:
    source: str
    """Where the photo came from, for people."""
    photo: bytes
    split: Split = "train"
    shows_dog: bool = True
    dog: str | None = None
    landmarks: list[list[float]] | None = None
    """A point that was not labelled is NaN."""
    occluded: list[int] | None = None
    """The points that were labelled though they cannot be seen."""
    one_of_several: bool = False
    """The photo has other faces too."""
    breed: str | None = None
    ears: str | None = None
    model_labelled: bool = False
    """Its landmarks are a release's own."""
    fleet: bool = False
    """From the fleet's own cameras, and not from a public set."""
    label: str | None = None
    """How the face looks, or the condition that the dog was in."""
    clip: str | None = None
    seconds: float = 0.0
    codes: list[str] | None = None
    """The DogFACS variables present, or None if the frame was not coded."""
    rejected: str | None = None
    """Why preprocessing left it out."""

    @property
    def group(self) -> str:
        """What it is not independent of."""
        return self.dog or self.recording

    @property
    def recording(self) -> str:
        """Its clip, or itself if it is a photo."""
        return self.clip or self.source

    def image(self) -> Image:
        return decode(self.photo)


def in_split(examples: Iterable[Example], split: Split) -> list[Example]:
    return [example for example in examples if example.split == split and not example.rejected]


def labels_of(examples: Iterable[Example]) -> list[str]:
    return sorted({example.label for example in examples if example.label and not example.rejected})


def divide(groups: Sequence[str], with_test: bool) -> dict[str, Split]:
    """Hold out a tenth of the groups for `val`, by the hash of their names, and another for `test` if asked."""
    shuffled = sorted(set(groups), key=lambda name: (zlib.crc32(name.encode()), name))
    val = round(len(shuffled) * HELD_OUT_SHARE)
    held_out = 2 * val if with_test else val
    return {name: "val" if rank < val else "test" if rank < held_out else "train" for rank, name in enumerate(shuffled)}
