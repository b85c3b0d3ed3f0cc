"""The one training loop. It runs alone, or as one rank of a process group that Ray Train has set up."""

import copy
import logging
import math
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from timm.optim import Muon, param_groups_layer_decay, param_groups_weight_decay
from torch import distributed
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, Dataset

from bowlsight.errors import BowlsightError
from bowlsight.training.recipes import Recipe
from bowlsight.training.task import Figures, Sample, Task

logger = logging.getLogger(__name__)

FROZEN_BELOW = 0.2
"""With layer decay, a layer that would learn slower than this share of the rate is not worth its backward pass."""
SECONDS_BETWEEN_LINES = 60


@dataclass(frozen=True)
class Epoch:
    task: Task
    number: int
    figures: Figures


OnEpoch = Callable[[Epoch], None]


def fit(task: Task, checkpoint: Path, device: torch.device, on_epoch: OnEpoch) -> None:
    """Train, from the checkpoint if there is one, and leave the task holding the weights that its recipe keeps.

    Every rank writes its `checkpoint` and then calls `on_epoch`.
    """
    task.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = optimizer_for(task)
    state: dict[str, Any] = {"epoch": 0, "best_error": math.inf, "history": []}
    if checkpoint.exists():
        state = torch.load(checkpoint, map_location=device)
        task.load_state_dict(state["weights"])
        if "optimizer" in state:
            optimizer.load_state_dict(state["optimizer"])
        logger.info("%s: resuming after epoch %d", task.name, state["epoch"])
    else:
        task.prepare()
    model = DistributedDataParallel(task) if distributed.is_initialized() else task

    for number in range(state["epoch"] + 1, task.recipe.epochs + 1):
        loss = train_epoch(task, model, optimizer, number, device)
        due = number % task.recipe.validate_every == 0 or number == task.recipe.epochs
        figures = {"loss": loss} | (task.eval().validate() if due else {})
        if due and (figures["error"] <= state["best_error"] or task.recipe.keep == "last"):
            state |= {"best_error": figures["error"], "best_weights": copy.deepcopy(task.state_dict())}
        state |= {"epoch": number, "weights": task.state_dict(), "optimizer": optimizer.state_dict()}
        state["history"].append(figures)
        if number == task.recipe.epochs:  # a study keeps dozens of finished checkpoints
            state["weights"], _ = state["best_weights"], state.pop("optimizer")
        _save(state, checkpoint)
        summary = ", ".join(f"{name} {value:.4f}" for name, value in figures.items())
        logger.info("%s: epoch %d of %d: %s", task.name, number, task.recipe.epochs, summary)
        on_epoch(Epoch(task.eval(), number, figures))
    task.eval().load_state_dict(state.get("best_weights", task.state_dict()))
    task.history = state["history"]


def train_epoch(
    task: Task, model: torch.nn.Module, optimizer: torch.optim.Optimizer, number: int, device: torch.device
) -> float:
    model.train()
    task.begin_epoch(number)
    torch.manual_seed(task.recipe.seed + number)
    samples = _EpochSamples(task, number)
    # On a CPU the model needs every core; a GPU needs them all to keep it fed.
    helpers = min(torch.get_num_threads(), 16) if device.type == "cuda" else 0
    batches = DataLoader(samples, samples.batch, num_workers=helpers, pin_memory=bool(helpers))
    total, last_line = torch.zeros((), device=device), time.monotonic()
    for step, batch in enumerate(batches):
        rate = _learning_rate(task.recipe, (number - 1 + (step + 1) / len(batches)) / task.recipe.epochs)
        for group in optimizer.param_groups:
            group["lr"] = rate * group.get("lr_scale", 1.0)
        with task.autocast(device):
            loss = model({name: values.to(device, non_blocking=True) for name, values in batch.items()})
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(task.parameters(), task.recipe.max_gradient)
        optimizer.step()
        total += loss.detach()
        if time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
            logger.info(
                "%s: epoch %d, step %d of %d, loss %.4f", task.name, number, step + 1, len(batches), loss.item()
            )
            last_line = time.monotonic()
    if not total.isfinite():
        raise BowlsightError(f"{task.name}: the loss diverged in epoch {number}; lower the learning rate")
    return total.item() / len(batches)


class _EpochSamples(Dataset[Sample]):
    """This rank's share of an epoch, in whole batches.

    Each sample is seeded by its place, so a resumed run sees exactly what an unbroken one would.
    """

    def __init__(self, task: Task, number: int) -> None:
        rank, ranks = (distributed.get_rank(), distributed.get_world_size()) if distributed.is_initialized() else (0, 1)
        self._task, self._seed = task, [task.recipe.seed, number, rank]
        order = task.order(np.random.default_rng([task.recipe.seed, number]))
        self.batch = task.recipe.batch
        steps = math.ceil(len(order) / (self.batch * ranks))
        self._indices = np.resize(order, steps * self.batch * ranks)[rank::ranks]

    def __len__(self) -> int:
        return len(self._indices)

    def __getitems__(self, places: list[int]) -> list[Sample]:
        """On the cores that the model has just left idle."""
        with ThreadPoolExecutor(torch.get_num_threads()) as threads:
            return list(threads.map(self.__getitem__, places))

    def __getitem__(self, place: int) -> Sample:
        return self._task.sample(int(self._indices[place]), np.random.default_rng([*self._seed, place]))


def optimizer_for(task: Task) -> torch.optim.Optimizer:
    recipe, backbone = task.recipe, task.network.backbone
    if recipe.layer_decay is None:
        groups = param_groups_weight_decay(task, recipe.weight_decay)
    else:
        groups = param_groups_layer_decay(
            backbone, recipe.weight_decay, layer_decay=recipe.layer_decay, no_opt_scale=FROZEN_BELOW
        )
        pretrained = set(backbone.parameters())
        groups.append({"params": [p for p in task.parameters() if p not in pretrained], "lr_scale": 5.0})
    if recipe.optimizer == "muon":
        return Muon(groups, recipe.learning_rate, weight_decay=recipe.weight_decay, nesterov=True)
    return torch.optim.AdamW(groups, recipe.learning_rate, recipe.betas, weight_decay=recipe.weight_decay, fused=True)


def _learning_rate(recipe: Recipe, progress: float) -> float:
    cosine = recipe.final_rate + (1 - recipe.final_rate) * (1 + math.cos(math.pi * progress)) / 2
    return recipe.learning_rate * cosine * (progress / recipe.warm_up if progress < recipe.warm_up else 1)


def _save(state: dict[str, Any], checkpoint: Path) -> None:
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    os.replace(partial, checkpoint)
