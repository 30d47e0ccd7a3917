"""Tensors and operators, joined by name."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Quantisation:
    """real = scale * (stored - zero_point), for the whole tensor or along one axis."""

    scale: NDArray[np.float32]
    zero_point: NDArray[np.int64]
    axis: int = 0


@dataclass(frozen=True, eq=False)
class Tensor:
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    data: NDArray[Any] | None = None  # a constant's value
    quantisation: Quantisation | None = None


@dataclass(frozen=True, eq=False)
class Operator:
    """`kind`, `options_kind` and the keys of `options` are spelt as in TFLite's schema."""

    kind: str
    inputs: tuple[str | None, ...]  # None is an absent optional input, such as a bias
    outputs: tuple[str, ...]
    options_kind: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    version: int = 1

    @property
    def sources(self) -> list[str]:
        return [name for name in self.inputs if name is not None]


@dataclass(frozen=True, eq=False)
class Graph:
    """Each operator comes after those that it depends on."""

    tensors: Mapping[str, Tensor]
    operators: tuple[Operator, ...]
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]

    def constants(self) -> set[str]:
        """Tensors that don't depend on any input, such as weights and their dequantised copies."""
        known = {name for name, tensor in self.tensors.items() if tensor.data is not None}
        for operator in self.operators:
            if known.issuperset(operator.sources):
                known.update(operator.outputs)
        return known
