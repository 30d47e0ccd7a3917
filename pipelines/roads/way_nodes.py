"""The stops, give-ways, signals and crossings that belong on OpenStreetMap's ways."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..geometry.vectors import as_pairs, places, tree
from ..sources.tables.centrelines import Road
from ..types import Array, Element
from .approaches import SIGNALS, crossings
from .driven import DrivenRoads
from .drives import Spots
from .referencing import Referencer

CROSSING = "crossing"
_SAME_M = {SIGNALS: 40.0, "stop": 30.0, "give_way": 30.0, CROSSING: 12.0}
# Lamps may stand across the junction, and anything may seem to by the receiver's error.
_FAR_SIDE_M = {SIGNALS: 30.0, "stop": 8.0, "give_way": 8.0}
_ASIDE_M = 12.0
_BEFORE_JUNCTION_M = 6.0
_DIVIDED_M = 30.0
_SAME_ROAD_M = 8.0
_ALL_WAYS_M = 1.0  # A node this near a junction's is that node.


class WayNode(NamedTuple):
    highway: str
    line: int
    chain_m: float
    direction: str | None
    evidence: Element


def way_nodes(roads: DrivenRoads, referencer: Referencer) -> list[WayNode]:
    """Returns those that the extract lacks."""
    network, nodes = referencer.network, referencer.network.centrelines.nodes
    junctions = _junctions(referencer)
    index, seen = tree(as_pairs(junctions)), []
    for one in roads.approaches:
        reach_m = _FAR_SIDE_M["stop" if one.line else one.control]
        near = junctions[
            index.query_ball_point(as_pairs(np.array(one.place)), reach_m + _DIVIDED_M)
        ]
        offsets = (near - one.place) * one.heading.conjugate()
        ahead_m = offsets.real[np.abs(offsets.imag) < _ASIDE_M]
        nearest_m = min(ahead_m[ahead_m > -reach_m].tolist(), key=abs, default=np.inf)
        if one.control == SIGNALS and not one.line:  # A divided road's two crossings are one.
            nearest_m = min(ahead_m[ahead_m > nearest_m - _DIVIDED_M].tolist(), default=np.inf)
        place = one.place + one.heading * min(nearest_m - _BEFORE_JUNCTION_M, 0)
        seen.append((one.control, place, one.heading, one.signs[0]))
    walks = [one for one in roads.areas if one.kind == "crosswalk"]
    crossed = zip(*crossings(roads.drives, walks), strict=True)
    seen += [(CROSSING, place, heading, walks[at]) for at, place, heading in crossed]
    ways = np.array([own[1:3] for own in seen], complex).reshape(-1, 2).T
    spots, held, found = referencer.locate(Spots.anywhen(*ways)), _Held(junctions), []
    for node in nodes.values():
        is_crossing = node.tags.get("crossing", "no") != "no"
        for highway in {node.tags.get("highway", ""), CROSSING * is_crossing} & _SAME_M.keys():
            held.add(highway, complex(places(network.chart, np.array(node.lon_lat))), 0j)
    for (highway, _, heading, evidence), spot in zip(seen, spots, strict=True):
        place = complex(network.place(spot["chain_m"]))
        is_forward = (heading * spot["tangent"].conjugate()).real > 0
        way = spot["tangent"] * (1 if is_forward else -1)
        if spot["line"] < 0 or spot["step"] < 0 or _is_motorway(network.road_of(spot["line"])):
            continue
        if not held.has(highway, place, way):
            held.add(highway, place, 0j if highway == CROSSING else way)
            direction = None if highway == CROSSING else "forward" if is_forward else "backward"
            found.append(WayNode(highway, int(spot["line"]), spot["chain_m"], direction, evidence))
    return found


def _is_motorway(road: Road) -> bool:
    return bool(road.way and road.way.tags["highway"] == "motorway")


class _Held:
    """The nodes that are there already, each with the way of its traffic if that is known."""

    def __init__(self, junctions: Array) -> None:
        self._junctions = junctions
        self._nodes = defaultdict[tuple[str, complex], list[tuple[complex, complex]]](list)

    def add(self, highway: str, place: complex, way: complex) -> None:
        for square in self._squares(place):
            self._nodes[highway, square].append((place, way))

    def has(self, highway: str, place: complex, way: complex) -> bool:
        """One that lies beyond the next junction, or on another of its arms, is another's."""
        for other, its_way in self._nodes[highway, next(self._squares(place))]:
            offset = (other - place) * way.conjugate()
            is_near = abs(offset) < _SAME_M[highway] and abs(offset.imag) < _SAME_ROAD_M / 2
            if is_near and (its_way * way.conjugate()).real >= 0:
                between = (self._junctions - place) * way.conjugate()
                is_on = (np.abs(between.imag) < _SAME_ROAD_M) & (between.real > 0)
                if (
                    highway == CROSSING
                    or not (between.real[is_on] < offset.real - _ALL_WAYS_M).any()
                ):
                    return True
        return False

    @staticmethod
    def _squares(place: complex) -> Iterator[complex]:
        """Yields its own square, and then those around it."""
        side_m = max(_SAME_M.values())
        own = complex(place.real // side_m, place.imag // side_m)
        return (own + complex(east, north) for east in (0, -1, 1) for north in (0, -1, 1))


def _junctions(referencer: Referencer) -> Array:
    """Returns the places where three or more arms meet. Driveways and tracks make no junction."""
    centrelines, arms = referencer.network.centrelines, Counter[str]()
    for way in (road.way for road in centrelines.roads):
        if way and way.tags["highway"] not in ("service", "track"):
            arms.update(way.nodes[1:] + way.nodes[:-1])
    nodes = (centrelines.nodes.get(key) for key, count in arms.items() if count > 2)
    lon_lat = np.reshape([node.lon_lat for node in nodes if node], (-1, 2))
    return places(referencer.network.chart, lon_lat)
