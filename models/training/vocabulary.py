"""The names that signnet learns, in Mapillary's vocabulary, and each data set's classes in it."""

import re
from pathlib import Path

import yaml

from ...pipelines.types import NOT_A_SIGN, UNKNOWN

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
    *_names("regulatory", "no-heavy-goods-vehicles no-entry"),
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

LIGHT = "traffic_light"  # no sign: the classifier checks roadnet's lights with it
LABELS = [NOT_A_SIGN, UNKNOWN, LIGHT, *sorted(_listed("types"))]
FAMILIES = {
    "vienna": sorted(_listed("types") - _listed("mutcd_only")),
    "mutcd": sorted(_listed("mutcd_only") | _listed("shared")),
}
_TWINS, _MIRRORED = _FILE["twins"].split(), _FILE["mirrored"].split()
_EITHER_WAY = _FILE["either_way"].split()


def label_of_face(name: str) -> str | None:
    """The label that a rendered face teaches, or None if it is better left out."""
    if name in _FILE["left_out"]:
        return None
    plain = re.sub(r"--g\d+$", "", name)
    for pattern, synonym in _FILE["synonyms"].items():
        plain = re.sub(f"^{pattern}$", synonym, plain)
    if plain in LABELS:
        return plain
    return None if any(twin in plain for twin in _TWINS) else UNKNOWN


def with_real_pictures() -> set[str]:
    """The types that people have labelled in some set, or whose mirror images they have."""
    labelled = {*GTSRB, *INDONESIA.values(), *STREET_SIGNS.values()}
    return labelled | {other for label in labelled if (other := mirrored(label))}


def mirrored(label: str) -> str | None:
    """The type of a sign's mirror image, or None if that is no real sign."""
    return _other_side(label) if label.partition("--")[2] in _MIRRORED else None


def mirrored_drawing(label: str) -> str | None:
    """The type that a face's mirror image teaches. Where traffic keeps left, many face that way."""
    if (other := _other_side(label)) != label:
        return other if other in LABELS else None
    return label if label.partition("--")[2] in _EITHER_WAY else None


def _other_side(label: str) -> str:
    return re.sub("left|right", lambda side: "right" if side[0] == "left" else "left", label)
