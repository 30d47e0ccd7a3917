"""An ONNX model's graph while it is read."""

import math
from typing import Any, NamedTuple

from ....errors import UnsupportedError
from ...building import Builder
from ...graph import Array, Graph


class Node(NamedTuple):
    kind: str
    inputs: list[str]  # An absent one is empty, or is left off the end.
    options: dict[str, Any]

    def input(self, position: int) -> str:
        return self.inputs[position] if position < len(self.inputs) else ""

    def word(self, name: str, default: str) -> str:
        return str(self.options.get(name, default.encode()).decode())


class Net(Builder):
    def __init__(self, graph: Graph, opset: int) -> None:
        super().__init__(graph)
        self.opset, self.aliases = opset, dict[str, str]()
        self._erfs: dict[str, tuple[str, float]] = {}  # Each has its x, and a in a (1 + erf), or 0.

    def is_alias(self, source: str, name: str) -> bool:
        """Lets a copy of a computed tensor stand for that, unless the copy is an output."""
        if name in self._graph.outputs or (
            source not in self._erfs and self.value(source) is not None
        ):
            return False
        self.aliases[name] = source
        return True

    def value(self, name: str) -> Array | None:
        if name in self._erfs:
            raise UnsupportedError("Erf outside a GELU")
        return self.tensors[name].data

    def operand(self, node: Node, position: int, attribute: str = "", default: Any = None) -> Any:
        """Returns a constant input. Older sets of operators give many of them as attributes."""
        if not (name := node.input(position)):
            return node.options.get(attribute, default)
        if (value := self.value(name)) is None:
            raise UnsupportedError(f"{node.kind} with a computed operand")
        return value

    def is_erf_step(self, node: Node, output: str) -> bool:
        """Takes the nodes of x (1 + erf(x / root 2)), since the graph has GELU but no erf."""
        if node.kind == "Erf":
            source, factor = self._scaled(node.inputs[0])
            if not math.isclose(factor, math.sqrt(0.5), rel_tol=1e-3):
                raise UnsupportedError("Erf outside a GELU")
            self._erfs[output] = source, 0
            return True
        if len(node.inputs) != 2 or not any(name in self._erfs for name in node.inputs):
            return False
        other, erf = sorted(node.inputs, key=lambda name: name in self._erfs)
        source, added = self._erfs[erf]
        number = None if other in self._erfs else self.value(other)
        if number is not None and number.size == 1:
            if node.kind == "Add" and not added and number.item() == 1:
                self._erfs[output] = source, 1
                return True
            if node.kind == "Mul" and added and number.item():
                self._erfs[output] = source, added * number.item()
                return True
        base, factor = (other, 1.0) if other == source else self._scaled(other)
        if (node.kind, base) != ("Mul", source) or not added:
            return False
        gelu = self.op("GELU", source, approximate=False)
        self.rename_last(self.op("MUL", gelu, 2 * factor * added), output)
        return True

    def _scaled(self, name: str) -> tuple[str, float]:
        """Returns the tensor of which this is a multiple, and the factor."""
        maker = next((op for op in reversed(self.operators) if op.outputs == (name,)), None)
        if maker and maker.kind in ("MUL", "DIV"):
            for source, number in (maker.sources, maker.sources[::-1])[: 1 + (maker.kind == "MUL")]:
                if (value := self.value(number)) is not None and value.size == 1:
                    return source, float(value.item() ** (1 if maker.kind == "MUL" else -1))
        return name, 1.0
