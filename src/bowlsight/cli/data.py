"""`data`: the registered data sets."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from bowlsight.cli.stores import configured_storage
from bowlsight.datasets.example import Example, Split
from bowlsight.datasets.formats import Format, draw_dogs, read_folder

app = typer.Typer(help="Data sets for training.", no_args_is_help=True)

Layout = Literal[Format, "emotion"]
Name = Annotated[str, typer.Argument(help="Replaces any data set of that name.")]
OneSplit = Annotated[Split | None, typer.Option(help="Put it all in one split.", show_default="divided, dog by dog")]


@app.command()
def add(
    name: Name,
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    layout: Annotated[Layout | None, typer.Option("--format", show_default="dogflw if it looks so, else dogs")] = None,
    split: OneSplit = None,
    fleet: Annotated[bool, typer.Option("--fleet", help="These are the fleet's own dogs.")] = False,
) -> None:
    """Copy a folder of photos into storage, as a data set."""
    from bowlsight.datasets.labelled import read_labelled

    if layout == "emotion":
        examples = read_labelled(folder, split, say_skipped)
    else:
        examples = read_folder(folder, layout, split, say_skipped)
    _register(name, (replace(example, fleet=fleet) for example in examples))


@app.command()
def draw(
    name: Name,
    dogs: Annotated[int, typer.Option(min=1)] = 50,
    photos: Annotated[int, typer.Option(min=1, help="Of each dog.")] = 5,
    seed: Annotated[int, typer.Option(min=0, help="Of the first dog.")] = 1000,
    split: OneSplit = None,
) -> None:
    """Make a data set of drawn dogs, with identities and landmarks."""
    _register(name, draw_dogs(range(seed, seed + dogs), photos, split))


@app.command("list")
def list_all() -> None:
    """List the data sets."""
    from bowlsight.datasets.store import registered

    typer.echo("\n".join(map(str, registered(configured_storage()))) or "No data set is registered.")


def say_skipped(path: Path, why: str) -> None:
    typer.echo(f"bowlsight: {path} is skipped: {why}", err=True)


def _register(name: str, examples: Iterable[Example]) -> None:
    from bowlsight.datasets.store import register

    typer.echo(register(configured_storage(), name, examples))
