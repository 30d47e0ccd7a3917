"""Writes a graph as ONNX. Quantised tensors are written in the quantise-dequantise form."""

import math
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from onnx import GraphProto, ModelProto, helper, numpy_helper

from ...errors import UnsupportedError
from .. import operators as ops
from ..draft import Draft
from ..graph import Array, Graph, Operator, Quantisation, Shape, Tensor
from ..passes.layout import arranged
from ..passes.orders import CHANNELS_FIRST
from ..passes.simplify import simplified

_OPSET = 14
_IR_VERSION = 7
_PLAIN = {
    **{
        kind: kind.title()
        for kind in ["ABS", "ADD", "DIV", "ELU", "EXP", "FLOOR", "LOG", "MUL", "NEG", "POW"]
    },
    **{kind: kind.title() for kind in ["RELU", "SQRT", "SUB", "TANH"]},
    **{"LOGISTIC": "Sigmoid", "MAXIMUM": "Max", "MINIMUM": "Min", "HARD_SWISH": "HardSwish"},
    **{"QUANTIZE": "Identity", "DEQUANTIZE": "Identity"},  # reading and writing do their work
}
_KERNEL_ORDER = {
    "CONV_2D": (0, 3, 1, 2),
    "DEPTHWISE_CONV_2D": (3, 0, 1, 2),
    "TRANSPOSE_CONV": (3, 0, 1, 2),
}


def write(graph: Graph) -> bytes:
    writer = _Writer(graph)
    inputs, outputs = (
        [_described(name, graph.tensors[name]) for name in names]
        for names in (graph.inputs, graph.outputs)
    )
    model = helper.make_model(
        helper.make_graph(writer.nodes, "main", inputs, outputs),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    # Protobuf merges messages that follow one another. As one, the weights are copied five times.
    constants = (numpy_helper.from_array(value, name) for name, value in writer.constants.items())
    parts = (ModelProto(graph=GraphProto(initializer=[constant])) for constant in constants)
    return b"".join(part.SerializeToString() for part in chain([model], parts))


def check(graph: Graph) -> None:
    """Raises UnsupportedError if it can't be written."""
    _Writer(graph)


def _described(name: str, tensor: Tensor) -> Any:
    kind = helper.np_dtype_to_tensor_dtype(tensor.dtype)
    return helper.make_tensor_value_info(name, kind, tensor.shape)


class _Writer:
    def __init__(self, graph: Graph) -> None:
        graph = arranged(simplified(graph), CHANNELS_FIRST)
        self._names, self.tensors = Draft(graph), graph.tensors
        self.nodes: list[Any] = []
        self.constants: dict[str, Array] = {}
        for operator in graph.operators:
            if operator.kind not in _WRITERS:
                raise UnsupportedError(operator.kind)
            self._output = operator.outputs[0]
            made = _WRITERS[operator.kind](self, operator)
            if fused := ops.activation(operator):
                made = _activation(self, fused, made)
            if (tensor := self.tensors[self._output]).quantisation:
                self.node("QuantizeLinear", made, *self._steps(tensor.quantisation, tensor.dtype))
            self.nodes[-1].output[0] = self._output

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        name = self._fresh(kind)
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, value: Any, dtype: Any = np.int64) -> str:
        name = self._fresh("constant")
        self.constants[name] = np.asarray(value, dtype)
        return name

    def read(self, name: str, order: Sequence[int] | None = None, raw: bool = False) -> str:
        """A tensor's real values. `order` transposes a constant."""
        tensor = self.tensors[name]
        if tensor.data is not None:
            name = self._fresh("weights") if order else name
            self.constants[name] = tensor.data.transpose(order) if order else tensor.data
        if raw or not (steps := tensor.quantisation):
            return name
        axis = order.index(steps.axis) if order else max(min(steps.axis, len(tensor.shape) - 1), 0)
        return self.node("DequantizeLinear", name, *self._steps(steps, tensor.dtype), axis=axis)

    def data(self, operator: Operator) -> str:
        return self.read(ops.data_input(operator))

    def shape(self, name: str) -> Shape:
        return self.tensors[name].shape

    def operand(self, operator: Operator, position: int) -> Array:
        return ops.operand(operator, position, self.tensors)

    def _steps(self, steps: Quantisation, dtype: np.dtype[Any]) -> tuple[str, str]:
        if dtype.name not in ("int8", "uint8", "int32"):
            raise UnsupportedError(f"{dtype} arithmetic")
        scale, zero_point = steps.scale.squeeze(), steps.zero_point.squeeze()
        return self.constant(scale, np.float32), self.constant(zero_point, dtype)

    def _fresh(self, what: str) -> str:
        return self._names.add(f"{self._output}/{what}", self.tensors[self._output])


