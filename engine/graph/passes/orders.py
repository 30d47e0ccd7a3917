"""The orders in which a tensor's axes can be held."""

import math
from collections import Counter

from .. import operators as ops
from ..graph import Graph, Shape

Order = tuple[int, ...]  # what is held is the graph's tensor, transposed by this
CHANNELS_LAST = (0, 1, 2, 3)
CHANNELS_FIRST = (0, 3, 1, 2)


def wished_orders(graph: Graph) -> dict[str, Order]:
    """Returns the order for each tensor that is only padded and turned for a spatial operator."""
    readers = Counter([*graph.outputs, *(name for op in graph.operators for name in op.sources)])
    wished: dict[str, Order] = {}
    for operator in reversed(graph.operators):
        if operator.kind in ops.SPATIAL:
            wished[ops.data_input(operator)] = CHANNELS_LAST
        elif operator.kind in (*ops.PADS, "TRANSPOSE") and readers[operator.sources[0]] == 1:
            order, axes = wished.get(operator.outputs[0]), graph.tensors[operator.sources[1]].data
            if order and operator.kind in ops.PADS:
                wished[operator.sources[0]] = order
            elif order and axes is not None:
                wished[operator.sources[0]] = tuple((axes % len(order))[list(order)].tolist())
    return wished


def reshaped_order(before: Shape, order: Order, after: Shape) -> Order | None:
    """Returns one in which the reshaped tensor has its values where the first has them, if any."""
    runs: list[range] = []  # Each is of axes that follow one another in both orders.
    for span in (_span(before, axis) for axis in order if before[axis] > 1):
        follows = runs and runs[-1].start == span.stop
        runs.append(range(span.start, runs.pop().stop) if follows else span)
    spans = {axis: _span(after, axis) for axis, side in enumerate(after) if side > 1}
    turned = [
        axis
        for run in runs
        for axis, span in spans.items()
        if run.start <= span.start and span.stop <= run.stop
    ]
    if len(turned) < len(spans):
        return None
    return (*(axis for axis in range(len(after)) if axis not in spans), *turned)


def _span(shape: Shape, axis: int) -> range:
    """From the axis's own stride to that of the axis before it."""
    return range(math.prod(shape[axis + 1 :]), math.prod(shape[axis:]))
