"""Strided views of a store."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...graph import Shape
from ..misfits import require
from ..steps import Store


@dataclass(frozen=True)
class View:
    """A tensor's values, wherever they lie in a store."""

    store: Store
    item: int
    shape: Shape
    strides: tuple[int, ...]  # in bytes
    offset: int = 0

    def turned(self, axes: Sequence[int]) -> "View":
        shape, steps = (tuple(one[axis] for axis in axes) for one in (self.shape, self.strides))
        return replace(self, shape=shape, strides=steps)

    def part(self, starts: Sequence[int], shape: Shape, steps: Sequence[int] = ()) -> "View":
        axes = list(zip(starts, shape, steps or [1] * len(shape), self.shape, strict=True))
        require(all(0 <= at <= at + (n - 1) * step < side for at, n, step, side in axes))
        offset = self.offset + int(np.dot(starts, self.strides))
        apart = (stride * step for stride, (_, _, step, _) in zip(self.strides, axes, strict=True))
        return replace(self, shape=shape, strides=tuple(apart), offset=offset)
