"""The recipes, by part and name."""

import math
from dataclasses import replace
from typing import Literal

from bowlsight.errors import NotFound
from bowlsight.release import Limits, Thresholds, Trainable
from bowlsight.training.recipes import ClassifierRecipe, EmbedderRecipe, LandmarkRecipe, Recipe

Subject = Literal[Trainable, "facs"]


def _probe(backbone: str, learning_rate: float, weights_url: str | None = None) -> ClassifierRecipe:
    """As in "Explainable automated recognition of emotional states from canine facial expressions"."""
    return ClassifierRecipe(
        backbone, size=224, epochs=30, learning_rate=learning_rate, weights_url=weights_url, betas=(0.0, 0.999),
        weight_decay=0, warm_up=0, final_rate=1, keep="last", probe=True, augmentation="none", balance_per_dog=True,
    )  # fmt: skip


def _regression(backbone: str, size: int, epochs: int, learning_rate: float, batch: int) -> LandmarkRecipe:
    """Plain Adam at a steady rate, as in both landmark papers."""
    return LandmarkRecipe(
        backbone, size, epochs, learning_rate, batch, weight_decay=0, warm_up=0, final_rate=1, max_gradient=math.inf,
        network="regressor", augmentation="turns",
    )  # fmt: skip


DINO_RESNET50 = "https://dl.fbaipublicfiles.com/dino/dino_resnet50_pretrain/dino_resnet50_pretrain.pth"

TEACHER = EmbedderRecipe(
    "vit_base_patch14_dinov2.lvd142m", size=140, epochs=3, learning_rate=5e-5,
    batch=48, weight_decay=0.05, layer_decay=0.7, precision="bfloat16", keep="last",
)  # fmt: skip

DISTILLED = EmbedderRecipe(
    "vit_small_patch14_dinov2.lvd142m", size=112, epochs=8, learning_rate=2e-4, batch=48, weight_decay=0.05,
    layer_decay=0.85, precision="bfloat16", weights="int8", arcface_weight=0.02, teacher=TEACHER, keep="last",
)  # fmt: skip

# Its teacher is not tuned, and so makes other mistakes than the parent does.
REFINED = replace(
    DISTILLED, parent=DISTILLED, pretrained=False, epochs=2, learning_rate=3e-5, arcface_weight=0.01,
    teacher=replace(TEACHER, epochs=0, dimensions=192),
)  # fmt: skip

# Half the arithmetic. The widths follow one ranking of all heads and units, by harm done for arithmetic saved.
PRUNED = replace(
    REFINED, epochs=13, learning_rate=5e-5, layer_decay=0.89, patch=16,
    widths=(
        (5, 1088), (6, 1216), (5, 1152), (5, 1024), (5, 896), (6, 768), (4, 576), (4, 640), (5, 576), (5, 832), (6, 960)
    ),
)  # fmt: skip

EMOTION_TEACHER = ClassifierRecipe(
    "vit_base_patch14_dinov2.lvd142m", size=140, epochs=3, learning_rate=4e-5,
    weight_decay=0.05, layer_decay=0.75, precision="bfloat16", label_smoothing=0.1, keep="last",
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

RECIPES: dict[Subject, dict[str, Recipe]] = {
    "detector": {
        "default": Recipe(
            "mobilenetv4_conv_small.e2400_r224_in1k", size=224, epochs=36, learning_rate=1.5e-3,
            optimizer="muon", frozen_stride=4, keep="last", weights="int8",
        ),
        "tiny": TINY,
    },
    "landmarks": {
        "default": LandmarkRecipe(
            "mobilenetv3_large_100.ra_in1k", size=160, epochs=40, learning_rate=3e-3,
            optimizer="muon", weight_decay=0.05, frozen_stride=4, weights="int8",
        ),
        "ensemble": replace(
            _regression("tf_efficientnetv2_s.in21k_ft_in1k", size=224, epochs=300, learning_rate=1e-4, batch=16),
            network="ensemble", augmentation="dogflw",
        ),
        "three-layer": replace(
            _regression("plain", size=80, epochs=25, learning_rate=1e-3, batch=4),
            grey=True, convolutions=((12, 7), (24, 5), (32, 3)), hidden=240, augmentation="none",
        ),
        "five-layer": replace(
            _regression("plain", size=240, epochs=25, learning_rate=1e-3, batch=16),
            grey=True, convolutions=((12, 7), (18, 7), (24, 5), (32, 5), (40, 3)), hidden=200,
        ),
        "resnet18": replace(
            _regression("resnet18.a1_in1k", size=224, epochs=25, learning_rate=1e-3, batch=16), grey=True
        ),
        "tiny": LandmarkRecipe(**vars(TINY)),
    },
    "embedder": {
        "default": REFINED,
        "distilled": DISTILLED,
        "pruned": PRUNED,
        "everbowl": EVERBOWL,
        "tiny": EmbedderRecipe(**vars(TINY), dimensions=64),
    },
    "emotion": {
        "default": ClassifierRecipe(
            "efficientnet_b0.ra_in1k", size=160, epochs=12, learning_rate=1e-3, optimizer="muon", weight_decay=0.05,
            frozen_stride=4, dropout=0.2, keep="last", teacher=EMOTION_TEACHER,
        ),
        "resnet50": _probe("resnet50.a1_in1k", 1e-4),
        "vit": _probe("vit_small_patch16_224.augreg_in21k_ft_in1k", 5e-6),
        "dino-resnet50": _probe("resnet50.a1_in1k", 1e-4, DINO_RESNET50),
        "dino-vit": _probe("vit_small_patch8_224.dino", 5e-6),
        "dinov2": replace(_probe("vit_small_patch14_dinov2.lvd142m", 3e-4), precision="bfloat16", final_rate=0.01),
        "tiny": ClassifierRecipe(**vars(TINY)),
    },
    "facs": {
        "default": ClassifierRecipe(
            "resnet50.a1_in1k", size=224, epochs=20, learning_rate=1e-4, weight_decay=0, warm_up=0, final_rate=1,
            dropout=0.2, tuned_for=0.5, augmentation="turns",
        ),
        "tiny": ClassifierRecipe(**vars(TINY), tuned_for=0.8, augmentation="turns"),
    },
}  # fmt: skip


def find_recipe(
    part: Subject, name: str, epochs: int | None = None, backbone: str | None = None, size: int | None = None
) -> Recipe:
    if not (recipe := RECIPES[part].get(name)):
        raise NotFound(f"there is no {part} recipe {name!r}; choose from {', '.join(RECIPES[part])}")
    if (backbone or size) and isinstance(recipe, EmbedderRecipe):
        recipe = recipe.parent or recipe  # the second stage is fitted to one network
    return replace(
        recipe, epochs=epochs or recipe.epochs, backbone=backbone or recipe.backbone, size=size or recipe.size
    )
