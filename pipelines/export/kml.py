"""KML 2.2, with a folder for each layer."""

from itertools import groupby
from pathlib import Path
from urllib.parse import quote

from ..types import Element
from .extract import Extract, Feature
from .markup import DECLARATION, Markup, escaped, opening, tag
from .palette import COLOURS, colour_name

_NAMESPACE = "http://www.opengis.net/kml/2.2"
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
)


def write(extract: Extract, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{DECLARATION}{opening('kml', xmlns=_NAMESPACE)}\n<Document>\n")
        file.write("\n".join([tag("name", extract.title), *map(_style, COLOURS)]))
        for layer, own in groupby(extract.features(needs_place=True), lambda f: f.element.layer):
            file.write(f"\n<Folder>{tag('name', layer)}\n")
            file.writelines(_placemark(feature) + "\n" for feature in own)
            file.write("</Folder>")
        file.write("\n</Document>\n</kml>\n")


def _style(name: str) -> Markup:
    backwards = bytes.fromhex(COLOURS[name][1:])[::-1].hex()
    solid, clear = tag("color", f"ff{backwards}"), tag("color", f"80{backwards}")
    styles = tag("IconStyle", solid), tag("LineStyle", solid, tag("width", 2))
    return tag("Style", *styles, tag("PolyStyle", clear), id=name)


def _placemark(feature: Feature) -> Markup:
    # Written out, since `tag` is too slow for so many. A balloon shows its description as HTML,
    # which is therefore escaped once more.
    texts = {name: escaped(value) for name, value in feature.properties().items() if name != "name"}
    data = "".join(f'<Data name="{name}"><value>{texts[name]}</value></Data>' for name in texts)
    rows = "".join(f"<br>{name}: {texts[name]}" for name in _IN_BALLOON if name in texts)
    photo = opening("img", src=quote(feature.photo)) if feature.photo else ""
    return tag(
        "Placemark",
        tag("name", feature.name),
        tag("description", photo + rows),
        tag("styleUrl", f"#{colour_name(feature.element)}"),
        tag("ExtendedData", Markup(data)),
        _geometry(feature.element),
    )


def _geometry(element: Element) -> Markup:
    points = element.points.tolist()
    places = tag("coordinates", " ".join(f"{lon:.8f},{lat:.8f}" for lon, lat in points))
    if element.layer == "areas":
        return tag("Polygon", tag("outerBoundaryIs", tag("LinearRing", places)))
    if element.layer != "signs":
        return tag("LineString", tag("tessellate", 1), places)
    return tag("Point", places)
