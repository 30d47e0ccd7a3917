"""GPX 1.1: points as waypoints, and all else as tracks."""

from pathlib import Path

from ..types import own_fields
from .extract import Extract, Feature, field_title
from .markup import DECLARATION, Markup, opening, tag

_NAMESPACE = "http://www.topografix.com/GPX/1/1"
_DESCRIBED = (
    *("label", "code", "design", "category", "text", "value", "unit", "plate_of"),
    *("facing_deg", "sigma_m", "confidence", "review", "condition", "id"),
    *("road", "road_name", "milepost", "station_m", "side"),
)


def write(extract: Extract, path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write(DECLARATION + opening("gpx", version="1.1", creator="roadcap", xmlns=_NAMESPACE))
        for feature in extract.features(needs_place=True):
            file.write("\n" + _element(extract, feature))
        file.write("\n</gpx>\n")


def _element(extract: Extract, feature: Feature) -> Markup:
    element, properties = feature.element, extract.cells(feature)
    places = [{"lat": f"{lat:.8f}", "lon": f"{lon:.8f}"} for lon, lat in element.points.tolist()]
    names = [own for name in _DESCRIBED for own in extract.options.units.names(name)]
    names += map(field_title, own_fields(element.fields))
    details = "; ".join(f"{name}: {properties[name]}" for name in names if name in properties)
    texts = {"name": feature.name, "cmt": element.note, "desc": details, "type": element.kind}
    if element.layer == "signs":
        texts = {"time": element.time, **texts}
    said = [tag(name, text) for name, text in texts.items() if text]
    if element.layer == "signs":
        return tag("wpt", *said, **places[0])
    return tag("trk", *said, tag("trkseg", *(tag("trkpt", **place) for place in places)))
