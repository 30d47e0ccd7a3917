"""Whittaker's smoother: the values that fit best, at a cost for their differences."""

import numpy as np
import scipy  # It loads each of its parts at first use.

from ..types import Array


def smoothed(values: Array, weights: Array, stiffness: Array | float, order: int) -> Array:
    """Of evenly spaced values, N or NxD. `stiffness` weighs each squared difference of that order.

    Where the weights are zero, order 1 bridges with a line, 2 with a cubic and 3 with a quintic.
    """
    if len(values) <= order:
        return values
    kernel, count = np.diff(np.eye(order + 1), order)[:, 0], len(values) - order
    band, weights = np.zeros((order + 1, len(values))), weights + 1e-12 * np.max(stiffness)
    for row, column in zip(*np.tril_indices(order + 1), strict=True):
        band[row - column, column : column + count] += stiffness * kernel[row] * kernel[column]
    band[0] += weights
    return np.asarray(
        scipy.linalg.solveh_banded(band, (values.T * weights).T, lower=True, check_finite=False)
    )
