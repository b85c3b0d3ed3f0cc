"""A cheaper forward pass for a vision transformer, where only its class token is wanted."""

from typing import Any

import torch
from timm.models.vision_transformer import Block, VisionTransformer
from torch import Tensor, nn


def class_token(transformer: Any, pixels: Tensor) -> Tensor:
    """What timm's forward pass gives, in fewer steps and with no last block for the patches."""
    tokens = transformer.norm_pre(transformer._pos_embed(transformer.patch_embed(pixels)))
    for block in transformer.blocks:
        attention = block.attn
        parts = attention.qkv(block.norm1(tokens)).unflatten(-1, (3 * attention.num_heads, -1))
        queries, keys, values = parts.transpose(1, 2).chunk(3, dim=1)
        if block is transformer.blocks[-1]:
            tokens, queries = tokens[:, :1], queries[:, :, :1]
        weights = (queries @ keys.transpose(2, 3) * attention.scale).softmax(dim=-1)
        tokens = tokens + block.ls1(attention.proj((weights @ values).transpose(1, 2).flatten(2)))
        tokens = tokens + block.ls2(block.mlp(block.norm2(tokens)))
    return transformer.norm(tokens[:, 0])


@torch.no_grad()
def fold_layer_scales(transformer: Any) -> None:
    for block in transformer.blocks:
        for layer, scale in ((block.attn.proj, block.ls1), (block.mlp.fc2, block.ls2)):
            layer.weight.copy_(scale(layer.weight.T).T)
            layer.bias.copy_(scale(layer.bias))
        block.ls1, block.ls2 = nn.Identity(), nn.Identity()


def is_plain(backbone: Any) -> bool:
    """Whether `class_token` computes all that this backbone does."""
    if type(backbone) is not VisionTransformer or backbone.global_pool != "token":
        return False
    block: Any = backbone.blocks[0]
    extras = backbone.fc_norm, block.attn.q_norm, block.attn.norm, block.mlp.norm
    return type(block) is Block and all(type(extra) is nn.Identity for extra in extras)
