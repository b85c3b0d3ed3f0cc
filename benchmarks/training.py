"""Each default recipe's loop with its loader, against the same loop on ready-made samples. On drawn dogs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

from numpy.random import default_rng

from benchmarks.bench import Bench, Row, seconds
from bowlsight.datasets.formats import draw_dogs
from bowlsight.datasets.preprocess import STEPS
from bowlsight.release import Trainable
from bowlsight.training.catalogue import find_recipe
from bowlsight.training.loop import optimizer_for, train_epoch
from bowlsight.training.task import Task
from bowlsight.training.train import train

DOGS, PHOTOS_EACH = 48, 8


def measure(bench: Bench) -> Iterator[Row]:
    drawn = [*draw_dogs(range(DOGS), PHOTOS_EACH, "train"), *draw_dogs([98, 99], 2, "val")]
    photos = [replace(photo, label=str(number % 2)) for number, photo in enumerate(drawn)]
    shares = []
    for part in get_args(Trainable):
        examples = [STEPS[part][1](bench.pipeline, photo) for photo in photos] if part in STEPS else photos
        name = "distilled" if part == "embedder" else "default"  # the longer of its two stages
        recipe = replace(find_recipe(part, name, epochs=1), pretrained=False, teacher=None)
        shares.append(f"{part} {_share(train(part, recipe, examples, Path(bench.folder, part))):.0%}")
    yield "Training, against ready-made tensors", ", ".join(shares), "85%"


def _share(task: Task) -> float:
    epoch = partial(train_epoch, task, task, optimizer_for(task), 1, next(task.parameters()).device)
    loaded = seconds(epoch)
    ready = [task.sample(index, default_rng(index)) for index in range(task.recipe.batch)]
    task.sample = lambda index, rng: ready[index % len(ready)]  # type: ignore[method-assign]
    return seconds(epoch) / loaded
