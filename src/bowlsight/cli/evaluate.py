"""`evaluate`: how well a release names the dogs of a folder, with no server."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bowlsight.cli.data import say_skipped
from bowlsight.cli.photos import ReleaseFolder
from bowlsight.datasets.example import Example
from bowlsight.datasets.formats import read_folder, reduced
from bowlsight.errors import Invalid
from bowlsight.release import STARTER, Release
from bowlsight.vision.photos import read_photo
from bowlsight.vision.pipeline import Pipeline


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="One folder of photos per dog.")],
    report: Annotated[Path, typer.Option(dir_okay=False, help="The HTML report.")] = Path("bowlsight-report.html"),
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    release: ReleaseFolder = STARTER,
) -> None:
    """Measure a release on labelled dogs, by day, by simulated night and on one shared floor."""
    from rich.console import Console
    from rich.progress import track
    from rich.table import Table

    from bowlsight.evaluation import report as reporting
    from bowlsight.evaluation.readings import read
    from bowlsight.evaluation.scorecard import score

    if not report.parent.is_dir():
        raise Invalid(f"the report cannot be written: {report.parent} is not a folder")
    pipeline = Pipeline(Release.load(release))
    examples = track(
        read_folder(folder, "dogs", "test", say_skipped), "Reading", console=Console(stderr=True), transient=True
    )
    readings = [read(pipeline, example) for example in examples]
    scorecard = score(readings, pipeline.release.spec.thresholds)
    if as_json:
        typer.echo(json.dumps({condition: figures.model_dump() for condition, figures in scorecard.items()}))
    else:
        table = Table("", "day", "night (simulated)", "same scene (simulated)", box=None)
        for row in reporting.table(scorecard):
            table.add_row(*row)
        Console(width=120).print(table)

    def example(source: str) -> Example:
        return Example(source, reduced(read_photo(folder / source))[0])

    page = reporting.report(folder.resolve().name, pipeline.release, readings, scorecard, example)
    report.write_text(page, encoding="utf-8", errors="replace")
    typer.echo(f"The report is in {report}", err=True)
