"""Labels and kinds in plain words."""

import re
from functools import lru_cache
from importlib.resources import files

import yaml

from ..types import UNKNOWN, Element, Shape
from .legends import worded_types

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


def name_of(element: Element) -> str:
    """Returns a name such as `Speed limit 50 km/h` or `Dashed white lane line`."""
    label, kind = element.label, plain_words(element.kind)
    words: list[str | None]
    if label == UNKNOWN:
        words = [UNKNOWN, kind]
    elif label:
        words = [_FAMILIES.get(label.partition("--")[0], "") + plain_words(label), element.unit]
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
