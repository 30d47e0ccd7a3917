"""Turns a trained network into the engine's graph, and loads such a graph back to train on."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import fx, nn

from ...engine.graph import Graph, Operator, Tensor
from .networks import Conv, Join, Logits, Pool, Up

INPUT = "image"
_SAME, _RELU = 0, 1  # TFLite's Padding and ActivationFunctionType
_LAYERS = (Conv, Up, Logits)
_LEAST_ROUNDED = 12_000  # weights in a layer


class _Tracer(fx.Tracer):
    def is_leaf_module(self, m: nn.Module, module_qualified_name: str) -> bool:
        return isinstance(m, (*_LAYERS, Join, Pool))


def to_graph(network: nn.Module, height: int, width: int) -> Graph:
    """The network with batch norm folded in, taking uint8. Outputs keep their layers' names."""
    first = next(layer for layer in network.modules() if isinstance(layer, Conv))
    builder = _Builder((1, height, width, first.conv.in_channels))
    names: dict[Any, str] = {}
    *nodes, result = _Tracer().trace(network.eval()).nodes
    for node in nodes:
        sources = [names[source] for source in node.args]
        if node.op == "placeholder":
            names[node] = builder.pixels
        elif node.target is operator.add:
            names[node] = builder.add(f"{sources[1]}/sum", sources[0], sources[1])
        else:
            names[node] = builder.layer(node.target, network.get_submodule(node.target), *sources)
    outputs = tuple(names[node] for node in result.args[0].values())
    return Graph(builder.tensors, tuple(builder.operators), (INPUT,), outputs)


def rounded(graph: Graph) -> Graph:
    """Large layers keep only the digits that FP16 holds, so that the native backend halves them."""
    large = {
        name: replace(tensor, data=tensor.data.astype(np.float16).astype(np.float32))
        for name, tensor in graph.tensors.items()
        if tensor.data is not None and tensor.data.size >= _LEAST_ROUNDED
    }
    return replace(graph, tensors={**graph.tensors, **large})


@torch.no_grad()
def warm_start(
    network: nn.Module, graph: Graph, batch: torch.Tensor, rows: Mapping[str, Sequence[int | None]]
) -> None:
    """Loads an exported graph. `batch` gives batch norm the statistics that folding took away.

    For a last layer whose labels have changed, `rows` gives each label's row in the graph, or None
    for a new label, whose row stays as it is. So does a layer that the graph lacks.
    """
    reads_pixels = graph.operators[1].outputs[0]
    for name, layer in network.named_modules():
        if isinstance(layer, _LAYERS) and f"{name}/kernel" in graph.tensors:
            kernel, bias = (
                torch.tensor(graph.tensors[f"{name}/{n}"].data) for n in ("kernel", "bias")
            )
            if isinstance(layer, Logits):
                _load_rows(layer, kernel, bias, rows.get(name, range(len(bias))))
            else:
                _load(layer, kernel * (255 if name == reads_pixels else 1), bias)
    norms = [layer for layer in network.modules() if isinstance(layer, nn.BatchNorm2d)]
    hooks = [norm.register_forward_pre_hook(_adopt_statistics) for norm in norms]
    network.eval()(batch)
    for hook in hooks:
        hook.remove()


def average_with(network: nn.Module, earlier: Graph, share: float, batch: torch.Tensor) -> None:
    """Moves the network a `share` of the way back to its export from before the training.

    The mean keeps most of what each of the two is better at (Wortsman et al. 2022).
    """
    later = to_graph(network, *batch.shape[2:])
    means = {
        name: replace(now, data=(1 - share) * now.data + share * then)
        for name, now in later.tensors.items()
        if now.data is not None and (then := earlier.tensors[name].data) is not None
    }
    warm_start(network, replace(later, tensors={**later.tensors, **means}), batch, {})


