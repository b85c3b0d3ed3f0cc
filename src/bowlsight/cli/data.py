"""`data`: the registered data sets."""

import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from bowlsight.cli.photos import ReleaseFolder
from bowlsight.cli.stores import configured_storage
from bowlsight.datasets.example import Example, Split
from bowlsight.datasets.formats import Layout, draw_dogs
from bowlsight.datasets.schemes import DOGFLW, Scheme
from bowlsight.errors import Invalid
from bowlsight.release import STARTER, Release
from bowlsight.vision.pipeline import Pipeline

app = typer.Typer(help="Data sets for training.", no_args_is_help=True)

A_FILE: dict[str, Any] = {"exists": True, "dir_okay": False}
Folder = Annotated[Path, typer.Argument(exists=True, file_okay=False)]
Name = Annotated[str, typer.Argument(help="Replaces any data set of that name.")]
OneSplit = Annotated[Split | None, typer.Option(help="Put it all in one split.", show_default="divided, dog by dog")]


@app.command()
def add(
    name: Name,
    folder: Folder,
    layout: Annotated[Layout | None, typer.Option("--format", show_default="dogflw if it looks so, else dogs")] = None,
    labels: Annotated[Path | None, typer.Option(**A_FILE, help="Landmarks, as COCO .json or CVAT .xml.")] = None,
    scheme: Annotated[Path | None, typer.Option(**A_FILE, help="What those landmarks are, as JSON.")] = None,
    split: OneSplit = None,
    fleet: Annotated[bool, typer.Option("--fleet", help="These are the fleet's own dogs.")] = False,
) -> None:
    """Copy a folder of photos into storage, as a data set."""
    from bowlsight.datasets.sources import Source

    points, examples = Source(folder, layout, labels, scheme).read(split, say_skipped)
    _register(name, (replace(example, fleet=fleet) for example in examples), points)


@app.command()
def draw(
    name: Name,
    dogs: Annotated[int, typer.Option(min=1)] = 50,
    photos: Annotated[int, typer.Option(min=1, help="Of each dog.")] = 5,
    clips: Annotated[int, typer.Option(min=0, help="Of each dog in each of two conditions, in place of photos.")] = 0,
    seed: Annotated[int, typer.Option(min=0, help="Of the first dog.")] = 1000,
    split: OneSplit = None,
) -> None:
    """Make a data set of drawn dogs: photos with identities and landmarks, or clips with conditions and codings."""
    from bowlsight.datasets.labelled import read_labelled
    from bowlsight.simulation.experiment import draw_experiment

    if not clips:
        return _register(name, draw_dogs(range(seed, seed + dogs), photos, split))
    with tempfile.TemporaryDirectory() as folder:
        draw_experiment(Path(folder), range(seed, seed + dogs), clips)
        return _register(name, read_labelled(Path(folder), split, say_skipped))


@app.command()
def label(
    folder: Folder,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The COCO file to write.")],
    model: Annotated[Path | None, typer.Option(help="A study's `model` folder.", show_default="the release's")] = None,
    release: ReleaseFolder = STARTER,
) -> None:
    """Predict the landmarks of a folder's photos, for people to correct and add as a data set."""
    from bowlsight.datasets import labelling

    if out.exists() or not out.parent.is_dir():  # it may hold somebody's corrections
        raise Invalid(f"{out} should be a new file, in a folder that exists")
    own = labelling.LandmarkModel.load(model) if model else None
    out.write_text(labelling.label(folder, Pipeline(Release.load(release)), own, say_skipped), encoding="utf-8")
    typer.echo(f"The model-labelled landmarks are in {out}")


@app.command("list")
def list_all() -> None:
    """List the data sets."""
    from bowlsight.datasets.store import registered

    typer.echo("\n".join(map(str, registered(configured_storage()))) or "No data set is registered.")


def say_skipped(path: Path, why: str) -> None:
    typer.echo(f"bowlsight: {path} is skipped: {why}", err=True)


def _register(name: str, examples: Iterable[Example], scheme: Scheme = DOGFLW) -> None:
    from bowlsight.datasets.store import register

    typer.echo(register(configured_storage(), name, examples, scheme))
