"""`train`: the retrain's steps in this process, with no Ray, Prefect or MLflow."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from bowlsight.cli.stores import configured_storage
from bowlsight.errors import BowlsightError
from bowlsight.release import STARTER, Bundle, Release, Trainable, digest_of
from bowlsight.spread import in_process
from bowlsight.training.catalogue import find_recipe

DataSets = Annotated[list[str] | None, typer.Option(help="A data set; repeat for more.", show_default="all")]
Epochs = Annotated[int | None, typer.Option(min=1, help="In place of the recipe's.")]
Backbone = Annotated[str | None, typer.Option(help="A timm model, in place of the recipe's.")]


def train(
    part: Trainable,
    out: Annotated[Path, typer.Option(help="The folder for the new release, and for its checkpoints.")],
    data: DataSets = None,
    base: Annotated[Path, typer.Option(help="Supplies the other parts.", show_default="the starter release")] = STARTER,
    recipe: str = "default",
    epochs: Epochs = None,
    backbone: Backbone = None,
) -> None:
    """Train one part of a release, on CUDA if there is one. Run it again to resume."""
    from bowlsight.datasets import store
    from bowlsight.datasets.manifest import freeze
    from bowlsight.datasets.preprocess import STEPS
    from bowlsight.evaluation.households import shards_for
    from bowlsight.training.assemble import assemble, assemble_emotion, with_limits

    with training_extra():
        from bowlsight.training import train as training

    storage, chosen = configured_storage(), find_recipe(part, recipe, epochs, backbone)
    release = with_limits(Release.load(base), chosen)
    datasets = store.for_part(part, store.find(storage, data or []), bool(chosen.teacher))
    shards, val_shards = store.shards_of(datasets), shards_for("val", datasets) if part == "embedder" else []
    # Checkpoints are named for what made them, so that other data or another recipe never resumes from them.
    run = digest_of(repr((part, chosen, shards, part in STEPS and release.crop_digest)).encode())

    training.rehearse(part, chosen)
    manifest = freeze(storage, run, part, release, shards, in_process)
    typer.echo(f"Preprocessed {manifest}")
    examples = store.load(storage, manifest.shards)
    onnx = training.to_onnx(training.train(part, chosen, examples, out / "checkpoints" / run))
    if part == "emotion":
        trained: Bundle = assemble_emotion(onnx, examples)
    else:
        trained = assemble(storage, release, part, chosen, onnx, val_shards, in_process)
    trained.save(out)
    typer.echo(f"Release {trained.digest} is in {out}")


@contextmanager
def training_extra() -> Iterator[None]:
    """Around the import of what trains. It then shows its progress."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BowlsightError(f"training needs the `train` extra: {error}") from None
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("bowlsight").setLevel(logging.INFO)
