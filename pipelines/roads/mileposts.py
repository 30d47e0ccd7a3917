"""Finds the rows of an inventory that have only a route and a milepost."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from ..geometry.vectors import bearing_of, from_bearing, lon_lat_of
from ..sources.tables.inventory import Record, Reference
from ..types import Array
from .network import Network

_SLACK_M = 15.0  # A rounded milepost may lie so far beyond its route's end.
_ONE_PLACE_M = 60.0  # A divided road's two lines are nearer than this.
_ROADSIDE_M = 6.0
_WHOLE_M = 2000.0  # A road is northbound by its course over so much of it, whatever its bends.


class Mileposts:
    def __init__(self, network: Network) -> None:
        self._network = network
        self._lines = [defaultdict[str, list[int]](list) for _ in range(3)]
        for line in range(len(network.road)):
            road = network.road_of(line)
            for index, name in zip(self._lines, (road.route, road.name, road.id), strict=True):
                index[_key(name or "")].append(line)
        self._segments = cache(self._segments_of)

    def placed(self, record: Record) -> Record:
        """It has no position if its route lacks that milepost, or has it at several places."""
        assert record.reference
        if not (found := self._find(record.reference)):
            return replace(record, lon_lat=None)
        (place, upwards, heading), side = found, record.reference.side
        lon_lat = lon_lat_of(
            self._network.chart, np.array(place + 1j * upwards * side * _ROADSIDE_M)
        )
        facing_deg = bearing_of(-heading) if record.facing_deg is None and heading else None
        facing_deg = record.facing_deg if facing_deg is None else facing_deg
        is_on_road = not side and facing_deg is None
        return replace(record, lon_lat=lon_lat, facing_deg=facing_deg, is_on_road=is_on_road)

    def _find(self, wanted: Reference) -> tuple[complex, complex, complex] | None:
        """Returns the place, the way that mileposts rise there, and its traffic's way or zero."""
        network, (from_m, to_m, low, high) = self._network, self._segments(_key(wanted.route))
        share = (wanted.milepost - low) / (high - low)
        beyond_m = np.abs(share - share.clip(0, 1)) * (to_m - from_m)
        at = np.flatnonzero(beyond_m < _SLACK_M)
        if not len(at := at[np.argsort(beyond_m[at], kind="stable")]):
            return None
        chain_m = from_m[at] + share[at].clip(0, 1) * (to_m - from_m)[at]
        line, rises = network.line_at(chain_m), np.sign(high - low)[at]
        senses = wanted.sense * rises
        if wanted.bound_deg is not None:
            ends = (network.clipped(chain_m + m, line) for m in (_WHOLE_M, -_WHOLE_M))
            course = np.subtract(*map(network.place, ends))
            along = (course * from_bearing(np.array(wanted.bound_deg)).conj()).real
            senses = np.sign(along) * (np.abs(along) > np.abs(course) / 2)
        place, tangent = network.place(chain_m), network.tangent(chain_m)
        if np.abs(place - place[0]).max() > _ONE_PLACE_M:
            return None
        best = int(np.argmax(senses * network.one_way[line]))
        return complex(place[best]), tangent[best] * rises[best], tangent[best] * senses[best]

    def _segments_of(self, route: str) -> Array:
        """Returns rows of the chainage at their starts and their ends, and then the mileposts."""
        network, parts = self._network, [np.empty((4, 0))]
        for line in next((index[route] for index in self._lines if route and route in index), []):
            chain_m = network.vertices_m(network.first_m[line], network.last_m[line])
            posts = network.milepost(chain_m)
            parts.append(np.array([chain_m[:-1], chain_m[1:], posts[:-1], posts[1:]]))
        segments = np.hstack(parts)
        return segments[:, np.abs(segments[3] - segments[2]) > 0]


def _key(name: str) -> str:
    """People write CR 12 as CR-012 and cr12 too."""
    words = re.findall(r"\d+|[^\W\d_]+", name.casefold().removesuffix(".0"))
    return " ".join(word.lstrip("0") or "0" for word in words)
