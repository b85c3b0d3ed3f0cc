"""Picks the reader for what `data add` was given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from bowlsight.datasets.coco import read_coco
from bowlsight.datasets.cvat import read_cvat
from bowlsight.datasets.dogflw import looks_like_dogflw, read_dogflw
from bowlsight.datasets.example import Example, Split
from bowlsight.datasets.formats import Layout, read_folder
from bowlsight.datasets.keypoints import read_marked
from bowlsight.datasets.labelled import read_labelled
from bowlsight.datasets.schemes import DOGFLW, Scheme, scheme_of
from bowlsight.errors import Invalid


@dataclass(frozen=True)
class Source:
    folder: Path
    layout: Layout | None = None
    labels: Path | None = None
    scheme: Path | None = None

    def read(self, split: Split | None, on_skip: Callable[[Path, str], None]) -> tuple[Scheme, Iterator[Example]]:
        folder, stated = self.folder, Scheme.load(self.scheme) if self.scheme else None
        if self.labels:
            if self.layout:
                raise Invalid("give either --format or --labels")
            names, faces = (read_cvat if self.labels.suffix.lower() == ".xml" else read_coco)(self.labels)
            scheme = stated or scheme_of(names)
            return scheme, read_marked(folder, faces, scheme, split, on_skip)
        layout = self.layout or ("dogflw" if looks_like_dogflw(folder) else "dogs")
        if layout == "dogflw":
            scheme = stated or DOGFLW
            return scheme, read_marked(folder, list(read_dogflw(folder, on_skip)), scheme, split, on_skip)
        if stated:
            raise Invalid(f"--scheme describes landmarks, and the format {layout} has none")
        if layout == "emotion":
            return DOGFLW, read_labelled(folder, split, on_skip)
        return DOGFLW, read_folder(folder, layout, split, on_skip)
