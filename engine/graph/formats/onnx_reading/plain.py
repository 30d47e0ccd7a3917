"""ONNX's operators that take their axes in any order."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from onnx import helper

from ....errors import UnsupportedError
from ... import operators as ops
from .net import Net, Node

# A model that uses these does so on its shapes, as a rule, and they are then worked out at once.
OF_SHAPES = ("Constant", "ConstantOfShape", "Erf", "Range", "Shape", "Split")
_UNARY = {
    name: name.upper() for name in ("Abs", "Exp", "Floor", "Log", "Neg", "Relu", "Sqrt", "Tanh")
}
_UNARY |= {"HardSwish": "HARD_SWISH", "Sigmoid": "LOGISTIC"}
_BINARY = {name: name.upper() for name in ("Add", "Div", "Mul", "Pow", "Sub")}
_BINARY |= {"Max": "MAXIMUM", "Min": "MINIMUM", "PRelu": "PRELU", "Sum": "ADD"}
_REDUCTIONS = {"ReduceMax": "REDUCE_MAX", "ReduceMean": "MEAN", "ReduceSum": "SUM"}
_GLOBAL_POOLS = {"GlobalAveragePool": "MEAN", "GlobalMaxPool": "REDUCE_MAX"}
_CLIPS = {limits: kind for kind, limits in ops.CLIPS.items() if kind != "RELU_0_TO_1"}
_INT64 = 4  # It is the schema's TensorType.
_EPSILON = 1e-5


def splits(net: Net, node: Node, count: int) -> Iterator[tuple[list[int], list[int]]]:
    """Yields each part's starts and ends."""
    shape, axis = net.shape(node.inputs[0]), node.options.get("axis", 0)
    sizes = net.operand(node, 1, "split", [-(-shape[axis] // count)] * count)
    for start, end in pairwise([0, *accumulate(map(int, sizes))]):
        starts, ends = [0] * len(shape), list(shape)
        starts[axis], ends[axis] = start, min(end, shape[axis])
        yield starts, ends


def _binary(net: Net, node: Node) -> str:
    if "axis" in node.options or any(net.tensors[n].dtype != np.float32 for n in node.inputs):
        raise UnsupportedError(f"{node.kind} on other types than float32, or along an axis")
    return reduce(lambda a, b: net.op(_BINARY[node.kind], a, b), node.inputs)


def _clipped(net: Net, source: str, low: float, high: float) -> str:
    if kind := _CLIPS.get((low, high)):
        return net.op(kind, source)
    source = net.op("MAXIMUM", source, low) if math.isfinite(low) else source
    return net.op("MINIMUM", source, high) if math.isfinite(high) else source


def _clip(net: Net, node: Node) -> str:
    ends = net.operand(node, 1, "min", -math.inf), net.operand(node, 2, "max", math.inf)
    return _clipped(net, node.inputs[0], *(float(np.ravel(end)[0]) for end in ends))


def _hard_sigmoid(net: Net, node: Node) -> str:
    """By way of RELU6, which the layer before can take in, with the gain and the shift."""
    gain, shift = 6 * node.options.get("alpha", 0.2), 6 * node.options.get("beta", 0.5)
    level = net.op("ADD", net.op("MUL", node.inputs[0], gain), shift)
    return net.op("MUL", net.op("RELU6", level), 1 / 6)


def _elu(net: Net, node: Node) -> str:
    if node.options.get("alpha", 1) != 1:
        raise UnsupportedError("Elu with an alpha")
    return net.op("ELU", node.inputs[0])


def _batch_norm(net: Net, node: Node) -> str:
    source, (scale, bias, mean, variance) = (
        node.inputs[0],
        (net.operand(node, n) for n in range(1, 5)),
    )
    gain = scale / np.sqrt(variance + np.float32(node.options.get("epsilon", _EPSILON)))
    each = (-1, *[1] * (len(net.shape(source)) - 2))
    return net.op(
        "ADD", net.op("MUL", source, gain.reshape(each)), (bias - mean * gain).reshape(each)
    )


def _normalised(net: Net, node: Node) -> str:
    source, is_layer = node.inputs[0], node.kind == "LayerNormalization"
    rank = len(net.shape(source))
    axes = list(range(node.options.get("axis", -1) % rank if is_layer else 2, rank))
    centred = net.op("SUB", source, net.op("MEAN", source, axes, keepDims=True))
    variance = net.op("MEAN", net.op("SQUARE", centred), axes, keepDims=True)
    inverse = net.op("RSQRT", net.op("ADD", variance, node.options.get("epsilon", _EPSILON)))
    made = net.op("MUL", centred, inverse)
    for position, kind in ((1, "MUL"), (2, "ADD")):
        if (values := net.operand(node, position)) is not None:
            made = net.op(kind, made, values if is_layer else values.reshape(-1, *[1] * len(axes)))
    return made


def _reduced(net: Net, node: Node) -> str:
    source, rank = node.inputs[0], len(net.shape(node.inputs[0]))
    if node.kind in _GLOBAL_POOLS:
        return net.op(_GLOBAL_POOLS[node.kind], source, list(range(2, rank)), keepDims=True)
    axes = list(net.operand(node, 1, "axes", []))
    if not axes and node.options.get("noop_with_empty_axes"):
        return source
    keeps = bool(node.options.get("keepdims", 1))
    return net.op(_REDUCTIONS[node.kind], source, axes or list(range(rank)), keepDims=keeps)


def _gemm(net: Net, node: Node) -> str:
    flags: dict[str, Any] = {
        "adjX": bool(node.options.get("transA")),
        "adjY": bool(node.options.get("transB")),
    }
    made = _product(net, *node.inputs[:2], **flags)
    if (gain := node.options.get("alpha", 1.0)) != 1:
        made = net.op("MUL", made, gain)
    bias = net.operand(node, 2)
    return made if bias is None else net.op("ADD", made, bias * node.options.get("beta", 1))


def _product(net: Net, left: str, right: str, **flags: Any) -> str:
    if min(len(net.shape(left)), len(net.shape(right))) < 2:
        raise UnsupportedError("MatMul of a vector")
    if (weights := net.value(right)) is not None and weights.ndim == 2 and not flags.get("adjX"):
        kernel = weights if flags.get("adjY") else weights.T
        return net.op(
            "FULLY_CONNECTED", left, kernel, np.zeros_like(kernel[:, 0]), keepNumDims=True
        )
    return net.op("BATCH_MATMUL", left, right, **flags)


def _softmax(net: Net, node: Node) -> str:
    """Before set 13, it takes all the axes from its own on as one."""
    source, shape = node.inputs[0], net.shape(node.inputs[0])
    axis = node.options.get("axis", 1 if net.opset < 13 else -1) % len(shape)
    if net.opset < 13 or axis == len(shape) - 1:
        rows = net.reshaped(source, (*shape[:axis], -1))
        return net.reshaped(net.op("SOFTMAX", rows, beta=1.0), shape)
    order = list(range(len(shape)))
    order[axis], order[-1] = order[-1], axis
    return net.turned(net.op("SOFTMAX", net.turned(source, order), beta=1.0), order)


def _reshaped(net: Net, node: Node) -> str:
    source, shape = node.inputs[0], net.shape(node.inputs[0])
    blank = np.broadcast_to(np.False_, shape)
    if node.kind == "Reshape":
        sides = [int(side) or shape[at] for at, side in enumerate(net.operand(node, 1))]
    elif node.kind == "Flatten":
        sides = [math.prod(shape[: node.options.get("axis", 1)]), -1]
    else:
        axes = tuple(net.operand(node, 1, "axes", ()))
        made = (
            blank.squeeze(axes or None) if node.kind == "Squeeze" else np.expand_dims(blank, axes)
        )
        sides = list(made.shape)
    return net.reshaped(source, sides)


def _slice(net: Net, node: Node) -> str:
    shape, starts, ends = (
        net.shape(node.inputs[0]),
        net.operand(node, 1, "starts"),
        net.operand(node, 2, "ends"),
    )
    axes, steps = (
        net.operand(node, 3, "axes", range(len(ends))),
        net.operand(node, 4, "", [1] * len(ends)),
    )
    ranges = [range(side) for side in shape]
    for axis, *limits in zip(axes, starts, ends, steps, strict=True):
        ranges[axis] = ranges[axis][slice(*map(int, limits))]
    if any(one.step < 0 or not one for one in ranges):
        raise UnsupportedError("a backward or empty Slice")
    given = ([getattr(one, limit) for one in ranges] for limit in ("start", "stop", "step"))
    return net.op("STRIDED_SLICE", node.inputs[0], *given)


def _pad(net: Net, node: Node) -> str:
    widths = np.reshape(net.operand(node, 1, "pads"), (2, -1)).T
    if node.word("mode", "constant") != "constant" or node.input(3) or widths.min() < 0:
        raise UnsupportedError("Pad that mirrors, repeats, trims or names its axes")
    fill = float(np.sum(net.operand(node, 2, "value", 0)))
    return net.op("PADV2" if fill else "PAD", node.inputs[0], widths.tolist(), *[fill] * bool(fill))


def _gather(net: Net, node: Node) -> str:
    source, axis = node.inputs[0], node.options.get("axis", 0) % len(net.shape(node.inputs[0]))
    if (indices := net.value(node.inputs[1])) is None:
        return net.op("GATHER", *node.inputs, axis=axis)
    return net.op(
        "GATHER", source, np.asarray(indices % net.shape(source)[axis], np.int32), axis=axis
    )


def _arg_max(net: Net, node: Node) -> str:
    if node.options.get("select_last_index"):
        raise UnsupportedError("ArgMax of the last index")
    shape, axis = list(net.shape(node.inputs[0])), node.options.get("axis", 0)
    made = net.op("ARG_MAX", node.inputs[0], [axis], dtype=np.int64, outputType=_INT64)
    shape[axis] = 1
    return net.reshaped(made, shape) if node.options.get("keepdims", 1) else made


def _cast(net: Net, node: Node) -> str:
    source, dtype = node.inputs[0], helper.tensor_dtype_to_np_dtype(node.options["to"])
    if dtype.name not in ("float32", "int32", "int64", "uint8"):
        raise UnsupportedError(f"Cast to {dtype}")
    return source if net.tensors[source].dtype == dtype else net.op("CAST", source, dtype=dtype)


def _same(net: Net, node: Node) -> str:
    if net.operand(node, 2):
        raise UnsupportedError("Dropout in training")
    return node.inputs[0]


def _transpose(net: Net, node: Node) -> str:
    backwards = range(len(net.shape(node.inputs[0])))[::-1]
    return net.turned(node.inputs[0], node.options.get("perm", backwards))


RULES: dict[str, Callable[[Net, Node], str]] = {
    **dict.fromkeys(_UNARY, lambda net, node: net.op(_UNARY[node.kind], node.inputs[0])),
    **dict.fromkeys(_BINARY, _binary),
    **dict.fromkeys((*_REDUCTIONS, *_GLOBAL_POOLS), _reduced),
    **dict.fromkeys(("Flatten", "Reshape", "Squeeze", "Unsqueeze"), _reshaped),
    **dict.fromkeys(("InstanceNormalization", "LayerNormalization"), _normalised),
    **dict.fromkeys(("Dropout", "Identity"), _same),
    "ArgMax": _arg_max,
    "BatchNormalization": _batch_norm,
    "Cast": _cast,
    "Clip": _clip,
    "Concat": lambda net, node: net.op("CONCATENATION", *node.inputs, axis=node.options["axis"]),
    "Elu": _elu,
    "Gather": _gather,
    "Gelu": lambda net, node: net.op(
        "GELU", node.inputs[0], approximate=node.word("approximate", "none") == "tanh"
    ),
    "Gemm": _gemm,
    "HardSigmoid": _hard_sigmoid,
    "LeakyRelu": lambda net, node: net.op(
        "LEAKY_RELU", node.inputs[0], alpha=node.options.get("alpha", 0.01)
    ),
    "MatMul": lambda net, node: _product(net, *node.inputs),
    "Pad": _pad,
    "Reciprocal": lambda net, node: net.op("DIV", 1.0, node.inputs[0]),
    "Slice": _slice,
    "Softmax": _softmax,
    "Transpose": _transpose,
}
