"""The report's tables."""

import base64
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..geometry.outlines import point_on
from ..types import own_fields
from .extract import Extract, Feature, as_words, record_of
from .markup import Markup, opening, tag
from .units import Units

_INVENTORY = "Inventory"
_HEADINGS = ("No.", "Photo", "Element", "Position", "Error", "Faces", "Size", "Seen", "Review")


def table(
    title: str, headings: Sequence[str], rows: Iterable[Iterable[Any]], level: str = "h2"
) -> Iterator[str]:
    """A row is its cells, or else its own markup."""
    yield tag(level, title)
    style = "figures" if title == _INVENTORY else None
    yield f'<div class="wide">{opening("table", class_=style)}'
    yield tag("thead", tag("tr", *(tag("th", heading) for heading in headings)))
    for row in rows:
        yield row if isinstance(row, Markup) else tag("tr", *(tag("td", cell) for cell in row))
    yield "</table></div>"


def inventory(
    extract: Extract, listed: Sequence[Feature], numbers: Mapping[str, int], level: str = "h2"
) -> Iterator[str]:
    """`numbers` are those of the report's rows, by id. An audit keeps the user's own columns."""
    rows = (_row(extract, numbers, one) for one in listed)
    headings = *_HEADINGS[:3], *extract.survey.own_columns, *_HEADINGS[3:]
    return table(_INVENTORY, headings, rows, level)


def _row(extract: Extract, numbers: Mapping[str, int], feature: Feature) -> Markup:
    element, units = feature.element, extract.options.units
    layers, number, record = extract.survey.layers, numbers[element.id], record_of(element)
    crops = dict.fromkeys(layers.crop(element.id, before) for before in (True, False))
    sources = (f"data:image/jpeg;base64,{base64.b64encode(one).decode()}" for one in crops if one)
    was = None if element.was == feature.name else element.was
    change = ", was ".join(filter(None, (element.outcome, was)))
    legend = element.text and f'"{element.text}"'
    above = numbers.get(element.plate_of or "")
    post = None if above else numbers.get(feature.added.get("support") or "", number)
    remarks = (
        None if (legend or "") in feature.name else legend,
        above and tag("a", f"Plate of no. {above}", href=f"#n{above}"),
        post and post != number and tag("a", f"On the post of no. {post}", href=f"#n{post}"),
        *(change, feature.code, element.condition, element.note),
        *(f"{name}: {as_words(value)}" for name, value in own_fields(element.fields).items()),
    )
    own = (record.get(title) for title in extract.survey.own_columns)
    cells: list[list[Any]] = [
        [number],
        [Markup(opening("img", src=source, alt=feature.name)) for source in sources],
        [tag("b", feature.name), *(tag("div", r, class_="remark") for r in remarks if r)],
        *([None if cell is None else as_words(cell)] for cell in own),
        _position(feature, units),
        [None if element.sigma_m is None else f"±{units.width(element.sigma_m)}"],
        [None if element.facing_deg is None else f"{element.facing_deg:.0f}°"],
        _size(feature, units),
        [(element.time or "")[:19].replace("T", " "), _faint(element.source)],
        [element.review, tag("div", element.id[:8], class_="faint", title=element.id)],
    ]
    return tag("tr", *(tag("td", *cell) for cell in cells), id=f"n{number}")


def _position(feature: Feature, units: Units) -> list[Any]:
    middle, tie = point_on(feature.element), feature.added
    degrees = "none" if middle is None else f"{middle[1]:.6f}, {middle[0]:.6f}"
    if tie.get("station_m") is None:
        return [degrees]
    along = (
        units.station(tie["station_m"]) if tie["milepost"] is None else f"MP {tie['milepost']:.3f}"
    )
    words = along, tie["side"] and f"{units.width(tie['offset_m'])} {tie['side']}", tie["direction"]
    return [", ".join(filter(None, words)), _faint(degrees)]


def _size(feature: Feature, units: Units) -> list[Any]:
    element, added = feature.element, feature.added
    if not (element.face_width_m and element.face_height_m):
        return [units.length(element.length_m or element.size_m)]
    standard, height_m = added.get("standard_size"), added.get("mounting_height_m")
    return [
        units.face(element.face_width_m, element.face_height_m),
        standard and _faint(f"nearest {standard}"),
        None if height_m is None else _faint(f"{units.width(height_m)} up"),
    ]


def _faint(text: str | None) -> Markup:
    return tag("div", text, class_="faint")
