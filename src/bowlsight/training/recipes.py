"""How each part of a release is trained, as data."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from bowlsight.errors import NotFound
from bowlsight.release import Limits, Thresholds, Trainable


@dataclass(frozen=True)
class Recipe:
    backbone: str
    """Any timm model."""
    size: int
    epochs: int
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
    """As exported. With `int8` matrix products also run in integers, which makes a transformer three times as fast."""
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
    teacher: "EmbedderRecipe | None" = None
    """Trained first. The student learns to give the teacher's embedding, on unlabelled faces too."""


@dataclass(frozen=True)
class ClassifierRecipe(Recipe):
    probe: bool = False
    """Train only a linear layer, on a frozen backbone's cached features. There is then no augmentation."""
    augmentation: Literal["bowl", "none"] = "bowl"
    dropout: float = 0.0
    label_smoothing: float = 0.0
    balance_per_dog: bool = False


def _probe(backbone: str, learning_rate: float, weights_url: str | None = None) -> ClassifierRecipe:
    """As in "Explainable automated recognition of emotional states from canine facial expressions"."""
    return ClassifierRecipe(
        backbone, size=224, epochs=30, learning_rate=learning_rate, weights_url=weights_url, betas=(0.0, 0.999),
        weight_decay=0, warm_up=0, final_rate=1, keep="last", probe=True, augmentation="none", balance_per_dog=True,
    )  # fmt: skip


DINO_RESNET50 = "https://dl.fbaipublicfiles.com/dino/dino_resnet50_pretrain/dino_resnet50_pretrain.pth"

TEACHER = EmbedderRecipe(
    "vit_base_patch14_dinov2.lvd142m", size=140, epochs=3, learning_rate=5e-5,
    batch=48, weight_decay=0.05, layer_decay=0.7, precision="bfloat16", keep="last",
)  # fmt: skip

EVERBOWL = EmbedderRecipe(
    "mobilenetv2_100.ra_in1k", size=224, epochs=60, learning_rate=1e-3, batch=64, weight_decay=1e-4,
    warm_up=0, max_gradient=math.inf, validate_every=5, judged_by="fleet_rank1",
    dimensions=512, arcface_scale=64, arcface_margin=0.5, start="random", augmentation="mild", fleet_boost=4,
    limits=Limits(
        max_eye_slope=0.6, max_eye_depth=0.5, min_eye_distance=15, max_fill=0.2, min_coverage=0.3, max_yaw_ratio=4
    ),
    thresholds=Thresholds(similarity=0.5, margin=0, discount_large_albums=False),
)  # fmt: skip

# A `tiny` recipe downloads nothing and ends in seconds. It exercises the machinery and learns next to nothing.
TINY = Recipe("mobilenetv3_small_050", size=64, epochs=2, learning_rate=2e-3, batch=16, pretrained=False)

RECIPES: dict[Trainable, dict[str, Recipe]] = {
    "detector": {
        "default": Recipe(
            "mobilenetv4_conv_small.e2400_r224_in1k", size=224, epochs=36, learning_rate=1.5e-3,
            optimizer="muon", frozen_stride=4, keep="last",
        ),
        "tiny": TINY,
    },
    "landmarks": {
        "default": Recipe(
            "mobilenetv3_large_100.ra_in1k", size=160, epochs=40, learning_rate=3e-3,
            optimizer="muon", weight_decay=0.05, frozen_stride=4,
        ),
        "tiny": TINY,
    },
    "embedder": {
        "default": EmbedderRecipe(
            "vit_small_patch14_dinov2.lvd142m", size=112, epochs=8, learning_rate=2e-4, batch=48, weight_decay=0.05,
            layer_decay=0.85, precision="bfloat16", weights="int8", arcface_weight=0.02, teacher=TEACHER, keep="last",
        ),
        "everbowl": EVERBOWL,
        "tiny": EmbedderRecipe(**vars(TINY), dimensions=64),
    },
    "emotion": {
        "default": ClassifierRecipe(
            "mobilenetv3_large_100.ra_in1k", size=160, epochs=14, learning_rate=1e-3,
            optimizer="muon", weight_decay=0.05, frozen_stride=4, dropout=0.2, label_smoothing=0.1, keep="last",
        ),
        "resnet50": _probe("resnet50.a1_in1k", 1e-4),
        "vit": _probe("vit_small_patch16_224.augreg_in21k_ft_in1k", 5e-6),
        "dino-resnet50": _probe("resnet50.a1_in1k", 1e-4, DINO_RESNET50),
        "dino-vit": _probe("vit_small_patch8_224.dino", 5e-6),
        "dinov2": replace(_probe("vit_small_patch14_dinov2.lvd142m", 3e-4), precision="bfloat16", final_rate=0.01),
        "tiny": ClassifierRecipe(**vars(TINY)),
    },
}  # fmt: skip


def find_recipe(part: Trainable, name: str, epochs: int | None = None, backbone: str | None = None) -> Recipe:
    if not (recipe := RECIPES[part].get(name)):
        raise NotFound(f"there is no {part} recipe {name!r}; choose from {', '.join(RECIPES[part])}")
    return replace(recipe, epochs=epochs or recipe.epochs, backbone=backbone or recipe.backbone)
