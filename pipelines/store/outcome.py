"""What an element becomes under people's decisions."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ..catalogue.measures import measure_of
from ..catalogue.names import relabelled
from ..geometry.earth import Plane
from ..geometry.outlines import chord_deg
from ..types import COLUMNS, NOT_A_SIGN, Decision, Element, Review, own_fields, style_of

WRITTEN = ("condition", "note", "fields")  # Only people give these.
_REPLACEABLE = (
    "kind",
    "label",
    "design",
    "category",
    "text",
    "value",
    "unit",
    "plate_of",
    "style",
    "colour",
    "double",
    "facing_deg",
    "length_m",
    "area_m2",
)


def combined(history: Iterable[Decision]) -> Decision:
    """Later ones hold over earlier ones, and a new label ends the number that the old one had.

    Accepting what was rejected as no sign gives it back the label that it had.
    """
    made = list(history)
    states = [changes["review"] for changes in made if "review" in changes]
    is_accepted, decided = states[-1:] == [Review.ACCEPTED], dict[str, Any]()
    for changes in made:
        own = dict(changes)
        if is_accepted and own.get("label") == NOT_A_SIGN:
            del own["label"]
        if "label" in own:
            decided = {name: v for name, v in decided.items() if name not in ("value", "unit")}
        if "fields" in own:
            own["fields"] = decided.get("fields", {}) | own["fields"]
        decided |= own
    return decided


def undecided(element: Element) -> Review:
    return Review.DOUBTED if element.doubt else Review.UNREVIEWED


def outcome(element: Element, wanted: Decision, is_added: bool) -> dict[str, Any]:
    """Returns its cells, with `lon_lat` for its shape. One that was added was never mapped."""
    now = {name: getattr(element, name) for name in _REPLACEABLE if name in COLUMNS[element.layer]}
    now["lon_lat"] = None if element.lon_lat is None else element.lon_lat.tolist()
    mapped = {name: None if is_added else element.machine.get(name, now[name]) for name in now}
    new = {name: wanted.get(name, value) for name, value in mapped.items()}
    if element.layer == "signs":
        new |= _of_sign(replace(element, text=new["text"]), mapped, new, wanted)
    else:
        new |= _of_shape(element.layer, mapped, new) | _of_strokes(new, wanted)
    # A row in a list of changes begins with what was written of it in its survey.
    inherited = {name: element.machine[name] for name in WRITTEN if name in element.machine}
    fields = own_fields(inherited.get("fields")) | wanted.get("fields", {})
    fields = {name: value for name, value in fields.items() if value is not None}
    replaced = {name: value for name, value in mapped.items() if value != new[name]} | inherited
    return new | {
        "review": wanted.get("review") or undecided(element),
        "condition": wanted.get("condition", inherited.get("condition")),
        "note": wanted.get("note", inherited.get("note")),
        "fields": json.dumps(fields, ensure_ascii=False) if fields else None,
        "machine": json.dumps(replaced) if replaced and not is_added else None,
    }


def _of_sign(sign: Element, old: Decision, new: Decision, wanted: Decision) -> dict[str, Any]:
    """Its number follows from a new label or a new legend, unless a person gave it."""
    following: dict[str, Any] = {}
    if new["label"] != old["label"]:
        following = dict(relabelled(sign, new["label"]))
    elif new["text"] != old["text"] and measure_of(new["label"] or "", sign.text or ""):
        read = relabelled(sign, new["label"])
        following = {"value": read["value"], "unit": read["unit"] or old["unit"]}
    return following | {name: wanted[name] for name in ("value", "unit") if name in wanted}


def _of_shape(layer: str, old: Decision, new: Decision) -> dict[str, Any]:
    if new["lon_lat"] in (old["lon_lat"], None):
        return {}
    lon_lat = np.array(new["lon_lat"])
    metres = Plane(lon_lat[0]).metres(lon_lat)
    if layer == "areas":
        return {"area_m2": round(shapely.Polygon(metres).area, 3)}
    return {"length_m": round(shapely.LineString(metres).length, 3)}


def _of_strokes(new: Decision, wanted: Decision) -> dict[str, Any]:
    """A double line's strokes take a style that they don't have."""
    if not (double := new.get("double")):
        return {}
    if style_of(double) != (style := new["style"]):
        return {"double": style and f"{style}_{style}"}
    if wanted.get("double") and "towards_deg" in wanted and new["lon_lat"]:
        turn_deg = (chord_deg(np.array(new["lon_lat"])) - wanted["towards_deg"]) % 360
        if 90 < turn_deg < 270:
            return {"double": "_".join(reversed(double.split("_")))}
    return {}
