"""`quarantine`: the uploads that could not be ingested."""

from typing import Annotated

import typer

from bowlsight.cli.stores import configured_fleet
from bowlsight.errors import Conflict, Invalid, NotFound

app = typer.Typer(help="Uploads that could not be ingested.", no_args_is_help=True)


@app.command("list")
def list_all(as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each.")] = False) -> None:
    """Each one's id, its key in the inbox, and the reason."""
    from bowlsight.intake.quarantine import quarantined

    with configured_fleet() as fleet:
        for refused in quarantined(fleet.storage):
            typer.echo(refused.model_dump_json() if as_json else f"{refused.id}  {refused.key!r}: {refused.reason}")


@app.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID]...")] = None,
    everything: Annotated[bool, typer.Option("--all")] = False,
) -> None:
    """Put uploads back in the inbox, for the next ingest."""
    from bowlsight.intake import quarantine

    if bool(ids) == everything:
        raise Invalid("give some ids, or --all")
    with configured_fleet() as fleet:
        known, left = {refused.id: refused for refused in quarantine.quarantined(fleet.storage)}, 0
        if missing := [name for name in ids or [] if name not in known]:
            raise NotFound(f"there is no {', '.join(missing)} in quarantine")
        for name in (chosen := dict.fromkeys(ids or known)):
            try:
                quarantine.retry(fleet.storage, known[name])
            except Conflict as conflict:
                typer.echo(f"bowlsight: {conflict}", err=True)
                left += 1
    typer.echo(f"Back in the inbox: {len(chosen) - left}")
    raise typer.Exit(bool(left))
