"""A graph that is being rewritten."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .graph import Graph, Operator, Shape, Tensor
from .passes.cut import cut


class Draft:
    """Starts with a graph's tensors and none of its operators."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self.tensors = dict(graph.tensors)
        self.operators: list[Operator] = []

    def add(self, hint: str, tensor: Tensor) -> str:
        """The name that it got: the hint, unless that is taken."""
        name, number = hint, 1
        while name in self.tensors:
            name, number = f"{hint}#{number}", number + 1
        self.tensors[name] = tensor
        return name

    def constant(self, hint: str, value: ArrayLike, dtype: DTypeLike = np.int32) -> str:
        data = np.asarray(value, dtype)
        return self.add(hint, Tensor(data.shape, data.dtype, data))

    def resize(self, name: str, shape: Shape) -> None:
        self.tensors[name] = replace(self.tensors[name], shape=tuple(map(int, shape)))

    def with_operand(self, operator: Operator, position: int, value: ArrayLike) -> Operator:
        """The operator with another integer constant as one of its inputs."""
        name = self.constant(f"{operator.outputs[0]}/operand", value)
        return with_input(operator, position, name)

    def emit(
        self,
        kind: str,
        inputs: list[str],
        output: str,
        options_kind: str | None = None,
        **options: Any,
    ) -> str:
        self.operators.append(Operator(kind, tuple(inputs), (output,), options_kind, options))
        return output

    def reshape(self, source: str, output: str) -> str:
        shape = self.constant(f"{output}/shape", self.tensors[output].shape)
        return self.emit("RESHAPE", [source, shape], output)

    def finish(self) -> Graph:
        """Without whatever no output needs any more."""
        inputs, outputs = self._graph.inputs, self._graph.outputs
        return cut(Graph(self.tensors, tuple(self.operators), inputs, outputs), inputs, outputs)


def with_input(operator: Operator, position: int, name: str) -> Operator:
    inputs = operator.inputs
    return replace(operator, inputs=(*inputs[:position], name, *inputs[position + 1 :]))
