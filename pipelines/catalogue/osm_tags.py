"""What a label is, in OpenStreetMap's tags."""

import re
from typing import Any

from ..types import UNKNOWN
from .measures import Measure
from .names import MILEPOST, needs_legend

_LIMIT = re.compile(r"(regulatory|complementary)--maximum-speed-limit-(\d+)")
_MINIMUM = re.compile(r"information--minimum-speed-(\d+)")
NO_UNIT = "km/h is assumed: add mph if that is what the sign means"
# Where a country has no code for it, traffic_sign is one of these words, or else `yes`.
_TAGS = {
    "regulatory--stop": {"traffic_sign": "stop", "highway": "stop"},
    "regulatory--yield": {"traffic_sign": "give_way", "highway": "give_way"},
    "regulatory--no-overtaking": {"traffic_sign": "overtaking", "overtaking": "no"},
    "regulatory--do-not-pass": {"traffic_sign": "overtaking", "overtaking": "no"},
    "regulatory--end-of-no-overtaking": {"traffic_sign": "overtaking", "overtaking": "yes"},
    "regulatory--height-limit": {"traffic_sign": "maxheight"},
    "regulatory--width-limit": {"traffic_sign": "maxwidth"},
    "regulatory--length-limit": {"traffic_sign": "maxlength"},
    "regulatory--weight-limit": {"traffic_sign": "maxweight"},
    "regulatory--weight-limit-per-axle": {"traffic_sign": "maxaxleload"},
    "information--built-up-area": {"traffic_sign": "city_limit", "city_limit": "begin"},
    "information--end-of-built-up-area": {"traffic_sign": "city_limit", "city_limit": "end"},
    "information--camera": {
        "traffic_sign": "yes",
        "highway": "speed_camera",
        "fixme": "This is the sign that tells of a camera. Move the node to the camera itself",
    },
    "warning--stop-ahead": {"traffic_sign": "stop_ahead"},
    "warning--yield-ahead": {"traffic_sign": "yield_ahead"},
    "warning--traffic-signals": {"traffic_sign": "signal_ahead"},
}
DESTINATIONS = ("information--general-directions", "information--highway-exit")
LIMIT_KEYS = ("maxheight", "maxwidth", "maxlength", "maxweight", "maxaxleload")
# A plate's weight only says whom the sign above is for, so it has no key.
_VALUE_KEYS = {
    "regulatory--height-limit": "maxheight",
    "warning--height-restriction": "maxheight",
    "complementary--height-limit": "maxheight",
    "regulatory--width-limit": "maxwidth",
    "warning--width-restriction": "maxwidth",
    "regulatory--length-limit": "maxlength",
    "warning--length-restriction": "maxlength",
    "regulatory--weight-limit": "maxweight",
    "warning--weight-limit": "maxweight",
    "regulatory--weight-limit-per-axle": "maxaxleload",
    "regulatory--speed-limit-zone": "maxspeed",
    "regulatory--truck-speed-limit": "maxspeed:hgv",
    "complementary--advisory-exit-or-ramp-speed": "maxspeed:advisory",
    MILEPOST: "distance",
}
# OSM leaves out the metric units. Tons are taken to be the US's short ones.
_UNIT_SUFFIXES = {"tons": " st", "lb": " lbs", "mi": " mi", "mph": " mph"}


def sign_tags(
    label: str, unit: str | None = None, value: float | None = None, text: str | None = None
) -> dict[str, Any]:
    tags = dict(_type_tags(label, unit))
    key = _VALUE_KEYS.get(label, "")
    if key and value is not None and (unit or key.startswith("maxspeed")):
        tags |= {key: _amount(Measure(value, unit)), "fixme": None if unit else NO_UNIT}
    if text and (needs_legend(label) or label == UNKNOWN):
        tags["name" if "city_limit" in tags else "inscription"] = text
    if text and label in DESTINATIONS:
        tags["destination"] = text
    return tags


def _amount(measure: Measure) -> str:
    if measure.unit == "ft":
        feet, inches = divmod(round(12 * measure.value), 12)
        return f"{feet}'{inches}\""
    return f"{measure.value:.10g}{_UNIT_SUFFIXES.get(measure.unit or '', '')}"


def _type_tags(label: str, unit: str | None) -> dict[str, Any]:
    if limit := _LIMIT.fullmatch(label):
        key, speed = "maxspeed" + ":advisory" * (limit[1] == "complementary"), limit[2]
    elif least := _MINIMUM.fullmatch(label):
        key, speed = "minspeed", least[1]
    else:
        return _TAGS.get(label, {"traffic_sign": "hazard" if "warning--" in label else "yes"})
    return {
        "traffic_sign": "maxspeed" if limit else "yes",
        key: speed + " mph" * (unit == "mph"),
        "fixme": None if unit else NO_UNIT,
    }
