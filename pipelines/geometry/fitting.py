"""Robust least squares for a handful of unknowns.

It runs several times a frame, and scipy's solver costs ten times as much at this size.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..records import Array

_STEP = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    values: Array
    covariance: Array
    residuals: Array  # in standard deviations


def robust_fit(
    residuals: Callable[[Array], Array],
    start: Array,
    prior: tuple[Array, Array],
    scales: Iterable[float],
) -> Fit:
    """Gauss-Newton with Cauchy weights: one step for each scale, which should start wide.

    `residuals` maps KxP values to KxN residuals. `prior` is each value's mean and deviation.
    """
    values, nudges = start.astype(float), np.vstack([np.zeros(len(start)), np.eye(len(start))])
    mean, firmness = prior[0], 1 / prior[1] ** 2
    information = np.diag(firmness)
    for scale in scales:
        found = residuals(values + _STEP * nudges)
        slopes = (found[1:] - found[0]) / _STEP
        weighted = slopes / (1 + (found[0] / scale) ** 2)
        information = weighted @ slopes.T + np.diag(firmness)
        values = values - np.linalg.solve(
            information, weighted @ found[0] + firmness * (values - mean)
        )
    return Fit(values, np.linalg.inv(information), residuals(values[None])[0])
