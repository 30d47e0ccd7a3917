"""Finds the rows of an inventory that have only a route and a milepost."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from unicodedata import normalize

import numpy as np

from ..geometry.vectors import bearing_of, from_bearing, lon_lat_of, places
from ..sources.tables.inventory import Record, Reference
from ..types import Array, Element
from .drives import Spots
from .network import Network
from .referencing import Referencer

_SLACK_M = 15.0  # A rounded milepost may lie so far beyond its route's end.
_TIED_M = 0.5
_ONE_PLACE_M = 60.0  # A divided road's two lines are nearer than this.
_ROADSIDE_M = 6.0
_TOLERANCE_M = 30.0  # A hundredth of a mile is 16 m.
_MOST_ROUNDING_M = 100.0
_WHOLE_M = 2000.0  # A road is northbound by its course over so much of it, whatever its bends.


class Mileposts:
    def __init__(self, network: Network) -> None:
        self.network = network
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
        (place, upwards, heading, unit_m), side = found, record.reference.side
        both = np.array([place + 1j * upwards * side * _ROADSIDE_M, place])
        lon_lat, on_route = lon_lat_of(self.network.chart, both)
        facing_deg = bearing_of(-heading) if record.facing_deg is None and heading else None
        facing_deg = record.facing_deg if facing_deg is None else facing_deg
        is_on_road = not side and facing_deg is None
        record = replace(record, lon_lat=lon_lat, on_route=on_route, milepost_m=unit_m)
        return replace(record, facing_deg=facing_deg, is_on_road=is_on_road)

    def _find(self, wanted: Reference) -> tuple[complex, complex, complex, float] | None:
        """Returns the place, the way that mileposts rise there, its traffic's way or zero, and
        the length of one unit."""
        network, (from_m, to_m, low, high) = self.network, self._segments(wanted.route)
        share = (wanted.milepost - low) / (high - low)
        beyond_m = np.abs(share - share.clip(0, 1)) * (to_m - from_m)
        # The segments before and after the one that holds it are within the slack too.
        at = np.flatnonzero(beyond_m < min(beyond_m.min(initial=_SLACK_M) + _TIED_M, _SLACK_M))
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
        # Of a divided road's lines, its traffic's counts, or else its side's, or else neither.
        upwards = tangent * rises
        to_side_m = wanted.side * ((place - place[0]) * upwards[0].conjugate()).imag
        best = np.lexsort((-to_side_m, -senses * network.one_way[line]))[0]
        is_told = wanted.side or (senses * network.one_way[line]).any()
        middle = (
            place[best] if is_told else (place[0] + place[np.abs(place - place[0]).argmax()]) / 2
        )
        unit_m = float(np.abs((to_m - from_m) / (high - low))[at[best]])
        return complex(middle), upwards[best], tangent[best] * senses[best], unit_m

    def lines_of(self, route: str) -> list[int]:
        key = _key(route)
        return next((index[key] for index in self._lines if key and key in index), [])

    def _segments_of(self, route: str) -> Array:
        """Returns rows of the chainage at their starts and their ends, and then the mileposts."""
        network, parts = self.network, [np.empty((4, 0))]
        for line in self.lines_of(route):
            chain_m = network.vertices_m(network.first_m[line], network.last_m[line])
            posts = network.milepost(chain_m)
            parts.append(np.array([chain_m[:-1], chain_m[1:], posts[:-1], posts[1:]]))
        segments = np.hstack(parts)
        return segments[:, np.abs(segments[3] - segments[2]) > 0]


class RouteCheck:
    """Holds rows that name a route against the roads that were driven."""

    def __init__(self, mileposts: Mileposts, referencer: Referencer) -> None:
        self._referencer = referencer
        self._lines = cache(lambda route: frozenset(mileposts.lines_of(route)))

    def lines_at(self, signs: Sequence[Element]) -> list[set[int]]:
        """Returns those that each sign is on: its road's, and any that is drawn over that."""
        found = self._referencer.locate(Spots.of_points(self._referencer.network.chart, signs))
        return self._lines_through(
            found["line"], found["chain_m"], np.arange(len(found)), len(found)
        )

    def lines_driven_at(self, records: Sequence[Record]) -> list[set[int]]:
        drives, match = self._referencer.drives, self._referencer.match
        place = places(drives.chart, np.reshape([one.lon_lat for one in records], (-1, 2)))
        at, step, _ = drives.passings(place, np.zeros(len(place)), _ONE_PLACE_M / 2)
        return self._lines_through(match["line"][step], match["chain_m"][step], at, len(place))

    def fits(self, record: Record, lines: set[int]) -> bool:
        return not record.reference or not self._lines(record.reference.route).isdisjoint(lines)

    def _lines_through(
        self, line: Array, chain_m: Array, whose: Array, count: int
    ) -> list[set[int]]:
        found, is_on = [set[int]() for _ in range(count)], line >= 0
        feet, whose = self._referencer.network.coincident(chain_m[is_on]), whose[is_on]
        for at, own in (
            *zip(whose, line[is_on], strict=True),
            *zip(whose[feet.at], feet.line, strict=True),
        ):
            found[at].add(int(own))
        return found


def milepost_tolerance_m(records: Sequence[Record]) -> float:
    """Returns that of rows by milepost. It is wider if they are all kept to a tenth."""
    posts = np.array([one.reference.milepost for one in records if one.reference])
    unit_m = float(np.median([one.milepost_m for one in records if one.reference]))
    is_coarse = len(posts) > 2 and np.allclose(posts, posts.round(1), rtol=0)
    return _TOLERANCE_M + is_coarse * min(unit_m / 20, _MOST_ROUNDING_M)


def _key(name: str) -> str:
    """People write CR 12 as CR-012 and cr12 too."""
    words = re.findall(r"\d+|[^\W\d_]+", normalize("NFKC", name).casefold().removesuffix(".0"))
    return " ".join(word.lstrip("0") or "0" for word in words)
