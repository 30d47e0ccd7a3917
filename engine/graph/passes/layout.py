"""Leaves each tensor's axes in whatever order they come, and transposes only where it must.

TFLite's convolutions want channels last, and those of ONNX and ncnn want them first. A model from
PyTorch transposes on both sides of each one; here those cancel.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

from .. import operators as ops
from ..draft import Draft, with_input
from ..graph import Graph, Operator
from .orders import CHANNELS_LAST, Order, reshaped_order, wished_orders


def arranged(graph: Graph, spatial: Order, is_final: bool = False) -> Graph:
    """Takes a simplified graph. Its inputs and outputs keep their shapes.

    With CHANNELS_FIRST the result is for a writer alone: its spatial operators read NCHW, their
    kernels are still TFLite's, and an inner tensor keeps its name in its new order.

    If its shapes are final, reshapes may stand for transposes. They hide which axis is the batch,
    so such a graph can't be resized.
    """
    layout = _Layout(graph, spatial, is_final)
    for operator in graph.operators:
        layout.place(operator)
    for name in graph.outputs:
        layout.deliver(name)
    return layout.draft.finish()


class _Layout:
    def __init__(self, graph: Graph, spatial: Order, is_final: bool) -> None:
        self._is_final = is_final
        self.draft, self._graph, self._spatial = Draft(graph), graph, spatial
        self._held: dict[str, tuple[str, Order]] = {}  # by the graph's name
        self._turned: dict[tuple[str, Order], str] = {}
        self._wished = wished_orders(graph) if is_final else {}

    def place(self, operator: Operator) -> None:
        tensors = self._graph.tensors
        if operator.kind == "TRANSPOSE" and (axes := tensors[operator.sources[1]].data) is not None:
            held, order = self._holding(operator.sources[0])
            turn = (axes % len(order)).tolist()
            self._held[operator.outputs[0]] = held, tuple(map(turn.index, order))
            return
        if operator.kind == "RESHAPE" and self._reshaped(operator):
            return
        order, data = self._order_for(operator)
        moved = operator
        for position, name in enumerate(operator.inputs):
            if name is not None:
                wanted = order if order and position in data else self._plain(name)
                moved = with_input(moved, position, self._as(name, wanted))
        if order:
            moved, order = self._with_axes_moved(moved, order)
        outputs = tuple(self._hold(name, order or self._plain(name)) for name in operator.outputs)
        self.draft.operators.append(replace(moved, outputs=outputs))

    def deliver(self, name: str) -> None:
        held, order = self._holding(name)
        if held != name:
            self._transpose(held, tuple(np.argsort(order).tolist()), name)

    def _order_for(self, operator: Operator) -> tuple[Order, list[int]]:
        """The order that it works in (none: the plain one), and the inputs that must have it."""
        kind, tensors = operator.kind, self._graph.tensors
        if kind in ops.SPATIAL:
            return self._spatial, [operator.inputs.index(ops.data_input(operator))]
        rank, names = len(tensors[operator.outputs[0]].shape), operator.sources
        if kind in ops.BINARY or kind == "CONCATENATION":
            live = [self._holding(name)[1] for name in names if tensors[name].data is None]
            if live and all(len(order) == rank for order in live):
                return self._joint_order(operator, live), [*range(len(names))]
        elif kind in ops.UNARY or self._has_movable_axes(operator):
            return self._holding(names[0])[1], [0]
        return (), []

    def _joint_order(self, operator: Operator, live: list[Order]) -> Order:
        """For a join, it is the one that is needed next, or else that turns the fewest bytes."""
        if operator.kind != "CONCATENATION" or not self._is_final:
            return self._spatial if self._spatial in live else live[0]
        held = Counter[Order]()
        for name in operator.sources:
            tensor = self._graph.tensors[name]
            held[self._holding(name)[1]] += tensor.nbytes * (tensor.data is None)
        return self._wished.get(operator.outputs[0]) or held.most_common(1)[0][0]

    def _reshaped(self, operator: Operator) -> bool:
        """Reshapes a turned tensor as it is held, if its new axes can be turned alike."""
        (source, *operands), (output,) = operator.sources, operator.outputs
        (held, order), tensors = self._holding(source), self._graph.tensors
        is_fixed = all(tensors[name].data is not None for name in operands)
        if not self._is_final or order == self._plain(source) or not is_fixed:
            return False
        if not (turned := reshaped_order(tensors[source].shape, order, tensors[output].shape)):
            return False
        self.draft.reshape(held, self._hold(output, turned))
        return True

    def _has_movable_axes(self, operator: Operator) -> bool:
        masked = operator.kind == "STRIDED_SLICE" and any(operator.options.values())
        fixed = all(self._graph.tensors[name].data is not None for name in operator.sources[1:])
        kinds = (*ops.PADS, *ops.REDUCTIONS, "STRIDED_SLICE")
        if operator.kind not in kinds or masked or not fixed:
            return False
        rank = len(self._plain(operator.sources[0]))
        return (
            operator.kind in ops.REDUCTIONS
            or self._graph.tensors[operator.sources[1]].shape[0] == rank
        )

    def _with_axes_moved(self, operator: Operator, order: Order) -> tuple[Operator, Order]:
        """And the order that its output has."""
        tensors = self.draft.tensors
        if operator.kind == "CONCATENATION":
            axis = order.index(operator.options.get("axis", 0) % len(order))
            return replace(operator, options={**operator.options, "axis": axis}), order
        if operator.kind in ops.REDUCTIONS:
            gone = ops.axes(operator, tensors)
            left = [axis for axis in order if operator.options.get("keepDims") or axis not in gone]
            operator = self.draft.with_operand(operator, 1, sorted(map(order.index, gone)))
            return operator, tuple(map(sorted(left).index, left))
        for position in {"PAD": [1], "PADV2": [1], "STRIDED_SLICE": [1, 2, 3]}.get(
            operator.kind, ()
        ):
            limits = ops.operand(operator, position, tensors)[list(order)]
            operator = self.draft.with_operand(operator, position, limits)
        return operator, order

    def _plain(self, name: str) -> Order:
        return tuple(range(len(self._graph.tensors[name].shape)))

    def _holding(self, name: str) -> tuple[str, Order]:
        return self._held.get(name, (name, self._plain(name)))

    def _hold(self, name: str, order: Order) -> str:
        tensor, held = self._graph.tensors[name], name
        if order != self._plain(name):
            if name in self._graph.outputs or self._spatial == CHANNELS_LAST:
                held = self.draft.add(f"{name}/turned", tensor)
            self.draft.resize(held, tuple(tensor.shape[axis] for axis in order))
        self._held[name] = held, order
        return held

    def _as(self, name: str, wanted: Order) -> str:
        """The name under which the graph's tensor is held in this order."""
        held, order = self._holding(name)
        tensor, added = self.draft.tensors[held], len(wanted) - len(order)
        turn = tuple(map((*range(added), *(axis + added for axis in order)).index, wanted))
        if turn == tuple(range(len(turn))):
            return held
        if (held, turn) not in self._turned:
            shape = tuple(((1,) * added + tensor.shape)[axis] for axis in turn)
            turned = replace(tensor, shape=shape)
            if tensor.data is not None:
                turned = replace(turned, data=tensor.data[(None,) * added].transpose(turn))
            self._turned[held, turn] = self.draft.add(f"{held}/turned", turned)
            if tensor.data is None:
                self._transpose(held, turn, self._turned[held, turn])
        return self._turned[held, turn]

    def _transpose(self, source: str, turn: Order, output: str) -> None:
        long = [axis for axis in turn if self.draft.tensors[source].shape[axis] > 1]
        if self._is_final and long == sorted(long):
            self.draft.reshape(source, output)
        else:
            axes = self.draft.constant(f"{output}/axes", turn)
            self.draft.emit("TRANSPOSE", [source, axes], output)
