"""Trains an embedder that starts from another, whole or pruned."""

import copy
from collections.abc import Sequence

import torch
from numpy.random import default_rng
from torch import Tensor

from bowlsight.datasets.example import Example
from bowlsight.training.embedder import EmbedderTask
from bowlsight.training.networks import Embedder
from bowlsight.training.projection import turning
from bowlsight.training.pruning import prune
from bowlsight.training.recipes import EmbedderRecipe
from bowlsight.training.task import Batch

VIEWS_TO_PRUNE_BY = 768
CROPS_TO_TURN_BY = 3000


class RefinedTask(EmbedderTask):
    """Its lesson is what the parent says of the very same view, plus what any teacher said of the clean crop."""

    def __init__(
        self,
        name: str,
        recipe: EmbedderRecipe,
        crops: Sequence[Example],
        teacher: EmbedderTask | None,
        parent: EmbedderTask,
    ) -> None:
        super().__init__(name, recipe, crops, teacher)
        self._parent: Embedder
        object.__setattr__(self, "_parent", parent.network)  # no submodule: it is neither trained nor saved
        if self._lessons is not None:
            some = slice(None, None, 1 + len(self._train) // CROPS_TO_TURN_BY)
            self._lessons = self._lessons @ turning(self._lessons[some], parent.embed(self._train[some]))

    def prepare(self) -> None:
        network = copy.deepcopy(self._parent).requires_grad_()
        if self.recipe.patch:
            network.backbone.set_input_size(self.recipe.size, self.recipe.patch)
        if self.recipe.widths:
            rng = default_rng(self.recipe.seed)
            views = (self.image(index, rng) for index in self.order(rng)[:VIEWS_TO_PRUNE_BY])
            prune(network.backbone, self.recipe.widths, self._outputs(views, network))
        self.network.load_state_dict(network.state_dict())
        chosen = self._few_of_each_dog()
        self._start_centres(chosen, self.eval().embed([self._train[index] for index in chosen]))

    def begin_epoch(self, number: int) -> None:
        self.network.norm.eval()  # a batch's own statistics would be noise that the parent's answers lack

    @torch.no_grad()
    def lesson(self, batch: Batch) -> Tensor:
        return self._parent(batch["image"]) + batch.get("lesson", 0)
