"""Places and directions on a tile's plane are complex numbers: east + 1j * north, in metres."""

from collections.abc import Sequence

import numpy as np
import scipy  # It loads each of its parts at first use.

from ..types import Array
from .earth import Plane, ecef_from_lon_lat


def places(plane: Plane, lon_lat: Array) -> Array:
    return np.asarray(plane.metres(lon_lat) @ (1, 1j))


def lon_lat_of(plane: Plane, place: Array) -> Array:
    return plane.lon_lat(as_pairs(place))


def as_pairs(place: Array) -> Array:
    return np.stack([np.real(place), np.imag(place)], axis=-1)


def unit(vector: Array) -> Array:
    """Zero stays zero."""
    return np.asarray(vector / np.maximum(np.abs(vector), 1e-12))


def from_bearing(degrees: Array) -> Array:
    """Zero for NaN."""
    return np.asarray(np.nan_to_num(1j * np.exp(-1j * np.radians(degrees))))


def bearing_of(direction: complex) -> float:
    return float(90 - np.angle(direction, deg=True)) % 360


def sums(groups: Array, values: Array, count: int) -> Array:
    if np.iscomplexobj(values):
        return sums(groups, values.real, count) + 1j * sums(groups, values.imag, count)
    return np.bincount(groups, values, count).astype(float)


def pairs_within(ours: Array, theirs: Array, reach_m: float) -> tuple[Array, Array]:
    """The indices of each pair, ordered by the first."""
    if not len(ours):
        return np.empty(0, int), np.empty(0, int)
    own, other = as_pairs(ours), as_pairs(theirs)
    inside = (other > own.min(axis=0) - reach_m) & (other < own.max(axis=0) + reach_m)
    near = np.flatnonzero(inside[:, 0] & inside[:, 1])
    found = tree(own).sparse_distance_matrix(tree(other[near]), reach_m, output_type="ndarray")
    order = np.argsort(found["i"] * len(theirs) + found["j"])
    return found["i"][order], near[found["j"][order]]


def tree(points: Array) -> "scipy.spatial.cKDTree":
    return scipy.spatial.cKDTree(points, balanced_tree=False, compact_nodes=False)  # sooner built


def sampled(lines: Sequence[Array], step_m: float) -> tuple[Array, Array, Array, Array]:
    """Even samples from end to end: each one's line, number, share of the way and [lon, lat]."""
    vertices = np.unwrap(np.vstack([np.empty((0, 2)), *lines]), period=360, axis=0)
    if not lines:
        return np.empty(0, int), np.empty(0, int), np.empty(0), vertices
    sizes = np.array([len(line) for line in lines])
    ends = np.cumsum(sizes) - 1
    steps_m = np.linalg.norm(np.diff(ecef_from_lon_lat(vertices), axis=0), axis=1)
    steps_m[ends[:-1]] = 1  # from one line to the next
    along_m = np.append(0, np.cumsum(steps_m))
    lengths_m = along_m[ends] - (starts_m := along_m[ends - sizes + 1])
    counts = np.maximum(np.round(lengths_m / step_m + 1e-4), 1).astype(int) + 1
    line = np.repeat(np.arange(len(lines)), counts)
    number = np.arange(len(line)) - (np.cumsum(counts) - counts)[line]
    share = number / (counts - 1)[line]
    at_m = starts_m[line] + share * lengths_m[line]
    lon_lat = np.column_stack([np.interp(at_m, along_m, axis) for axis in vertices.T])
    return line, number, share, lon_lat


def tangents(place: Array, line: Array) -> Array:
    """Of samples that follow one another along their lines."""
    ahead = np.diff(place) * (np.diff(line) == 0)
    return unit(np.append(ahead, 0) + np.append(0, ahead))[: len(place)]
