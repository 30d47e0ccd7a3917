"""Least squares over a chain of states, each tied only to the next and to a few shared values.

The states' equations are banded, so the cost grows only in proportion to the chain's length.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import scipy  # It loads each of its parts at first use.

from ..types import Array
from .fitting import FINITE_STEP, cauchy, perturbations

_DAMPING = 1e-3  # holds a state that nothing else does


@dataclass(frozen=True, eq=False)
class Terms:
    """Residuals of one kind, in standard deviations."""

    links: Array  # for each of M terms, the first of its two states
    # From those states (SxKxM each) and the shared values (GxKx1), R residuals of KxM each:
    residuals: Callable[[Array, Array, Array], list[Array]]
    scales: tuple[float, ...]  # of each one's Cauchy loss; infinite for plain squares


def at_start(residuals: Callable[[Array], list[Array]], scales: tuple[float, ...]) -> Terms:
    """A prior on the first state."""
    return Terms(np.array([0]), lambda first, *_: residuals(first), scales)


class Chain:
    """The problem, linearised at `states` (NxS). Only the shared values in `free` may change."""

    def __init__(self, states: Array, shared: Array, free: list[int], terms: Iterable[Terms]):
        self._shape, width, size = states.shape, 2 * states.shape[1], states.size
        band, sides = np.zeros(width * size), np.zeros((size, len(free) + 1))
        corner, (rows, columns) = np.zeros((len(free) + 1,) * 2), np.tril_indices(width)
        for kind in terms:
            normal = _normal_equations(kind, states, shared, free)
            first = kind.links[:, None] * states.shape[1]
            cells = (rows - columns) * size + first + columns
            band += np.bincount(cells.ravel(), normal[:, rows, columns].ravel(), len(band))
            for at, values in enumerate(normal[:, :width, width:].T):
                unknowns = (first + np.arange(width)).ravel()
                sides[:, at] += np.bincount(unknowns, values.T.ravel(), size)
            corner += normal[:, width:, width:].sum(axis=0)
        band[:size] += _DAMPING
        self._factor = scipy.linalg.cholesky_banded(
            band.reshape(width, size), lower=True, check_finite=False
        )
        self._solved = self._solve(sides)
        reduced = corner - sides.T @ self._solved
        self.information, self.gradient = reduced[:-1, :-1], reduced[:-1, -1]  # of the free ones

    def step(self, shared_step: Array) -> Array:
        """What to add to the states, given what is added to the free shared values."""
        return np.asarray(-self._solved @ np.append(shared_step, 1)).reshape(self._shape)

    def sigmas(self, at: Array, mixes: Array) -> Array:
        """The deviations of some mixes (CxS) of each of some states."""
        picks = np.zeros((*self._shape, len(at), len(mixes)))
        picks[at, :, np.arange(len(at))] = mixes.T
        picks = picks.reshape(-1, len(at) * len(mixes))
        return np.asarray(np.sqrt((picks * self._solve(picks)).sum(axis=0)).reshape(len(at), -1))

    def _solve(self, sides: Array) -> Array:
        return np.asarray(
            scipy.linalg.cho_solve_banded((self._factor, True), sides, check_finite=False)
        )


def _normal_equations(terms: Terms, states: Array, shared: Array, free: list[int]) -> Array:
    """For each term: its Jacobian and then its residuals, multiplied by themselves."""
    count = states.shape[1]
    steps = perturbations(2 * count + len(free)).T[..., None]
    moved = np.repeat(shared[:, None, None], steps.shape[1], axis=1)
    moved[free] += steps[2 * count :]
    before = states[terms.links].T[:, None] + steps[:count]
    after = states[terms.links + 1].T[:, None] + steps[count : 2 * count]
    found = np.array(terms.residuals(before, after, moved)).T  # M x K x R
    table = np.concatenate([(found[:, 1:] - found[:, :1]) / FINITE_STEP, found[:, :1]], axis=1)
    return np.asarray(table * cauchy(found[:, :1], np.array(terms.scales)) @ table.swapaxes(1, 2))
