"""Centrelines, cut into short segments that can be searched and measured along.

Every line, of which a road may have several, has a range of one long *chainage*. So a place on the
network is one number, and any number of them are looked up at once.
"""

from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..geometry.earth import ecef_from_lon_lat
from ..geometry.vectors import as_pairs, lon_lat_of, places, tree, unit
from ..sources.tables.centrelines import Centrelines, Road
from ..types import Array
from .chart import Chart

_SEGMENT_M = 20.0
_BETWEEN_LINES_M = 1000.0
_MOST_KM = 300_000
_SHORTEST_M = 1e-4
_SLACK_M = 0.01  # A line may start with repeated vertices, which make no segment.
_COINCIDENT_M = 0.5
_COINCIDENT_COSINE = 0.995
_NEWTON_STEPS = 3
_NEIGHBOURS = np.arange(-4, 5)


class Feet(NamedTuple):
    """The nearest points of lines to places."""

    at: Array  # the place's number
    line: Array
    chain_m: Array
    offset: Array  # from the foot to the place: along the line + 1j * to its left
    tangent: Array

    def only(self, kept: Array) -> "Feet":
        return Feet(*(column[kept] for column in self))


class Network:
    def __init__(self, centrelines: Centrelines) -> None:
        self.centrelines, roads = centrelines, centrelines.roads
        lines = [line for road in roads for line in road.lines]
        vertices, sizes = np.vstack(lines), np.array([len(line) for line in lines])
        self.chart = Chart(vertices[:, :2])
        self.road = np.repeat(np.arange(len(roads)), [len(road.lines) for road in roads])
        lasts = np.cumsum(sizes) - 1
        steps_m = np.linalg.norm(np.diff(ecef_from_lon_lat(vertices[:, :2]), axis=0), axis=1)
        steps_m = np.maximum(steps_m, _SHORTEST_M)
        steps_m[lasts[:-1]] = _BETWEEN_LINES_M
        self._vertex_m = np.append(0, np.cumsum(steps_m))
        self._vertices = places(self.chart, vertices[:, :2])
        self.first_m, self.last_m = self._vertex_m[lasts - sizes + 1], self._vertex_m[lasts]
        lengths_m = self.last_m - self.first_m
        if lengths_m.sum() > 1000 * _MOST_KM:
            cause = f"its roads are over {_MOST_KM:,} km long"
            raise InputError(centrelines.path, cause, "Check its system, or split it by area.")
        before_m = np.cumsum(lengths_m) - lengths_m
        self._zero_m = self.first_m - before_m + before_m[np.searchsorted(self.road, self.road)]
        self._measures = self._measured(vertices[:, 2], np.repeat(self.road, sizes))
        self.one_way = np.array([road.one_way for road in roads])[self.road]
        labels = defaultdict[str | None, int](count(1).__next__, {None: 0})
        # Lines with the same label are parts of one street or route. It is 0 for none.
        self.label = np.array([labels[road.name or road.route] for road in roads])[self.road]
        classes = [labels[road.way.tags["highway"] if road.way else None] for road in roads]
        self.grade = np.array(classes)[self.road]  # It is a number for OSM's class of road.
        steps_m[lasts[:-1]] = 0
        self._cut(steps_m)

    def road_of(self, line: int) -> Road:
        return self.centrelines.roads[int(self.road[line])]

    def line_at(self, chain_m: Array) -> Array:
        return np.asarray(np.searchsorted(self.first_m, chain_m + 1) - 1)

    def station_m(self, chain_m: Array) -> Array:
        """Counts from the start of the road's first line."""
        return np.asarray(chain_m - self._zero_m[self.line_at(chain_m)])

    def milepost(self, chain_m: Array) -> Array:
        """It is NaN on a road that has none."""
        return np.asarray(np.interp(chain_m, self._vertex_m, self._measures))

    def place(self, chain_m: Array) -> Array:
        return np.asarray(np.interp(chain_m, self._vertex_m, self._vertices))

    def tangent(self, chain_m: Array) -> Array:
        return unit(self._vectors[self._segment(chain_m)])

    def clipped(self, chain_m: Array, line: Array) -> Array:
        return np.asarray(np.clip(chain_m, self.first_m[line], self.last_m[line]))

    def vertices_m(self, from_m: float, to_m: float) -> Array:
        """Returns the chainage of both ends, and of each vertex between them."""
        first, last = np.searchsorted(self._vertex_m, (from_m + 0.01, to_m - 0.01))
        return np.concatenate([[from_m], self._vertex_m[first:last], [to_m]])

    def lon_lat(self, from_m: float, to_m: float) -> Array:
        return lon_lat_of(self.chart, self.place(self.vertices_m(from_m, to_m)))

    def distance_m(self, place: Array) -> Array:
        """Returns how far each is from the nearest road, to within half a segment."""
        return np.asarray(self._tree.query(as_pairs(place))[0])

    def feet(self, place: Array, reach_m: float) -> Feet:
        """Returns every local nearest point within reach, in the order of the places."""
        found = tree(as_pairs(place)).sparse_distance_matrix(
            self._tree, reach_m + _SEGMENT_M / 2, output_type="ndarray"
        )
        order = np.lexsort((found["j"], found["i"]))
        at, segment = found["i"][order], found["j"][order]
        feet = self._onto(segment, at, place[at])
        apart_m = np.abs(feet.offset)
        follows = (np.diff(at) == 0) & (np.diff(segment) == 1) & (np.diff(feet.line) == 0)
        falls = np.diff(apart_m) < 0
        is_passed = np.append(follows & falls, False) | np.append(False, follows & ~falls)
        return feet.only(~is_passed[: len(at)] & (apart_m < reach_m))

    def projected(self, place: Array, chain_m: Array) -> Feet:
        """Returns the foot of each place on the line of its chainage, near that chainage."""
        line, at = self.line_at(chain_m), np.arange(len(place))
        for _ in range(_NEWTON_STEPS):
            ahead_m = ((place - self.place(chain_m)) * self.tangent(chain_m).conj()).real
            chain_m = self.clipped(chain_m + ahead_m, line)
        ends = (self._segment(own[line])[:, None] for own in (self.first_m, self.last_m))
        segments = np.clip(self._segment(chain_m)[:, None] + _NEIGHBOURS, *ends)
        nearest = np.abs(self._onto(segments, at, place[:, None]).offset).argmin(axis=1)
        return self._onto(segments[at, nearest], at, place)

    def coincident(self, chain_m: Array) -> Feet:
        """Returns each one's feet on all lines that run there, as two routes of one road do."""
        feet = self.feet(self.place(chain_m), _COINCIDENT_M)
        cosine = (feet.tangent * self.tangent(chain_m)[feet.at].conj()).real
        return feet.only(
            (np.abs(cosine) > _COINCIDENT_COSINE) & (self.overshoot_m(feet) < _SLACK_M)
        )

    def is_closed(self, line: int) -> bool:
        first, last = self.place(np.array([self.first_m[line], self.last_m[line]]))
        return bool(abs(last - first) < _COINCIDENT_M)

    def overshoot_m(self, feet: Feet) -> Array:
        """Returns how far each place lies beyond an end of its line."""
        ends_m = np.minimum(
            feet.chain_m - self.first_m[feet.line], self.last_m[feet.line] - feet.chain_m
        )
        return np.asarray(np.abs(feet.offset.real) * (ends_m < 0.01))

    def _onto(self, segment: Array, at: Array, place: Array) -> Feet:
        start, vector = self._starts[segment], self._vectors[segment]
        share = ((place - start) / vector).real.clip(0, 1)
        chain_m, tangent = self._start_m[segment] + share * self._span_m[segment], unit(vector)
        offset = (place - start - share * vector) * tangent.conj()
        return Feet(at, self._lines[segment], chain_m, offset, tangent)

    def _segment(self, chain_m: Array) -> Array:
        return np.asarray(np.maximum(np.searchsorted(self._start_m, chain_m + _SLACK_M) - 1, 0))

    def _cut(self, steps_m: Array) -> None:
        counts = np.ceil(steps_m / _SEGMENT_M).astype(int) * (np.diff(self._vertices) != 0)
        vertex = np.repeat(np.arange(len(counts)), counts)
        number = np.arange(len(vertex)) - (np.cumsum(counts) - counts)[vertex]
        self._span_m = steps_m[vertex] / counts[vertex]
        self._start_m = self._vertex_m[vertex] + number * self._span_m
        self._vectors = np.diff(self._vertices)[vertex] / counts[vertex]
        self._starts = self._vertices[vertex] + number * self._vectors
        self._lines = self.line_at(self._start_m)
        self._tree = tree(as_pairs(self._starts + self._vectors / 2))

    def _measured(self, given: Array, road: Array) -> Array:
        """Returns each vertex's milepost. M values that are all alike were never set."""
        measures, stations_m = np.full(len(given), np.nan), self.station_m(self._vertex_m)
        starts = np.searchsorted(road, np.arange(road[-1] + 2)).tolist()
        has_any = np.logical_or.reduceat(np.isfinite(given), starts[:-1]).tolist()
        for number, one in enumerate(self.centrelines.roads):
            own = slice(starts[number], starts[number + 1])
            if one.mileposts:
                ends_m = 0, stations_m[own][-1]
                measures[own] = np.interp(stations_m[own], ends_m, one.mileposts)
            elif has_any[number] and np.ptp(given[own][known := np.isfinite(given[own])]):
                chain_m = self._vertex_m[own]
                measures[own] = np.interp(
                    chain_m, chain_m[known], given[own][known], np.nan, np.nan
                )
        return measures
