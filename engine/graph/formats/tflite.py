"""Reads and writes the .tflite flatbuffer."""

import struct
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from mmap import mmap
from typing import Any

import numpy as np

from ...errors import ModelError, NoGraphError
from ..graph import CUSTOM, Graph, Operator, Quantisation, Tensor
from .sparse import dense

IDENTIFIER = b"TFL3"
_SCHEMA_VERSION = 3
_LAST_SHORT_CODE = 127  # operators past this one are only in the schema's newer, wider field
_TABLE_BYTES = 256  # ample for most tensors and operators, so that the buffer needn't double
_Code = tuple[str, int, bool]  # kind, version, and whether it is custom
_DTYPES = ("float32", "float16", "float64", "int8", "int16", "int32", "int64", "uint8", "bool")


def read(content: bytes | mmap) -> Graph:
    """Constants are views into `content`, not copies."""
    schema = _schema()
    try:
        model = schema.ModelT.InitFromPackedBuf(content, 0)
        if len(model.subgraphs) != 1:
            raise NoGraphError("it has control flow or several signatures")
        body = model.subgraphs[0]
        names = _unique_names(body.tensors)
        graph = Graph(
            {name: _read_tensor(model, t) for name, t in zip(names, body.tensors, strict=True)},
            tuple(_read_operator(model, operator, names) for operator in body.operators or ()),
            tuple(names[index] for index in body.inputs),
            tuple(names[index] for index in body.outputs),
        )
    except (struct.error, LookupError, TypeError, ValueError, AttributeError) as error:
        raise ModelError("the file is cut short or damaged. Copy or export it again") from error
    return _in_order(_without_densifying(graph))


def write(graph: Graph) -> bytes:
    import flatbuffers  # noqa: PLC0415 - comes with the schema, and is absent without it

    schema = _schema()
    size = sum(tensor.nbytes for tensor in graph.tensors.values() if tensor.data is not None)
    index = {name: number for number, name in enumerate(graph.tensors)}
    kinds = sorted(set(map(_code, graph.operators)))
    model, body = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.buffers = _SCHEMA_VERSION, [body], [schema.BufferT()]
    model.operatorCodes = [_write_code(*kind) for kind in kinds]
    body.name = "main"
    body.tensors = [_write_tensor(model, name, tensor) for name, tensor in graph.tensors.items()]
    body.operators = [_write_operator(operator, kinds, index) for operator in graph.operators]
    body.inputs = [index[name] for name in graph.inputs]
    body.outputs = [index[name] for name in graph.outputs]
    builder = flatbuffers.Builder(size + _TABLE_BYTES * (len(index) + len(graph.operators) + 1))
    builder.Finish(model.Pack(builder), IDENTIFIER)
    return bytes(memoryview(builder.Bytes)[builder.Head() :])


def _without_densifying(graph: Graph) -> Graph:
    """Sparse tensors were filled in as they were read."""
    done = [op for op in graph.operators if op.kind == "DENSIFY" and op.sources]
    filled = {op.outputs[0]: graph.tensors[op.sources[0]] for op in done}
    others = tuple(op for op in graph.operators if op not in done)
    return replace(graph, tensors={**graph.tensors, **filled}, operators=others)


def _in_order(graph: Graph) -> Graph:
    """Converters write the operators in an order that can be run, but the format doesn't say so."""
    maker = {name: operator for operator in graph.operators for name in operator.outputs}
    place = {operator: number for number, operator in enumerate(graph.operators)}
    needs = {op: [maker[name] for name in op.sources if name in maker] for op in graph.operators}
    if all(place[earlier] < place[op] for op in needs for earlier in needs[op]):
        return graph
    try:
        return replace(graph, operators=tuple(TopologicalSorter(needs).static_order()))
    except CycleError as error:
        raise ModelError("its operators form a loop. Export it again") from error


def _schema() -> Any:
    try:
        from ai_edge_litert import schema_py_generated  # noqa: PLC0415
    except ImportError as error:
        raise NoGraphError("tflite-runtime has no schema; ai-edge-litert does") from error
    return schema_py_generated


@cache
def _enum_names(enum: str) -> dict[int, str]:
    members = vars(getattr(_schema(), enum)).items()
    return {value: name for name, value in members if not name.startswith("_")}


