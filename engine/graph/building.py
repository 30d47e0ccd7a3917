"""Adds operators to a graph, and works out the shapes of what they make."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import operators as ops
from .draft import Draft
from .graph import Array, Operator, Shape, Tensor
from .inference import output_shapes

Operand = str | Array | Sequence[Any] | float  # A list or a tuple is a constant of int32.
_OPTIONS = {
    "BATCH_MATMUL": "BatchMatMul",
    "CONV_2D": "Conv2D",
    "DEPTHWISE_CONV_2D": "DepthwiseConv2D",
    **dict.fromkeys(ops.POOLS, "Pool2D"),
    **dict.fromkeys(ops.REDUCTIONS, "Reducer"),
}
_ALWAYS_OPTIONS = ("ADD", "SUB", "MUL", "DIV", "STRIDED_SLICE", *_OPTIONS)


class Builder(Draft):
    stem = ""  # New tensors' names start with it.

    def op(
        self, kind: str, *operands: Operand, dtype: DTypeLike | None = None, **options: Any
    ) -> str:
        """Returns the output's name. Its type is that of the data, unless one is given."""
        stem = f"{self.stem}/{kind.lower()}{len(self.operators)}"
        inputs = tuple(self._named(stem, operand) for operand in operands)
        table = _OPTIONS.get(kind, kind.title().replace("_", "")) + "Options"
        has_options = options or kind in _ALWAYS_OPTIONS
        operator = Operator(kind, inputs, (stem,), table if has_options else None, options)
        (shape,) = output_shapes(operator, self.tensors)
        own = np.dtype(dtype or self.tensors[ops.data_input(operator)].dtype)
        name = self.add(stem, Tensor(shape, own))
        self.operators.append(replace(operator, outputs=(name,)))
        return name

    def rename_last(self, made: str, name: str) -> None:
        """Has `made` go by another name, which may be taken already by a tensor of its form."""
        if not (
            self.operators
            and self.operators[-1].outputs == (made,)
            and made.startswith(f"{self.stem}/")
        ):
            made = self.op("RESHAPE", made, self.shape(made))
        self.tensors[name] = self.tensors.pop(made)
        self.operators[-1] = replace(self.operators[-1], outputs=(name,))

    def shape(self, name: str) -> Shape:
        return self.tensors[name].shape

    def turned(self, name: str, axes: Sequence[int]) -> str:
        return self.op("TRANSPOSE", name, list(axes))

    def reshaped(self, name: str, shape: Sequence[int]) -> str:
        whole = np.broadcast_to(False, self.shape(name)).reshape(shape).shape
        return name if whole == self.shape(name) else self.op("RESHAPE", name, whole)

    def part(self, name: str, starts: Sequence[int], ends: Sequence[int]) -> str:
        if not any(starts) and tuple(ends) == self.shape(name):
            return name
        return self.op("STRIDED_SLICE", name, list(starts), list(ends), [1] * len(ends))

    def padded(self, name: str, sides: Sequence[Sequence[int]], value: float = 0.0) -> str:
        """Pads a picture's rows and its columns."""
        widths = [(0, 0), *sides, (0, 0)]
        if not np.any(widths):
            return name
        return self.op("PADV2", name, widths, value) if value else self.op("PAD", name, widths)

    def _named(self, stem: str, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        if isinstance(operand, np.ndarray | np.generic):
            return self.constant(f"{stem}/weights", operand, operand.dtype)
        dtype = np.float32 if isinstance(operand, float) else np.int32
        return self.constant(f"{stem}/operand", operand, dtype)
