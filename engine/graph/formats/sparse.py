"""TFLite's sparse tensors: each axis, and each axis of a block, is dense or compressed by rows."""

import math
from typing import Any

import numpy as np

from ..graph import Array, Shape

_DENSE = 0  # It is the schema's DimensionType.
_MOST_VALUES = 2**28


def dense(values: Array, shape: Shape, sparsity: Any) -> Array:
    """Raises ValueError or IndexError if the parts don't fit."""
    order, blocked = list(sparsity.traversalOrder), sparsity.blockMap
    levels, rank = sparsity.dimMetadata, len(shape)
    if math.prod(shape) > _MOST_VALUES:
        raise ValueError("too large")
    indices: list[Array] = []  # For each level so far, they give the place of each entry.
    for level in levels:
        count = len(indices[0]) if indices else 1
        if level.format == _DENSE:
            if count * level.denseSize > _MOST_VALUES:
                raise ValueError("too large")
            lengths, own = level.denseSize, np.tile(np.arange(level.denseSize), count)
        else:
            lengths = np.diff(np.asarray(level.arraySegments.values, np.int64))
            own = np.asarray(level.arrayIndices.values, np.int64)
            if lengths.sum() != len(own):
                raise ValueError("segments that don't fit")
        indices = [*(np.repeat(earlier, lengths) for earlier in indices), own]
    places = [indices[order.index(axis)] for axis in range(rank)]
    for block, axis in enumerate(() if blocked is None else blocked):
        at = order.index(rank + block)
        places[axis] = places[axis] * levels[at].denseSize + indices[at]
    filled = np.zeros(shape, values.dtype)
    filled[tuple(places)] = values
    return filled
