"""A cheaper forward pass for a vision transformer, where only its class token is wanted."""

from typing import Any

import torch
from timm.layers import PatchEmbed
from timm.models.vision_transformer import Block, VisionTransformer
from torch import Tensor, nn
from torch.nn import functional


def class_token(transformer: Any, pixels: Tensor) -> Tensor:
    """What timm's forward pass gives, in fewer steps and with no last block for the patches."""
    tokens = transformer.norm_pre(transformer._pos_embed(transformer.patch_embed(pixels)))
    for block in transformer.blocks:
        queries, keys, values = block.attn.qkv(block.norm1(tokens)).chunk(3, dim=-1)
        if block is transformer.blocks[-1]:
            tokens, queries = tokens[:, :1], queries[:, :1]
        tokens = tokens + block.ls1(block.attn.proj(_attend(queries, keys, values, block.attn.num_heads)))
        tokens = tokens + block.ls2(block.mlp(block.norm2(tokens)))
    return transformer.norm(tokens[:, 0])


def _attend(queries: Tensor, keys: Tensor, values: Tensor, heads: int) -> Tensor:
    if torch.onnx.is_in_onnx_export():  # the runtime's own operator splits the heads without copying them
        return torch.onnx.ops.attention(queries, keys, values, q_num_heads=heads, kv_num_heads=heads)[0]
    by_head = [part.unflatten(-1, (heads, -1)).transpose(1, 2) for part in (queries, keys, values)]
    return functional.scaled_dot_product_attention(by_head[0], by_head[1], by_head[2]).transpose(1, 2).flatten(2)


@torch.no_grad()
def streamline(transformer: Any) -> None:
    """For export: fewer steps, and matrix products, which can run in integers, wherever there are weights."""
    if type(transformer.patch_embed) is PatchEmbed and not transformer.dynamic_img_size:
        transformer.patch_embed = _Patches(transformer.patch_embed)
    for block in transformer.blocks:
        for layer, scale in ((block.attn.proj, block.ls1), (block.mlp.fc2, block.ls2)):
            layer.weight.copy_(scale(layer.weight.T).T)
            layer.bias.copy_(scale(layer.bias))
        block.ls1, block.ls2 = nn.Identity(), nn.Identity()


class _Patches(nn.Module):
    def __init__(self, embedding: Any) -> None:
        super().__init__()
        self.side, self.across, self.norm = embedding.patch_size[0], embedding.grid_size[0], embedding.norm
        self.weight, self.bias = nn.Parameter(embedding.proj.weight.flatten(1).T.contiguous()), embedding.proj.bias

    def forward(self, pixels: Tensor) -> Tensor:
        cut, covered = (self.across, self.side), self.across * self.side
        patches = pixels[:, :, :covered, :covered].unflatten(3, cut).unflatten(2, cut).permute(0, 2, 4, 1, 3, 5)
        return self.norm(patches.flatten(3).flatten(1, 2) @ self.weight + (0 if self.bias is None else self.bias))


def is_plain(backbone: Any) -> bool:
    """Whether `class_token` computes all that this backbone does."""
    if type(backbone) is not VisionTransformer or backbone.global_pool != "token":
        return False
    block: Any = backbone.blocks[0]
    extras = backbone.fc_norm, block.attn.q_norm, block.attn.norm, block.mlp.norm
    return type(block) is Block and all(type(extra) is nn.Identity for extra in extras)
