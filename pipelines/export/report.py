"""One HTML file with the map, the counts and the inventory. It has no script, and loads nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from ..catalogue.names import name_unread
from ..errors import InputError
from ..store.selection import Selection, coverage
from ..types import REVIEWED, TRACK, Element
from .extract import Extract, Feature
from .markup import Markup, opening, tag
from .report_map import map_of
from .report_roads import RoadFacts, in_road_order, road_pages
from .report_tables import inventory, table
from .units import Units
from .unmapped import unmapped

MOST_ELEMENTS = 10_000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def write(extract: Extract, path: Path, facts: RoadFacts | None = None) -> None:
    """With the facts of the roads, their totals stand for the markings' own rows."""
    listed = list(islice(extract.features(REVIEWED), MOST_ELEMENTS + 1))
    if len(listed) > MOST_ELEMENTS:
        cause = f"a report holds up to {MOST_ELEMENTS:,} elements, and more were asked for"
        remedy = "Write a .xlsx." if facts else "Narrow it by kind, date or box, or export a .csv."
        raise InputError(extract.title, cause, remedy)
    tracks = list(extract.survey.layers.select(coverage(extract.selection, TRACK)))
    style = Markup(Path(__file__).with_name("report.css").read_text())
    head = [
        opening("meta", charset="utf-8"),
        opening("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        opening("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", f"Road inventory: {extract.title}"),
        tag("style", style),
    ]
    with path.open("w", encoding="utf-8") as file:
        file.write('<!doctype html>\n<html lang="en">\n' + "\n".join(head) + "\n<body>\n")
        file.writelines(part + "\n" for part in _body(extract, listed, tracks, facts))
        file.write("</body>\n</html>\n")


def _body(
    extract: Extract, listed: list[Feature], tracks: list[Element], facts: RoadFacts | None
) -> Iterator[str]:
    units = extract.options.units
    if extract.referencer:
        listed = in_road_order(listed)
    yield tag("h1", "Road inventory")
    yield tag("p", _subtitle(extract, listed, tracks), class_="faint")
    numbered = list(enumerate(listed, start=1))
    yield map_of(numbered, tracks, extract.survey.picture, units)
    yield from table("Counts", ("Type", "Code", "Number", "Length"), _counts(listed, units))
    if gaps := unmapped(extract.survey, extract.selection, MOST_ELEMENTS)[0]:
        rows = ((g.source, g.span, units.length(g.length_m), g.reason) for g in gaps)
        yield from table("Not mapped", ("Source", "When", "Length", "Why"), rows)
    numbers = {one.element.id: number for number, one in numbered}
    if extract.referencer:
        yield from road_pages(extract, listed, numbers, facts)
    else:
        yield from inventory(extract, listed, numbers)
    note = "Made with roadcap. Positions are in WGS 84, times in UTC, and errors are radial RMS."
    yield tag("p", f"{note} What is unreviewed was named by a model alone.", class_="faint")


def _subtitle(extract: Extract, listed: list[Feature], tracks: list[Element]) -> str:
    days = sorted({e.time[:10] for e in tracks or [f.element for f in listed] if e.time})
    driven = extract.options.units.length(sum(track.length_m or 0 for track in tracks))
    usual = asdict(Selection())
    asked = (
        f"{name.replace('_', ' ')}: {', '.join(map(str, own)) if isinstance(own, tuple) else own}"
        for name, own in asdict(extract.selection).items()
        if own != usual[name] and name != "ids"
    )
    when = " to ".join(dict.fromkeys(days[:1] + days[-1:]))
    parts = extract.title, when, driven and f"{driven} driven", f"{len(listed)} elements", *asked
    return " · ".join(filter(None, parts))


def _counts(listed: list[Feature], units: Units) -> Iterator[tuple[Any, ...]]:
    counts, metres = Counter[tuple[Any, ...]](), defaultdict[tuple[Any, ...], float](float)
    for element, _, code, *_ in listed:
        name = name_unread(element)
        title = f"{name}: {element.outcome}" if element.change else name
        counts[key := (REVIEWED.index(element.layer), title, code or "")] += 1
        metres[key] += element.length_m or 0
    for key in sorted(counts, key=lambda key: (key[0], -counts[key], key)):
        yield *key[1:], counts[key], units.length(metres[key])
