"""Trains the emotion model, on crops of whole faces."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.random import Generator, default_rng
from torch import Tensor
from torch.nn.functional import cross_entropy

from bowlsight.datasets.example import Example, in_split, labels_of
from bowlsight.errors import Invalid
from bowlsight.simulation.camera import NO_POINTS, any_conditions
from bowlsight.training.augment import crop_tightly, maybe_mirrored, reframe
from bowlsight.training.networks import Classifier
from bowlsight.training.recipes import ClassifierRecipe
from bowlsight.training.task import Batch, Figures, Sample, Task
from bowlsight.vision.geometry import Floats, Image


class ClassifierTask(Task):
    name = "emotion"
    recipe: ClassifierRecipe
    network: Classifier

    def __init__(self, recipe: ClassifierRecipe, faces: Sequence[Example]) -> None:
        super().__init__()
        self.recipe, self.labels = recipe, labels_of(faces)
        self.network = Classifier(recipe, len(self.labels))
        self._train, self._val = in_split(faces, "train"), in_split(faces, "val")
        if recipe.balance_per_dog:
            self._train = balanced_per_dog(self._train, default_rng(recipe.seed))
            if not self._train:
                raise Invalid("this recipe balances the labels within each dog, and no dog has all of them")
        self.samples_per_epoch = len(self._train)

    def sample(self, index: int, rng: Generator) -> Sample:
        return {"image": self.image(index, rng), "label": self.labels.index(self._train[index].label or "")}

    def image(self, index: int, rng: Generator) -> Image:
        if self.recipe.augmentation == "none":
            return self.shrunk(self._train[index].image())
        crop, _ = maybe_mirrored(self._train[index], rng)
        crop = crop_tightly(reframe(crop, rng, shift=0.04, zoom=0.1), rng, chance=0.1)
        return self.shrunk(any_conditions(crop, NO_POINTS, rng)[0] if rng.random() < 0.6 else crop)

    def forward(self, batch: Batch) -> Tensor:
        logits = self.network.head(batch["features"]) if "features" in batch else self.network(batch["image"])[0]
        return cross_entropy(logits.float(), batch["label"], label_smoothing=self.recipe.label_smoothing)

    def logits(self, faces: Sequence[Example]) -> Floats:
        return self.predict((self.shrunk(face.image()) for face in faces), lambda images: self.network(images)[0])

    def validate(self) -> Figures:
        logits, truth = self.logits(self._val), np.array([self.labels.index(face.label or "") for face in self._val])
        loss = cross_entropy(torch.from_numpy(logits), torch.from_numpy(truth)).item()
        return {"error": float(np.mean(logits.argmax(axis=1) != truth)), "val_loss": loss}

    def pictures(self) -> list[Image]:
        rng = default_rng(0)
        return [self.image(index, rng) for index in rng.integers(len(self._train), size=16)]


class ProbeTask(ClassifierTask):
    """The backbone sees each face once, and a checkpoint holds only the head."""

    def __init__(self, recipe: ClassifierRecipe, faces: Sequence[Example]) -> None:
        super().__init__(recipe, faces)
        self._features: dict[str, Floats] = {}
        self.network.backbone.requires_grad_(False)

    def begin_epoch(self) -> None:
        self._cached(self._train)

    def sample(self, index: int, rng: Generator) -> Sample:
        face = self._train[index]
        return {"features": self._features[face.source], "label": self.labels.index(face.label or "")}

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


def balanced_per_dog(faces: Sequence[Example], rng: Generator) -> list[Example]:
    """As many clips of each label for each dog, or a model could learn the dog in place of the label.

    Faces of no known dog count as one dog's.
    """
    clips: dict[str | None, dict[str | None, set[str]]] = defaultdict(lambda: defaultdict(set))
    for face in faces:
        clips[face.dog][face.label].add(face.clip or face.source)
    kept, labels = set[str](), labels_of(faces)
    for by_label in clips.values():
        least = min(len(by_label[label]) for label in labels)
        kept.update(*(rng.permutation(sorted(by_label[label]))[:least] for label in labels))
    return [face for face in faces if (face.clip or face.source) in kept]
