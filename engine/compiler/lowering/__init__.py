"""From a graph's operators to steps. A new operator is one function, and one line in the table."""

from collections.abc import Callable

from ...errors import UnsupportedError
from ...graph import Graph, Operator
from ...graph import operators as ops
from ..misfits import blaming
from ..steps import Step
from ..targets import Target
from . import convolutions, elementwise, indexing, moves, pooling
from .context import Context

LOWERINGS: dict[str, Callable[[Context, Operator], None]] = {
    "CONV_2D": convolutions.convolution,
    "DEPTHWISE_CONV_2D": convolutions.depthwise,
    "FULLY_CONNECTED": convolutions.dense,
    **dict.fromkeys(ops.POOLS, pooling.pool),
    **dict.fromkeys(ops.REDUCTIONS, pooling.reduction),
    **dict.fromkeys(ops.RESIZES, pooling.resize),
    **dict.fromkeys(elementwise.UNARY, elementwise.unary),
    **dict.fromkeys(elementwise.BINARY, elementwise.binary),
    "BATCH_MATMUL": indexing.matrices,
    "GATHER": indexing.gather,
    "ARG_MAX": indexing.arg_max,
    "SOFTMAX": elementwise.softmax,
    "RESHAPE": moves.reshape,
    "STRIDED_SLICE": moves.strided_slice,
    "TRANSPOSE": moves.transpose,
    "CONCATENATION": moves.concatenation,
    **dict.fromkeys(ops.PADS, moves.pad),
    **dict.fromkeys(("DEPTH_TO_SPACE", "SPACE_TO_DEPTH"), moves.shuffle),
}


def lowered(graph: Graph, target: Target) -> list[Step]:
    """Takes a prepared graph. Each step comes after those that it depends on."""
    context = Context(graph, target)
    for operator in graph.operators:
        if operator.kind not in LOWERINGS:
            raise UnsupportedError(operator.kind)
        context.label = operator.kind
        with blaming(operator):
            LOWERINGS[operator.kind](context, operator)
    context.label = "COPY"
    for number, name in enumerate(graph.outputs, len(graph.inputs)):
        moves.deliver(context, name, number)
    return _needed(context.steps, len(graph.inputs))


def _needed(steps: list[Step], inputs: int) -> list[Step]:
    """Notes the outputs that each serves. One that a later step took over serves none."""
    wanted = {
        store: {store.buffer - inputs}
        for store in (step.out.store for step in steps)
        if store.buffer is not None
    }
    for step in reversed(steps):
        step.serves = set(wanted.get(step.out.store, ()))
        for port in step.inputs:
            wanted.setdefault(port.store, set()).update(step.serves)
    return [step for step in steps if step.serves]
