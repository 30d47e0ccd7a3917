"""Threads the stations into strands, and cuts those where something about them changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import shapely

from ...geometry.earth import Plane
from ...geometry.vectors import as_pairs, pairs_within
from ...types import Array
from .scene import SAMPLE_M

_JOIN_M = 2.2 * SAMPLE_M
_JOIN_ASIDE_M = 0.9
_FEWEST_STATIONS = 3
_STEADY_STATIONS = 7
_TOLERANCE_M = 0.04


@dataclass(frozen=True, eq=False)
class Strand:
    stations: Array
    is_turned: Array  # where a station's own direction is against the strand's


@dataclass(frozen=True, eq=False)
class Piece:
    stations: Array
    state: int
    lon_lat: Array
    length_m: float


def strands(marks: Array) -> Iterator[Strand]:
    """A run is the stations that one line began. Runs are joined where one carries another on."""
    order = np.lexsort((marks["number"], marks["estimate"]))
    breaks = (np.diff(marks["estimate"][order]) != 0) | (np.diff(marks["number"][order]) != 1)
    runs = np.split(order, np.flatnonzero(breaks) + 1) if len(order) else []
    joined, done = _joints(marks, runs), set[int]()
    for first in (at for at in range(len(runs)) if at not in done):
        chain = [2 * first]  # the end that each run is entered by
        done.add(first)
        while (end := joined.get(chain[-1] ^ 1, 2 * first)) // 2 not in done:
            chain.append(end)
            done.add(end // 2)
        while (end := joined.get(chain[0], 2 * first)) // 2 not in done:
            chain.insert(0, end ^ 1)
            done.add(end // 2)
        parts = [runs[end // 2][:: -1 if end % 2 else 1] for end in chain]
        if sum(sizes := [len(part) for part in parts]) >= _FEWEST_STATIONS:
            yield Strand(np.concatenate(parts), np.repeat(np.mod(chain, 2) == 1, sizes))


def pieces(plane: Plane, marks: Array, strand: Strand, states: Array) -> Iterator[Piece]:
    """Those at home in the tile. Neighbours meet half-way between their stations."""
    at, states = strand.stations, _steadied(states)
    place, is_home = marks["place"][at], marks["is_home"][at]
    joints = np.concatenate([place[:1], (place[:-1] + place[1:]) / 2, place[-1:]])
    cuts = np.flatnonzero(np.diff(is_home) | (np.diff(states) != 0)) + 1
    for start, end in pairwise([0, *cuts.tolist(), len(at)]):
        if is_home[start]:
            points = as_pairs(np.hstack([joints[start], place[start:end], joints[end]]))
            line = shapely.LineString(points).simplify(_TOLERANCE_M, preserve_topology=False)
            lon_lat = plane.lon_lat(shapely.get_coordinates(line))
            yield Piece(at[start:end], int(states[start]), lon_lat, line.length)


def _joints(marks: Array, runs: list[Array]) -> dict[int, int]:
    """From an end to the one that it meets. Run n starts at end 2n, and stops at 2n + 1."""
    ends = marks[[run[side] for run in runs for side in (0, -1)]]
    outward = ends["direction"] * np.resize([-1, 1], len(ends))
    ours, theirs = pairs_within(ends["place"], ends["place"], _JOIN_M)
    apart = (ends["place"][theirs] - ends["place"][ours]) * outward[ours].conj()
    fits = (ours // 2 < theirs // 2) & (ends["kind"][ours] == ends["kind"][theirs])
    fits &= (outward[ours] * outward[theirs].conj()).real < -0.8
    fits &= (np.abs(apart.imag) < _JOIN_ASIDE_M) & (apart.real > -0.1)
    joined: dict[int, int] = {}
    for at in np.flatnonzero(fits)[np.argsort(np.abs(apart[fits]), kind="stable")].tolist():
        one, other = int(ours[at]), int(theirs[at])
        if one not in joined and other not in joined:
            joined |= {one: other, other: one}
    return joined


def _steadied(states: Array) -> Array:
    """Each becomes the commonest around it."""
    if len(kinds := np.unique(states)) == 1:
        return states
    votes = [np.convolve(states == kind, np.ones(_STEADY_STATIONS)) for kind in kinds]
    return np.asarray(kinds[np.argmax(votes, axis=0)][_STEADY_STATIONS // 2 :][: len(states)])
