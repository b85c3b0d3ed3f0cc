"""`up` and `demo`: the embedded platform."""

import signal
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def up(port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port; 0 picks one.")] = 8000) -> None:
    """Start the API, Prefect, MLflow and Ray, and keep them running until Ctrl-C. State is in $BOWLSIGHT_HOME."""
    from bowlsight.local.home import Home
    from bowlsight.local.platform import running
    from bowlsight.settings import Settings

    settings = Settings()
    home = Home(settings)
    _stop_on_signals()
    with suppress(KeyboardInterrupt), running(settings, port, typer.echo) as platform:
        typer.echo(
            "\nBowlsight is up. Ctrl-C stops it.\n"
            f"  API        {platform.addresses.api}  (the console; the API is described at /docs)\n"
            f"  Prefect    {platform.addresses.prefect}  (sign in with admin:<admin key>)\n"
            f"  MLflow     {platform.addresses.mlflow}\n"
            f"  Admin key  in {'$BOWLSIGHT_ADMIN_KEY' if settings.admin_key else home.key_file}\n"
            f"  Inbox      {settings.storage_location}/inbox/<household>/<bowl>/\n"
            f"  Logs       {home.logs}"
        )
        while True:
            platform.processes.check()
            time.sleep(1)
    typer.echo("Stopped.")


def demo(
    photos: Annotated[
        Path | None, typer.Option(help="One folder of photos per dog.", show_default="drawn dogs")
    ] = None,
) -> None:
    """Run the whole job once, in a temporary home, and print the visits beside the truth."""
    from rich.console import Console

    from bowlsight.demo import tour

    _stop_on_signals()
    tour.demo(Console(markup=False, highlight=False, emoji=False, soft_wrap=True), photos)


def _stop_on_signals() -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
