"""How each part of a release is trained, as data."""

from dataclasses import dataclass
from typing import Literal, Self

from bowlsight.release import Limits, Thresholds


@dataclass(frozen=True)
class Recipe:
    backbone: str
    """Any timm model."""
    size: int
    epochs: int
    """With none, an embedder is its pretrained backbone and a fitted last layer."""
    learning_rate: float
    batch: int = 32
    """For each worker."""
    pretrained: bool = True
    optimizer: Literal["adamw", "muon"] = "adamw"
    weight_decay: float = 0.02
    frozen_stride: int = 0
    """Convolutions at this stride or finer keep their pretrained weights. They cost a third of each step."""
    layer_decay: float | None = None
    """Each earlier layer of the backbone learns this much slower, and the slowest are frozen."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
    """`auto` is bfloat16 on CUDA and float32 on a CPU, where small convolutions gain nothing from it."""
    weights: Literal["float16", "int8"] = "float16"
    """As exported. With `int8` it also computes in integers, up to three times as fast."""
    warm_up: float = 0.05
    """The share of the run over which the rate rises. It then falls along a cosine, to `final_rate`."""
    final_rate: float = 0.01
    """A share of the rate. With 1 it stays as it is."""
    betas: tuple[float, float] = (0.9, 0.999)
    weights_url: str | None = None
    """Of a backbone's pretrained weights that timm does not know."""
    max_gradient: float = 5.0
    validate_every: int = 1
    keep: Literal["best", "last"] = "best"
    """Between an embedder's late epochs, a hundred validation dogs show mostly noise."""
    seed: int = 0
    limits: Limits | None = None
    """The new release's gates, in place of the base's."""
    thresholds: Thresholds | None = None
    """In place of calibration."""
    teacher: Self | None = None
    """Trained first. An embedder or a classifier then learns its outputs, on unlabelled faces too."""


@dataclass(frozen=True)
class LandmarkRecipe(Recipe):
    network: Literal["heat maps", "regressor", "ensemble"] = "heat maps"
    """The last two put out coordinates, and learn from the squared error."""
    grey: bool = False
    convolutions: tuple[tuple[int, int], ...] = ()
    """Channels and kernel sizes, for a plain network on a 4:3 picture in place of a backbone."""
    hidden: int = 0
    """The width of the plain network's dense layer."""
    augmentation: Literal["bowl", "dogflw", "turns", "none"] = "bowl"


@dataclass(frozen=True)
class EmbedderRecipe(Recipe):
    dimensions: int = 384
    arcface_scale: float = 32.0
    arcface_margin: float = 0.3
    """Radians."""
    arcface_weight: float = 1.0
    start: Literal["fitted", "random"] = "fitted"
    """Of the last layer, and of ArcFace's class centres."""
    augmentation: Literal["bowl", "mild"] = "bowl"
    """`mild` is only flips, colour and small turns."""
    fleet_boost: float = 1.0
    """How much more often a photo from a `--fleet` data set is drawn."""
    judged_by: Literal["eer", "fleet_rank1"] = "eer"
    """`fleet_rank1` holds out two photos of each of the fleet's pets. With no such pets it is rank-1 on `val`."""
    parent: Self | None = None
    """Trained first. This one starts from its weights, cut down to any `patch` and `widths`."""
    patch: int | None = None
    """Of a vision transformer, in pixels a side. Larger patches are fewer."""
    widths: tuple[tuple[int, int], ...] = ()
    """The attention heads and the hidden units of each block, from the first."""


@dataclass(frozen=True)
class ClassifierRecipe(Recipe):
    probe: bool = False
    """Train only a linear layer, on a frozen backbone's cached features. There is then no augmentation."""
    augmentation: Literal["bowl", "turns", "none"] = "bowl"
    """`turns` is flips, and turns of up to 20 degrees."""
    tuned_for: float = 1.0
    """The share of the epochs before the backbone is frozen."""
    dropout: float = 0.0
    label_smoothing: float = 0.0
    balance_per_dog: bool = False
