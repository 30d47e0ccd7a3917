"""Robust least squares for many small problems at once.

They are solved several times a frame, and scipy's solver costs ten times as much for one of them.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ..types import Array

FINITE_STEP = 1e-6


@dataclass(frozen=True, eq=False)
class Fit:
    """Each array's first axis counts the problems."""

    values: Array
    covariance: Array
    residuals: Array  # in standard deviations
    jacobian: Array  # of each residual by each value, before the last step
    weights: Array  # of each residual


def robust_fit(
    residuals: Callable[[Array], Array],
    start: Array,
    prior: tuple[Array, Array],
    scales: Iterable[float],
) -> Fit:
    """Gauss-Newton with Cauchy weights: one step for each scale, which should start wide.

    `start` is FxP, and `residuals` maps FxKxP values to FxKxN residuals. `prior` is each value's
    mean and deviation.
    """
    values, steps = start.astype(float), perturbations(start.shape[1])
    mean, prior_information = prior[0], 1 / prior[1] ** 2
    for scale in scales:
        found = residuals(values[:, None] + steps)
        jacobian, weights = (found[:, 1:] - found[:, :1]) / FINITE_STEP, cauchy(found[:, 0], scale)
        weighted = jacobian * weights[:, None]
        information = weighted @ jacobian.swapaxes(1, 2) + np.diag(prior_information)
        of_prior = prior_information * (values - mean)
        gradient = weighted @ found[:, 0, :, None] + of_prior[..., None]
        values = values - np.linalg.solve(information, gradient)[..., 0]
    misses = residuals(values[:, None])[:, 0]
    return Fit(values, np.linalg.inv(information), misses, jacobian, weights)


def perturbations(count: int) -> Array:
    """What to add to some values: first nothing, then a little to each in turn."""
    return FINITE_STEP * np.eye(count + 1, count, -1)


def cauchy(residuals: Array, scale: Array | float) -> Array:
    return np.asarray(1 / (1 + (residuals / scale) ** 2))


def weighted_median(values: Array, weights: Array) -> Array:
    """Along the last axis. A value with no weight may be NaN."""
    order = np.argsort(values)
    below = np.cumsum(np.take_along_axis(weights, order, -1), axis=-1)
    middle = np.argmax(below >= below[..., -1:] / 2, axis=-1)[..., None]
    return np.take_along_axis(values, np.take_along_axis(order, middle, -1), -1)[..., 0]