def _activation(w: _Writer, kind: str, source: str) -> str:
    if kind in ops.CLIPS:
        return w.node("Clip", source, *(w.constant(end, np.float32) for end in ops.CLIPS[kind]))
    return w.node(_PLAIN[kind], source)


def _bias(w: _Writer, op: Operator, position: int) -> list[str]:
    return [w.read(name)] if (name := op.input(position)) else []


def _convolution(w: _Writer, op: Operator) -> str:
    window, kernel = ops.Window.of(op, w.tensors), w.operand(op, 1)
    _, channels, *sides = w.shape(ops.data_input(op))
    inputs = w.data(op), w.read(op.sources[1], _KERNEL_ORDER[op.kind])
    how: dict[str, Any] = {"strides": window.stride, "dilations": window.dilation}
    how["kernel_shape"] = window.size
    if op.kind == "TRANSPOSE_CONV":
        pads, extra = ops.trimming(window, sides, w.shape(op.outputs[0])[2:])
        how |= {"output_padding": extra} if any(extra) else {}
        return w.node("ConvTranspose", *inputs, *_bias(w, op, 3), pads=pads, **how)
    groups = channels // kernel.shape[3] if op.kind == "CONV_2D" else channels
    return w.node("Conv", *inputs, *_bias(w, op, 2), pads=window.pads(*sides), group=groups, **how)


