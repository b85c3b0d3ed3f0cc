"""Trains the embedder on aligned crops: ArcFace, and distillation if there is a teacher."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor, nn
from torch.nn import functional

from bowlsight.datasets.example import Example, in_split
from bowlsight.evaluation.pairs import pair_figures
from bowlsight.simulation.backdrops import against, backdrop_from
from bowlsight.simulation.camera import NO_POINTS, any_conditions, at_night, relight
from bowlsight.training.augment import crop_tightly, maybe_mirrored, occlude, reframe
from bowlsight.training.networks import Embedder
from bowlsight.training.projection import imitating, separating
from bowlsight.training.recipes import EmbedderRecipe
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision.geometry import Floats, Image, unit

UNLABELLED = -1
HELD_OUT = 2
PHOTOS_PER_CENTRE = 3
MAX_VAL_PHOTOS = 2000
"""Validation compares all pairs."""


class EmbedderTask(Task):
    recipe: EmbedderRecipe
    network: Embedder

    def __init__(
        self, name: str, recipe: EmbedderRecipe, crops: Sequence[Example], teacher: "EmbedderTask | None" = None
    ) -> None:
        super().__init__()
        self.name, self.recipe, self.network = name, recipe, Embedder(recipe)
        usable = [crop for crop in in_split(crops, "train") if crop.dog or teacher or recipe.parent]
        self._train, self._held_out = _hold_out_pets(usable) if recipe.judged_by == "fleet_rank1" else (usable, [])
        self._val = [crop for crop in in_split(crops, "val") if crop.dog][:MAX_VAL_PHOTOS]
        numbers = {dog: number for number, dog in enumerate(sorted({crop.dog for crop in self._train if crop.dog}))}
        self._labels = np.array([numbers[crop.dog] if crop.dog else UNLABELLED for crop in self._train])
        self._lessons = teacher.embed(self._train) if teacher else None
        self.centres = nn.Parameter(torch.zeros(len(numbers), recipe.dimensions))
        self.samples_per_epoch = len(self._train)

    def embed(self, crops: Sequence[Example]) -> Floats:
        return self.predict(self.shrunk(crop.image()) for crop in crops)

    def prepare(self) -> None:
        if self.recipe.start == "random":
            nn.init.xavier_uniform_(self.centres)
            return
        chosen = self._few_of_each_dog()
        features = self.eval().predict(
            (self.shrunk(self._train[index].image()) for index in chosen), self.network.features
        )
        if self._lessons is None:
            weights = separating(features, self._labels[chosen], self.recipe.dimensions)
        else:
            weights = imitating(features, self._lessons[chosen])
        middle = features.mean(axis=0) @ weights.T
        self.network.projection.weight.data.copy_(torch.from_numpy(weights))
        self.network.norm.get_buffer("running_mean").copy_(torch.from_numpy(middle))
        self._start_centres(chosen, features @ weights.T - middle)

    def order(self, rng: Generator) -> Floats:
        if self.recipe.fleet_boost == 1:
            return super().order(rng)
        weights = np.where([crop.fleet for crop in self._train], self.recipe.fleet_boost, 1.0)
        return rng.choice(len(weights), len(weights), p=weights / weights.sum())

    def sample(self, index: int, rng: Generator) -> Sample:
        sample = {"image": self._augmented(self._train[index], self._train, rng), "dog": self._labels[index]}
        return sample if self._lessons is None else sample | {"lesson": self._lessons[index]}

    def forward(self, batch: Batch) -> Tensor:
        embeddings, labelled = self.network(batch["image"]), batch["dog"] != UNLABELLED
        lesson = self.lesson(batch)
        with torch.autocast(embeddings.device.type, enabled=False):
            loss = self.recipe.arcface_weight * self._arcface(embeddings[labelled], batch["dog"][labelled])
            if lesson is not None:
                loss = loss + (1 - functional.cosine_similarity(embeddings, lesson)).mean()
            return loss

    def lesson(self, batch: Batch) -> Tensor | None:
        return batch.get("lesson")

    def validate(self) -> Figures:
        """On unseen dogs, by day and by simulated night, and on any held-out photos of the fleet's pets."""
        rng, dogs, day = default_rng(0), [crop.dog for crop in self._val], self.embed(self._val)
        night = self.predict(self.shrunk(at_night(crop.image(), rng)) for crop in self._val)
        (day_rank1, day_eer), (night_rank1, night_eer) = pair_figures(day, day, dogs), pair_figures(night, day, dogs)
        figures = {"day_rank1": day_rank1, "day_eer": day_eer, "night_rank1": night_rank1, "night_eer": night_eer}
        if self._held_out:
            figures["fleet_rank1"] = self._fleet_rank1()
        errors = {"eer": (day_eer + night_eer) / 2, "fleet_rank1": 1 - figures.get("fleet_rank1", day_rank1)}
        return {"error": errors[self.recipe.judged_by], **figures}

    def pictures(self) -> list[Image]:
        """The fleet's photos are never copied out."""
        rng, public = default_rng(0), [crop for crop in self._train if not crop.fleet]
        return [self._augmented(public[index], public, rng) for index in rng.permutation(len(public))[:16]]

    def _few_of_each_dog(self) -> Floats:
        dogs = range(len(self.centres))
        return np.concatenate([np.flatnonzero(self._labels == dog)[:PHOTOS_PER_CENTRE] for dog in dogs])

    def _start_centres(self, chosen: Floats, embeddings: Floats) -> None:
        centres = np.zeros(self.centres.shape)
        np.add.at(centres, self._labels[chosen], embeddings)
        self.centres.data.copy_(torch.from_numpy(unit(centres)))

    def _augmented(self, example: Example, others: Sequence[Example], rng: Generator) -> Image:
        crop, landmarks = maybe_mirrored(example, rng)
        if self.recipe.augmentation == "mild":
            return self.shrunk(relight(reframe(crop, rng, shift=0, zoom=0, tilt=0), rng))
        if rng.random() < 0.25:  # many dogs were photographed against one background, which would give them away
            crop = against(backdrop_from(others[int(rng.integers(len(others)))].image(), rng), crop, landmarks)
        image, _ = any_conditions(crop_tightly(reframe(crop, rng), rng, chance=0.15), NO_POINTS, rng)
        return self.shrunk(occlude(image, rng, chance=0.2))

    def _fleet_rank1(self) -> float:
        known = [crop for crop in self._train if crop.fleet]
        nearest = (self.embed(self._held_out) @ self.embed(known).T).argmax(axis=1)
        return fmean(known[index].dog == crop.dog for index, crop in zip(nearest, self._held_out, strict=True))

    def _arcface(self, embeddings: Tensor, dogs: Tensor) -> Tensor:
        cosines = embeddings @ functional.normalize(self.centres).T
        angles = cosines.gather(1, dogs[:, None]).clamp(-0.9999, 0.9999).acos()
        widened = (angles + self.recipe.arcface_margin).clamp(max=math.pi).cos()
        logits = self.recipe.arcface_scale * cosines.scatter(1, dogs[:, None], widened)
        return functional.cross_entropy(logits, dogs, reduction="sum") / max(len(dogs), 1)


def _hold_out_pets(crops: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """What is left to train on, and the last photos of each of the fleet's pets that can spare them."""
    albums = defaultdict(list)
    for crop in crops:
        if crop.fleet and crop.dog:
            albums[crop.dog].append(crop)
    held_out = [crop for album in albums.values() if len(album) > HELD_OUT for crop in album[-HELD_OUT:]]
    sources = {crop.source for crop in held_out}
    return [crop for crop in crops if crop.source not in sources], held_out
