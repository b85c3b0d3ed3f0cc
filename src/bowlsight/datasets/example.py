"""One labelled photo."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bowlsight.vision.geometry import Image
from bowlsight.vision.photos import decode

Split = Literal["train", "val", "test"]
"""`val` picks checkpoints and thresholds; `test` is seen only by the promotion gate."""


@dataclass(frozen=True)
class Example:
    source: str
    """Where the photo came from, for people."""
    photo: bytes
    split: Split = "train"
    shows_dog: bool = True
    dog: str | None = None
    landmarks: list[list[float]] | None = None
    model_labelled: bool = False
    """Its landmarks are a release's own."""
    fleet: bool = False
    """From the fleet's own cameras, and not from a public set."""
    rejected: str | None = None
    """Why preprocessing left it out."""

    def image(self) -> Image:
        return decode(self.photo)


def in_split(examples: Iterable[Example], split: Split) -> list[Example]:
    return [example for example in examples if example.split == split and not example.rejected]
