"""Activations, arithmetic, changes of type and softmax."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import UnsupportedError
from ...graph import Array, Graph, Operator, Tensor
from ...graph.operators import CLIPS
from ..misfits import require
from ..reference import evaluated
from ..steps import Port, Step, Word
from . import fusing, int8_arithmetic, numbers
from .context import Context
from .loops import Loop, loops_form, merged, strides

_FUNCTIONS = {
    **{kind: f"RC_{kind}" for kind in ("HARD_SWISH", "LOGISTIC", "TANH", "EXP", "ELU", "GELU")},
    **{kind: f"RC_{kind}" for kind in ("ABS", "NEG", "SQUARE", "SQRT", "RSQRT", "LOG", "FLOOR")},
    **dict.fromkeys(("RELU", *CLIPS), "RC_SAME"),
    "LEAKY_RELU": "RC_LEAKY",
}
UNARY = (*_FUNCTIONS, "CAST", "QUANTIZE", "DEQUANTIZE")
BINARY = ("ADD", "SUB", "MUL", "DIV", "MAXIMUM", "MINIMUM", "PRELU")
_LEAST_TURN_BYTES = 256
_ALL_BYTES = np.arange(256, dtype=np.uint8)


def unary(context: Context, operator: Operator) -> None:
    kind, name = operator.kind, operator.sources[0]
    source, output = context.tensors[name], context.tensors[operator.outputs[0]]
    is_alone = context.readers[name] == 1
    if kind == "HARD_SWISH" and is_alone and fusing.took_gate(context, operator, name):
        return
    if source.dtype in (np.int8, np.uint8):
        _lookup(context, operator, source, output)
    elif kind == "QUANTIZE" and (cast := _cast_from_bytes(context, name)):
        _quantise_by_table(context, cast, operator)
    elif source.dtype == np.float32 and kind == "QUANTIZE" and output.dtype in (np.int8, np.uint8):
        form = {"scale": numbers.scale(output), "steps": numbers.stored_range(operator, output)}
        _each(context, operator, name, "quantise", form)
    elif source.dtype == output.dtype == np.float32 and kind in (*_FUNCTIONS, "CAST"):
        require(math.isfinite(operator.options.get("alpha", 0)))
        low, high = numbers.CLIPS.get(kind, numbers.CLIPS[None])
        is_rough = kind == "GELU" and operator.options.get("approximate")
        form = {
            "function": Word("RC_ROUGH_GELU" if is_rough else _FUNCTIONS.get(kind, "RC_SAME")),
            "slope": float(operator.options.get("alpha", 0)),
            "limits": {"low": low, "high": high},
        }
        _each(context, operator, name, "unary", form)
    else:
        raise UnsupportedError(f"{kind} from {source.dtype} to {output.dtype}")


def binary(context: Context, operator: Operator) -> None:
    (first, second), output = operator.sources, operator.outputs[0]
    is_float = context.is_float(first, second, output)
    if gated := _swished(context, operator):
        is_alone = context.readers[first] + context.readers[second] == 3
        if not is_float:
            _swish_by_table(context, operator, gated)
        elif not (is_alone and fusing.took_gate(context, operator, gated)):
            _each(context, operator, gated, "unary", {"function": Word("RC_SWISH")})
        return
    if operator.kind == "ADD" and is_float and fusing.took_sum(context, operator):
        return
    rows, loops, ports = _broadcast(context, output, (first, second))
    form: dict[str, Any] = {"loops": loops_form(loops)}
    if is_float:
        form |= {"limits": numbers.limits(operator), "operation": Word(f"RC_{operator.kind}")}
    else:
        form |= int8_arithmetic.form(
            operator, *(context.tensors[n] for n in (first, second, output))
        )
    kernel = "binary" if is_float else "binary_int8"
    _add(context, Step(kernel, form, rows, context.port(output, rows), ports))


def softmax(context: Context, operator: Operator) -> None:
    name, output = operator.sources[0], operator.outputs[0]
    source, rows = context.tensors[name], context.rows(output)
    beta = float(operator.options.get("beta", 1))
    require(0 <= beta < math.inf)
    form = {"runs": math.prod(source.shape[:-1]) // rows, "count": source.shape[-1]}
    step = Step("softmax", form | {"beta": beta}, rows, context.port(output), (context.port(name),))
    if not context.is_float(name, output):
        result = context.tensors[output]
        if abs(256 * numbers.scale(result) - 1) > 1e-3 or numbers.zero_point(result) != -128:
            raise UnsupportedError("SOFTMAX whose steps aren't 1/256 from -128")
        powers = 2.0**30 * np.exp(-np.arange(256) * numbers.scale(source) * beta)
        step.kernel, step.form = "softmax_int8", form
        step.weights = lambda: [np.rint(powers).astype(np.uint32)]
    _add(context, step)


def _add(context: Context, step: Step) -> None:
    context.add(replace(step, in_place=True, band=max(_LEAST_TURN_BYTES // step.out.pitch, 1)))


def _each(
    context: Context, operator: Operator, source: str, kernel: str, form: dict[str, Any]
) -> None:
    output = operator.outputs[0]
    rows = context.rows(output)
    form = {"count": math.prod(context.tensors[output].shape) // rows, **form}
    _add(context, Step(kernel, form, rows, context.port(output), (context.port(source),)))


def _lookup(context: Context, operator: Operator, source: Tensor, output: Tensor) -> None:
    values, kind = _ALL_BYTES.view(source.dtype), operator.kind
    if kind != "CAST":
        numbers.scale(source)
    wanted = {"CAST": output.dtype, "DEQUANTIZE": np.dtype(np.float32)}.get(kind, source.dtype)
    if output.dtype != wanted and not (kind == "QUANTIZE" and output.dtype.itemsize == 1):
        raise UnsupportedError(f"{kind} from {source.dtype} to {output.dtype}")

    def table() -> list[Array]:
        if kind == "CAST":
            return [values.astype(output.dtype)]
        if kind == "DEQUANTIZE" and source.quantisation:
            return [source.quantisation.real(values)]
        ends = {"in": replace(source, shape=(256,)), "out": replace(output, shape=(256,))}
        alone = replace(operator, inputs=("in",), outputs=("out",))
        return evaluated(Graph(ends, (alone,), ("in",), ("out",)), values)

    _each(context, operator, operator.sources[0], "lookup", {"bytes": output.dtype.itemsize})
    context.steps[-1].weights = table


def _cast_from_bytes(context: Context, name: str) -> Operator | None:
    cast = context.maker(name, "CAST")
    return cast if cast and context.tensors[cast.sources[0]].dtype == np.uint8 else None


def _quantise_by_table(context: Context, cast: Operator, operator: Operator) -> None:
    """A picture's bytes become steps without being floats between."""
    output = context.tensors[operator.outputs[0]]
    if context.tensors[cast.outputs[0]].dtype != np.float32 or output.dtype.itemsize != 1:
        raise UnsupportedError(f"QUANTIZE from uint8 to {output.dtype}")
    flips = (numbers.scale(output), numbers.zero_point(output)) == (1, -128)
    _add_table(context, (cast, operator), cast.sources[0], flips)