def _connected(w: _Writer, op: Operator) -> str:
    if op.options.get("weightsFormat"):
        raise UnsupportedError("FULLY_CONNECTED with shuffled weights")
    rows, shape = w.data(op), w.shape(op.sources[0])
    depth, wanted = w.operand(op, 1).shape[1], w.shape(op.outputs[0])
    if shape[1:] != (depth,):
        rows = w.node("Reshape", rows, w.constant([math.prod(shape) // depth, depth]))
    made = w.node("Gemm", rows, w.read(op.sources[1]), *_bias(w, op, 2), transB=1)
    return made if len(wanted) == 2 else w.node("Reshape", made, w.constant(wanted))


def _matrices(w: _Writer, op: Operator) -> str:
    sides = []
    for name, flag in zip(op.sources, ("adjX", "adjY"), strict=True):
        *outer, rows, columns = range(len(w.shape(name)))
        side, turn = w.read(name), [*outer, columns, rows]
        sides.append(w.node("Transpose", side, perm=turn) if op.options.get(flag) else side)
    return w.node("MatMul", *sides)


def _pool(w: _Writer, op: Operator) -> str:
    window, kind = ops.Window.of(op, w.tensors), "Max" if "MAX" in op.kind else "Average"
    pads = window.pads(*w.shape(op.sources[0])[2:])
    return w.node(
        f"{kind}Pool", w.data(op), kernel_shape=window.size, strides=window.stride, pads=pads
    )


def _resize(w: _Writer, op: Operator) -> str:
    before, after = w.shape(op.sources[0]), (*w.shape(op.sources[0])[:2], *w.operand(op, 1))
    grid = ops.sampling(op, before[2:], after[2:])
    how = {"mode": "linear", "coordinate_transformation_mode": grid}
    if op.kind == "RESIZE_NEAREST_NEIGHBOR":
        rounding = "floor" if grid == "asymmetric" else "round_prefer_ceil"
        how |= {"mode": "nearest", "nearest_mode": rounding}
    return w.node("Resize", w.data(op), "", "", w.constant(after), **how)


def _pad(w: _Writer, op: Operator) -> str:
    fill = [w.constant(ops.fill(op, w.tensors), np.float32)] if op.kind == "PADV2" else []
    return w.node("Pad", w.data(op), w.constant(w.operand(op, 1).T.ravel()), *fill)


def _slice(w: _Writer, op: Operator) -> str:
    starts, ends, steps = ops.plain_limits(op, w.tensors)
    return w.node("Slice", w.data(op), *map(w.constant, (starts, ends, range(len(ends)), steps)))


def _reduce(w: _Writer, op: Operator) -> str:
    axes, keep = ops.axes(op, w.tensors), int(op.options.get("keepDims", False))
    if op.kind == "SUM":
        return w.node("ReduceSum", w.data(op), w.constant(axes), keepdims=keep)
    kind = "ReduceMean" if op.kind == "MEAN" else "ReduceMax"
    return w.node(kind, w.data(op), axes=axes, keepdims=keep)


def _softmax(w: _Writer, op: Operator) -> str:
    logits = w.data(op)
    if (beta := op.options.get("beta", 1.0)) != 1:
        logits = w.node("Mul", logits, w.constant(beta, np.float32))
    return w.node("Softmax", logits, axis=len(w.shape(op.sources[0])) - 1)


def _cast(w: _Writer, op: Operator, source: str) -> str:
    to = helper.np_dtype_to_tensor_dtype(w.tensors[op.outputs[0]].dtype)
    return w.node("Cast", source, to=to)


def _arg_max(w: _Writer, op: Operator) -> str:
    (axis,) = ops.axes(op, w.tensors)
    return _cast(w, op, w.node("ArgMax", w.data(op), axis=axis, keepdims=0))


def _gather(w: _Writer, op: Operator) -> str:
    if op.options.get("batchDims"):
        raise UnsupportedError("GATHER by batch")
    return w.node("Gather", *map(w.read, op.sources), axis=op.options.get("axis", 0))


def _gelu(w: _Writer, op: Operator) -> str:
    def times(name: str, factor: float) -> str:
        return w.node("Mul", name, w.constant(factor, np.float32))

    x = w.data(op)
    if op.options.get("approximate"):
        cubic = w.node("Add", x, times(w.node("Mul", _square(w, x), x), 0.044715))
        odd = w.node("Tanh", times(cubic, math.sqrt(2 / math.pi)))
    else:
        odd = w.node("Erf", times(x, math.sqrt(0.5)))
    return times(w.node("Mul", x, w.node("Add", odd, w.constant(1, np.float32))), 0.5)


def _square(w: _Writer, source: str) -> str:
    return w.node("Mul", source, source)


_WRITERS: dict[str, Callable[[_Writer, Operator], str]] = {
    **dict.fromkeys(_PLAIN, lambda w, op: w.node(_PLAIN[op.kind], *map(w.read, op.sources))),
    **dict.fromkeys(ops.CLIPS, lambda w, op: _activation(w, op.kind, w.data(op))),
    **dict.fromkeys(_KERNEL_ORDER, _convolution),
    **dict.fromkeys(ops.POOLS, _pool),
    **dict.fromkeys(ops.RESIZES, _resize),
    **dict.fromkeys(ops.PADS, _pad),
    **dict.fromkeys(ops.REDUCTIONS, _reduce),
    "ARG_MAX": _arg_max,
    "BATCH_MATMUL": _matrices,
    "CAST": lambda w, op: _cast(w, op, w.read(op.sources[0], raw=True)),
    "CONCATENATION": lambda w, op: w.node(
        "Concat", *map(w.read, op.sources), axis=op.options.get("axis", 0)
    ),
    "DEPTH_TO_SPACE": lambda w, op: w.node(
        "DepthToSpace", w.data(op), blocksize=op.options["blockSize"], mode="DCR"
    ),
    "FULLY_CONNECTED": _connected,
    "GATHER": _gather,
    "GELU": _gelu,
    "LEAKY_RELU": lambda w, op: w.node("LeakyRelu", w.data(op), alpha=op.options["alpha"]),
    "PRELU": lambda w, op: w.node("PRelu", *map(w.read, op.sources)),
    "RESHAPE": lambda w, op: w.node("Reshape", w.data(op), w.constant(w.operand(op, 1))),
    "RSQRT": lambda w, op: w.node("Reciprocal", w.node("Sqrt", w.data(op))),
    "SOFTMAX": _softmax,
    "SPACE_TO_DEPTH": lambda w, op: w.node(
        "SpaceToDepth", w.data(op), blocksize=op.options["blockSize"]
    ),
    "SQUARE": lambda w, op: _square(w, w.data(op)),
    "SQUARED_DIFFERENCE": lambda w, op: _square(w, w.node("Sub", *map(w.read, op.sources))),
    "STRIDED_SLICE": _slice,
    "TRANSPOSE": lambda w, op: w.node("Transpose", w.data(op), perm=w.operand(op, 1).tolist()),
}
