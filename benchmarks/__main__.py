"""Times the product beside the reference, and prints the table of docs/speed.md."""

import os
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.bench import Bench
from benchmarks.frames import frames
from benchmarks.reference import Reference
from bowlsight.local.environment import NO_CALLS_OUT
from bowlsight.release import Release
from bowlsight.vision.pipeline import Pipeline

BENCHMARKS = ["command", "clips", "api", "ingest", "scale", "features", "training"]
FRAMES = 300


def main(
    only: Annotated[list[str] | None, typer.Argument(help=", ".join(BENCHMARKS), show_default="all")] = None,
    photos: Annotated[Path | None, typer.Option(help="Photos of dogs.", show_default="drawn dogs")] = None,
    scale: Annotated[float, typer.Option(help="Of the long runs' sizes.")] = 1.0,
) -> None:
    credentials = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test-secret"}
    os.environ.update(NO_CALLS_OUT | credentials, AWS_ENDPOINT_URL=os.environ["TEST_S3_URL"])
    with tempfile.TemporaryDirectory() as name:
        # In a process of its own, since Ultralytics patches Pillow and OpenCV.
        subprocess.run([sys.executable, "-m", "benchmarks.reference", folder := Path(name)], check=True)
        pipeline = Pipeline(Release.load())
        bench = Bench(folder, pipeline, Reference(folder), frames(pipeline, FRAMES, photos), scale)
        typer.echo("| Measured | Figure | Target |\n|---|---|---|")
        for benchmark in only or BENCHMARKS:
            for row in import_module(f"benchmarks.{benchmark}").measure(bench):
                typer.echo(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    typer.run(main)
