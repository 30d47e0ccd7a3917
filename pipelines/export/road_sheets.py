"""Stretches of road, totals of paint and lanes, as tables."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..geometry.vectors import lon_lat_of
from ..roads.chart import Chart
from ..roads.lanes.graph import Border, Lane
from ..roads.stretches import Stretch
from ..roads.striping import Striping
from ..sources.tables.centrelines import Road
from ..types import Element
from .sheets import Row, Sheet
from .units import Units

_OF_ROAD = dict.fromkeys(("road", "road_name", "route"), str)
_OF_STRETCH: dict[str, type] = {
    **_OF_ROAD,
    **dict.fromkeys(("from_m", "to_m", "length_m", "from_milepost", "to_milepost"), float),
    **dict.fromkeys(("driven", "driven_forward", "driven_backward"), bool),
    **dict.fromkeys(("lanes", "lanes_forward", "lanes_backward"), int),
    **dict.fromkeys(("lane_width_m", "road_width_m"), float),
    **dict.fromkeys(("turn_lanes_forward", "turn_lanes_backward"), str),
    **dict.fromkeys(("maxspeed_forward", "maxspeed_backward"), int),
    "maxspeed_unit": str,
}
_OF_PAINT: dict[str, type] = {
    **_OF_ROAD,
    **dict.fromkeys(("kind", "style", "double", "colour"), str),
    "elements": int,
    **dict.fromkeys(("length_m", "area_m2", "wear", "worn_m"), float),
}
_OF_LANE: dict[str, type] = {
    "lane": int,
    "direction": str,
    "is_link": bool,
    **dict.fromkeys(("length_m", "lane_width_m"), float),
    **dict.fromkeys(("left_line", "right_line", "turn"), str),
    "maxspeed": int,
    "maxspeed_unit": str,
    **dict.fromkeys(("left_lane", "right_lane"), int),
    **dict.fromkeys(("successors", "signs", "lights", "stop_lines"), str),
}
_DIRECTIONS = {1: "forward", 0: "both"}


def stretch_sheet(stretches: Iterable[Stretch], units: Units) -> Sheet:
    rows = (Row(one.lon_lat, units.cells(_of_stretch(one))) for one in stretches)
    return Sheet("stretches", "LineString", units.columns(_OF_STRETCH), rows)


def striping_sheet(striping: Striping, units: Units) -> Sheet:
    rows = (Row(None, units.cells(cells)) for cells in _of_striping(striping))
    return Sheet("striping", None, units.columns(_OF_PAINT), rows)


def lane_sheet(lanes: Sequence[Lane], chart: Chart, units: Units) -> Sheet:
    numbers = {lane: number for number, lane in enumerate(lanes, start=1)}
    rows = (
        Row(lon_lat_of(chart, one.middle), units.cells(_of_lane(one, numbers))) for one in lanes
    )
    return Sheet("lanes", "LineString", units.columns(_OF_LANE), rows)


def _of_road(road: Road | None) -> dict[str, Any]:
    return dict(
        zip(_OF_ROAD, (road.id, road.name, road.route) if road else [None] * 3, strict=True)
    )


def _of_stretch(stretch: Stretch) -> dict[str, Any]:
    facts, limits = stretch.facts, stretch.facts.limits
    cells = stretch._asdict() | facts._asdict() | _of_road(stretch.road)
    cells |= {"length_m": round(stretch.length_m, 2), "driven": facts.driven}
    cells["from_milepost"], cells["to_milepost"] = stretch.mileposts
    cells["maxspeed_forward"], cells["maxspeed_backward"] = (o and round(o.value) for o in limits)
    cells["maxspeed_unit"] = next((one.unit for one in limits if one), None)
    return {name: cells[name] for name in _OF_STRETCH}


def _of_striping(striping: Striping) -> Iterator[dict[str, Any]]:
    for road, totals in striping.items():
        for paint in sorted(totals, key=str):
            total, has_wear = totals[paint], totals[paint].wear is not None
            yield (
                _of_road(road)
                | paint._asdict()
                | {
                    "elements": len(total.elements),
                    "length_m": round(total.length_m, 1) or None,
                    "area_m2": round(total.area_m2, 1) or None,
                    "wear": round(total.wear or 0, 2) if has_wear else None,
                    "worn_m": round(total.worn_m, 1) if has_wear else None,
                }
            )


def _of_lane(lane: Lane, numbers: dict[Lane, int]) -> dict[str, Any]:
    controls = [sign for approach in lane.approaches for sign in approach.signs]
    return {
        "lane": numbers[lane],
        "direction": None if lane.sense is None else _DIRECTIONS[lane.sense],
        "is_link": lane.is_link,
        "length_m": round(lane.length_m, 1),
        "lane_width_m": None if lane.is_link else round(lane.width_m, 2),
        "left_line": _look(lane.left),
        "right_line": _look(lane.right),
        "turn": lane.turn,
        "maxspeed": lane.limit and round(lane.limit.value),
        "maxspeed_unit": lane.limit and lane.limit.unit,
        "left_lane": lane.on_left and numbers[lane.on_left],
        "right_lane": lane.on_right and numbers[lane.on_right],
        "successors": " ".join(str(numbers[one]) for one in lane.successors) or None,
        "signs": _ids(one for one in lane.signs + controls if one.kind == "sign"),
        "lights": _ids(one for one in controls if one.kind != "sign"),
        "stop_lines": _ids(one.line for one in lane.approaches if one.line),
    }


def _look(border: Border) -> str | None:
    if not (line := border.line):
        return None
    words = line.double and "double", line.style, line.colour
    return " ".join(filter(None, words)) or line.kind


def _ids(elements: Iterable[Element]) -> str | None:
    return " ".join(dict.fromkeys(one.id for one in elements)) or None
