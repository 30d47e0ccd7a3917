"""Starts signnet from ResNet-18's first three stages, as timm trained them on ImageNet."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor

from ..networks import Block, Conv, SignNet

_MEANS = torch.tensor([0.485, 0.456, 0.406]).view(1, 3, 1, 1)  # of red, green and blue
_DEVIATIONS = torch.tensor([0.229, 0.224, 0.225]).view(1, 3, 1, 1)


@torch.no_grad()
def load_pretrained(network: SignNet, data: Path) -> None:
    weights = load_file(data / "resnet18/model.safetensors")
    # The stem takes over the scaling of ImageNet's pictures, and their order of colours.
    stem = weights["conv1.weight"] / _DEVIATIONS
    weights["bn1.running_mean"] += (stem * _MEANS).sum(dim=(1, 2, 3))
    first = next(layer for layer in network.modules() if isinstance(layer, Conv))
    _load(first, stem.flip(1), weights, "bn1")
    blocks = [block for block in network.modules() if isinstance(block, Block)]
    for at, block in enumerate(blocks):
        name = f"layer{at // 2 + 1}.{at % 2}"
        _load(block.first, weights[f"{name}.conv1.weight"], weights, f"{name}.bn1")
        _load(block.second, weights[f"{name}.conv2.weight"], weights, f"{name}.bn2")
        if block.shortcut:
            # SAME padding centres a strided 3x3 kernel on the last pixel of each 2x2 cell.
            kernel = torch.nn.functional.pad(weights[f"{name}.downsample.0.weight"], (1, 0, 1, 0))
            _load(block.shortcut, kernel, weights, f"{name}.downsample.1")


def _load(layer: Conv, kernel: Tensor, weights: dict[str, Tensor], norm: str) -> None:
    """Scales each kernel to unit length, which the learning rates suit."""
    length = kernel.flatten(1).norm(dim=1).clamp(min=1e-4)
    variance = (weights[f"{norm}.running_var"] + layer.norm.eps) / length**2 - layer.norm.eps
    layer.conv.weight.copy_(kernel / length.view(-1, 1, 1, 1))
    statistics = {
        "running_mean": weights[f"{norm}.running_mean"] / length,
        "running_var": variance.clamp(min=0),
        "weight": weights[f"{norm}.weight"],
        "bias": weights[f"{norm}.bias"],
    }
    layer.norm.load_state_dict(statistics, strict=False)
