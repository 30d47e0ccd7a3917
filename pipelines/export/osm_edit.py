"""One file for JOSM, with what an extract lacks or contradicts.

No way is split, since that would break relations that the extract may not hold. What holds for a
part of a way is drawn as a new line over that part, which is no road.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import count, groupby
from pathlib import Path
from typing import Any

import numpy as np

from ..catalogue.osm_tags import LIMIT_KEYS
from ..geometry.earth import ecef_from_lon_lat
from ..geometry.vectors import as_pairs, lon_lat_of, places, tree
from ..roads.approaches import SIGNALS
from ..roads.driven import DrivenRoads
from ..roads.drives import Spots
from ..roads.referencing import Referencer
from ..roads.stretches import Stretch
from ..roads.way_nodes import CROSSING, WayNode, way_nodes
from ..roads.way_tags import Changes, Part, dependents, proposed, usual_unit_of
from ..sources.tables.centrelines import Road
from ..sources.tables.osm import Primitive
from ..types import Element, category_of
from . import osm_file
from .extract import Extract
from .markup import Markup
from .osm import KMH_ASSUMED, tags_of

REVIEW = "roadcap:review"
_SIGN_KEYS = ("destination", *LIMIT_KEYS)
_SAME_SIGN_M = 25.0
_ENTRANCE_M = 30.0  # A limit of size or weight this near a way's start is for the whole way.
_CLEAR_M = 0.5  # of a way's own nodes


class Edit:
    def __init__(self, extract: Extract, roads: DrivenRoads, referencer: Referencer) -> None:
        self._extract, self._roads, self._referencer = extract, roads, referencer
        self._network, self._held = referencer.network, referencer.network.centrelines.nodes
        self._unit = usual_unit_of(r.way.tags for r in self._network.centrelines.roads if r.way)
        self._numbers = count(-1, -1)
        self._changes = defaultdict[Road, Changes](dict)
        self._inserted = defaultdict[Road, list[tuple[float, int]]](list)
        self._nodes: list[Markup] = []
        self._parts: list[Markup] = []
        self.counts = Counter[str]()  # of the proposals, by key

    def write(self, stretches: Sequence[Stretch], path: Path) -> None:
        for road, alike in groupby(stretches, lambda one: one.road):
            own = list(alike)
            if any(one.facts.driven for one in own) and self._is_whole(road):
                self._propose(road, own)
        for one in way_nodes(self._roads, self._referencer):
            self._insert(one)
        self._add_signs()
        changed = [road for road in {**self._changes, **self._inserted} if self._is_changed(road)]
        keys = dict.fromkeys(key for road in changed if road.way for key in road.way.nodes)
        held = (self._held[key] for key in keys)
        nodes = [osm_file.node(n.id, n.lon_lat, n.tags, version=_version(n)) for n in held]
        ways = list(map(self._way, changed))
        osm_file.write_osm([*nodes, *self._nodes, *ways, *self._parts], path)

    def _is_changed(self, road: Road) -> bool:
        return bool(self._changes.get(road) or self._inserted.get(road))

    def _is_whole(self, road: Road) -> bool:
        if not (is_whole := bool(road.way and all(key in self._held for key in road.way.nodes))):
            self._extract.warn("Ways that the extract cuts off were left alone. Take a wider one.")
        return is_whole

    def _propose(self, road: Road, stretches: Sequence[Stretch]) -> None:
        changes, parts = proposed(stretches, self._unit)
        self._changes[road] |= changes
        for part in parts:
            self._add_part(road, part)
        if not self._unit and any(
            limit and not limit.unit for one in stretches for limit in one.facts.limits
        ):
            self._extract.warn(KMH_ASSUMED)

    def _add_part(self, road: Road, part: Part) -> None:
        first, *others = (one.lon_lat for one in part.stretches)
        nodes = [self._node(at, {}) for at in np.vstack([first, *(own[1:] for own in others)])]
        words = f"Split way {road.id} at this line's ends, copy these tags, and delete the line."
        self._parts.append(osm_file.way(next(self._numbers), nodes, part.changes | {REVIEW: words}))
        self.counts.update(key for key, value in part.changes.items() if value)

    def _insert(self, one: WayNode) -> None:
        network = self._network
        if not self._is_whole(road := network.road_of(one.line)):
            return
        vertices_m = network.vertices_m(network.first_m[one.line], network.last_m[one.line])
        chain_m = np.clip(one.chain_m, vertices_m[0] + _CLEAR_M, vertices_m[-1] - _CLEAR_M)
        if abs(miss_m := min(chain_m - vertices_m, key=abs)) < _CLEAR_M / 2:
            chain_m += np.copysign(_CLEAR_M, miss_m) - miss_m
        key = "traffic_signals:direction" if one.highway == SIGNALS else "direction"
        tags = {"highway": one.highway, key: one.direction, **_dated(one.evidence)}
        tags["crossing:markings"] = "yes" if one.highway == CROSSING else None
        number = self._node(lon_lat_of(network.chart, network.place(chain_m)), tags)
        self._inserted[road].append((float(chain_m - vertices_m[0]), number))
        self.counts[f"highway={one.highway}"] += 1

    def _add_signs(self) -> None:
        """Cameras, destinations and limits of size and weight become nodes where they stand."""
        held = [one for one in self._held.values() if one.tags.keys() & {"traffic_sign", "highway"}]
        lon_lat = np.reshape([one.lon_lat for one in held], (-1, 2))
        index = tree(as_pairs(places(self._network.chart, lon_lat)))
        is_plain = {one.id for one in self._roads.own_signs}
        is_plain -= {one.plate_of for one in self._roads.signs}
        for sign in self._roads.signs:
            tags = tags_of(self._extract.described(sign))
            own = {key: str(tags[key]) for key in _SIGN_KEYS if tags.get(key)}
            own |= {"highway": "speed_camera"} if tags.get("highway") == "speed_camera" else {}
            if not own:
                continue
            place = self._network.chart.metres(sign.points[0])
            near = (held[at].tags for at in index.query_ball_point(place, _SAME_SIGN_M))
            if not any(all(_is_alike(k, v, one.get(k)) for k, v in own.items()) for one in near):
                self._node(sign.points[0], tags)
                self.counts.update(k if k != "highway" else f"{k}={v}" for k, v in own.items())
            if category_of(sign.label) == "regulatory" and sign.id in is_plain:
                self._limit_way(sign, {key: own[key] for key in LIMIT_KEYS if key in own})

    def _limit_way(self, sign: Element, limits: dict[str, str]) -> None:
        spots, network = Spots.of_points(self._network.chart, [sign]), self._network
        (spot,) = self._referencer.locate(spots)
        if (line := spot["line"]) < 0 or spot["step"] < 0:
            return
        is_forward = (spots.heading[0] * spot["tangent"].conjugate()).real > 0
        ends_m = spot["chain_m"] - network.first_m[line], network.last_m[line] - spot["chain_m"]
        behind_m, ahead_m = ends_m[:: 1 if is_forward else -1]
        road = network.road_of(line)
        if road.way and behind_m < min(_ENTRANCE_M, ahead_m) and self._is_whole(road):
            tags = road.way.tags
            self._changes[road] |= {
                k: v for k, v in limits.items() if not _is_alike(k, v, tags.get(k))
            }

    def _node(self, lon_lat: Any, tags: osm_file.Tags) -> int:
        number = next(self._numbers)
        while str(number) in self._held:  # A file from JOSM may have new nodes of its own.
            number = next(self._numbers)
        self._nodes.append(osm_file.node(number, lon_lat, tags))
        return number

    def _way(self, road: Road) -> Markup:
        assert road.way
        way, changes = road.way, self._changes[road]
        steps_m = np.linalg.norm(np.diff(ecef_from_lon_lat(road.lines[0][:, :2]), axis=0), axis=1)
        stations_m = np.append(0, np.cumsum(steps_m))
        nodes: list[tuple[float, object]] = [*zip(stations_m, way.nodes, strict=True)]
        nodes = sorted([*nodes, *self._inserted[road]], key=lambda pair: pair[0])
        said = "; ".join(f"{key} was {way.tags.get(key, 'not set')}" for key in changes)
        if others := dependents(changes, way.tags):
            said += f"; check {', '.join(others)}"
        tags = {**way.tags, **changes, REVIEW: said or None}
        self.counts.update(key for key, value in changes.items() if value)
        keys = [key for _, key in nodes]
        return osm_file.way(way.id, keys, tags, version=_version(way), action="modify")


def _version(held: Primitive) -> str | None:
    """JOSM opens no old object that lacks one. With a wrong one, an upload would be refused."""
    return held.version or (None if held.id.startswith("-") else "1")


def _dated(element: Element) -> dict[str, str | None]:
    return {"survey:date": element.time and element.time[:10]}


def _is_alike(key: str, ours: str, theirs: str | None) -> bool:
    """Any destination that a mapper wrote is better than a legend as it was read."""
    if theirs is None or key == "destination":
        return theirs is not None
    plain = [re.sub(r" ?[mt]$|\s", "", text).replace(",", ".") for text in (ours, theirs)]
    return len({re.sub(r"(\.\d*?)0+$", r"\1", text).removesuffix(".") for text in plain}) == 1
