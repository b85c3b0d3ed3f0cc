"""What the loop needs from each part that it trains."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from bowlsight.spread import batched
from bowlsight.training.networks import Network
from bowlsight.training.recipes import Recipe
from bowlsight.vision.geometry import Floats, Image, rescale

Sample = dict[str, Any]
Batch = dict[str, Tensor]
Figures = dict[str, float]


class Task(nn.Module, ABC):
    """A network with its data, its loss and its yardstick."""

    name: str
    recipe: Recipe
    network: Network
    samples_per_epoch: int
    history: list[Figures]
    """Each epoch's figures, once it is trained."""

    def prepare(self) -> None:
        """Called once before the first epoch, on the training device, and not on a resume."""

    def begin_epoch(self, number: int) -> None:
        """Called on the training device, before any loader is forked."""

    def order(self, rng: Generator) -> Floats:
        """The indices of one epoch's samples."""
        return rng.permutation(self.samples_per_epoch)

    @abstractmethod
    def sample(self, index: int, rng: Generator) -> Sample:
        """One augmented training sample."""

    def image(self, index: int, rng: Generator) -> Image:
        """What the network would be given for that sample."""
        return self.sample(index, rng)["image"]

    @abstractmethod
    def forward(self, batch: Batch) -> Tensor:
        """The loss."""

    @abstractmethod
    def validate(self) -> Figures:
        """Figures on the `val` split. The best checkpoint is the one with the lowest `error`."""

    @abstractmethod
    def pictures(self) -> list[Image]:
        """Samples for a person to look at, all of one size."""

    def shrunk(self, crop: Image) -> Image:
        return rescale(crop, self.recipe.size / len(crop))

    @torch.no_grad()
    def predict(self, images: Iterable[Image], through: Callable[[Tensor], Tensor] | None = None) -> Floats:
        """The network's outputs, or those of one part of it."""
        outputs = self._outputs(images, through or self.network)
        return np.concatenate([output.float().cpu().numpy() for output in outputs])

    def _outputs(self, images: Iterable[Image], through: Callable[[Tensor], Tensor]) -> Iterator[Tensor]:
        device = next(self.parameters()).device
        for batch in batched(images, self.recipe.batch):
            with self.autocast(device):
                output = through(torch.from_numpy(np.stack(batch)).to(device))
            yield output

    def autocast(self, device: torch.device) -> torch.autocast:
        precision = self.recipe.precision
        mixed = precision == "bfloat16" or (precision == "auto" and device.type == "cuda")
        return torch.autocast(device.type, torch.bfloat16, enabled=mixed)
