"""Products of computed matrices, and operators that give or take indices."""

import math
from dataclasses import replace

import numpy as np

from ...errors import UnsupportedError
from ...graph import Operator
from ...graph import operators as ops
from ..misfits import require
from ..steps import Port, Step
from . import numbers
from .context import Context


def matrices(context: Context, operator: Operator) -> None:
    if not context.is_float(*operator.sources, *operator.outputs):
        raise UnsupportedError("BATCH_MATMUL on int8")
    left, right = (context.tensors[name].shape[:-2] for name in operator.sources)
    # For each product, these are the numbers of its two matrices.
    pairs = np.broadcast_arrays(*(np.arange(math.prod(s)).reshape(s) for s in (left, right)))
    *_, rows, columns = context.tensors[operator.outputs[0]].shape
    depth = context.tensors[operator.sources[0]].shape[-1]
    form = {"count": pairs[0].size, "rows": rows, "depth": depth, "columns": columns}
    step = _whole(context, operator, "matrices", form, operator.sources)
    context.add(replace(step, weights=lambda: [np.stack(pairs, axis=-1).astype(np.int32)]))


def gather(context: Context, operator: Operator) -> None:
    source, indices, output = (context.tensors[n] for n in (*operator.sources, *operator.outputs))
    numbers.require_same_steps(operator.kind, source, output)
    require(indices.dtype in (np.int32, np.int64))
    form = _around(source.shape, operator.options.get("axis", 0))
    form |= {"inner": form["inner"] * source.dtype.itemsize, "count": math.prod(indices.shape)}
    form["wide"] = indices.dtype == np.int64
    context.add(_whole(context, operator, "gather", form, operator.sources))


def arg_max(context: Context, operator: Operator) -> None:
    source, output = (context.tensors[n] for n in (operator.sources[0], *operator.outputs))
    require(output.dtype in (np.int32, np.int64))
    (axis,) = ops.axes(operator, context.tensors)
    form = _around(source.shape, axis) | {"wide": output.dtype == np.int64}
    form["bytes"] = not context.is_float(operator.sources[0])
    context.add(_whole(context, operator, "arg_max", form, operator.sources[:1]))


def _around(shape: tuple[int, ...], axis: int) -> dict[str, int]:
    axis %= len(shape)
    outer, inner = math.prod(shape[:axis]), math.prod(shape[axis + 1 :])
    return {"outer": outer, "side": shape[axis], "inner": inner}


def _whole(
    context: Context, operator: Operator, kernel: str, form: dict[str, int], sources: list[str]
) -> Step:
    """Returns a step of one turn, which sees each tensor whole."""
    out, *inputs = (Port(context.store(n), 0, rows_for=None) for n in (*operator.outputs, *sources))
    return Step(kernel, form, 1, out, tuple(inputs))
