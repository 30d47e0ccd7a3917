"""Checks a graph, and leaves it with as few operators as the passes can."""

from dataclasses import replace

import numpy as np

from ..errors import ModelError, UnsupportedError
from ..graph import Graph, Operator, Shape, Tensor
from ..graph.draft import Draft
from ..graph.inference import output_shapes
from ..graph.operators import MEDIAPIPE_TRANSPOSE_CONV
from ..graph.passes.cut import cut
from ..graph.passes.fuse import fused
from ..graph.passes.layout import arranged
from ..graph.passes.orders import CHANNELS_LAST
from ..graph.passes.simplify import simplified
from .expanding import expanded
from .misfits import MisfitError, blaming, require
from .reference import evaluated

MOST_AXES = 6
MOST_BYTES = 2**29  # It is a tensor's, since the kernels count in 32 bits.
MOST_OPERATORS = 10_000


def prepared(graph: Graph) -> Graph:
    """Every shape in the result can be trusted, since the kernels check nothing."""
    if len(graph.operators) > MOST_OPERATORS:
        raise ModelError(f"it has over {MOST_OPERATORS} operators. Choose another backend")
    known = {*graph.inputs, *(n for n, tensor in graph.tensors.items() if tensor.data is not None)}
    for operator in graph.operators:
        with blaming(operator):
            _check(graph, operator, known)
        known.update(operator.outputs)
    for name in (*graph.inputs, *graph.outputs):
        _check_tensor(graph.tensors[name])
        if name not in known or (name in graph.inputs and graph.tensors[name].data is not None):
            raise MisfitError(f"no one source for {name!r}")
    graph = _folded(simplified(graph))
    return fused(arranged(_folded(expanded(graph)), CHANNELS_LAST, is_final=True))


def _check(graph: Graph, operator: Operator, known: set[str]) -> None:
    if operator.kind == MEDIAPIPE_TRANSPOSE_CONV:  # What it is expanded to is checked.
        shapes: list[Shape] | None = [graph.tensors[operator.outputs[0]].shape]
    else:
        shapes = output_shapes(operator, graph.tensors) if operator.sources else None
    for name in (*operator.sources, *operator.outputs):
        _check_tensor(graph.tensors[name])
    require(known.issuperset(operator.sources) and known.isdisjoint(operator.outputs))
    require(shapes == [graph.tensors[name].shape for name in operator.outputs])


def _check_tensor(tensor: Tensor) -> None:
    if min(tensor.shape, default=1) < 1 and tensor.data is None:
        raise UnsupportedError("empty tensors")
    if len(tensor.shape) > MOST_AXES or tensor.nbytes > MOST_BYTES:
        raise UnsupportedError(f"tensors of over {MOST_AXES} axes or {MOST_BYTES >> 20} MiB")
    if steps := tensor.quantisation:
        wide = tensor.dtype.itemsize > 1  # a bias: its scale follows from others, and may be 0
        stored = np.iinfo(tensor.dtype)
        inside = (stored.min <= steps.zero_point) & (steps.zero_point <= stored.max)
        if not (np.isfinite(steps.scale) & (wide | (steps.scale > 0)) & inside).all():
            raise MisfitError("a tensor whose scale or zero point is out of range")


def _folded(graph: Graph) -> Graph:
    """What depends on no input is computed now."""
    constants, draft = graph.constants(), Draft(graph)
    draft.operators = [op for op in graph.operators if not constants.issuperset(op.outputs)]
    read = dict.fromkeys([*graph.outputs, *(n for op in draft.operators for n in op.sources)])
    if wanted := [n for n in read if n in constants and graph.tensors[n].data is None]:
        for name, value in zip(wanted, evaluated(cut(graph, (), wanted)), strict=True):
            draft.tensors[name] = replace(graph.tensors[name], data=value)
    return draft.finish()
