"""Solves every drive's GPS error and every landmark together, by sparse least squares.

A drive's error is a first-order Gauss-Markov process. Shared landmarks give the differences between
drives, and what all have in common is left to their priors: hence the mean of N, and 1 / sqrt(N).
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from ...types import Array
from .landmarks import Landmarks, Points, Stations
from .paths import DRIFT_S
from .scene import Scene

_SHARED_M = 0.2  # of timing and calibration, which move a pass as GPS error does
_CONTROL_M = 0.01
_LEAST_STEP_S = 0.2
_CAUCHY_SCALE = 2.5  # in standard deviations
_LINE_REPEATS = 2.0  # A line's error changes slowly along it, so its points count for less.


class _Equations(NamedTuple):
    """Each says that a row and its landmark agree in one direction."""

    step: Array
    unknown: Array  # of the landmarks'
    direction: Array
    residual_m: Array
    weight: Array


def drift_sigma_m(scene: Scene) -> Array:
    """At each step, on each axis."""
    own_m = np.hypot(scene.way["sigma_m"] / np.sqrt(2), _SHARED_M)
    return np.where(scene.is_control(scene.way["drive"]), _CONTROL_M, own_m)


def solved(scene: Scene, points: Points, stations: Stations, shifts: Array, every: int) -> Array:
    """Better shifts for each step. The landmarks were made with the given ones."""
    way, known = scene.way, stations.marks["number"][stations.of] % every == 0
    everything, first = np.ones(len(points.rows), bool), len(points.marks)
    parts = (
        _equations(points, shifts, everything, np.ones(len(points.rows), complex), 0),
        _equations(points, shifts, everything, np.full(len(points.rows), 1j), first),
        _equations(
            stations, shifts, known, 1j * stations.marks["direction"][stations.of], 2 * first
        ),
    )
    step, unknown, direction, residual_m, weight = map(np.concatenate, zip(*parts, strict=True))
    if not len(step):
        return np.zeros(len(way), complex)
    between, prior = _between(way), _prior(scene)
    moved = [sparse.diags(own) @ between[step] for own in (direction.real, direction.imag)]
    marks, unknown = np.unique(unknown, return_inverse=True)
    marked = sparse.csr_matrix((-np.ones(len(step)), (np.arange(len(step)), unknown)))
    design = sparse.hstack([*moved, marked], "csr")
    wanted = (shifts[step] * direction.conj()).real - residual_m
    normal = design.T @ sparse.diags(weight) @ design
    normal += sparse.block_diag([prior, prior, sparse.csr_matrix((len(marks), len(marks)))])
    factors = splu(normal.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
    east, north = factors.solve(design.T @ (weight * wanted))[: 2 * prior.shape[0]].reshape(2, -1)
    return np.asarray(between @ (east + 1j * north))


def _equations(
    known: Landmarks, shifts: Array, wanted: Array, direction: Array, first: int
) -> _Equations:
    rows = known.rows
    residuals = known.residuals(rows["place"] + shifts[rows["step"]])
    variance = rows["sigma_m"] ** 2 + (np.abs(residuals) / _CAUCHY_SCALE) ** 2
    weight = 1 / variance / (_LINE_REPEATS if isinstance(known, Stations) else 1)
    used = wanted & (np.bincount(known.of)[known.of] > 1)
    columns = rows["step"], first + known.of, direction, (residuals * direction.conj()).real, weight
    return _Equations(*(column[used] for column in columns))


def _between(way: Array) -> sparse.csr_matrix:
    """From the knots to the steps."""
    share, knot = np.modf(way["knot"])
    columns = np.column_stack([knot, knot + 1]).astype(int).ravel()
    shares = np.column_stack([1 - share, share]).ravel()
    return sparse.csr_matrix((shares, columns, 2 * np.arange(len(way) + 1)))


def _prior(scene: Scene) -> sparse.csr_matrix:
    """The inverse covariance of the knots, on one axis."""
    way = scene.way
    step = np.searchsorted(way["knot"], np.arange(int(way["knot"][-1]) + 2), "right") - 1
    steps_s = np.diff(way["time_s"][step], prepend=0)
    kept = np.exp(-np.maximum(np.abs(steps_s), _LEAST_STEP_S) / DRIFT_S)
    kept *= np.diff(way["drive"][step], prepend=-1) == 0
    renewed = np.sqrt(1 - kept**2)
    whitened = sparse.diags([1 / renewed, (-kept / renewed)[1:]], [0, -1])
    whitened = whitened @ sparse.diags(1 / drift_sigma_m(scene)[step])
    return sparse.csr_matrix(whitened.T @ whitened)
