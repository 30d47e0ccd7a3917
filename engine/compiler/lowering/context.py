"""What the lowerings share: the graph, the target, and each tensor's store."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from ...errors import UnsupportedError
from ...graph import Graph, Operator
from ..steps import Port, Step, Store
from ..targets import Target
from .views import View

MOST_ROWS = 65_535  # a turn counts them in 16 bits
_TYPES = ("float32", "int8", "uint8", "int32", "int64")


class Context:
    def __init__(self, graph: Graph, target: Target) -> None:
        self.tensors, self.target = dict(graph.tensors), target
        self.steps: list[Step] = []
        self.stores: dict[str, Store] = {}
        self.origins: dict[str, View] = {}  # of slices and transposes, for later moves to read
        self.open_convolutions: dict[str, Step] = {}  # by their outputs; they can take in more
        self.label = ""  # of the steps that are being added
        self._makers = {name: op for op in graph.operators for name in op.outputs}
        self.readers = Counter([*graph.outputs, *(n for op in graph.operators for n in op.sources)])
        self.depths = Counter[str]()  # how many operators lie on the longest way to a tensor
        for operator in graph.operators:
            depth = 1 + max((self.depths[name] for name in operator.sources), default=0)
            self.depths.update(dict.fromkeys(operator.outputs, depth))
        for number, name in enumerate(graph.inputs):
            self.store(name).buffer = number

    def rows(self, name: str) -> int:
        """A picture's, with a batch stacked. Any other tensor is one row."""
        shape = self.tensors[name].shape
        count = math.prod(shape[:2]) if len(shape) == 4 else 1
        if count > MOST_ROWS:
            raise UnsupportedError(f"tensors of over {MOST_ROWS} rows")
        return count

    def store(self, name: str) -> Store:
        if name not in self.stores:
            tensor = self.tensors[name]
            if tensor.dtype.name not in _TYPES:
                raise UnsupportedError(f"{tensor.dtype} tensors")
            self.stores[name] = Store(
                tensor.nbytes, tensor.nbytes // self.rows(name), constant=tensor.data
            )
        return self.stores[name]

    def port(self, name: str, rows: int | None = None) -> Port:
        """The tensor as this many equal rows, or as its own."""
        return Port(self.store(name), self.tensors[name].nbytes // (rows or self.rows(name)))

    def maker(self, name: str, kind: str) -> Operator | None:
        operator = self._makers.get(name)
        return operator if operator and operator.kind == kind else None

    def is_float(self, *names: str) -> bool:
        """Else they are all INT8, each with one scale."""
        tensors = [self.tensors[name] for name in names]
        if all(tensor.dtype == np.float32 for tensor in tensors):
            return True
        for tensor in tensors:
            steps = tensor.quantisation
            if tensor.dtype != np.int8 or not steps or steps.scale.size != 1:
                kinds = " and ".join(dict.fromkeys(str(one.dtype) for one in tensors))
                raise UnsupportedError(f"{self.label} on {kinds}")
        return False

    def add(self, step: Step) -> None:
        self.steps.append(replace(step, name=self.label))
