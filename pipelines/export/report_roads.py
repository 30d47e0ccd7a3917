"""The report's page for each road."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..catalogue.names import name_of
from ..roads.limits import Limit
from ..roads.stretches import Stretch
from ..roads.striping import Paint, Striping, Total
from ..sources.tables.centrelines import Road
from ..types import TRACK, Element, Shape
from .extract import Extract, Feature
from .markup import Markup, tag
from .report_map import map_of
from .report_tables import inventory, table
from .units import Units

_OF_STRETCHES = ("From", "To", "Driven", "Lanes", "Lane width", "Road width", "Turn lanes", "Limit")
_OF_PAINT = ("Type", "Pieces", "Length", "Area", "Wear", "Worn")
_DRIVEN = {(True, True): "both ways", (True, False): "forward", (False, True): "backward"}
_MOST_UNDRIVEN = 200


class RoadFacts(NamedTuple):
    stretches: Sequence[Stretch]
    striping: Striping


class _Page:
    """A road that is drawn in many pieces has one page, by its name or its route."""

    def __init__(self) -> None:
        self.features: list[Feature] = []
        self.stretches: list[Stretch] = []
        self.paint = defaultdict[Paint, list[Total]](list)

    def length_m(self, driven: bool) -> float:
        return sum(one.length_m for one in self.stretches if one.facts.driven == driven)


def in_road_order(listed: Sequence[Feature]) -> list[Feature]:
    def rank(one: Feature) -> tuple[Any, ...]:
        tie, title = one.added, _title_of(one)
        along = tie.get("milepost") or 0, tie.get("road") or "", tie.get("station_m") or 0
        return title is None, title or "", one.element.layer != "signs", along

    return sorted(listed, key=rank)


def road_pages(
    extract: Extract, listed: Sequence[Feature], numbers: Mapping[str, int], facts: RoadFacts | None
) -> Iterator[str]:
    pages, units = defaultdict[str | None, _Page](_Page), extract.options.units
    for one in listed:
        pages[_title_of(one)].features.append(one)
    for stretch in facts.stretches if facts else ():
        pages[_title(stretch.road)].stretches.append(stretch)
    for road, totals in facts.striping.items() if facts else ():
        for paint, total in totals.items():
            pages[_title(road) if road else None].paint[paint].append(total)
    titles = sorted(pages, key=lambda title: (title is None, title or ""))
    shown = [t for t in titles if pages[t].features or pages[t].paint or pages[t].length_m(True)]
    headings = "Road", "Signs", *(("Driven", "Not driven") if facts else ())
    index = (_index_row(at, t, pages[t], units)[: len(headings)] for at, t in enumerate(shown, 1))
    yield from table("Roads", headings, index)
    if undriven := sorted(set(titles).difference(shown), key=lambda t: -pages[t].length_m(False)):
        rows = [(t, units.length(pages[t].length_m(False))) for t in undriven[:_MOST_UNDRIVEN]]
        if rest := undriven[_MOST_UNDRIVEN:]:
            rest_m = sum(pages[title].length_m(False) for title in rest)
            rows.append((f"and {len(rest):,} shorter ones", units.length(rest_m)))
        yield from table("Roads not driven", ("Road", "Length"), rows)
    for at, title in enumerate(shown, start=1):
        yield f'<section id="road{at}">{tag("h2", title or "On no road")}'
        yield from _page(extract, title, pages[title], numbers, bool(facts))
        yield "</section>"


def _title(road: Road) -> str:
    return _named(road.id, road.name, road.route)


def _title_of(feature: Feature) -> str | None:
    tie = feature.added
    return _named(tie["road"], tie["road_name"], tie["route"]) if tie.get("road") else None


def _named(key: str, name: str | None, route: str | None) -> str:
    return (
        f"{name} ({route})"
        if name and route not in (None, name)
        else name or route or f"Road {key}"
    )


def _index_row(number: int, title: str | None, page: _Page, units: Units) -> tuple[Any, ...]:
    signs = sum(one.element.layer == "signs" for one in page.features)
    lengths = (units.length(page.length_m(driven)) for driven in (True, False))
    return tag("a", title or "On no road", href=f"#road{number}"), signs, *lengths


def _page(
    extract: Extract, title: str | None, page: _Page, numbers: Mapping[str, int], has_totals: bool
) -> Iterator[str]:
    units = extract.options.units
    centrelines = [Element(TRACK, Shape.LINE, one.lon_lat) for one in page.stretches]
    numbered = [(numbers[one.element.id], one) for one in page.features]
    yield map_of(numbered, centrelines, None, units, title or "")
    if page.stretches:
        has_parts = len({one.road for one in page.stretches}) > 1
        ordered = sorted(page.stretches, key=lambda one: min(m or 0 for m in one.mileposts))
        rows = ([*[one.road.id] * has_parts, *_stretch_row(one, units)] for one in ordered)
        yield from table("Stretches", [*["Id"] * has_parts, *_OF_STRETCHES], rows, "h3")
    if page.paint:
        paint = (_paint_row(*pair, units) for pair in sorted(page.paint.items(), key=str))
        yield from table("Striping", _OF_PAINT, paint, "h3")
    if listed := [one for one in page.features if one.element.layer == "signs" or not has_totals]:
        yield from inventory(extract, listed, numbers, "h3")


def _stretch_row(stretch: Stretch, units: Units) -> list[Any]:
    facts = stretch.facts
    ends = zip(stretch.mileposts, (stretch.from_m, stretch.to_m), strict=True)
    return [
        *(
            units.station(station_m) if post is None else f"MP {post:.3f}"
            for post, station_m in ends
        ),
        _DRIVEN.get((facts.driven_forward, facts.driven_backward), "no"),
        _each_way(facts.lanes_forward, facts.lanes_backward),
        units.width(stretch.lane_width_m),
        units.width(stretch.road_width_m),
        _each_way(facts.turn_lanes_forward, facts.turn_lanes_backward),
        _each_way(_speed(facts.limit_forward), _speed(facts.limit_backward)),
    ]


def _each_way(forward: object, backward: object) -> Markup:
    ways = {"forward": forward, "backward": backward}
    return Markup("".join(tag("div", f"{v} {way}") for way, v in ways.items() if v is not None))


def _speed(limit: Limit | None) -> str | None:
    return limit and f"{limit.value:g} {limit.unit or ''}".strip()


def _paint_row(paint: Paint, totals: Sequence[Total], units: Units) -> list[Any]:
    measured_m = sum(one.measured_m for one in totals)
    return [
        name_of(Element(shape=Shape.LINE, **paint._asdict())),
        len(set[str]().union(*(one.elements for one in totals))),
        units.length(sum(one.length_m for one in totals)),
        units.area(sum(one.area_m2 for one in totals)),
        f"{sum(one.wear_m for one in totals) / measured_m:.2f}" if measured_m else None,
        units.length(sum(one.worn_m for one in totals)),
    ]
