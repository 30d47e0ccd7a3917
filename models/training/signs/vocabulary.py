"""The names that signnet learns, in Mapillary's vocabulary, and each data set's classes in it."""

import re
from pathlib import Path

import yaml

from ....pipelines.types import CATEGORIES, NOT_A_SIGN, UNKNOWN

_FILE = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))


def _names(category: str, names: str) -> list[str]:
    return [f"{category}--{name}" for name in names.split()]


def _listed(key: str) -> set[str]:
    return {name for category, names in _FILE[key].items() for name in _names(category, names)}


def _limits(*values: int) -> list[str]:
    return [f"regulatory--maximum-speed-limit-{value}" for value in values]


GTSRB = [
    *_limits(20, 30, 50, 60, 70, 80),
    "regulatory--end-of-maximum-speed-limit-80",
    *_limits(100, 120),
    *_names("regulatory", "no-overtaking no-overtaking-by-heavy-goods-vehicles"),
    "warning--crossroads",
    *_names("regulatory", "priority-road yield stop road-closed-to-vehicles"),
    *_names("regulatory", "no-heavy-goods-vehicles/plain no-entry"),
    *_names(
        "warning",
        """other-danger curve-left curve-right double-curve-first-left uneven-road
        slippery-road-surface road-narrows-right roadworks traffic-signals pedestrians-crossing
        children bicycles-crossing icy-road wild-animals""",
    ),
    *_names(
        "regulatory",
        """end-of-prohibition turn-right-ahead turn-left-ahead go-straight
        go-straight-or-turn-right go-straight-or-turn-left keep-right keep-left roundabout
        end-of-no-overtaking end-of-no-overtaking-by-heavy-goods-vehicles""",
    ),
]

STREET_SIGNS = {"stop": "regulatory--stop", "crosswalk": "information--pedestrians-crossing"}

INDONESIA = {  # without enter_left_lane, which mixes keep-left and turn-left signs
    "do_not_enter": "regulatory--no-entry",
    "do_not_stop": "regulatory--no-stopping",
    "do_not_turn_l": "regulatory--no-left-turn",
    "do_not_turn_r": "regulatory--no-right-turn",
    "do_not_u_turn": "regulatory--no-u-turn",
    "left_right_lane": "regulatory--pass-on-either-side",
    "no_parking": "regulatory--no-parking",
    "parking": "information--parking",
    "ped_crossing": "information--pedestrians-crossing",
    "ped_zebra_cross": "warning--pedestrians-crossing",
    "stop": "regulatory--stop",
    "warning": "warning--other-danger",
}
# Never learnt from, so that they show how real signs of a type that was only drawn are named.
INDONESIA_UNSEEN = {
    "bus_stop": "information--bus-stop",
    "railway_crossing": "warning--railroad-crossing-with-barriers",
    "t_intersection_l": "warning--junction-with-a-side-road-perpendicular-left",
    "u_turn": "regulatory--u-turn",
}

LIGHT = "traffic_light"  # It is no sign: the classifier checks roadnet's lights with it.
RARE = _listed("rare_types")
UNKNOWNS = [f"{category}--{UNKNOWN}" for category in CATEGORIES]
LABELS = [NOT_A_SIGN, LIGHT, *UNKNOWNS, *sorted(_listed("types") | RARE)]
FAMILIES = {family: sorted(_listed(family)) for family in ("vienna", "mutcd")}
_MIRRORED = _FILE["mirrored"].split()
_EITHER_WAY = _FILE["either_way"].split()


def label_of_face(name: str) -> str | None:
    """Returns the label that one of Mapillary's faces teaches, if any."""
    if name in _FILE["left_out"]:
        return None
    label = re.sub(r"--g\d+$", "", name)
    for pattern, synonym in _FILE["synonyms"].items():
        if match := re.fullmatch(pattern, name) or re.fullmatch(pattern, label):
            label = match.expand(synonym)
            break
    return label if label in LABELS else None


def mirrored(label: str) -> str | None:
    """The type of a sign's mirror image, or None if that is no real sign."""
    return _other_side(label) if label.partition("--")[2] in _MIRRORED else None


def mirrored_drawing(label: str) -> str | None:
    """The type that a face's mirror image teaches. Where traffic keeps left, many face that way."""
    if (other := _other_side(label)) != label:
        return other if other in LABELS else None
    return label if label.partition("--")[2].partition("/")[0] in _EITHER_WAY else None


def _other_side(label: str) -> str:
    return re.sub(r"\b(left|right)\b", lambda side: "right" if side[0] == "left" else "left", label)