def _load(layer: nn.Module, kernel: torch.Tensor, bias: torch.Tensor) -> None:
    target: Any = layer
    if isinstance(layer, Up):
        target.conv.weight.copy_(kernel.reshape(2, 2, -1, kernel.shape[-1]).permute(3, 2, 0, 1))
        target.conv.bias.copy_(bias[: len(bias) // 4])
    else:
        length = kernel.flatten(1).norm(dim=1).clamp(min=1e-6)  # the rates suit unit kernels
        target.conv.weight.copy_(kernel.permute(0, 3, 1, 2) / length.view(-1, 1, 1, 1))
        target.norm.weight.copy_(length)
        target.norm.bias.copy_(bias)


def _load_rows(
    layer: Any, kernel: torch.Tensor, bias: torch.Tensor, rows: Sequence[int | None]
) -> None:
    for at, row in enumerate(rows):
        if row is not None:
            layer.weight[at], layer.bias[at] = kernel[row].permute(2, 0, 1), bias[row]


def _adopt_statistics(norm: Any, inputs: tuple[torch.Tensor, ...]) -> None:
    """Restates weight * x + bias in terms of x's own mean and variance."""
    variance, mean = torch.var_mean(inputs[0], dim=(0, 2, 3))
    norm.running_mean.copy_(mean)
    norm.running_var.copy_(variance)
    norm.bias.add_(norm.weight * mean)
    norm.weight.mul_((variance + norm.eps).sqrt())


class _Builder:
    def __init__(self, shape: tuple[int, ...]) -> None:
        self.tensors = {INPUT: Tensor(shape, np.dtype(np.uint8))}
        self.operators: list[Operator] = []
        self.pixels = self._emit(Operator("CAST", (INPUT,), ("pixels",)), shape)

    @torch.no_grad()
    def layer(self, name: str, module: nn.Module, source: str, fine: str = "") -> str:
        layer: Any = module  # torch types its buffers as optional
        if isinstance(module, Join):
            return self.add(name, source, fine, _RELU)
        if isinstance(module, Pool):
            return self._pool(name, source)
        if isinstance(module, Up):
            kernel = layer.conv.weight.permute(2, 3, 1, 0).reshape(-1, 1, 1, layer.conv.in_channels)
            wide = self._conv(name, source, kernel, layer.conv.bias.repeat(4))
            return self.add(f"{name}/sum", self._depth_to_space(f"{name}/spread", wide), fine)
        if isinstance(module, Conv):
            gain = layer.norm.weight / (layer.norm.running_var + layer.norm.eps).sqrt()
            kernel = layer.conv.weight.permute(0, 2, 3, 1) * gain.view(-1, 1, 1, 1)
            bias = layer.norm.bias - layer.norm.running_mean * gain
            return self._conv(name, source, kernel, bias, layer.conv.stride[0], _RELU * layer.relu)
        return self._conv(name, source, layer.weight.permute(0, 2, 3, 1), layer.bias)

    def add(self, name: str, first: str, second: str, activation: int = 0) -> str:
        options = {"fusedActivationFunction": activation} if activation else {}
        addition = Operator("ADD", (first, second), (name,), "AddOptions", options)
        return self._emit(addition, self.tensors[first].shape)

    def _pool(self, name: str, source: str) -> str:
        _, height, width, channels = self.tensors[source].shape
        window = {"filterHeight": 3, "filterWidth": 3, "strideH": 2, "strideW": 2, "padding": _SAME}
        pool = Operator("MAX_POOL_2D", (source,), (name,), "Pool2DOptions", window)
        return self._emit(pool, (1, height // 2, width // 2, channels))

    def _conv(
        self, name: str, source: str, kernel: Any, bias: Any, stride: int = 1, activation: int = 0
    ) -> str:
        scale = 1 / 255 if source == self.pixels else 1
        inputs = (
            source,
            self._constant(f"{name}/kernel", (kernel * scale).numpy()),
            self._constant(f"{name}/bias", bias.detach().numpy()),
        )
        options = {"strideH": stride, "strideW": stride, "fusedActivationFunction": activation}
        conv = Operator("CONV_2D", inputs, (name,), "Conv2DOptions", {"padding": _SAME, **options})
        _, height, width, _ = self.tensors[source].shape
        return self._emit(conv, (1, height // stride, width // stride, len(bias)))

    def _depth_to_space(self, name: str, source: str) -> str:
        _, height, width, channels = self.tensors[source].shape
        spread = Operator(
            "DEPTH_TO_SPACE", (source,), (name,), "DepthToSpaceOptions", {"blockSize": 2}
        )
        return self._emit(spread, (1, 2 * height, 2 * width, channels // 4))

    def _constant(self, name: str, value: NDArray[np.float32]) -> str:
        self.tensors[name] = Tensor(value.shape, value.dtype, value.copy())
        return name

    def _emit(self, made: Operator, shape: tuple[int, ...]) -> str:
        self.operators.append(made)
        self.tensors[made.outputs[0]] = Tensor(shape, np.dtype(np.float32))
        return made.outputs[0]
