"""Says the float operators that have no kernel, or a slow one, in terms of others."""

import struct
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import UnsupportedError
from ..graph import Array, Graph, Operator
from ..graph import operators as ops
from ..graph.building import Builder
from .misfits import blaming, require

_MOST_GROUPS = 64
_MOST_STRIDE = 64
_LEAST_SEPARATED = 5
_POWERS = {2.0: "SQUARE", 0.5: "SQRT", -0.5: "RSQRT"}


def expanded(graph: Graph) -> Graph:
    """Takes a checked graph with float32 weights."""
    net = Builder(graph)
    for operator in graph.operators:
        rule = _RULES.get(operator.kind)
        is_float = rule and graph.tensors[operator.outputs[0]].dtype == np.float32
        with blaming(operator):
            if rule and is_float and (made := rule(net, operator)):
                require(net.shape(made) == net.shape(operator.outputs[0]))
                net.rename_last(made, operator.outputs[0])
            else:
                net.operators.append(operator)
    return net.finish()


def _grouped(net: Builder, conv: Operator) -> str | None:
    source, kernel = conv.sources[0], ops.operand(conv, 1, net.tensors)
    depth, shape = kernel.shape[3], net.shape(source)
    if (groups := shape[3] // depth) == 1:
        return None
    if groups > _MOST_GROUPS or len(kernel) % groups:
        raise UnsupportedError(f"CONV_2D in {groups} groups")
    parts = []
    pairs = zip(np.split(kernel, groups), np.split(_bias(net, conv, 2), groups), strict=True)
    for at, weights in enumerate(pairs):
        own = net.part(source, (0, 0, 0, at * depth), (*shape[:3], (at + 1) * depth))
        parts.append(net.op("CONV_2D", own, *weights, **conv.options))
    return net.op("CONCATENATION", *parts, axis=3)


def _transposed(net: Builder, conv: Operator) -> str:
    """Each phase of the output is a plain convolution, by every stride-th tap in reverse."""
    source, kernel = ops.data_input(conv), ops.operand(conv, 1, net.tensors)
    window, shape = ops.Window.of(conv, net.tensors), net.shape(conv.outputs[0])
    require(min(window.stride) > 0 and max(window.stride) <= _MOST_STRIDE)
    (down, across), (count, *size, depth) = window.stride, kernel.shape
    trims, extras = ops.trimming(window, net.shape(source)[1:3], shape[1:3])
    high, wide = taps = [-(-side // step) for side, step in zip(size, window.stride, strict=True)]
    kernel = np.pad(
        kernel, [(0, 0), (0, high * down - size[0]), (0, wide * across - size[1]), (0, 0)]
    )
    phases = kernel.reshape(count, high, down, wide, across, depth)[:, ::-1, :, ::-1]
    phases = phases.transpose(2, 4, 0, 1, 3, 5).reshape(-1, high, wide, depth)
    more = [-(-max(extra, 0) // step) for extra, step in zip(extras, window.stride, strict=True)]
    source = net.padded(
        source, [(n - 1, n - 1 + extra) for n, extra in zip(taps, more, strict=True)]
    )
    how: dict[str, Any] = {"padding": ops.VALID, ops.FUSED: conv.options.get(ops.FUSED, 0)}
    bias = np.tile(_bias(net, conv, 3), down * across)
    made = net.op("CONV_2D", source, phases, bias, strideH=1, strideW=1, **how)
    batch, rows, columns, _ = net.shape(made)
    if down != across:
        made = net.turned(net.reshaped(made, (batch * rows, columns, down, -1)), (0, 2, 1, 3))
        made = net.reshaped(made, (batch, rows * down, columns * across, count))
    elif down > 1:
        made = net.op("DEPTH_TO_SPACE", made, blockSize=down)
    starts = (0, *trims[:2], 0)
    return net.part(made, starts, np.add(starts, shape).tolist())


def _mediapipe_transposed(net: Builder, conv: Operator) -> str:
    """Its options are the runtime's struct, which counts paddings from 1."""
    padding, across, down = struct.unpack_from("<3i", conv.options["flexbuffer"])
    options = {"padding": padding - 1, "strideH": down, "strideW": across}
    source, kernel, bias = conv.sources
    inputs = (net.constant("shape", net.shape(conv.outputs[0])), kernel, source, bias)
    return _transposed(net, replace(conv, kind="TRANSPOSE_CONV", inputs=inputs, options=options))


def _separated(net: Builder, pool: Operator) -> str | None:
    """The largest of a wide window is the largest of its rows' largest."""
    if min(ops.Window.of(pool, net.tensors).size) < _LEAST_SEPARATED:
        return None
    rows = net.op(pool.kind, pool.sources[0], **{**pool.options, "filterHeight": 1, "strideH": 1})
    return net.op(pool.kind, rows, **{**pool.options, "filterWidth": 1, "strideW": 1})


def _matrices(net: Builder, product: Operator) -> str | None:
    """The kernel takes neither side transposed. One constant matrix makes it a dense layer."""
    (left, right), flags = product.sources, [product.options.get(f"adj{side}") for side in "XY"]
    left = _flipped(net, left) if flags[0] else left
    weights = net.tensors[right].data
    if weights is not None and weights.ndim == 2 and weights.dtype == np.float32:
        return net.op("FULLY_CONNECTED", left, weights if flags[1] else weights.T, keepNumDims=True)
    return net.op("BATCH_MATMUL", left, _flipped(net, right) if flags[1] else right)


def _flipped(net: Builder, name: str) -> str:
    *outer, rows, columns = range(len(net.shape(name)))
    return net.turned(name, (*outer, columns, rows))


def _power(net: Builder, power: Operator) -> str | None:
    base, exponents = power.sources[0], net.tensors[power.sources[1]].data
    if exponents is None or exponents.size > 1 or net.shape(base) != net.shape(power.outputs[0]):
        return None
    if exponents.item() == 3:
        return net.op("MUL", net.op("SQUARE", base), base)
    return net.op(kind, base) if (kind := _POWERS.get(exponents.item())) else None


def _bias(net: Builder, layer: Operator, position: int) -> Array:
    if layer.input(position):
        return ops.operand(layer, position, net.tensors)
    return np.zeros(net.shape(layer.outputs[0])[-1], np.float32)


_RULES: dict[str, Callable[[Builder, Operator], str | None]] = {
    "BATCH_MATMUL": _matrices,
    "CONV_2D": _grouped,
    ops.MEDIAPIPE_TRANSPOSE_CONV: _mediapipe_transposed,
    "MAX_POOL_2D": _separated,
    "POW": _power,
    "SQUARED_DIFFERENCE": lambda net, op: net.op("SQUARE", net.op("SUB", *op.sources)),
    "TRANSPOSE_CONV": _transposed,
}