def _swish_by_table(context: Context, operator: Operator, source: str) -> None:
    (gate,) = set(operator.sources) - {source}
    logistic = context.maker(gate, "LOGISTIC")
    assert logistic
    _add_table(context, (logistic, operator), source)


def _add_table(
    context: Context, operators: tuple[Operator, Operator], source: str, flips: bool = False
) -> None:
    """Does two operators that turn one byte into another as one."""
    first, last = operators
    names = source, *first.outputs, *last.outputs
    tensors = {name: replace(context.tensors[name], shape=(256,)) for name in names}
    both = Graph(tensors, operators, (source,), last.outputs)
    _each(context, last, source, "lookup", {"bytes": 1, "flips": flips})
    context.steps[-1].weights = lambda: evaluated(both, _ALL_BYTES.view(tensors[source].dtype))


def _swished(context: Context, operator: Operator) -> str | None:
    """x, if this is x times the logistic function of x."""
    if operator.kind == "MUL" and not any(operator.options.values()):
        for value, gate in (operator.sources, operator.sources[::-1]):
            if (logistic := context.maker(gate, "LOGISTIC")) and logistic.sources == [value]:
                return value
    return None


def _broadcast(
    context: Context, output: str, sources: tuple[str, str]
) -> tuple[int, list[Loop], tuple[Port, ...]]:
    """The rows, the loops over one of them, and each source's port."""
    shape, rows = context.tensors[output].shape, context.rows(output)
    shapes = [(1,) * (len(shape) - len(s)) + s for s in (context.tensors[n].shape for n in sources)]
    if any(own[:2] not in (shape[:2], (1, 1)) for own in shapes):
        rows = 1
    steps = [
        [step * (side > 1) for step, side in zip(strides(own), own, strict=True)]
        for own in (shape, *shapes)
    ]
    loops = [Loop(side, tuple(each)) for side, *each in zip(shape, *steps, strict=True)]
    ports = tuple(
        context.port(name, rows)
        if rows == 1 or own[:2] == shape[:2]
        else Port(context.store(name), 0, rows_for=None)
        for name, own in zip(sources, shapes, strict=True)
    )
    return rows, merged(loops[2:] if rows > 1 else loops), ports
