"""Writes a float graph as ncnn's .param text and .bin weights.

ncnn has no batch axis, so every tensor must begin with an axis of 1, which is left out.
"""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np

from ...errors import UnsupportedError
from .. import operators as ops
from ..graph import Array, Graph, Operator, Shape
from ..passes.layout import arranged
from ..passes.orders import CHANNELS_FIRST
from ..passes.simplify import simplified

MAGIC = "7767517"
_FLOAT32_TAG = bytes(4)  # comes before a kernel, which could be stored in other types
_ARRAY_KEYS = -23300  # the key of an array counts down from here
_LONGEST_NAME = 200
_BINARY = ("ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "POW")  # by ncnn's number for each
_UNARY = {"ABS": 0, "NEG": 1, "FLOOR": 2, "SQUARE": 4, "SQRT": 5, "RSQRT": 6, "EXP": 7, "LOG": 8}
_Parameters = dict[int, Any]


@dataclass
class _Layer:
    kind: str
    inputs: list[str]
    outputs: list[str]
    parameters: _Parameters = field(default_factory=dict)
    kernel: Array | None = None
    plain: Array | None = None  # a bias or a constant


def write(graph: Graph) -> tuple[str, bytes]:
    layers = _with_splits(_Writer(graph).layers, graph.outputs)
    lines = [MAGIC, f"{len(layers)} {sum(len(layer.outputs) for layer in layers)}"]
    weights = []
    for number, layer in enumerate(layers):
        counts = [layer.kind, f"layer{number}", str(len(layer.inputs)), str(len(layer.outputs))]
        blobs = map(blob_name, layer.inputs + layer.outputs)
        lines.append(" ".join([*counts, *blobs, *(_text(*p) for p in layer.parameters.items())]))
        for tag, values in ((_FLOAT32_TAG, layer.kernel), (b"", layer.plain)):
            if values is not None:
                weights += [tag, values.astype("<f4").tobytes()]
    return "\n".join(lines) + "\n", b"".join(weights)


def check(graph: Graph) -> None:
    """Raises UnsupportedError if it can't be written."""
    _Writer(graph)


def blob_name(name: str) -> str:
    """A tensor's own name, unless the format can't hold it."""
    kept = re.sub(r"[^!-~]", "_", name)[:_LONGEST_NAME]
    return name if kept == name else f"{kept}#{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _text(key: int, value: Any) -> str:
    def number(one: Any) -> str:
        return f"{one:.8e}" if isinstance(one, float) else str(int(one))

    if isinstance(value, list):
        return f"{_ARRAY_KEYS - key}={','.join(map(number, [len(value), *value]))}"
    return f"{key}={number(value)}"


def _with_splits(layers: list[_Layer], outputs: tuple[str, ...]) -> list[_Layer]:
    """A blob may have only one reader, and an output none. Outputs come last, in their order."""
    for layer in layers:
        layer.inputs, layer.outputs = (
            [f"{name}/made" if name in outputs else name for name in names]
            for names in (layer.inputs, layer.outputs)
        )
    layers = [*layers, *(_Layer("Split", [f"{name}/made"], [name]) for name in outputs)]
    readers = Counter(name for layer in layers for name in layer.inputs)
    copies: dict[str, list[str]] = {}
    ordered = []
    for layer in layers:
        layer.inputs = [copies[name].pop() if name in copies else name for name in layer.inputs]
        ordered.append(layer)
        if readers[name := layer.outputs[0]] > 1:
            copies[name] = [f"{name}/copy{number}" for number in range(readers[name])]
            ordered.append(_Layer("Split", [name], list(copies[name])))
    return ordered


def _sides(shape: Shape) -> _Parameters:
    keys = {1: (0,), 2: (1, 0), 3: (2, 1, 0), 4: (2, 11, 1, 0)}[len(shape) - 1]
    return dict(zip(keys, shape[1:], strict=True))


class _Writer:
    def __init__(self, graph: Graph) -> None:
        graph = arranged(simplified(graph), CHANNELS_FIRST)
        self.tensors = graph.tensors
        self.layers: list[_Layer] = []
        for operator in graph.operators:
            self._check(operator, graph)
            self._output = operator.outputs[0]
            _WRITERS[operator.kind](self, operator)
            if fused := ops.activation(operator):
                self._activate(fused)
            self.layers[-1].outputs = [self._output]
        sides = {name: _sides(self.shape(name)) for name in graph.inputs}
        self.layers[:0] = [_Layer("Input", [], [name], sides[name]) for name in graph.inputs]

    def layer(
        self, kind: str, inputs: list[str], how: _Parameters | None = None, **weights: Array | None
    ) -> str:
        name = f"{self._output}/step{len(self.layers)}"
        self.layers.append(_Layer(kind, inputs, [name], how or {}, **weights))
        return name

    def read(self, name: str, rank: int) -> str:
        """A constant gets the rank of what it meets, since ncnn broadcasts by other rules."""
        tensor = self.tensors[name]
        shape = (1,) * (rank - len(tensor.shape)) + tensor.shape
        if shape[0] != 1 or (tensor.data is None and shape != tensor.shape):
            raise UnsupportedError("broadcasting between ranks")
        if tensor.data is None:
            return name
        return self.layer("MemoryData", [], _sides(shape), plain=tensor.data)

    def shape(self, name: str) -> Shape:
        return self.tensors[name].shape

    def operand(self, operator: Operator, position: int) -> Array:
        return ops.operand(operator, position, self.tensors)

    def bias(self, operator: Operator, position: int) -> Array | None:
        return self.operand(operator, position) if operator.input(position) else None

    def _check(self, operator: Operator, graph: Graph) -> None:
        if operator.kind not in _WRITERS:
            raise UnsupportedError(operator.kind)
        live = [name for name in operator.sources if self.tensors[name].data is None]
        either = operator.kind in (*_BINARY, "CONCATENATION")
        if not live or not (either or live == [ops.data_input(operator)]):
            raise UnsupportedError(f"{operator.kind} with a computed operand")
        for name in (*live, *operator.outputs):
            tensor, fed = self.tensors[name], operator.kind == "CAST" and name in graph.inputs
            if tensor.dtype != np.float32 and not fed:  # whoever fills an input converts it
                raise UnsupportedError(f"{tensor.dtype} {operator.kind}")
            if not 2 <= len(tensor.shape) <= 5 or tensor.shape[0] != 1:
                raise UnsupportedError(f"{operator.kind} with a batch axis other than 1")

    def _activate(self, kind: str) -> None:
        last = self.layers[-1]
        if last.kernel is None or kind == "TANH":
            _activation(self, kind, last.outputs[0])
        else:
            last.parameters |= {9: 3, 10: list(ops.CLIPS[kind])} if kind in ops.CLIPS else {9: 1}


def _activation(w: _Writer, kind: str, source: str) -> None:
    if kind in ops.CLIPS:
        w.layer("Clip", [source], dict(enumerate(ops.CLIPS[kind])))
    else:
        w.layer({"RELU": "ReLU", "TANH": "TanH", "LOGISTIC": "Sigmoid"}[kind], [source])


def _convolution(w: _Writer, op: Operator) -> None:
    window, kernel, source = ops.Window.of(op, w.tensors), w.operand(op, 1), ops.data_input(op)
    _, channels, *sides = w.shape(source)
    kind, bias, pads = "Convolution", w.bias(op, 2), window.pads(*sides)
    kernel = kernel.transpose((3, 0, 1, 2) if op.kind == "DEPTHWISE_CONV_2D" else (0, 3, 1, 2))
    how: _Parameters = {0: len(kernel), 5: bias is not None, 6: kernel.size}
    if (groups := channels // kernel.shape[1]) > 1:
        kind, how[7] = "ConvolutionDepthWise", groups
    w.layer(kind, [source], how | _window(window, pads), kernel=kernel, plain=bias)


def _deconvolution(w: _Writer, op: Operator) -> None:
    window, source, bias = ops.Window.of(op, w.tensors), ops.data_input(op), w.bias(op, 3)
    pads, (down, across) = ops.trimming(window, w.shape(source)[2:], w.shape(op.outputs[0])[2:])
    kernel = w.operand(op, 1).transpose(0, 3, 1, 2)
    how = {0: len(kernel), 5: bias is not None, 6: kernel.size, 18: across, 19: down}
    w.layer("Deconvolution", [source], how | _window(window, pads), kernel=kernel, plain=bias)


def _window(window: ops.Window, pads: tuple[int, ...]) -> _Parameters:
    values = (*window.size, *window.dilation, *window.stride, *pads)
    return dict(zip((11, 1, 12, 2, 13, 3, 14, 4, 16, 15), values, strict=True))


def _connected(w: _Writer, op: Operator) -> None:
    kernel, bias, shape = w.operand(op, 1), w.bias(op, 2), w.shape(op.sources[0])
    if op.options.get("weightsFormat") or math.prod(shape) != kernel.shape[1]:
        raise UnsupportedError("FULLY_CONNECTED on several rows")
    how = {0: len(kernel), 1: bias is not None, 2: kernel.size}
    row = w.layer("InnerProduct", op.sources[:1], how, kernel=kernel, plain=bias)
    w.layer("Reshape", [row], _sides(w.shape(op.outputs[0])))


def _pool(w: _Writer, op: Operator) -> None:
    window = ops.Window.of(op, w.tensors)
    values = (*window.size, *window.stride, *window.pads(*w.shape(op.sources[0])[2:]))
    how = dict(zip((11, 1, 12, 2, 13, 3, 15, 14), values, strict=True))
    # In mode 0 an average leaves the padding out, as TFLite's does; in mode 1 no window is added.
    mode = int(window.padding == ops.VALID or op.kind == "MAX_POOL_2D")
    w.layer("Pooling", op.sources[:1], {0: op.kind == "AVERAGE_POOL_2D", 5: mode} | how)


def _resize(w: _Writer, op: Operator) -> None:
    (height, width), nearest = w.operand(op, 1), op.kind == "RESIZE_NEAREST_NEIGHBOR"
    grid = ops.sampling(op, w.shape(op.sources[0])[2:], (height, width))
    if nearest != (grid == "asymmetric"):
        raise UnsupportedError(f"{op.kind} on the {grid} grid")
    how = {0: 1 if nearest else 2, 3: height, 4: width, 6: grid == "align_corners"}
    w.layer("Interp", op.sources[:1], how)


def _pad(w: _Writer, op: Operator) -> None:
    if len(pads := w.operand(op, 1)) != 4:
        raise UnsupportedError(f"{op.kind} of {len(pads)} axes")
    how = dict(zip((7, 8, 0, 1, 2, 3), pads[1:].flat, strict=True))
    w.layer("Padding", op.sources[:1], how | {5: ops.fill(op, w.tensors)})


def _slice(w: _Writer, op: Operator) -> None:
    starts, ends, steps = ops.plain_limits(op, w.tensors)
    if max(steps) > 1:
        raise UnsupportedError("STRIDED_SLICE in steps")
    w.layer("Crop", op.sources[:1], {9: starts[1:], 10: ends[1:], 11: [*range(len(ends) - 1)]})


def _reduce(w: _Writer, op: Operator) -> None:
    axes = [axis - 1 for axis in ops.axes(op, w.tensors)]
    if axes[0] < 0:
        raise UnsupportedError(f"{op.kind} over the batch")
    how = {0: {"SUM": 0, "MEAN": 3, "REDUCE_MAX": 4}[op.kind], 1: 0, 3: axes, 5: 1}
    w.layer("Reduction", op.sources[:1], how | {4: op.options.get("keepDims", False)})


def _transpose(w: _Writer, op: Operator) -> None:
    batch, *order = w.operand(op, 1).tolist()
    if batch:
        raise UnsupportedError("TRANSPOSE of the batch")
    number = [*permutations(sorted(order))].index(tuple(order))  # as ncnn numbers them
    w.layer("Permute", op.sources[:1], {0: number})


def _joining(w: _Writer, op: Operator) -> None:
    rank = len(w.shape(op.outputs[0]))
    inputs = [w.read(name, rank) for name in op.sources]
    if op.kind == "CONCATENATION":
        w.layer("Concat", inputs, {0: op.options.get("axis", 0) % rank - 1})
    else:
        w.layer("BinaryOp", inputs, {0: _BINARY.index(op.kind)})


def _prelu(w: _Writer, op: Operator) -> None:
    slopes, source = w.read(op.sources[1], len(w.shape(op.sources[0]))), op.sources[0]
    below = w.layer("BinaryOp", [source], {0: _BINARY.index("MINIMUM"), 1: 1, 2: 0.0})
    scaled = w.layer("BinaryOp", [below, slopes], {0: _BINARY.index("MUL")})
    w.layer("BinaryOp", [w.layer("ReLU", [source]), scaled])


def _softmax(w: _Writer, op: Operator) -> None:
    logits = op.sources[0]
    if (beta := op.options.get("beta", 1.0)) != 1:
        logits = w.layer("BinaryOp", [logits], {0: _BINARY.index("MUL"), 1: 1, 2: beta})
    w.layer("Softmax", [logits], {0: len(w.shape(op.sources[0])) - 2, 1: 1})


def _single(kind: str, how: Callable[[_Writer, Operator], _Parameters]) -> Any:
    return lambda w, op: w.layer(kind, op.sources[:1], how(w, op))


_WRITERS: dict[str, Callable[[_Writer, Operator], object]] = {
    **dict.fromkeys(
        ("RELU", "TANH", "LOGISTIC", *ops.CLIPS),
        lambda w, op: _activation(w, op.kind, op.sources[0]),
    ),
    **dict.fromkeys(_UNARY, _single("UnaryOp", lambda w, op: {0: _UNARY[op.kind]})),
    **dict.fromkeys((*_BINARY, "CONCATENATION"), _joining),
    **dict.fromkeys(ops.CONVOLUTIONS, _convolution),
    **dict.fromkeys(ops.POOLS, _pool),
    **dict.fromkeys(ops.RESIZES, _resize),
    **dict.fromkeys(ops.PADS, _pad),
    **dict.fromkeys(ops.REDUCTIONS, _reduce),
    "CAST": _single("Noop", lambda w, op: {}),
    "DEPTH_TO_SPACE": _single("PixelShuffle", lambda w, op: {0: op.options["blockSize"], 1: 1}),
    "ELU": _single("ELU", lambda w, op: {0: 1.0}),
    "FULLY_CONNECTED": _connected,
    "HARD_SWISH": _single("HardSwish", lambda w, op: {0: 1 / 6, 1: 0.5}),
    "LEAKY_RELU": _single("ReLU", lambda w, op: {0: op.options["alpha"]}),
    "PRELU": _prelu,
    "RESHAPE": _single("Reshape", lambda w, op: _sides(w.shape(op.outputs[0]))),
    "SOFTMAX": _softmax,
    "SPACE_TO_DEPTH": _single("Reorg", lambda w, op: {0: op.options["blockSize"], 1: 1}),
    "STRIDED_SLICE": _slice,
    "TRANSPOSE": _transpose,
    "TRANSPOSE_CONV": _deconvolution,
}
