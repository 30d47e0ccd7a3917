"""Signs and lights as OpenStreetMap nodes, to review in JOSM. It will refuse to upload them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..catalogue.names import without_design
from ..catalogue.osm_tags import NO_UNIT, sign_tags
from ..types import ADDED, NOT_A_SIGN, UNKNOWN
from .extract import Extract
from .markup import DECLARATION, opening, tag

_MOST_CHARS = 255


def write(extract: Extract, path: Path) -> None:
    own = {"version": "0.6", "generator": "roadcap", "upload": "never"}
    with path.open("w", encoding="utf-8") as file:
        file.write(DECLARATION + opening("osm", **own))
        for number, feature in enumerate(extract.features(["signs"], needs_place=True), start=1):
            tags, (lon, lat) = _tags(feature.properties), np.asarray(feature.lon_lat).tolist()
            if tags.get("fixme") == NO_UNIT:
                extract.warn("Speed limits are taken to be in km/h. Add --region to settle it.")
            pairs = (
                tag("tag", k=k, v=str(v)[:_MOST_CHARS]) for k, v in tags.items() if v is not None
            )
            place = {"lat": f"{lat:.7f}", "lon": f"{lon:.7f}"}
            file.write("\n" + tag("node", *pairs, id=-number, visible="true", **place))
        file.write("\n</osm>\n")


def _tags(has: Mapping[str, Any]) -> dict[str, Any]:
    meaning = {"traffic_light": {"highway": "traffic_signals"}}.get(has["kind"], {})
    if has["kind"] == "sign":
        meaning = sign_tags(without_design(has.get("label", UNKNOWN)), has.get("unit"))
    if "code" in has:
        meaning |= {"traffic_sign": f"{has['region']}:{has['code']}"}
    is_plain = has["kind"] == "traffic_light" or has.get("label") in (UNKNOWN, NOT_A_SIGN)
    return meaning | {
        "direction": round(has["facing_deg"]) % 360 if "facing_deg" in has else None,
        "description": None if is_plain else has["name"],
        "note": has.get("note"),
        **({"fixme": f"roadcap: {has['change']}"} if has.get("change", ADDED) != ADDED else {}),
        "survey:date": has["time"][:10] if "time" in has else None,
    }
