"""The `bowlsight` command. Each subcommand imports what it needs when it runs, so that `inspect` starts quickly."""

import sys

import typer
from pydantic import ValidationError

from bowlsight.cli import archive, data, evaluate, flows, photos, platform, quarantine, setup, study, train
from bowlsight.errors import BowlsightError

app = typer.Typer(
    help="Which dog made each visit to a smart bowl.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    platform.demo,
    platform.up,
    photos.inspect,
    photos.identify,
    evaluate.evaluate,
    train.train,
    study.study,
    flows.run,
    flows.retrain,
    flows.promote,
    flows.rollback,
):
    app.command()(command)
app.command("import")(archive.import_archive)
app.add_typer(data.app, name="data")
app.add_typer(quarantine.app, name="quarantine")
app.add_typer(setup.app, name="setup")


def main() -> None:
    try:
        app()
    except BowlsightError as error:
        sys.exit(f"bowlsight: {error}")
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}" for problem in error.errors())
        sys.exit(f"bowlsight: {error.title}: {'; '.join(problems)}")