def _unique_names(tensors: list[Any]) -> list[str]:
    """The format allows empty and repeated names; the graph doesn't."""
    names: dict[str, None] = {}
    for number, tensor in enumerate(tensors):
        name = (tensor.name or b"").decode(errors="replace")
        names[name if name and name not in names else f"{name}#{number}"] = None
    return list(names)


def _read_tensor(model: Any, stored: Any) -> Tensor:
    type_name, buffer = _enum_names("TensorType")[stored.type].lower(), model.buffers[stored.buffer]
    if type_name not in _DTYPES:
        raise NoGraphError(f"it has a tensor of type {type_name}")
    if stored.isVariable or buffer.offset:
        raise NoGraphError("it has a variable or an external tensor")
    shape = () if stored.shape is None else tuple(map(int, stored.shape))
    data = quantisation = None
    if buffer.data is not None and len(buffer.data):
        data = buffer.data.view(type_name)
        data = dense(data, shape, stored.sparsity) if stored.sparsity else data.reshape(shape)
    if (steps := stored.quantization) and steps.scale is not None and "int" in type_name:
        scale = np.array(steps.scale, np.float32)
        zero_point = np.resize(0 if steps.zeroPoint is None else steps.zeroPoint, scale.shape)
        if scale.any():
            quantisation = Quantisation(scale, zero_point, steps.quantizedDimension)
    return Tensor(shape, np.dtype(type_name), data, quantisation)


def _read_operator(model: Any, stored: Any, names: list[str]) -> Operator:
    code = model.operatorCodes[stored.opcodeIndex]
    kind = _enum_names("BuiltinOperator")[max(code.builtinCode, code.deprecatedBuiltinCode)]
    if stored.builtinOptions2Type or stored.outputs is None or not len(stored.outputs):
        raise NoGraphError("it has a StableHLO operator, or one that keeps state")
    options_kind, options = None, {}
    if kind == CUSTOM:
        packed = b"" if stored.customOptions is None else bytes(stored.customOptions)
        kind, options_kind, options = code.customCode.decode(), CUSTOM, {"flexbuffer": packed}
    elif stored.builtinOptions:
        options_kind = _enum_names("BuiltinOptions")[stored.builtinOptionsType]
        options = dict(vars(stored.builtinOptions))
    inputs = tuple(names[index] if index >= 0 else None for index in stored.inputs)
    outputs = tuple(names[index] for index in stored.outputs)
    return Operator(kind, inputs, outputs, options_kind, options, code.version)


def _code(operator: Operator) -> _Code:
    return operator.kind, operator.version, operator.options_kind == CUSTOM


def _write_code(kind: str, version: int, custom: bool) -> Any:
    code = _schema().OperatorCodeT()
    code.builtinCode = getattr(_schema().BuiltinOperator, CUSTOM if custom else kind)
    code.customCode, code.version = kind if custom else None, version
    code.deprecatedBuiltinCode = min(code.builtinCode, _LAST_SHORT_CODE)
    return code


def _write_tensor(model: Any, name: str, tensor: Tensor) -> Any:
    schema = _schema()
    stored = schema.TensorT()
    stored.name, stored.shape = name, list(tensor.shape)
    stored.type = getattr(schema.TensorType, tensor.dtype.name.upper())
    if tensor.data is not None:
        stored.buffer = len(model.buffers)
        model.buffers.append(schema.BufferT())
        model.buffers[-1].data = np.ascontiguousarray(tensor.data).reshape(-1).view(np.uint8)
    if steps := tensor.quantisation:
        stored.quantization = schema.QuantizationParametersT()
        stored.quantization.scale, stored.quantization.zeroPoint = steps.scale, steps.zero_point
        stored.quantization.quantizedDimension = steps.axis
    return stored


def _write_operator(operator: Operator, kinds: list[_Code], index: dict[str, int]) -> Any:
    schema = _schema()
    stored = schema.OperatorT()
    stored.opcodeIndex = kinds.index(_code(operator))
    stored.inputs = [-1 if name is None else index[name] for name in operator.inputs]
    stored.outputs = [index[name] for name in operator.outputs]
    if operator.options_kind == CUSTOM:
        stored.customOptions = list(operator.options["flexbuffer"])
    elif operator.options_kind:
        stored.builtinOptionsType = getattr(schema.BuiltinOptions, operator.options_kind)
        stored.builtinOptions = getattr(schema, f"{operator.options_kind}T")()
        vars(stored.builtinOptions).update(operator.options)
    return stored
