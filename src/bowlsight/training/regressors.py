"""The landmark papers' networks, which put out coordinates directly."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from bowlsight.datasets.schemes import Scheme
from bowlsight.errors import Invalid
from bowlsight.training.networks import Network
from bowlsight.training.recipes import LandmarkRecipe


class Regressor(Network):
    def __init__(self, recipe: LandmarkRecipe, points: int) -> None:
        super().__init__(recipe, num_classes=0, in_chans=1 if recipe.grey else 3)
        self._grey = recipe.grey
        self.output = nn.Linear(recipe.hidden or self.backbone.head_hidden_size, 2 * points)

    @torch.no_grad()
    def start_from(self, shape: Tensor) -> None:
        """Before it has learned anything, it gives these points."""
        self.output.weight.zero_()
        self.output.bias.copy_(shape.flatten() / self.size - 0.5)

    def stages(self, images: Tensor) -> list[Tensor]:
        """Each guess at the points that is to be learned from. The last is the answer."""
        pixels = self.normalised(images)
        features = self.backbone(pixels.mean(dim=1, keepdim=True) if self._grey else pixels)
        with torch.autocast(images.device.type, enabled=False):
            return [self.size * (0.5 + self.output(features.float()).unflatten(1, (-1, 2)))]

    def forward(self, images: Tensor) -> Tensor:
        return self.stages(images)[-1]


class PlainRegressor(Regressor):
    """Convolutions, each with a ReLU and a max pool, and then two dense layers."""

    def _backbone(self, recipe: LandmarkRecipe, **options: Any) -> nn.Module:  # type: ignore[override]
        layers, before = nn.Sequential(nn.Upsample((recipe.size * 3 // 4, recipe.size), mode="bilinear")), 1
        for channels, kernel in recipe.convolutions:
            layers += nn.Sequential(nn.Conv2d(before, channels, kernel), nn.ReLU(), nn.MaxPool2d(2))
            before = channels
        width = layers(torch.zeros(1, 1, recipe.size, recipe.size)).numel()
        return layers + nn.Sequential(nn.Flatten(), nn.Linear(width, recipe.hidden), nn.ReLU())


class Ensemble(Regressor):
    """A coarse pass over the face, and then a specialist on a close-up of each region, at half the size."""

    def __init__(self, recipe: LandmarkRecipe, scheme: Scheme) -> None:
        super().__init__(recipe, len(scheme.points))
        if not scheme.specialists:
            raise Invalid("the ensemble needs a scheme with `specialists`: give one to `bowlsight data add --scheme`")
        close_up = replace(recipe, size=recipe.size // 2)
        self.specialists: Any = nn.ModuleList(Regressor(close_up, len(points)) for points in scheme.specialists)
        twins = [[scheme.mirrored[point] for point in points] for points in scheme.specialists]
        self._sides = [
            [own, twin] if set(own).isdisjoint(twin) else [own]
            for own, twin in zip(scheme.specialists, twins, strict=True)
        ]

    def start_from(self, shape: Tensor) -> None:
        super().start_from(shape)
        for specialist, sides in zip(self.specialists, self._sides, strict=True):
            centre, reach = self._windows(shape[None], sides[:1])
            specialist.start_from(((shape[sides[0]] - centre) / reach + 1) * specialist.size / 2)

    def stages(self, images: Tensor) -> list[Tensor]:
        (coarse,) = super().stages(images)
        refined, pixels = list(coarse.unbind(1)), images.float().permute(0, 3, 1, 2)
        for specialist, sides in zip(self.specialists, self._sides, strict=True):
            centre, reach = self._windows(coarse.detach(), sides)
            close_ups = self._cut(pixels.repeat(len(sides), 1, 1, 1), centre, reach, specialist.size)
            found = centre + reach * (2 * specialist(close_ups) / specialist.size - 1)
            for points, places in zip(sides, found.unflatten(0, (len(sides), -1)).unbind(), strict=True):
                for point, place in zip(points, places.unbind(1), strict=True):
                    refined[point] = place
        return [coarse, torch.stack(refined, dim=1)]

    def _windows(self, points: Tensor, sides: Sequence[list[int]]) -> tuple[Tensor, Tensor]:
        """Each close-up's centre and half its sides. The second side's width is negative, which mirrors it."""
        centres, reaches = [], []
        for side, direction in zip(sides, (1, -1), strict=False):
            low, high = points[:, side].amin(dim=1, keepdim=True), points[:, side].amax(dim=1, keepdim=True)
            reach = 0.6 * (high - low).amax(dim=-1, keepdim=True) + 0.12 * self.size
            centres.append((low + high) / 2)
            reaches.append(torch.cat([direction * reach, reach], dim=-1))
        return torch.cat(centres), torch.cat(reaches)

    def _cut(self, pixels: Tensor, centre: Tensor, reach: Tensor, side: int) -> Tensor:
        steps = torch.linspace(-1, 1, side, device=pixels.device)
        places = centre[:, None] + reach[:, None] * torch.stack(torch.meshgrid(steps, steps, indexing="xy"), dim=-1)
        return functional.grid_sample(pixels, 2 * places / (self.size - 1) - 1, align_corners=True).permute(0, 2, 3, 1)
