"""`run`, `retrain` and `promote`, which start flows; and `rollback`, which needs none."""

import json
from typing import Annotated, Any

import typer

from bowlsight.cli.stores import configured_fleet
from bowlsight.cli.train import Backbone, DataSets, Epochs
from bowlsight.errors import Invalid
from bowlsight.local.flow_names import FlowName
from bowlsight.release import Kind, Trainable

Model = Annotated[Kind, typer.Option(help="Each has its own versions.")]


def run(
    flow: FlowName,
    parameters: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help="JSON, or text.")] = None,
) -> None:
    """Run a flow now, on the platform, and wait for it."""
    _run(flow, **dict(map(_parameter, parameters or [])))


def retrain(
    part: Annotated[Trainable, typer.Argument()] = "embedder",
    recipe: str = "default",
    data: DataSets = None,
    fleet: Annotated[bool, typer.Option(help="Add the photos of households that have opted in.")] = True,
    epochs: Epochs = None,
    backbone: Backbone = None,
    workers: Annotated[int, typer.Option(min=1)] = 1,
    gpu: Annotated[bool, typer.Option("--gpu", help="Give each worker a GPU.")] = False,
    promote: Annotated[bool, typer.Option("--promote", help="Roll it out if it passes the gate.")] = False,
) -> None:
    """Train one part of the release on the platform, and put the result before the gate."""
    _run(
        "retrain", part=part, recipe=recipe, datasets=data, with_fleet=fleet, epochs=epochs, backbone=backbone,
        workers=workers, gpu=gpu, promote=promote,
    )  # fmt: skip


def promote(
    version: Annotated[int, typer.Argument(min=1, help="Its number in MLflow.")],
    override: Annotated[str | None, typer.Option(metavar="REASON", help="For one that failed the gate.")] = None,
    replay: Annotated[bool, typer.Option(help="Stop if it does worse on recent confirmed visits.")] = True,
    model: Model = "identification",
) -> None:
    """Make a version the champion, and roll it out."""
    _run("rollout", model=model, version=version, override=override, replay=replay)


def rollback(
    lift: Annotated[bool, typer.Option("--lift", help="Let rollouts go on.")] = False, model: Model = "identification"
) -> None:
    """Go back to the release before, and stay there. Needs only the catalog and the object store."""
    from bowlsight.households.live import lift_rollback, roll_back

    with configured_fleet() as fleet:
        if lift:
            lift_rollback(fleet.catalog, model)
            typer.echo("Lifted. The next rollout makes MLflow's champion live.")
        else:
            digest = roll_back(fleet, model)
            typer.echo(f"Release {digest} is live. Move MLflow's champion before you lift this with --lift.")


def _run(flow: FlowName, /, **parameters: Any) -> None:
    from bowlsight.local.prefect_api import PrefectApi
    from bowlsight.settings import Settings

    typer.echo(PrefectApi.configured(Settings()).run(flow, parameters, typer.echo))


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise Invalid(f"{text!r} should be NAME=VALUE")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value
