"""Lanes as a Lanelet2 map."""

from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..geometry.vectors import from_bearing, lon_lat_of, places
from ..roads.approaches import SIGNALS, Approach
from ..roads.chart import Chart
from ..roads.lanes.graph import Border, Lane
from ..types import Element
from . import osm_file
from .extract import Feature
from .markup import Markup

_DECIMALS = 9
_USUAL_FACE_M = 0.6
Members = list[tuple[str, str, object]]


def write(
    lanes: Sequence[Lane], chart: Chart, described: Callable[[Element], Feature], path: Path
) -> None:
    """Takes lanes that go one known way."""
    built = _Map(chart, described)
    for lane in lanes:
        built.add(lane)
    osm_file.write_osm(built.nodes + built.ways + built.relations, path)


class _Map:
    def __init__(self, chart: Chart, described: Callable[[Element], Feature]) -> None:
        self._chart, self._described = chart, described
        self._ids: dict[Hashable, int] = {}
        self._numbers = count(1)
        self._points: list[tuple[int, complex]] = []
        self.ways: list[Markup] = []
        self.relations: list[Markup] = []

    @property
    def nodes(self) -> list[Markup]:
        lon_lat = lon_lat_of(self._chart, np.array([at for _, at in self._points], complex))
        pairs = zip(self._points, lon_lat.tolist(), strict=True)
        return [osm_file.node(key, at, {}, _DECIMALS, version=1) for (key, _), at in pairs]

    def add(self, lane: Lane) -> None:
        rules = [*map(self._control, lane.approaches), *map(self._notice, lane.signs)]
        members: Members = [
            ("way", "left", self._border(lane.left)),
            ("way", "right", self._border(lane.right)),
            *(("relation", "regulatory_element", rule) for rule in rules),
        ]
        tags: dict[str, Any] = {"type": "lanelet", "subtype": "road", "one_way": "yes"}
        tags["speed_limit"] = lane.limit and f"{lane.limit.value:g} {lane.limit.unit or 'km/h'}"
        tags |= {"turn": lane.turn, "roadcap:link": "yes" if lane.is_link else None}
        self._relation(lane, members, tags)

    def _border(self, border: Border) -> int:
        line, is_along = border.line, border.points[0].is_along
        tags: dict[str, Any] = {"type": "road_border" if line else "virtual"}
        if line and line.kind == "lane_line":
            strokes = (line.double or "").split("_")[:: 1 if is_along else -1]
            is_mixed = len(set(strokes)) > 1 and line.style == "solid"
            subtype = "_".join(strokes) if is_mixed else line.style or "solid"
            tags = {"type": "line_thin", "subtype": subtype, "color": line.colour}
        return self._way(border, [(point, point.place) for point in border.points], tags)

    def _control(self, approach: Approach) -> int:
        members: Members = [("way", "refers", self._face(sign)) for sign in approach.signs]
        if line := approach.line:
            ends = places(self._chart, line.points).tolist()
            points = [((line.id, at), place) for at, place in enumerate(ends)]
            tags = {"type": "stop_line", "roadcap:id": line.id}
            members.append(("way", "ref_line", self._way(line.id, points, tags)))
        subtype = "traffic_light" if approach.control == SIGNALS else "traffic_sign"
        return self._rule(approach.signs[0], members, subtype)

    def _notice(self, sign: Element) -> int:
        return self._rule(sign, [("way", "refers", self._face(sign))], "traffic_sign")

    def _rule(self, first: Element, members: Members, subtype: str) -> int:
        tags = {"type": "regulatory_element", "subtype": subtype}
        return self._relation(("rule", first.id), members, tags)

    def _face(self, sign: Element) -> int:
        """It is a line from the face's left edge to its right, as its traffic sees it."""
        right = 1j * from_bearing(np.array(sign.facing_deg)) * (sign.face_width_m or _USUAL_FACE_M)
        middle = places(self._chart, sign.points)[0]
        points = [((sign.id, side), middle + side * right / 2) for side in (-1, 1)]
        tags: dict[str, Any] = {"type": "traffic_light", "roadcap:id": sign.id}
        if sign.kind == "sign":
            own = self._described(sign)
            code = own.code and f"{(own.element.region or '').lower()}{own.code}"
            tags |= {"type": "traffic_sign", "subtype": code or sign.label or "unknown"}
        return self._way(sign.id, points, tags)

    def _way(
        self, key: Hashable, points: Sequence[tuple[Hashable, complex]], tags: osm_file.Tags
    ) -> int:
        if key not in self._ids:
            for own, place in (point for point in points if point[0] not in self._ids):
                self._points.append((self._numbered(own), place))
            nodes = [self._ids[own] for own, _ in points]
            self.ways.append(osm_file.way(self._numbered(key), nodes, tags, version=1))
        return self._ids[key]

    def _relation(self, key: Hashable, members: Members, tags: osm_file.Tags) -> int:
        if key not in self._ids:
            self.relations.append(osm_file.relation(self._numbered(key), members, tags, version=1))
        return self._ids[key]

    def _numbered(self, key: Hashable) -> int:
        return self._ids.setdefault(key, next(self._numbers))
