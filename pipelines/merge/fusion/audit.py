"""Holds an inventory's rows against a map's signs and tracks. Places are in ECEF."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import cKDTree

from ...geometry.earth import ecef_from_lon_lat
from ...geometry.vectors import from_bearing, sampled
from ...types import Array
from .paths import STEP_M

_EITHER_UNKNOWN, _NAMES_DIFFER, _DOUBTED, _UNMATCHED = (
    1.0,
    2.6,
    0.5,
    4.0,
)  # beside distance's 0 to 1
_MOST_TURNED_DEG, _MOST_SIGMA_M, _MOST_RIVALS = 70.0, 10.0, 30
_APPROACH_M, _BESIDE_M, _ON_ROAD_M = (12.0, 22.0), 12.0, 5.0
_FACED = math.cos(math.radians(55))


class Thing(NamedTuple):
    """A row, or a sign."""

    lon: float
    lat: float
    kind: str
    labels: frozenset[str]  # none where it isn't known
    facing_deg: float  # NaN where it isn't known
    sigma_m: float = 0.0
    is_doubted: bool = False
    is_on_road: bool = False


class Pair(NamedTuple):
    row: int
    sign: int
    apart_m: float
    differs: bool  # in name


def candidates(
    rows: Sequence[Thing], signs: Sequence[Thing], tolerance_m: float
) -> list[tuple[Pair, float]]:
    """Each sign that a row may be, with what it costs to say so."""
    if not (rows and signs):
        return []
    far_m = math.hypot(tolerance_m, 2 * _MOST_SIGMA_M)
    apart, near = cKDTree(_places(signs)).query(_places(rows), _MOST_RIVALS, 0, 2, far_m)
    found = []
    for at, rank in np.argwhere(np.isfinite(apart)).tolist():
        row, sign, apart_m = rows[at], signs[near[at, rank]], float(apart[at, rank])
        reach_m = math.hypot(tolerance_m, 2 * min(sign.sigma_m, _MOST_SIGMA_M))
        is_turned = abs((row.facing_deg - sign.facing_deg + 180) % 360 - 180) > _MOST_TURNED_DEG
        is_known = bool(row.labels and sign.labels)
        differs = is_known and row.labels.isdisjoint(sign.labels)
        if (
            row.kind == sign.kind
            and apart_m < reach_m
            and not (is_turned or (differs and sign.is_doubted))
        ):
            cost = (
                _NAMES_DIFFER * differs
                + _EITHER_UNKNOWN * (not is_known)
                + _DOUBTED * sign.is_doubted
            )
            found.append(
                (Pair(at, int(near[at, rank]), apart_m, differs), cost + apart_m / reach_m)
            )
    return found


def matched(offered: Sequence[tuple[Pair, float]]) -> dict[int, Pair]:
    """One to one, by row. Names count for more than distance, which keeps a pole's signs apart."""
    if not offered:
        return {}
    pairs = {(pair.row, pair.sign): pair for pair, _ in offered}
    row, sign = np.array(list(pairs)).T
    rows, signs = np.arange(row.max() + 1), sign.max() + 1
    costs = np.append([cost for _, cost in offered], np.full(len(rows), _UNMATCHED)) + 1
    choices = csr_matrix((costs, (np.append(row, rows), np.append(sign, signs + rows))))
    chosen = zip(
        *(own.tolist() for own in min_weight_full_bipartite_matching(choices)), strict=True
    )
    return {key[0]: pairs[key] for key in chosen if key in pairs}


class Passings:
    """Counts the passes that could have seen each thing."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self._things, self._places = things, _places(things)
        self._tree = cKDTree(self._places)
        self._facing = from_bearing(np.array([thing.facing_deg for thing in things]))
        self._is_on_road = np.array([thing.is_on_road for thing in things], bool)
        self._by_side = np.zeros((2, len(things)), int)  # with it on the right, and on the left
        self._headings = np.zeros(len(things), complex)

    def add(self, tracks: Sequence[Array], gaps: Sequence[Array], kinds: frozenset[str]) -> None:
        """Of one pass, which must have come up to a thing and gone past it, looking."""
        if not (tracks and self._things):
            return
        step, heading = _steps(tracks, gaps)
        near = cKDTree(step).sparse_distance_matrix(
            self._tree, math.hypot(_APPROACH_M[1], _BESIDE_M), output_type="ndarray"
        )
        at, place = near["j"], self._places[near["j"]]
        ahead = _flat(heading[near["i"]], place)
        apart = _flat(place - step[near["i"]], place) * ahead.conj()
        fits = np.abs(apart.imag) < np.where(self._is_on_road[at], _ON_ROAD_M, _BESIDE_M)
        fits &= (self._facing[at] == 0) | (-(self._facing[at] * ahead.conj()).real > _FACED)
        fits &= np.array([self._things[one].kind in kinds for one in at.tolist()], bool)
        came = at[fits & (apart.real > _APPROACH_M[0]) & (apart.real < _APPROACH_M[1])]
        passed = np.flatnonzero(fits & (np.abs(apart.real) < 0.6 * STEP_M) & np.isin(at, came))
        keys, first = np.unique(2 * at[passed] + (apart.imag[passed] > 0), return_index=True)
        self._by_side[keys % 2, keys // 2] += 1
        np.add.at(self._headings, keys // 2, ahead[passed[first]])

    def keeps_left(self) -> bool:
        """Whether most of these things were passed on their right."""
        right, left = self._by_side.sum(axis=1)
        return bool(left > right)

    def counts(self, keeps_left: bool) -> Array:
        """A sign that may face either way must be on the kerb's side, or if it has no side, have
        been passed both ways."""
        either = self._by_side.sum(axis=0)
        is_light = np.array([thing.kind != "sign" for thing in self._things], bool)
        both_ways = np.round((either - np.abs(self._headings)) / 2).astype(int)
        unfaced = np.where(self._is_on_road, both_ways, self._by_side[int(keeps_left)])
        is_faced = (self._facing != 0) | (is_light & self._is_on_road)
        return np.asarray(np.where(is_faced, either, unfaced))


def _places(things: Sequence[Thing]) -> Array:
    return ecef_from_lon_lat(np.reshape([thing[:2] for thing in things], (-1, 2)))


def _steps(tracks: Sequence[Array], gaps: Sequence[Array]) -> tuple[Array, Array]:
    """Places and headings, less those in a gap."""
    line, _, _, lon_lat = sampled(tracks, STEP_M)
    ahead = np.diff(places := ecef_from_lon_lat(lon_lat), axis=0)
    blind = cKDTree(ecef_from_lon_lat(sampled(gaps, STEP_M)[3]).reshape(-1, 3))
    kept = (np.diff(line) == 0) & (blind.query(places[:-1])[0] > 0.6 * STEP_M)
    return places[:-1][kept], ahead[kept] / np.maximum(
        np.linalg.norm(ahead[kept], axis=1, keepdims=True), 1e-9
    )


def _flat(vectors: Array, places: Array) -> Array:
    """As east + 1j * north, each at its own place."""
    up = places / np.linalg.norm(places, axis=1, keepdims=True)
    east = np.cross((0, 0, 1), up)
    east /= np.maximum(np.linalg.norm(east, axis=1, keepdims=True), 1e-9)
    return np.asarray((vectors * (east + 1j * np.cross(up, east))).sum(axis=1))
