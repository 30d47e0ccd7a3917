"""Labels and kinds in plain words, and what follows from a label."""

import re
from dataclasses import replace
from functools import lru_cache
from importlib.resources import files

import yaml

from ..types import NOT_A_SIGN, UNKNOWN, Change, Decision, Element, Shape, category_of
from .legends import is_written, worded_types
from .measures import labelled_value, measure_of, units_of
from .regions import speed_unit

MILEPOST = "information--highway-reference-location"
_PLATE = "complementary"
_MOST_LEGEND_CHARS = 40
_MOST_RECORDED_CHARS = 80
_UNSEEN = (Change.MISSING, Change.NOT_DRIVEN)  # Only an inventory names these.
_GENERIC = {
    "information--general-directions": "direction board",
    "information--street-name-one-line": "street name",
    "complementary--texts": "text plate",
    "regulatory--texts": "text sign",
    "warning--texts": "warning text sign",
}
_NAMES_A_PLACE = re.compile(r"built-up-area|(interstate|state|us)-route|route-number|highway-exit")
_FAMILIES = {"warning": "warning: ", "complementary": "plate: "}
_PLAINER = {
    "maximum-speed": "speed",
    "kangaloo": "kangaroo",
    "u-turn": "U\0turn",
    "give_way_line": "give\0way line",
}


@lru_cache(maxsize=4096)
def without_design(label: str) -> str:
    return re.sub(r"--g\d+$", "", label)


@lru_cache(maxsize=4096)
def plain_words(label: str) -> str:
    """Returns a label without its family, as `speed limit 50`."""
    if generic := _GENERIC.get(without_design(label)):
        return generic
    name = re.sub(r"^\w+--", "", without_design(label))
    for own, plainer in _PLAINER.items():
        name = name.replace(own, plainer)
    return re.sub(r"(?<=\w)[-_](?=\w)", " ", name).replace("\0", "-")


def known_labels() -> list[str]:
    """Returns those that the shipped classifier and the reader can give."""
    card = yaml.safe_load((files("roadcap.models") / "signnet.yaml").read_text(encoding="utf-8"))
    names = [UNKNOWN, *card["branches"]["name"]["labels"], *worded_types()]
    labels = dict.fromkeys(name.partition("/")[0] for name in names)
    return [n for n in labels if n != "traffic_light" and not n.endswith(f"--{UNKNOWN}")]


@lru_cache(maxsize=4096)
def needs_legend(label: str) -> bool:
    """Says whether only their legends tell such signs apart, as with boards and most plates."""
    label = without_design(label)
    if category_of(label) == _PLATE:
        is_worded = label in worded_types()
        return is_written(label) and not is_worded and labelled_value(label) is None
    return label in _GENERIC or bool(_NAMES_A_PLACE.search(label))


def has_number(label: str) -> bool:
    return bool(units_of(label)) or without_design(label) == MILEPOST


def name_of(element: Element) -> str:
    """Returns a name such as `Weight limit 3.5 t` or `Dashed white lane line`.

    It holds what was read on a sign, so it is for people. `name_of_type` is the one to group by.
    """
    label, kind = element.label, plain_words(element.kind)
    words: list[str | None]
    if element.was and element.change in _UNSEEN and "label" not in element.machine:
        words = [shortened(element.was, _MOST_RECORDED_CHARS)]
    elif label == UNKNOWN:
        words = [UNKNOWN, *(["plate"] if element.category == _PLATE else [element.category, kind])]
    elif label:
        family = "" if without_design(label) in _GENERIC else category_of(label) or ""
        words = [_FAMILIES.get(family, "") + plain_words(label), _particulars(label, element)]
    elif element.turn:
        words = [f"{kind}:", plain_words(element.turn).replace(";", " or ")]
    elif element.double in ("solid_dashed", "dashed_solid") and element.style == "solid":
        words = [element.double.replace("_", " beside "), element.colour, kind]
    else:
        words = [element.double and "double", element.style, element.colour, kind]
    name = " ".join(filter(None, words))
    return name[:1].upper() + name[1:]


def name_of_type(kind: str, label: str | None) -> str:
    return name_of(Element(kind, Shape.POINT, label=label))


def name_unread(element: Element) -> str:
    """Returns its name without what was read on it. A speed limit keeps its number and unit."""
    return name_of(
        replace(element, text=None, value=None, was=None if element.label else element.was)
    )


def measure_words(value: float, unit: str | None) -> str:
    """Returns words such as `3.5 t`, `10%` or `12 ft 6 in`."""
    if unit == "ft" and value % 1:
        feet, inches = divmod(round(12 * value), 12)
        return f"{feet} ft {inches} in"
    return f"{value:.10g}{'' if unit in (None, '%') else ' '}{unit or ''}"


def shortened(text: str, most_chars: int) -> str:
    """Its dots are ASCII, which OpenCV's fonts can draw."""
    text = " ".join(text.split())
    return text if len(text) <= most_chars else text[: most_chars - 3].rstrip() + "..."


def relabelled(sign: Element, label: str | None) -> Decision:
    """Returns the properties that change when a person gives it another label.

    The new type says which of the legend's numbers is the sign's value.
    """
    value, unit = measure_of(label or "", sign.text or "", sign.region) or (None, None)
    if (speed := labelled_value(label)) is not None:
        value, unit = speed, unit or speed_unit(label, sign.region)
    following = {"design": None, "category": None, "value": value, "unit": unit}
    may_be_plate = label not in (None, NOT_A_SIGN) and category_of(label) in (None, _PLATE)
    return following if may_be_plate else following | {"plate_of": None}


def _particulars(label: str, sign: Element) -> str | None:
    if labelled_value(label) is not None:
        return sign.unit
    if sign.value is not None:
        return measure_words(sign.value, sign.unit)
    if sign.text and needs_legend(label):
        return f'"{shortened(sign.text, _MOST_LEGEND_CHARS)}"'
    return None
