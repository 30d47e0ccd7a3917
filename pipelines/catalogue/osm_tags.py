"""What a label is, in OpenStreetMap's tags."""

import re
from typing import Any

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
    "regulatory--weight-limit": {"traffic_sign": "maxweight"},
    "information--built-up-area": {"traffic_sign": "city_limit", "city_limit": "begin"},
    "information--end-of-built-up-area": {"traffic_sign": "city_limit", "city_limit": "end"},
    "warning--stop-ahead": {"traffic_sign": "stop_ahead"},
    "warning--yield-ahead": {"traffic_sign": "yield_ahead"},
    "warning--traffic-signals": {"traffic_sign": "signal_ahead"},
}


def sign_tags(label: str, unit: str | None) -> dict[str, Any]:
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
