"""Operators that only move values. Each is said as a copy from one strided view to another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...errors import UnsupportedError
from ...graph import Operator, Shape
from ...graph import operators as ops
from ..misfits import require
from ..steps import Port, Span, Step, Store
from . import numbers
from .context import Context
from .loops import Loop, loops_form, merged, strides
from .views import View

_LEAST_TURN_BYTES = 256


def reshape(context: Context, operator: Operator) -> None:
    source, output = operator.sources[0], operator.outputs[0]
    require(context.tensors[source].dtype == context.tensors[output].dtype)
    context.stores[output] = context.store(source)


def transpose(context: Context, operator: Operator) -> None:
    to, source = _ends(context, operator)
    axes = (ops.operand(operator, 1, context.tensors) % len(to.shape)).tolist()
    require(sorted(axes) == list(range(len(source.shape))))
    _select(context, operator, to, _origin(context, operator.sources[0]).turned(axes))


def strided_slice(context: Context, operator: Operator) -> None:
    to, source = _ends(context, operator)[0], _origin(context, operator.sources[0])
    starts, _, steps = ops.plain_limits(operator, context.tensors)
    _select(context, operator, to, source.part(starts, to.shape, steps))


def concatenation(context: Context, operator: Operator) -> None:
    if ops.activation(operator):
        raise UnsupportedError("CONCATENATION with an activation")
    names = (*operator.outputs, *operator.sources)
    numbers.require_same_steps(operator.kind, *(context.tensors[name] for name in names))
    to = _view(context, operator.outputs[0])
    axis, starts = operator.options.get("axis", 0), [0] * len(to.shape)
    for source in (_origin(context, name) for name in operator.sources):
        _copy(context, to.part(starts, source.shape), source)
        starts[axis] += source.shape[axis]


def pad(context: Context, operator: Operator) -> None:
    (to, source), output = _ends(context, operator), context.tensors[operator.outputs[0]]
    value = np.array(numbers.zero_point(output) if output.quantisation else 0, output.dtype)
    if operator.kind == "PADV2":
        value = ops.operand(operator, 2, context.tensors).reshape(()).astype(output.dtype)
    filler = Store(to.item, to.item, constant=value)
    _copy(context, to, View(filler, to.item, to.shape, (0,) * len(to.shape)))
    before = ops.operand(operator, 1, context.tensors)[:, 0].tolist()
    _copy(context, to.part(before, source.shape), source)
    inside = context.steps[-1]
    inside.inputs += (inside.out,)  # so that it waits for the filling


def shuffle(context: Context, operator: Operator) -> None:
    (to, source), block = _ends(context, operator), operator.options["blockSize"]
    spreads = operator.kind == "DEPTH_TO_SPACE"
    fine, coarse = (to, source) if spreads else (source, to)
    require(block > 0 and coarse.shape[3] == fine.shape[3] * block**2)
    rows, columns, channels = coarse.shape[0] * coarse.shape[1], coarse.shape[2], fine.shape[3]
    fine = _reshaped(fine, (rows, block, columns, block, channels))
    coarse = _reshaped(coarse, (rows, columns, block, block, channels)).turned((0, 2, 1, 3, 4))
    _copy(context, *((fine, coarse) if spreads else (coarse, fine)))


def repeated(context: Context, name: str, times: int) -> Store:
    """The tensor with each of its channels there several times."""
    source = _view(context, name)
    store = Store(source.store.nbytes * times, source.store.nbytes * times // context.rows(name))
    shape = (*source.shape, times)
    to = _reshaped(replace(source, store=store), shape)
    _copy(context, to, replace(source, shape=shape, strides=(*source.strides, 0)))
    return store


def turned(context: Context, name: str, axes: Sequence[int]) -> str:
    """The name of a transposed copy."""
    source, copy = _view(context, name).turned(axes), name
    while copy in context.tensors:
        copy += "/turned"
    context.tensors[copy] = replace(context.tensors[name], shape=source.shape, data=None)
    _copy(context, _view(context, copy), source)
    return copy


def deliver(context: Context, name: str, buffer: int) -> None:
    """An output is computed in the caller's buffer, unless it already lies elsewhere."""
    if (source := _view(context, name)).store.in_arena:
        source.store.buffer = buffer
    else:
        store = replace(source.store, buffer=buffer, constant=None)
        _copy(context, replace(source, store=store), source)


