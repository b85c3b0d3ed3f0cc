"""What a study found: figures for programs, a page for people, and any models."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from matplotlib.figure import Figure

from bowlsight.evaluation.pages import inlined, render
from bowlsight.release import Bundle
from bowlsight.vision.geometry import Image

Table = Mapping[str, Mapping[str, float | str]]
"""By row, and then by column."""


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    table: Table = field(default_factory=dict)
    plot: Figure | None = None
    gallery: Sequence[tuple[Image, str]] = ()

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.table.values() for column in row))


@dataclass(frozen=True)
class Findings:
    title: str
    about: str
    headlines: dict[str, float] = field(default_factory=dict)
    sections: list[Section] = field(default_factory=list)
    models: dict[str, Bundle] = field(default_factory=dict)
    """By the folder that each is saved in."""

    def save(self, folder: Path) -> None:
        page = render("studies/findings.html", inlined=inlined, **vars(self))
        tables = {section.title: section.table for section in self.sections if section.table}
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "report.html").write_text(page, encoding="utf-8", errors="replace")
        (folder / "figures.json").write_text(json.dumps({"headlines": self.headlines} | tables, indent=2))
        for name, model in self.models.items():
            model.save(folder / name)
