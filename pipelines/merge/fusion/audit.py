"""Holds an inventory's rows against a map's signs, and against where its passes went."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial import cKDTree

from ...catalogue.measures import Measure, labelled_value, measure_of
from ...catalogue.names import MILEPOST
from ...geometry.earth import Plane, ecef_from_lon_lat
from ...geometry.vectors import from_bearing, places
from ...mapping.matching import Appearance, name_code, same_sign
from ...mapping.steps import steps_of
from ...types import MARKINGS, Array
from .readings import likeness, values_differ
from .records import Drive, Estimate
from .visibility import passings

_REACH_SIGMAS = 2.0  # The tolerance is taken for this many standard deviations.
_DOUBTED = 0.5  # It scales the ratio of a sign that the map doubts.
_UNMATCHED = 0.6  # It is just under the ratio of another name at the edge of the tolerance.
_SAME_VALUE = 4.0  # This and the next two scale the ratio of a pair whose types agree.
_OTHER_VALUE = 0.25
_SAME_LEGEND = 200.0
_CHANCE_LIKENESS = 0.5  # Unrelated legends are up to this alike, as Oak St and Main St are.
_MOST_SIGMA_M = 10.0
_MOST_CANDIDATES = 30
_APPROACH_M = 17.0
_BESIDE_M = 12.0
_ON_ROAD_M = 5.0


class Point(NamedTuple):
    """A row, or a sign."""

    lon: float
    lat: float
    kind: str
    labels: frozenset[str]  # There are none where it isn't known.
    facing_deg: float  # It is NaN where it isn't known.
    sigma_m: float = 0.0
    is_doubted: bool = False
    is_on_road: bool = False
    text: str | None = None
    measure: Measure | None = None


class Pair(NamedTuple):
    row: int
    sign: int
    apart_m: float
    differs: bool  # in name or in value
    ratio: float


def candidates(rows: Sequence[Point], signs: Sequence[Point], tolerance_m: float) -> list[Pair]:
    """Returns each sign that a row may be."""
    if not (rows and signs):
        return []
    far_m = math.hypot(tolerance_m, _REACH_SIGMAS * _MOST_SIGMA_M)
    ours, theirs = (ecef_from_lon_lat(_lon_lat(side)) for side in (signs, rows))
    apart, near = cKDTree(ours).query(theirs, _MOST_CANDIDATES, 0, 2, far_m)
    sigmas_m = np.minimum([*(sign.sigma_m for sign in signs), 0], _MOST_SIGMA_M)[near]
    reach_m = np.hypot(tolerance_m, _REACH_SIGMAS * sigmas_m)
    row, rank = np.nonzero(apart < reach_m)
    sign, apart_m = near[row, rank], apart[row, rank]
    pairs = [(rows[r], signs[s]) for r, s in zip(row.tolist(), sign.tolist(), strict=True)]
    looks = [_appearance(pairs), _appearance([pair[::-1] for pair in pairs])]
    whitened = np.outer(_REACH_SIGMAS * apart_m / reach_m[row, rank], (1, 0))
    ratios = same_sign(looks[0], looks[1], whitened, np.eye(2))
    differs = (looks[0].name != looks[1].name) & (looks[0].name != 0) & (looks[1].name != 0)
    for at in np.flatnonzero(~differs).tolist():
        has_other_value = _has_other_value(*pairs[at])
        ratios[at] *= {None: 1, False: _SAME_VALUE, True: _OTHER_VALUE}[has_other_value]
        ratios[at] *= _legend_ratio(*pairs[at])
        differs[at] = bool(has_other_value)
    is_doubted = np.array([one.is_doubted for _, one in pairs], bool)
    ratios *= np.where(is_doubted, _DOUBTED * ~differs, 1)
    columns = (column[ratios > 0].tolist() for column in (row, sign, apart_m, differs, ratios))
    return list(map(Pair, *columns))


def matched(offered: Sequence[Pair]) -> dict[int, Pair]:
    """Matches one to one, by row. Names outweigh distance, which parts a pole's signs."""
    if not offered:
        return {}
    pairs = {(pair.row, pair.sign): pair for pair in offered}
    row, sign = np.array(list(pairs)).T
    rows, signs = np.arange(row.max() + 1), sign.max() + 1
    costs = -np.log([*(pair.ratio for pair in offered), *[_UNMATCHED] * len(rows)])
    places = np.append(row, rows), np.append(sign, signs + rows)
    chosen = min_weight_full_bipartite_matching(csr_matrix((costs - costs.min() + 1, places)))
    return {key[0]: pairs[key] for key in map(tuple, np.transpose(chosen).tolist()) if key in pairs}


