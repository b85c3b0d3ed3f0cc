"""An emotion model, with its labels. It is registered, gated and rolled out apart from any release."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import BaseModel

from bowlsight.release import Bundle, parsed, written

SPEC_FILE, WEIGHTS_FILE = "emotion.json", "emotion.onnx"


class Spec(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    labels: tuple[str, ...]
    min_confidence: float = 0.0
    """Below this it gives no label."""


@dataclass(frozen=True)
class EmotionModel(Bundle):
    spec: Spec
    onnx: bytes

    @classmethod
    def read(cls, read_file: Callable[[str], bytes]) -> Self:
        return cls(parsed(Spec, SPEC_FILE, read_file), read_file(WEIGHTS_FILE))

    def files(self) -> dict[str, bytes]:
        return {WEIGHTS_FILE: self.onnx, SPEC_FILE: written(self.spec)}
