"""A household's pets as mean embeddings, and the rule that names a face."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bowlsight.release import Thresholds
from bowlsight.vision.face import Face
from bowlsight.vision.geometry import Floats, unit


@dataclass(frozen=True)
class Match:
    pet: str | None
    similarity: float | None
    """To the nearest pet, named or not. None if there was nothing to compare."""


@dataclass(frozen=True)
class Gallery:
    means: Mapping[str, Floats | None]
    """None for a pet whose photos show this release no face."""

    @classmethod
    def of(cls, embeddings: Mapping[str, Sequence[Floats]]) -> "Gallery":
        return cls(
            {pet: unit(np.mean(vectors, axis=0)) if len(vectors) else None for pet, vectors in embeddings.items()}
        )

    @property
    def unseen(self) -> list[str]:
        return [pet for pet, mean in self.means.items() if mean is None]

    def nearest(self, embedding: Floats) -> tuple[str, float, float] | None:
        """The nearest pet, its similarity, and its lead over the next."""
        scores = {pet: float(mean @ embedding) for pet, mean in self.means.items() if mean is not None}
        if not scores:
            return None
        pet = max(scores, key=scores.__getitem__)
        similarity = scores.pop(pet)
        return pet, similarity, similarity - max(scores.values(), default=-1.0)

    def match(self, embedding: Floats | None, thresholds: Thresholds) -> Match:
        if embedding is None or not (nearest := self.nearest(embedding)):
            return Match(None, None)
        pet, similarity, lead = nearest
        # While a pet cannot be compared, its look-alike would win unopposed.
        sure = similarity >= thresholds.similarity and lead >= thresholds.margin and not self.unseen
        return Match(pet if sure else None, similarity)

    def name(self, faces: Sequence[Face], thresholds: Thresholds) -> list[Match]:
        """A match for each face of one frame."""
        return self.name_embeddings([None if face.rejected else face.embedding for face in faces], thresholds)

    def name_embeddings(self, embeddings: Sequence[Floats | None], thresholds: Thresholds) -> list[Match]:
        """A pet has at most one face in a frame: of two claims the clearly better stands, or neither."""
        claims = [self.match(vector, thresholds) for vector in embeddings]

        def contested(claim: Match) -> bool:
            rivals = [other.similarity or 0 for other in claims if other is not claim and other.pet == claim.pet]
            return any(rival >= (claim.similarity or 0) - thresholds.margin for rival in rivals)

        return [replace(claim, pet=None) if contested(claim) else claim for claim in claims]