def passed(
    points: Sequence[Point], paths: Sequence[Estimate], drives: Mapping[int, Drive]
) -> Array:
    """Counts, for each point of one tile, the passes that came up to it and went by, looking.

    The rows are: with it on the right, with it on the left, and those that met another head-on.
    """
    plane = Plane(_lon_lat(points)[0])
    steps = steps_of(plane, [(one.drive, one.element) for one in paths])
    place = places(plane, _lon_lat(points))
    heading = -from_bearing(np.array([point.facing_deg for point in points]))
    reach_m = np.where([point.is_on_road for point in points], _ON_ROAD_M, _BESIDE_M)
    at, near = passings(steps, place, heading, reach_m, _APPROACH_M)
    came = set(zip(at.tolist(), near["drive"].tolist(), strict=True))
    counts, headings, seen = np.zeros((3, len(points)), int), np.zeros(len(points), complex), set()
    for number, step in zip(*passings(steps, place, heading, reach_m), strict=True):
        is_left = int(((place[number] - step["place"]) * step["heading"].conj()).imag > 0)
        key = (number, step["drive"])
        looked = points[number].kind in drives[step["drive"]].kinds - MARKINGS
        if looked and key in came and (key, is_left) not in seen:
            seen.add((key, is_left))
            counts[is_left, number] += 1
            headings[number] += step["heading"]
    counts[2] = np.round((counts.sum(axis=0) - np.abs(headings)) / 2)
    return counts


def misses(point: Point, counts: Array, keeps_left: bool) -> int:
    """One of unknown facing must be on the kerb's side, or if it has none, passed both ways."""
    right, left, both_ways = counts.tolist()
    if not math.isnan(point.facing_deg) or (point.is_on_road and point.kind != "sign"):
        return int(right + left)
    return int(both_ways if point.is_on_road else left if keeps_left else right)


def _has_other_value(row: Point, sign: Point) -> bool | None:
    """Returns None if either has none, or the row's can't be on such a sign, as a price can't."""
    if not (row.measure and row.labels and sign.measure and sign.labels):
        return None
    written = f"{row.measure.value:f} {row.measure.unit or sign.measure.unit or ''}"
    label = min(sign.labels)
    if labelled_value(label) is not None and len(row.labels) == 1:
        return None  # The row's type has its own number, which outranks this one.
    if label != MILEPOST and not measure_of(label, written):
        return None
    return values_differ(row.measure, sign.measure)


def _legend_ratio(row: Point, sign: Point) -> float:
    """Unlike legends don't part a pair, since either may be misread, or the row's be a remark."""
    if not (row.text and sign.text):
        return 1.0
    beyond_chance = (likeness(row.text, sign.text) - _CHANCE_LIKENESS) / (1 - _CHANCE_LIKENESS)
    return float(_SAME_LEGEND ** max(beyond_chance, 0))


def _lon_lat(points: Sequence[Point]) -> Array:
    return np.reshape([point[:2] for point in points], (-1, 2))


def _appearance(pairs: Sequence[tuple[Point, Point]]) -> Appearance:
    """Describes the first of each pair. Of the labels that it may have, a shared one is taken."""
    labels = (min(a.labels & b.labels or a.labels, default=None) for a, b in pairs)
    kinds = np.array([point.kind for point, _ in pairs])
    facings_deg = np.array([point.facing_deg for point, _ in pairs])
    return Appearance(kinds, np.array(list(map(name_code, labels)), np.int64), facings_deg)
