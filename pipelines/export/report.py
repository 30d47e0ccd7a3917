"""One HTML file with the map, the counts and the inventory. It has no script, and loads nothing."""

import base64
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from ..catalogue.names import name_unread
from ..errors import InputError
from ..geometry.outlines import point_on
from ..store.selection import Selection, coverage
from ..types import REVIEWED, TRACK, Element
from .extract import Extract, Feature
from .markup import Markup, opening, tag
from .report_map import map_of
from .unmapped import unmapped

MOST_ELEMENTS = 10_000
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
_HEADINGS = ("No.", "Photo", "Element", "Position", "Error", "Faces", "Size", "Seen", "Review")


def write(extract: Extract, path: Path) -> None:
    listed = list(islice(extract.features(REVIEWED), MOST_ELEMENTS + 1))
    if len(listed) > MOST_ELEMENTS:
        cause = f"a report holds up to {MOST_ELEMENTS:,} elements, and more were asked for"
        raise InputError(extract.title, cause, "Narrow it by kind, date or box, or export a .csv.")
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
        file.writelines(part + "\n" for part in _body(extract, listed, tracks))
        file.write("</body>\n</html>\n")


def _body(extract: Extract, listed: list[Feature], tracks: list[Element]) -> Iterator[str]:
    yield tag("h1", "Road inventory")
    yield tag("p", _subtitle(extract, listed, tracks), class_="faint")
    yield map_of(listed, tracks, extract.survey.picture)
    yield from _table("Counts", ("Type", "Code", "Number", "Length"), _counts(listed))
    if gaps := unmapped(extract.survey, extract.selection, MOST_ELEMENTS)[0]:
        rows = ((g.source, g.span, _length(g.length_m), g.reason) for g in gaps)
        cells = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
        yield from _table("Not mapped", ("Source", "When", "Length", "Why"), cells)
    numbers = {one.element.id: number for number, one in enumerate(listed, start=1)}
    inventory = (_row(extract, numbers, one) for one in listed)
    yield from _table("Inventory", _HEADINGS, inventory)
    note = "Made with roadcap. Positions are in WGS 84, times in UTC, and errors are radial RMS."
    yield tag("p", f"{note} What is unreviewed was named by a model alone.", class_="faint")


def _subtitle(extract: Extract, listed: list[Feature], tracks: list[Element]) -> str:
    days = sorted({e.time[:10] for e in tracks or [f.element for f in listed] if e.time})
    driven = _length(sum(track.length_m or 0 for track in tracks))
    usual = asdict(Selection())
    asked = (
        f"{name.replace('_', ' ')}: {', '.join(map(str, own)) if isinstance(own, tuple) else own}"
        for name, own in asdict(extract.selection).items()
        if own != usual[name]
    )
    when = " to ".join(dict.fromkeys(days[:1] + days[-1:]))
    parts = extract.title, when, driven and f"{driven} driven", f"{len(listed)} elements", *asked
    return " · ".join(filter(None, parts))


def _table(title: str, headings: Sequence[str], rows: Iterable[Markup]) -> Iterator[str]:
    yield tag("h2", title)
    yield '<div class="wide"><table>' + tag("thead", tag("tr", *(tag("th", h) for h in headings)))
    yield from rows
    yield "</table></div>"


def _counts(listed: list[Feature]) -> Iterator[Markup]:
    counts, metres = Counter[tuple[Any, ...]](), defaultdict[tuple[Any, ...], float](float)
    for element, _, code, *_ in listed:
        name = name_unread(element)
        title = f"{name}: {element.outcome}" if element.change else name
        counts[key := (REVIEWED.index(element.layer), title, code or "")] += 1
        metres[key] += element.length_m or 0
    for key in sorted(counts, key=lambda key: (key[0], -counts[key], key)):
        cells = *key[1:], counts[key], _length(metres[key])
        yield tag("tr", *(tag("td", cell) for cell in cells))


def _row(extract: Extract, numbers: Mapping[str, int], feature: Feature) -> Markup:
    """`numbers` are those of the report's rows, by id."""
    element, middle = feature.element, point_on(feature.element)
    layers, number = extract.survey.layers, numbers[element.id]
    crops = dict.fromkeys(layers.crop(element.id, before) for before in (True, False))
    sources = (f"data:image/jpeg;base64,{base64.b64encode(one).decode()}" for one in crops if one)
    change = ", was ".join(filter(None, (element.outcome, element.was)))
    legend = element.text and f'"{element.text}"'
    above = numbers.get(element.plate_of or "")
    remarks = (
        None if (legend or "") in feature.name else legend,
        above and tag("a", f"Plate of no. {above}", href=f"#n{above}"),
        *(change, feature.code, element.condition, element.note),
    )
    cells: list[list[Any]] = [
        [number],
        [Markup(opening("img", src=source, alt=feature.name)) for source in sources],
        [tag("b", feature.name), *(tag("div", r, class_="remark") for r in remarks if r)],
        ["none" if middle is None else f"{middle[1]:.6f}, {middle[0]:.6f}"],
        [None if element.sigma_m is None else f"±{element.sigma_m:.1f} m"],
        [None if element.facing_deg is None else f"{element.facing_deg:.0f}°"],
        [_length(element.length_m or element.size_m)],
        [(element.time or "")[:19].replace("T", " "), tag("div", element.source, class_="faint")],
        [element.review, tag("div", element.id[:8], class_="faint", title=element.id)],
    ]
    return tag("tr", *(tag("td", *cell) for cell in cells), id=f"n{number}")


def _length(metres: float | None) -> str:
    if not metres:
        return ""
    return f"{metres / 1000:.1f} km" if metres >= 1000 else f"{metres:.{int(metres < 10)}f} m"
