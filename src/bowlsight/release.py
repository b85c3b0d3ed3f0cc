"""A release: three models, with the template, limits and thresholds that were fitted to them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from bowlsight.errors import Invalid

Part = Literal["detector", "landmarks", "embedder"]
PARTS: tuple[Part, ...] = get_args(Part)
Trainable = Literal[Part, "emotion"]
Kind = Literal["identification", "emotion"]
"""Of bundle. Each has its own registered model and its own live pointer."""
AnySpec = TypeVar("AnySpec", bound=BaseModel)
STARTER = Path(__file__).with_name("starter")
SPEC_FILE = "release.json"


class Limits(BaseModel, frozen=True, extra="forbid"):
    """What the gates let through. docs/pipeline.md says how each quantity is measured."""

    min_contrast: float = 3.0
    min_sharpness: float = 0.01
    min_score: float = 0.25
    min_confident_score: float = 0.5
    min_eye_confidence: float = 0.5
    min_eye_distance: float = 10.0
    max_eye_slope: float | None = None
    max_eye_depth: float | None = None
    max_cluster_spread: float = 1.0
    min_eye_separation: float = 0.3
    max_fill: float = 0.8
    min_coverage: float = 0.3
    max_yaw_ratio: float = 4.0


class Thresholds(BaseModel, frozen=True, extra="forbid"):
    similarity: float = 0.5
    """A face gets no name below this."""
    margin: float = 0.05
    """Nor if a second pet comes this close."""
    discount_large_albums: bool = True
    """So that the threshold holds however many photos a pet has. False compares with plain unit means."""


class Spec(BaseModel, frozen=True, extra="forbid"):
    format: Literal[1] = 1
    template: tuple[tuple[float, float], ...] = ((0.30, 0.38), (0.70, 0.38), (0.50, 0.62))
    """Where the eyes and the nose belong in the aligned crop, as shares of its side."""
    limits: Limits = Limits()
    thresholds: Thresholds = Thresholds()


class Bundle(ABC):
    """Some files that go live together, named by their digest."""

    @classmethod
    @abstractmethod
    def read(cls, read_file: Callable[[str], bytes]) -> Self: ...

    @abstractmethod
    def files(self) -> dict[str, bytes]: ...

    @classmethod
    def load(cls, folder: Path = STARTER) -> Self:
        try:
            return cls.read(lambda name: (folder / name).read_bytes())
        except OSError as error:
            raise Invalid(f"{folder} is not a release: {error.filename}: {error.strerror}") from None

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in self.files().items():
            (folder / name).write_bytes(data)

    @cached_property
    def digest(self) -> str:
        return digest_of(*self.files().values())


@dataclass(frozen=True)
class SingleModel(Bundle, Generic[AnySpec]):
    """One network with its spec, as `<STEM>.onnx` and `<STEM>.json`."""

    STEM: ClassVar[str]
    SPEC: ClassVar[Any]
    spec: AnySpec
    onnx: bytes

    @classmethod
    def read(cls, read_file: Callable[[str], bytes]) -> Self:
        return cls(parsed(cls.SPEC, f"{cls.STEM}.json", read_file), read_file(f"{cls.STEM}.onnx"))

    def files(self) -> dict[str, bytes]:
        return {f"{self.STEM}.onnx": self.onnx, f"{self.STEM}.json": written(self.spec)}


@dataclass(frozen=True)
class Release(Bundle):
    spec: Spec
    models: Mapping[Part, bytes]

    @classmethod
    def read(cls, read_file: Callable[[str], bytes]) -> Self:
        return cls(parsed(Spec, SPEC_FILE, read_file), {part: read_file(f"{part}.onnx") for part in PARTS})

    def files(self) -> dict[str, bytes]:
        return {f"{part}.onnx": self.models[part] for part in PARTS} | {SPEC_FILE: written(self.spec)}

    @cached_property
    def crop_digest(self) -> str:
        """Releases that share this cut the same crops."""
        geometry = self.spec.model_dump_json(exclude={"thresholds"}).encode()
        return digest_of(self.models["detector"], self.models["landmarks"], geometry)

    def with_model(self, part: Part, onnx: bytes) -> "Release":
        return replace(self, models={**self.models, part: onnx})

    def with_spec(self, **changes: Limits | Thresholds) -> "Release":
        return replace(self, spec=self.spec.model_copy(update=changes))


def parsed(kind: type[AnySpec], name: str, read_file: Callable[[str], bytes]) -> AnySpec:
    try:
        return kind.model_validate_json(read_file(name))
    except ValidationError as error:
        raise Invalid(f"{name} is not valid: {error}") from None


def written(spec: BaseModel) -> bytes:
    return spec.model_dump_json(indent=2).encode() + b"\n"


def digest_of(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(content).digest() for content in contents)).hexdigest()[:16]
