"""Signs and lights as OpenStreetMap nodes, to review in JOSM. It will refuse to upload them."""

from pathlib import Path
from typing import Any

from ..catalogue.names import without_design
from ..catalogue.osm_tags import NO_UNIT, sign_tags
from ..types import NOT_A_SIGN, UNKNOWN, Change
from .extract import Extract, Feature
from .markup import DECLARATION, opening, tag

_MOST_CHARS = 255


def write(extract: Extract, path: Path) -> None:
    own = {"version": "0.6", "generator": "roadcap", "upload": "never"}
    with path.open("w", encoding="utf-8") as file:
        file.write(DECLARATION + opening("osm", **own))
        for number, feature in enumerate(extract.features(["signs"], needs_place=True), start=1):
            tags, (lon, lat) = _tags(feature), feature.element.points[0].tolist()
            if tags.get("fixme") == NO_UNIT:
                extract.warn("Speed limits are taken to be in km/h. Add --region to settle it.")
            pairs = (
                tag("tag", k=k, v=str(v)[:_MOST_CHARS]) for k, v in tags.items() if v is not None
            )
            place = {"lat": f"{lat:.7f}", "lon": f"{lon:.7f}"}
            file.write("\n" + tag("node", *pairs, id=-number, visible="true", **place))
        file.write("\n</osm>\n")


def _tags(feature: Feature) -> dict[str, Any]:
    sign = feature.element
    meaning = {"traffic_light": {"highway": "traffic_signals"}}.get(sign.kind, {})
    if sign.kind == "sign":
        meaning = sign_tags(without_design(sign.label or UNKNOWN), sign.unit, sign.value, sign.text)
    if feature.code:
        meaning |= {"traffic_sign": f"{sign.region}:{feature.code}"}
    is_plain = sign.kind == "traffic_light" or sign.label in (UNKNOWN, NOT_A_SIGN)
    is_plain &= not sign.category
    return meaning | {
        "direction": None if sign.facing_deg is None else round(sign.facing_deg) % 360,
        "description": None if is_plain else feature.name,
        "note": sign.note,
        **({} if sign.change in (None, Change.ADDED) else {"fixme": f"roadcap: {sign.outcome}"}),
        "survey:date": sign.time and sign.time[:10],
    }
