"""An emotion model, with its labels. It is registered, gated and rolled out apart from any release."""

from typing import Literal

from pydantic import BaseModel

from bowlsight.release import SingleModel


class Spec(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    labels: tuple[str, ...]
    min_confidence: float = 0.0
    """Below this it gives no label."""


class EmotionModel(SingleModel[Spec]):
    STEM, SPEC = "emotion", Spec
