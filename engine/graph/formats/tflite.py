"""Reads and writes the .tflite flatbuffer."""

import struct
from functools import cache
from mmap import mmap
from typing import Any

import numpy as np

from ...errors import ModelError, NoGraphError
from ..graph import Graph, Operator, Quantisation, Tensor

IDENTIFIER = b"TFL3"
_SCHEMA_VERSION = 3
_LAST_SHORT_CODE = 127  # operators past this one are only in the schema's newer, wider field
_DTYPES = ("float32", "float16", "float64", "int8", "int16", "int32", "int64", "uint8", "bool")


def looks_like(content: bytes | mmap) -> bool:
    return content[4:8] == IDENTIFIER


def read(content: bytes | mmap) -> Graph:
    """Constants are views into `content`, not copies."""
    schema = _schema()
    try:
        model = schema.ModelT.InitFromPackedBuf(content, 0)
        if len(model.subgraphs) != 1:
            raise NoGraphError("it has control flow or several signatures")
        body = model.subgraphs[0]
        names = _unique_names(body.tensors)
        return Graph(
            {name: _read_tensor(model, t) for name, t in zip(names, body.tensors, strict=True)},
            tuple(_read_operator(model, operator, names) for operator in body.operators or ()),
            tuple(names[index] for index in body.inputs),
            tuple(names[index] for index in body.outputs),
        )
    except (struct.error, LookupError, TypeError, ValueError, AttributeError) as error:
        raise ModelError("the file is cut short or damaged. Copy or export it again") from error


def write(graph: Graph) -> bytes:
    import flatbuffers  # noqa: PLC0415 - comes with the schema, and is absent without it

    schema = _schema()
    index = {name: number for number, name in enumerate(graph.tensors)}
    kinds = sorted({(operator.kind, operator.version) for operator in graph.operators})
    model, body = schema.ModelT(), schema.SubGraphT()
    model.version, model.subgraphs, model.buffers = _SCHEMA_VERSION, [body], [schema.BufferT()]
    model.operatorCodes = [_write_code(kind, version) for kind, version in kinds]
    body.name = "main"
    body.tensors = [_write_tensor(model, name, tensor) for name, tensor in graph.tensors.items()]
    body.operators = [_write_operator(operator, kinds, index) for operator in graph.operators]
    body.inputs = [index[name] for name in graph.inputs]
    body.outputs = [index[name] for name in graph.outputs]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), IDENTIFIER)
    return bytes(builder.Output())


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
    if type_name not in _DTYPES or stored.isVariable or stored.sparsity or buffer.offset:
        raise NoGraphError(f"it has a {type_name}, variable, sparse or external tensor")
    shape = () if stored.shape is None else tuple(map(int, stored.shape))
    data = quantisation = None
    if buffer.data is not None and len(buffer.data):
        data = buffer.data.view(type_name).reshape(shape)
    if (steps := stored.quantization) and steps.scale is not None:
        quantisation = Quantisation(steps.scale, steps.zeroPoint, steps.quantizedDimension)
    return Tensor(shape, np.dtype(type_name), data, quantisation)


def _read_operator(model: Any, stored: Any, names: list[str]) -> Operator:
    code = model.operatorCodes[stored.opcodeIndex]
    kind = _enum_names("BuiltinOperator")[max(code.builtinCode, code.deprecatedBuiltinCode)]
    if kind == "CUSTOM" or stored.builtinOptions2Type:
        raise NoGraphError("it has a custom or StableHLO operator")
    options = stored.builtinOptions
    return Operator(
        kind,
        tuple(names[index] if index >= 0 else None for index in stored.inputs),
        tuple(names[index] for index in stored.outputs),
        _enum_names("BuiltinOptions")[stored.builtinOptionsType] if options else None,
        dict(vars(options)) if options else {},
        code.version,
    )


def _write_code(kind: str, version: int) -> Any:
    code = _schema().OperatorCodeT()
    code.builtinCode, code.version = getattr(_schema().BuiltinOperator, kind), version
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
        model.buffers[-1].data = np.frombuffer(tensor.data.tobytes(), np.uint8)
    if steps := tensor.quantisation:
        stored.quantization = schema.QuantizationParametersT()
        stored.quantization.scale, stored.quantization.zeroPoint = steps.scale, steps.zero_point
        stored.quantization.quantizedDimension = steps.axis
    return stored


def _write_operator(operator: Operator, kinds: list[tuple[str, int]], index: dict[str, int]) -> Any:
    schema = _schema()
    stored = schema.OperatorT()
    stored.opcodeIndex = kinds.index((operator.kind, operator.version))
    stored.inputs = [-1 if name is None else index[name] for name in operator.inputs]
    stored.outputs = [index[name] for name in operator.outputs]
    if operator.options_kind:
        stored.builtinOptionsType = getattr(schema.BuiltinOptions, operator.options_kind)
        stored.builtinOptions = getattr(schema, f"{operator.options_kind}T")()
        vars(stored.builtinOptions).update(operator.options)
    return stored
