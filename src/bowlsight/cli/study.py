"""`study`: one of the papers' experiments, in this process."""

from pathlib import Path
from typing import Annotated

import typer

from bowlsight.cli.photos import ReleaseFolder
from bowlsight.cli.stores import configured_storage
from bowlsight.cli.train import Backbone, DataSets, Epochs, training_extra
from bowlsight.release import STARTER, Release
from bowlsight.spread import in_threads
from bowlsight.studies.request import Headlines, Study, Topic


def study(
    topic: Topic,
    out: Annotated[Path, typer.Option(file_okay=False, help="The folder for the report, models and checkpoints.")],
    data: DataSets = None,
    recipe: Annotated[str | None, typer.Option(show_default="dinov2 for emotion, else default")] = None,
    epochs: Epochs = None,
    backbone: Backbone = None,
    size: Annotated[int | None, typer.Option(help="Of the network's input, in place of the recipe's.")] = None,
    folds: Annotated[int | None, typer.Option(show_default="one a dog, or ten past 30 dogs")] = None,
    shuffled: Annotated[bool, typer.Option("--shuffled", help="Shuffle the labels, as a control.")] = False,
    variables: Annotated[str, typer.Option(help="facs: paper, all, or names with commas between.")] = "paper",
    detectors: Annotated[bool, typer.Option(help="facs: train a detector for each variable.")] = True,
    sweep: Annotated[list[float] | None, typer.Option(help="landmarks: also train on this share; repeat.")] = None,
    point: Annotated[int | None, typer.Option(help="landmarks: learn only this point.")] = None,
    release: ReleaseFolder = STARTER,
) -> None:
    """Train and validate as the emotion and landmark papers do, and write a report. Run it again to resume."""
    asked = Study(
        topic=topic, data=data or [], recipe=recipe, epochs=epochs, backbone=backbone, size=size, folds=folds,
        shuffled=shuffled, variables=variables, detectors=detectors, sweep=sweep or [], point=point,
    )  # fmt: skip
    with training_extra():
        from bowlsight.studies.conduct import conduct, gather

    material = gather(storage := configured_storage(), asked, Release.load(release), in_threads)
    findings = conduct(storage, asked, material, out / "checkpoints")
    findings.save(out)
    typer.echo(f"{Headlines(figures=findings.headlines)}\nThe report is in {out / 'report.html'}")
