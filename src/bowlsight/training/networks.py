"""The networks. Each takes uint8 RGB images, channels last, exactly as its export does."""

from typing import Any

import timm
import torch
from timm.data import resolve_model_data_config
from torch import Tensor, nn
from torch.nn import functional

from bowlsight.training import lean
from bowlsight.training.pruning import narrow
from bowlsight.training.recipes import ClassifierRecipe, EmbedderRecipe, Recipe


class Network(nn.Module):
    mean: Tensor
    deviation: Tensor
    takes_any_size = False

    def __init__(self, recipe: Recipe, **options: Any) -> None:
        super().__init__()
        self.size = recipe.size
        self.backbone: Any = self._backbone(recipe, **options)
        config = resolve_model_data_config(self.backbone)
        self.register_buffer("mean", 255 * torch.tensor(config["mean"]))
        self.register_buffer("deviation", 255 * torch.tensor(config["std"]))

    def _backbone(self, recipe: Recipe, **options: Any) -> nn.Module:
        if (known := timm.get_pretrained_cfg(recipe.backbone)) and known.fixed_input_size:
            options["img_size"] = recipe.size
        if recipe.weights_url:
            options["pretrained_cfg_overlay"] = {"url": recipe.weights_url, "hf_hub_id": None}
        return timm.create_model(recipe.backbone, pretrained=recipe.pretrained, **options)

    def features(self, images: Tensor) -> Any:
        return self.backbone(self.normalised(images))

    def normalised(self, images: Tensor) -> Tensor:
        # Channels first: ONNX Runtime is ten times slower at arithmetic that repeats every three values.
        return (images.permute(0, 3, 1, 2).float() - self.mean.view(3, 1, 1)) / self.deviation.view(3, 1, 1)

    @torch.no_grad()
    def _freeze(self, stride: int) -> None:
        def if_fine(layer: nn.Module, _: Any, output: Tensor) -> None:
            layer.requires_grad_(output.shape[-1] * stride < self.size)

        layers = [layer for layer in self.backbone.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
        hooks = [layer.register_forward_hook(if_fine) for layer in layers]
        self.backbone.eval()(torch.zeros(1, 3, self.size, self.size))
        for hook in hooks:
            hook.remove()


class PyramidNetwork(Network):
    """Merges the backbone's coarsest levels, top down, into one map."""

    def __init__(self, recipe: Recipe, levels: int, width: int, outputs: int) -> None:
        super().__init__(recipe, features_only=True, out_indices=tuple(range(-levels, 0)))
        self.stride: int = self.backbone.feature_info.reduction()[0]
        self.laterals = nn.ModuleList(_pointwise(channels, width) for channels in self.backbone.feature_info.channels())
        self.mixers = nn.ModuleList(_separable(width) for _ in range(levels))
        self.head = nn.Sequential(_separable(width))
        self.output = nn.Conv2d(width, outputs, 1)
        nn.init.normal_(self.output.weight, std=0.01)
        self._freeze(recipe.frozen_stride)

    def maps(self, images: Tensor) -> Tensor:
        merged = None
        for level, lateral, mixer in reversed(
            list(zip(self.features(images), self.laterals, self.mixers, strict=True))
        ):
            coarser = 0 if merged is None else functional.interpolate(merged, scale_factor=2)
            merged = mixer(lateral(level) + coarser)
        features = self.head(merged)
        with torch.autocast(images.device.type, enabled=False):  # bfloat16 is too coarse for coordinates
            return self.output(features.float())

    def cell_centres(self, maps: Tensor) -> Tensor:
        rows, columns = (torch.arange(side, device=maps.device, dtype=torch.float32) for side in maps.shape[2:])
        y, x = torch.meshgrid(rows, columns, indexing="ij")
        return (torch.stack([x, y], dim=-1).flatten(0, 1) + 0.5) * self.stride


class Detector(PyramidNetwork):
    """One row per cell: score logit, box (4), eyes and nose (6), and their confidence logits (3)."""

    takes_any_size = True
    TYPICAL_FACE = 80.0

    def __init__(self, recipe: Recipe) -> None:
        super().__init__(recipe, levels=2, width=96, outputs=14)

    def forward(self, images: Tensor) -> Tensor:
        maps = self.maps(images)
        score, log_sides, offsets, confidences = maps.flatten(2).transpose(1, 2).split([1, 2, 8, 3], dim=-1)
        sides = self.TYPICAL_FACE * log_sides.clamp(-3, 3).exp()
        reach = sides.detach().mean(dim=-1, keepdim=True) / 4
        centre, points = (self.cell_centres(maps).repeat(1, 4) + offsets * reach).split([2, 6], dim=-1)
        # Most cells hold no face, so scores start low.
        return torch.cat([score - 4, centre - sides / 2, centre + sides / 2, points, confidences], dim=-1)


class Landmarker(PyramidNetwork):
    """Every cell says where each point is, even beyond the crop's edge, and a heat map weighs what they say."""

    def __init__(self, recipe: Recipe, points: int) -> None:
        super().__init__(recipe, levels=3, width=96, outputs=3 * points)

    def locate(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The points, each one's logits over the cells, and the cells' centres."""
        maps = self.maps(images)
        with torch.autocast(images.device.type, enabled=False):
            cells, (logits, *offsets) = self.cell_centres(maps), maps.flatten(2).chunk(3, dim=1)
            heat = logits.softmax(dim=-1)
            nudge = torch.stack([(heat * offset).sum(dim=-1) for offset in offsets], dim=-1)
            return heat @ cells + self.stride * nudge, logits, cells

    def forward(self, images: Tensor) -> Tensor:
        return self.locate(images)[0]


class Embedder(Network):
    def __init__(self, recipe: EmbedderRecipe) -> None:
        super().__init__(recipe, num_classes=0, patch_size=recipe.patch)
        if recipe.widths:
            narrow(self.backbone, recipe.widths)
        self.projection = nn.Linear(self.backbone.head_hidden_size, recipe.dimensions, bias=False)
        self.norm = nn.BatchNorm1d(recipe.dimensions)

    def features(self, images: Tensor) -> Tensor:
        if not lean.is_plain(self.backbone):
            return super().features(images)
        return lean.class_token(self.backbone, self.normalised(images))

    def forward(self, images: Tensor) -> Tensor:
        return functional.normalize(self.norm(self.projection(self.features(images)).float()))


class Classifier(Network):
    """Gives logits, and the last layer's activations for a heat map."""

    def __init__(self, recipe: ClassifierRecipe, labels: int = 2) -> None:
        super().__init__(recipe, num_classes=0)
        self.head = nn.Sequential(nn.Dropout(recipe.dropout), nn.Linear(self.backbone.num_features, labels))
        nn.init.zeros_(self.head[1].weight)  # type: ignore[arg-type]
        if recipe.frozen_stride:
            self._freeze(recipe.frozen_stride)
        # Some backbones have layers after their pooling. Those go unused, and so get no gradient.
        self.eval()(torch.zeros(2, self.size, self.size, 3))[0].sum().backward()
        for weights in self.backbone.parameters():
            weights.requires_grad, weights.grad = weights.grad is not None, None
        self.zero_grad()

    def describe(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """One vector for the picture, and one for each cell of a grid."""
        cells = self.backbone.forward_features(self.normalised(images))
        if cells.ndim == 4:
            cells = cells if getattr(self.backbone, "output_fmt", None) == "NHWC" else cells.permute(0, 2, 3, 1)
            return cells.mean(dim=(1, 2)), cells
        patches = cells[:, self.backbone.num_prefix_tokens :].unflatten(1, self.backbone.patch_embed.grid_size)
        return self.backbone.forward_head(cells, pre_logits=True), patches

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        pooled, cells = self.describe(images)
        return self.head(pooled), cells


def _pointwise(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _separable(width: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(width, width, 3, padding=1, groups=width, bias=False), _pointwise(width, width))