def _view(context: Context, name: str) -> View:
    tensor = context.tensors[name]
    item = tensor.dtype.itemsize
    return View(context.store(name), item, tensor.shape, strides(tensor.shape, item))


def _origin(context: Context, name: str) -> View:
    """Where the tensor's values lay before any copy that only picked or reordered them."""
    return context.origins.get(name) or _view(context, name)


def _select(context: Context, operator: Operator, to: View, source: View) -> None:
    """The copy is dropped if only moves read it, unless a part would then hold on to the whole."""
    _copy(context, to, source)
    if not source.store.in_arena or source.store.nbytes == to.store.nbytes:
        context.origins[operator.outputs[0]] = source


def _reshaped(view: View, shape: Shape) -> View:
    return replace(view, shape=shape, strides=strides(shape, view.item))


def _ends(context: Context, operator: Operator) -> tuple[View, View]:
    output, source = operator.outputs[0], operator.sources[0]
    numbers.require_same_steps(operator.kind, context.tensors[output], context.tensors[source])
    return _view(context, output), _view(context, source)


def _copy(context: Context, to: View, source: View) -> None:
    require(to.shape == source.shape)
    axes = zip(to.shape, to.strides, source.strides, strict=True)
    loops = [Loop(length, (out, source_step)) for length, out, source_step in axes if length > 1]
    outer = _row_loops(loops, to)
    inner = loops[len(outer) :]
    rows = int(np.prod([loop.length for loop in outer]))
    port, form = _source_rows(outer, inner, source)
    out = Port(to.store, 0, rows_for=None)
    if outer:
        out = Port(to.store, to.store.pitch, to.offset - to.offset % to.store.pitch)
    *inner, together = merged([*inner, Loop(to.item, (1, 1))]) or [Loop(1, (1, 1))]
    if together.steps != (1, 1):
        inner, together = [*inner, together], Loop(1, (1, 1))
    form |= {"out_offset": to.offset - out.offset, "bytes": together.length}
    band = max(_LEAST_TURN_BYTES // to.store.pitch, 1)
    context.add(Step("move", {"loops": loops_form(inner), **form}, rows, out, (port,), band=band))


def _row_loops(loops: list[Loop], to: View) -> list[Loop]:
    """The one or two outermost, if they go down the output a row at a time."""
    pitch = to.store.pitch
    for count in (1, 2):
        outer = loops[:count]
        down = [loop.steps[0] for loop in outer]
        if outer and down == list(strides((loop.length for loop in outer), pitch)):
            reach = sum((loop.length - 1) * loop.steps[0] for loop in loops[count:])
            if to.offset % pitch + reach + to.item <= pitch:
                return outer
    return []


def _source_rows(
    outer: list[Loop], inner: list[Loop], source: View
) -> tuple[Port, dict[str, object]]:
    """By the source's own rows, where each row of the output comes from just one of them."""
    down = outer[0].steps[1] if outer else 0
    repeat, phase = (outer[1].length, outer[1].steps[1]) if len(outer) == 2 else (1, 0)
    form: dict[str, object] = {"repeat": repeat, "phase": phase}
    pitch = source.store.pitch
    (first_row, offset), (row_step, astray) = divmod(source.offset, pitch), divmod(down, pitch)
    reach = sum((loop.length - 1) * loop.steps[1] for loop in (*outer[1:], *inner))
    if astray or offset + reach + source.item > pitch:
        whole = Port(source.store, down, rows_for=None)
        return whole, form | {"row_step": 1, "in_offset": source.offset}

    def rows_for(first: int, end: int) -> Span:
        return first_row + first // repeat * row_step, first_row + (
            end - 1
        ) // repeat * row_step + 1

    form |= {"first_row": first_row, "row_step": row_step, "in_offset": offset}
    return Port(source.store, pitch, rows_for=rows_for), form
