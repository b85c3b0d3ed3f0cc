"""Takes out of a vision transformer the attention heads and the hidden units that it misses least.

This is structured optimal brain surgery. The units that stay take over the work of those that go, as far as least
squares lets them. What they cannot take over is weighed by how far it moves the network's output.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

Widths = Sequence[tuple[int, int]]
"""The heads and the hidden units of each block, from the first. Blocks past the end of it stay whole."""

UNITS_A_STEP = 32
DAMPING = 1e-3
"""Of the mean second moment, added to each."""


@dataclass
class _Branch:
    """An attention or an MLP: a layer that opens into units, and one that closes them."""

    owner: Any
    opening: nn.Linear
    closing: nn.Linear
    wanted: int
    together: int
    """The units that stay or go as one."""

    @torch.no_grad()
    def keep(self, units: Tensor, weights: Tensor) -> None:
        """`weights` are the closing layer's for those units, with its bias last."""
        rows = torch.arange(self.opening.out_features).view(-1, self.closing.in_features)[:, units.cpu()].ravel()
        _refill(self.opening, self.opening.weight[rows], self.opening.bias[rows])
        _refill(self.closing, weights[:, :-1], weights[:, -1])
        if self.together > 1:
            self.owner.num_heads, self.owner.attn_dim = self.wanted // self.together, self.wanted

    @property
    def weights(self) -> Tensor:
        return torch.column_stack([self.closing.weight, self.closing.bias]).detach()


def narrow(transformer: Any, widths: Widths) -> None:
    """Only give it the shape, for weights that come later."""
    for branch in _branches(transformer, widths):
        branch.keep(torch.arange(branch.wanted), branch.weights[:, : branch.wanted + 1])


def prune(transformer: Any, widths: Widths, outputs: Iterable[Tensor]) -> None:
    """Drawing from `outputs` must put typical inputs through the transformer, with gradients."""
    branches = _branches(transformer, widths)
    for branch, (units, gradients) in zip(branches, _observe(branches, outputs), strict=True):
        branch.keep(*_most_missed(branch, units, gradients))


def _branches(transformer: Any, widths: Widths) -> list[_Branch]:
    branches = []
    for block, (heads, units) in zip(transformer.blocks, widths, strict=False):
        attention, mlp = block.attn, block.mlp
        branches.append(
            _Branch(attention, attention.qkv, attention.proj, heads * attention.head_dim, attention.head_dim)
        )
        branches.append(_Branch(mlp, mlp.fc1, mlp.fc2, units, 1))
    return branches


def _observe(branches: Sequence[_Branch], outputs: Iterable[Tensor]) -> list[tuple[Tensor, Tensor]]:
    """For each branch, the second moments of its units and a constant, and of the gradient at its output."""
    seen: list[tuple[Tensor, Tensor]] = []
    hooks = [one.closing.register_forward_hook(lambda _, given, made: seen.append((*given, made))) for one in branches]
    sums = [(torch.zeros(()), torch.zeros(()))] * len(branches)
    for output in outputs:
        units, made = zip(*seen, strict=True)
        for place, pulls in enumerate(torch.autograd.grad(output, made, torch.randn_like(output))):
            # A token counts for as much as the output depends on it.
            rows = functional.pad(units[place].detach(), (0, 1), value=1) * pulls.norm(dim=-1, keepdim=True).sqrt()
            sums[place] = sums[place][0] + _moments(rows), sums[place][1] + _moments(pulls)
        seen.clear()
    for hook in hooks:
        hook.remove()
    return sums


def _most_missed(branch: _Branch, units: Tensor, gradients: Tensor) -> tuple[Tensor, Tensor]:
    """The units to keep, and their weights. The constant is one more unit, which always stays."""
    damped = units + DAMPING * units.diagonal().mean() * torch.eye(len(units), device=units.device)
    inverse, weights = torch.linalg.inv(damped.double()).float(), branch.weights
    kept = torch.arange(len(units), device=units.device)
    while (excess := len(kept) - 1 - branch.wanted) > 0:
        places = torch.arange(len(kept), device=units.device)
        groups = places[:-1].view(-1, branch.together)
        effects = (weights.T @ gradients)[groups] @ weights.T[groups].mT
        harms = (effects * torch.linalg.inv(inverse[groups[:, :, None], groups[:, None]])).sum(dim=(1, 2))
        gone = groups[harms.argsort()[: max(1, min(excess, UNITS_A_STEP) // branch.together)]].ravel()
        left = places[~torch.isin(places, gone)]
        shares = torch.linalg.solve(inverse[gone][:, gone], inverse[gone][:, left])
        weights, kept = weights[:, left] - weights[:, gone] @ shares, kept[left]
        inverse = inverse[left][:, left] - inverse[left][:, gone] @ shares
    return kept[:-1], weights


def _moments(tokens: Tensor) -> Tensor:
    rows = tokens.flatten(0, 1).float()
    return rows.T @ rows


def _refill(linear: nn.Linear, weight: Tensor, bias: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias.contiguous())
    linear.out_features, linear.in_features = weight.shape
