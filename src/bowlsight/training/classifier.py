"""Trains the emotion model, on crops of whole faces."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor
from torch.nn.functional import cross_entropy

from bowlsight.datasets.balance import balanced_per_dog
from bowlsight.datasets.example import Example, in_split, labels_of
from bowlsight.errors import Invalid
from bowlsight.simulation.camera import NO_POINTS, any_conditions
from bowlsight.training.augment import crop_tightly, maybe_mirrored, reframe, turned
from bowlsight.training.networks import Classifier
from bowlsight.training.recipes import ClassifierRecipe
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision.geometry import Floats, Image


class ClassifierTask(Task):
    name = "emotion"
    recipe: ClassifierRecipe
    network: Classifier

    def __init__(
        self, recipe: ClassifierRecipe, faces: Sequence[Example], teacher: "ClassifierTask | None" = None
    ) -> None:
        super().__init__()
        self.recipe, self.labels = recipe, labels_of(faces)
        self.network = Classifier(recipe, len(self.labels))
        usable = [face for face in faces if face.label or teacher]
        self._train, self._val = in_split(usable, "train"), in_split(faces, "val")
        if recipe.balance_per_dog:
            self._train = balanced_per_dog(self._train, default_rng(recipe.seed))
            if not self._train:
                raise Invalid("this recipe balances the labels within each dog, and no dog has all of them")
        self._targets = np.array([[face.label == label for label in self.labels] for face in self._train], np.float32)
        if teacher:  # a labelled face goes half by its label
            self._targets += torch.from_numpy(teacher.logits(self._train)).softmax(dim=1).numpy()
            self._targets /= self._targets.sum(axis=1, keepdims=True)
        self._labelled = np.flatnonzero([bool(face.label) for face in self._train])
        self._unlabelled = np.flatnonzero([not face.label for face in self._train])
        self.samples_per_epoch = min(len(self._train), 2 * len(self._labelled))

    def begin_epoch(self, number: int) -> None:
        if number > math.ceil(self.recipe.tuned_for * self.recipe.epochs):
            self.network.backbone.requires_grad_(False).eval()

    def order(self, rng: Generator) -> Floats:
        """Every labelled face, and at most as many of the others."""
        return rng.permutation([*self._labelled, *rng.permutation(self._unlabelled)][: self.samples_per_epoch])

    def sample(self, index: int, rng: Generator) -> Sample:
        return {"image": self.image(index, rng), "target": self._targets[index]}

    def image(self, index: int, rng: Generator) -> Image:
        if self.recipe.augmentation == "none":
            return self.shrunk(self._train[index].image())
        crop, _ = maybe_mirrored(self._train[index], rng)
        if self.recipe.augmentation == "turns":
            return self.shrunk(turned(crop, math.radians(rng.uniform(-20, 20))))
        crop = crop_tightly(reframe(crop, rng, shift=0.04, zoom=0.1), rng, chance=0.1)
        return self.shrunk(any_conditions(crop, NO_POINTS, rng)[0] if rng.random() < 0.6 else crop)

    def forward(self, batch: Batch) -> Tensor:
        logits = self.network.head(batch["features"]) if "features" in batch else self.network(batch["image"])[0]
        return cross_entropy(logits.float(), batch["target"], label_smoothing=self.recipe.label_smoothing)

    def logits(self, faces: Sequence[Example]) -> Floats:
        return self.predict((self.shrunk(face.image()) for face in faces), lambda images: self.network(images)[0])

    def said(self, faces: Sequence[Example]) -> list[str]:
        return [self.labels[place] for place in self.logits(faces).argmax(axis=1)]

    def validate(self) -> Figures:
        logits, truth = self.logits(self._val), np.array([self.labels.index(face.label or "") for face in self._val])
        loss = cross_entropy(torch.from_numpy(logits), torch.from_numpy(truth)).item()
        return {"error": float(np.mean(logits.argmax(axis=1) != truth)), "val_loss": loss}

    def pictures(self) -> list[Image]:
        rng = default_rng(0)
        return [self.image(index, rng) for index in rng.integers(len(self._train), size=16)]


class ProbeTask(ClassifierTask):
    """The backbone sees each face once, and a checkpoint holds only the head."""

    def __init__(self, recipe: ClassifierRecipe, faces: Sequence[Example], features: dict[str, Floats]) -> None:
        """`features` is the cache, by source. Probes on one backbone can share it."""
        super().__init__(recipe, faces)
        self._features = features
        self.network.backbone.requires_grad_(False)

    def begin_epoch(self, number: int) -> None:
        self._cached(self._train)

    def sample(self, index: int, rng: Generator) -> Sample:
        return {"features": self._features[self._train[index].source], "target": self._targets[index]}

    def logits(self, faces: Sequence[Example]) -> Floats:
        return self.predict(self._cached(faces), self.network.head)

    def state_dict(self) -> dict[str, Any]:  # type: ignore[override]
        return self.network.head.state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:  # type: ignore[override]
        self.network.head.load_state_dict(state)

    def _cached(self, faces: Sequence[Example]) -> list[Floats]:
        if new := [face for face in faces if face.source not in self._features]:
            self.network.backbone.eval()
            found = self.predict((self.shrunk(face.image()) for face in new), lambda x: self.network.describe(x)[0])
            self._features.update(zip((face.source for face in new), found, strict=True))
        return [self._features[face.source] for face in faces]


def classifier_task(
    recipe: ClassifierRecipe,
    faces: Sequence[Example],
    features: dict[str, Floats] | None = None,
    teacher: ClassifierTask | None = None,
) -> ClassifierTask:
    torch.manual_seed(recipe.seed)
    if recipe.probe:
        return ProbeTask(recipe, faces, {} if features is None else features)
    return ClassifierTask(recipe, faces, teacher)
