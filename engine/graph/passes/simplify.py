"""Says each thing in one way, so that the other passes and the writers have fewer to know."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import UnsupportedError
from .. import operators as ops
from ..draft import Draft, with_input
from ..graph import Graph, Operator, Shape, Tensor
from ..inference import output_shapes


def simplified(graph: Graph, keep_int8: bool = False) -> Graph:
    """Float operators get float32 weights, and slices and changes of rank take one form each.

    A slice becomes a STRIDED_SLICE with no masks, forward steps and a limit for every axis.
    `keep_int8` leaves the INT8 weights of float operators as they are.
    """
    draft = Draft(graph)
    for operator in graph.operators:
        source = draft.tensors[ops.data_input(operator)] if operator.sources else None
        packed = any(draft.tensors[name].quantisation for name in operator.sources)
        if keep_int8 and packed and operator.kind in ("DEQUANTIZE", *ops.WEIGHTED):
            draft.operators.append(operator)
        elif operator.kind == "DEQUANTIZE" and source and source.data is not None:
            draft.tensors[operator.outputs[0]] = _as_float(source)
        elif not (source and _rewritten(draft, operator, source)):
            draft.operators.append(operator)
    return draft.finish()


def _rewritten(draft: Draft, operator: Operator, source: Tensor) -> bool:
    with suppress(UnsupportedError, ValueError):
        if operator.kind in ("RESHAPE", "SQUEEZE", "EXPAND_DIMS"):
            draft.resize(operator.outputs[0], output_shapes(operator, draft.tensors)[0])
            draft.reshape(operator.sources[0], operator.outputs[0])
        elif operator.kind in ("STRIDED_SLICE", "SLICE", *ops.SPLITS):
            _slices(draft, operator, source)
        elif operator.kind == "PACK":
            _pack(draft, operator, source)
        elif operator.kind in ops.WEIGHTED and source.dtype.kind == "f":
            if (kernel := draft.tensors[operator.sources[1]]).quantisation:
                name = draft.add(operator.sources[1], _as_float(kernel))
                operator = replace(with_input(operator, 1, name), version=1)
            draft.operators.append(operator)
        else:
            return False
        return True
    return False


def _as_float(constant: Tensor) -> Tensor:
    if constant.data is None:
        raise UnsupportedError("computed weights")
    steps = constant.quantisation
    data = steps.real(constant.data) if steps else constant.data.astype(np.float32)
    return Tensor(data.shape, data.dtype, data)


def _slices(draft: Draft, operator: Operator, source: Tensor) -> None:
    parts = [_ranges(index, source.shape) for index in ops.selections(operator, draft.tensors)]
    for output, ranges in zip(operator.outputs, parts, strict=True):
        limits = [
            draft.constant(f"{output}/{limit}", [getattr(one, limit) for one in ranges])
            for limit in ("start", "stop", "step")
        ]
        part, shape = output, tuple(map(len, ranges))
        if shape != draft.tensors[output].shape:
            part = draft.add(f"{output}/part", replace(draft.tensors[output], shape=shape))
        draft.emit(
            "STRIDED_SLICE", [ops.data_input(operator), *limits], part, "StridedSliceOptions"
        )
        if part != output:
            draft.reshape(part, output)


def _ranges(index: tuple[Any, ...], shape: Shape) -> list[range]:
    parts = [part for part in index if part is not None]
    at = parts.index(...) if ... in parts else len(parts)
    parts[at : at + 1] = [slice(None)] * (len(shape) - len(parts) + (... in parts))
    ranges = []
    for part, side in zip(parts, shape, strict=True):
        whole = range(side)
        one = whole[part] if isinstance(part, slice) else whole[part:][:1]
        if one.step < 0 or not one:
            raise UnsupportedError("a backward or empty slice")
        ranges.append(one)
    return ranges


def _pack(draft: Draft, operator: Operator, source: Tensor) -> None:
    output, axis = operator.outputs[0], operator.options.get("axis", 0) % (len(source.shape) + 1)
    layer = Tensor((*source.shape[:axis], 1, *source.shape[axis:]), source.dtype)
    if math.prod(draft.tensors[output].shape) != math.prod(layer.shape) * len(operator.sources):
        raise UnsupportedError("PACK of unknown shape")
    layer = replace(layer, quantisation=source.quantisation)
    layers = [draft.reshape(n, draft.add(f"{output}/layer", layer)) for n in operator.sources]
    draft.emit("CONCATENATION", layers, output, "ConcatenationOptions", axis=axis)
