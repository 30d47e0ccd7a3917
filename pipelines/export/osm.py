"""Signs and lights as OpenStreetMap nodes, to review in JOSM. It will refuse to upload them."""

from itertools import count
from pathlib import Path
from typing import Any

from ..catalogue.names import without_design
from ..catalogue.osm_tags import NO_UNIT, sign_tags
from ..types import NOT_A_SIGN, UNKNOWN, Change
from .extract import Extract, Feature
from .markup import Markup
from .osm_file import node, write_osm

_HIGHWAYS = {"traffic_light": "traffic_signals", "speed_camera": "speed_camera"}
KMH_ASSUMED = "Speed limits are taken to be in km/h. Add --region to settle it."


def write(extract: Extract, path: Path) -> None:
    def sign_node(number: int, feature: Feature) -> Markup:
        if (tags := tags_of(feature)).get("fixme") == NO_UNIT:
            extract.warn(KMH_ASSUMED)
        return node(-number, feature.element.points[0], tags)

    write_osm(map(sign_node, count(1), extract.features(["signs"], needs_place=True)), path)


def tags_of(feature: Feature) -> dict[str, Any]:
    sign = feature.element
    meaning: dict[str, Any] = {"highway": _HIGHWAYS.get(sign.kind)}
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
