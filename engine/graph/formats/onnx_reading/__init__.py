"""Reads a float .onnx model into the graph, with its tensors' own names and order of axes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import TensorProto, helper, numpy_helper

from ....errors import ModelError, NoGraphError, OpenShapeError, UnsupportedError, briefly
from ...graph import Graph, Shape, Tensor
from ...passes.cut import cut
from ...passes.resize import check_input_shapes
from . import plain, spatial
from .net import Net, Node

_RULES = plain.RULES | spatial.RULES
_DOMAINS = ("", "ai.onnx")
_VARYING = ("If", "Loop", "Scan", "Bernoulli", "Multinomial")
_INPUT_TYPES = (TensorProto.FLOAT, TensorProto.UINT8, TensorProto.INT32, TensorProto.INT64)
_MOST_FOLDED = 2**27  # It counts the values of a constant that is filled in.


def read(content: bytes, input_shapes: Mapping[str, Shape]) -> Graph:
    """`input_shapes` fixes the inputs whose sides the file leaves open."""
    try:
        model = onnx.load_model_from_string(content)
        constants = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
    except (DecodeError, ValueError, TypeError, KeyError) as error:
        raise ModelError("the file is cut short or damaged. Copy or export it again") from error
    ends = [end for end in model.graph.input if end.name not in constants]
    check_input_shapes({end.name: _sides(end) for end in ends}, input_shapes)
    tensors = {end.name: _input(end, input_shapes) for end in ends}
    inputs, outputs = tuple(tensors), tuple(end.name for end in model.graph.output)
    tensors |= {name: Tensor(value.shape, value.dtype, value) for name, value in constants.items()}
    opset = max((one.version for one in model.opset_import if one.domain in _DOMAINS), default=1)
    net = Net(Graph(tensors, (), inputs, outputs), opset)
    for at, proto in enumerate(model.graph.node):
        try:
            _add(net, proto)
        except UnsupportedError as error:
            rest = {one.op_type for one in model.graph.node[at + 1 :]} - {*_RULES, *plain.OF_SHAPES}
            lacking = ", ".join(dict.fromkeys([str(error), *sorted(rest)]))
            raise NoGraphError(f"the ONNX reader lacks {lacking}") from error
        except (ValueError, LookupError, TypeError, ArithmeticError, RuntimeError) as error:
            cause = f"its {proto.op_type} {proto.name!r} can't be read at these shapes"
            raise NoGraphError(f"{cause} ({briefly(error)})") from error
    if any(name not in net.tensors for name in outputs):
        raise NoGraphError("nothing that can be read makes one of its outputs")
    return cut(Graph(net.tensors, tuple(net.operators), inputs, outputs), inputs, outputs)


def declared(content: bytes) -> tuple[dict[str, str], dict[str, str]]:
    """Returns the type and shape of each input and each output, with a ? for an open side."""
    graph = onnx.load_model_from_string(content).graph
    constants = {one.name for one in graph.initializer}
    inputs, outputs = (
        {end.name: f"{_dtype(end)} {_written(end)}" for end in ends if end.name not in constants}
        for ends in (graph.input, graph.output)
    )
    return inputs, outputs


def _dtype(end: Any) -> np.dtype[Any]:
    return helper.tensor_dtype_to_np_dtype(end.type.tensor_type.elem_type or TensorProto.FLOAT)


def _sides(end: Any) -> Shape:
    """Gives 0 for a side that is left open."""
    return tuple(max(side.dim_value, 0) for side in end.type.tensor_type.shape.dim)


def _written(end: Any) -> str:
    return "x".join(str(side or "?") for side in _sides(end))


def _input(end: Any, given: Mapping[str, Shape]) -> Tensor:
    if not end.type.tensor_type.HasField("shape"):
        raise NoGraphError(f"its input {end.name!r} has no shape")
    own = _sides(end)
    shape = own if all(own) else tuple(given.get(end.name, (own[0] or 1, *own[1:])))
    if not all(shape):
        option = f"--shape {end.name}={_written(end)}"
        raise OpenShapeError(f"its shape is dynamic, and needs {option}, with a number for each ?")
    if end.type.tensor_type.elem_type not in _INPUT_TYPES:
        raise NoGraphError(f"its input {end.name!r} is neither float32 nor a whole number")
    return Tensor(shape, _dtype(end))


def _add(net: Net, proto: Any) -> None:
    kind, net.stem = proto.op_type, proto.output[0]
    if proto.domain not in _DOMAINS or kind in _VARYING or kind.startswith("Random"):
        raise UnsupportedError(kind)
    node = Node(
        kind,
        [net.aliases.get(name, name) for name in proto.input],
        {a.name: helper.get_attribute_value(a) for a in proto.attribute},
    )
    if kind == "Identity" and net.is_alias(node.inputs[0], proto.output[0]):
        return
    if net.is_erf_step(node, proto.output[0]):
        return
    if kind == "Shape" or all(net.value(name) is not None for name in node.inputs if name):
        _fold(net, proto)
    elif kind == "Split":
        for name, limits in zip(
            proto.output, plain.splits(net, node, len(proto.output)), strict=True
        ):
            net.rename_last(net.part(node.inputs[0], *limits), name)
    elif kind in _RULES:
        net.rename_last(_RULES[kind](net, node), proto.output[0])
    else:
        raise UnsupportedError(kind)


def _fold(net: Net, proto: Any) -> None:
    """ONNX's own reference works out what depends on no input's values."""
    from onnx.reference import ReferenceEvaluator  # noqa: PLC0415 - It is slow to import.

    feed: dict[str, Any]
    if proto.op_type != "Shape":
        feed = {name: net.value(name) for name in proto.input if name}
    else:
        feed = {
            name: np.broadcast_to(np.False_, net.shape(net.aliases.get(name, name)))
            for name in proto.input
        }
    if (
        proto.op_type in ("ConstantOfShape", "Expand")
        and np.prod(np.asarray(feed[proto.input[-1]], float)) > _MOST_FOLDED
    ):
        raise UnsupportedError(f"{proto.op_type} of such a size")
    ends = (
        [helper.make_empty_tensor_value_info(n) for n in names] for names in (feed, proto.output)
    )
    alone = helper.make_graph([proto], "alone", next(ends), next(ends))
    values = ReferenceEvaluator(alone, opsets={"": net.opset}).run(None, feed)
    for name, value in zip(proto.output, map(np.asarray, values), strict=False):
        net.tensors[name] = Tensor(value.shape, value.dtype, value)
