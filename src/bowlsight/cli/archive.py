"""`import`: an existing archive of captures."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import typer

from bowlsight.cli.stores import configured_fleet
from bowlsight.errors import Invalid
from bowlsight.spread import counted


def import_archive(
    source: Annotated[str, typer.Argument(help="A folder, or s3://bucket/prefix. It is only read.")],
    manifest: Annotated[Path | None, typer.Option(help="CSV or Parquet: path, household, bowl, time, pet.")] = None,
    household: Annotated[str | None, typer.Option(help="Of every file.", show_default="the first folder")] = None,
    bowl: Annotated[str | None, typer.Option(help="Of every file.", show_default="the next folder")] = None,
    timezone: Annotated[str | None, typer.Option(help="Of times with no offset, such as Europe/Paris.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="List what would come in, and change nothing.")] = False,
) -> None:
    """Bring in old photos and clips as visits. Run it again to resume."""
    from rich.console import Console
    from rich.progress import Progress

    from bowlsight.households.outages import outages_explained
    from bowlsight.intake.archive import Assumed, survey
    from bowlsight.intake.importing import import_items
    from bowlsight.storage import open_storage

    if timezone and timezone not in available_timezones():
        raise Invalid(f"there is no time zone {timezone!r}: use a name such as UTC or Europe/Paris")
    if not source.startswith("s3://") and not Path(source).is_dir():
        raise Invalid(f"{source} is not a folder")
    with outages_explained():
        archive = open_storage(source)
        found = survey(archive, manifest, Assumed(household, bowl, ZoneInfo(timezone) if timezone else None))
    problems, outcomes = _report(found.problems), Counter[str]()
    for item in found.items if dry_run else []:
        typer.echo(f"{item.key!r}: {item.household}, {item.bowl}, {item.captured_at}, {item.pet or 'no label'}")
    typer.echo(f"Found {found}")
    if found.items and not dry_run:
        with configured_fleet() as fleet, Progress(console=Console(stderr=True), transient=True) as bar:
            importing = bar.add_task("Importing", total=len(found.items))
            for step in import_items(fleet, archive, found.items):
                problems, outcomes = problems + _report(step.problems), outcomes + step.outcomes
                bar.update(importing, completed=outcomes.total())
        typer.echo(f"Captures {counted(outcomes.items())}")
    raise typer.Exit(bool(problems or not found.items))


def _report(problems: Sequence[str]) -> int:
    for problem in problems:
        typer.echo(f"bowlsight: {problem}", err=True)
    return len(problems)
