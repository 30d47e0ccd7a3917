"""KML 2.2, with a folder for each layer."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..types import Array
from .extract import Extract, Feature
from .markup import DECLARATION, Markup, escaped, opening, tag
from .palette import COLOURS, colour_name
from .sheets import Row, Sheet

_NAMESPACE = "http://www.opengis.net/kml/2.2"
_title = cache(escaped)
_IN_BALLOON = (
    "change",
    "was",
    "code",
    "text",
    "sigma_m",
    "facing_deg",
    "confidence",
    "time",
    "review",
    "condition",
    "note",
    "road_name",
    "milepost",
    "station_m",
    "side",
)


def write(extract: Extract, path: Path) -> None:
    shown = [own for name in _IN_BALLOON for own in extract.options.units.names(name)]
    layers = groupby(extract.features(needs_place=True), lambda feature: feature.element.layer)
    folders = (
        (layer, (_of_feature(one, extract.with_own_columns(one), shown) for one in own))
        for layer, own in layers
    )
    _write(extract.title, folders, path)


def write_sheet(sheet: Sheet, path: Path) -> None:
    """Takes one of lines."""

    def placemark(row: Row) -> Markup:
        assert row.lon_lat is not None
        cells = {name: value for name, value in row.cells.items() if value is not None}
        name, colour = cells.get("road_name", ""), "track" if cells.get("driven", True) else "gap"
        return _placemark(name, cells, cells, "", colour, _geometry("lines", row.lon_lat))

    _write(path.name, [(sheet.name, map(placemark, sheet.rows))], path)


def _write(title: str, folders: Iterable[tuple[str, Iterable[Markup]]], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{DECLARATION}{opening('kml', xmlns=_NAMESPACE)}\n<Document>\n")
        file.write("\n".join([tag("name", title), *map(_style, COLOURS)]))
        for name, placemarks in folders:
            file.write(f"\n<Folder>{tag('name', name)}\n")
            file.writelines(one + "\n" for one in placemarks)
            file.write("</Folder>")
        file.write("\n</Document>\n</kml>\n")


def _style(name: str) -> Markup:
    backwards = bytes.fromhex(COLOURS[name][1:])[::-1].hex()
    solid, clear = tag("color", f"ff{backwards}"), tag("color", f"80{backwards}")
    styles = tag("IconStyle", solid), tag("LineStyle", solid, tag("width", 2))
    return tag("Style", *styles, tag("PolyStyle", clear), id=name)


def _of_feature(feature: Feature, cells: Mapping[str, Any], shown: Iterable[str]) -> Markup:
    element = feature.element
    photo = opening("img", src=quote(feature.photo)) if feature.photo else ""
    shape = _geometry(element.layer, element.points)
    return _placemark(feature.name, cells, shown, photo, colour_name(element), shape)


def _placemark(
    title: str,
    cells: Mapping[str, Any],
    shown: Iterable[str],
    photo: str,
    colour: str,
    shape: Markup,
) -> Markup:
    # Written out, since `tag` is too slow for so many. A balloon shows its description as HTML,
    # which is therefore escaped once more.
    texts = {name: escaped(value) for name, value in cells.items() if name != "name"}
    data = "".join(f'<Data name="{_title(n)}"><value>{texts[n]}</value></Data>' for n in texts)
    rows = "".join(f"<br>{name}: {texts[name]}" for name in shown if name in texts)
    return tag(
        "Placemark",
        tag("name", title),
        tag("description", photo + rows),
        tag("styleUrl", f"#{colour}"),
        tag("ExtendedData", Markup(data)),
        shape,
    )


def _geometry(layer: str, points: Array) -> Markup:
    places = tag("coordinates", " ".join(f"{lon:.8f},{lat:.8f}" for lon, lat in points.tolist()))
    if layer == "areas":
        return tag("Polygon", tag("outerBoundaryIs", tag("LinearRing", places)))
    if layer != "signs":
        return tag("LineString", tag("tessellate", 1), places)
    return tag("Point", places)
