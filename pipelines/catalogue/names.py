"""Labels and kinds in plain words."""

import re
from collections.abc import Mapping
from functools import lru_cache
from importlib.resources import files
from typing import Any

import yaml

from ..types import UNKNOWN

_FAMILIES = {"warning": "warning: ", "complementary": "plate: "}
_PLAINER = {"maximum-speed": "speed", "kangaloo": "kangaroo", "u-turn": "U\0turn"}


@lru_cache(maxsize=4096)
def without_design(label: str) -> str:
    return re.sub(r"--g\d+$", "", label)


@lru_cache(maxsize=4096)
def plain_words(label: str) -> str:
    """Without its family: `speed limit 50`."""
    name = re.sub(r"^\w+--", "", without_design(label))
    for own, plainer in _PLAINER.items():
        name = name.replace(own, plainer)
    return re.sub(r"(?<=\w)[-_](?=\w)", " ", name).replace("\0", "-")


def known_labels() -> list[str]:
    """The shipped namer's."""
    card = yaml.safe_load((files("roadcap.models") / "signnet.yaml").read_text(encoding="utf-8"))
    return [label for label in card["branches"]["name"]["labels"] if label != "traffic_light"]


def name_of(has: Mapping[str, Any]) -> str:
    """Of an element with these properties: `Speed limit 50 km/h`, `Dashed white lane line`."""
    label, kind = has.get("label"), plain_words(has["kind"])
    words: list[str | None]
    if label == UNKNOWN:
        words = [UNKNOWN, kind]
    elif label:
        words = [_FAMILIES.get(label.partition("--")[0], "") + plain_words(label), has.get("unit")]
    else:
        words = ["double" if has.get("double") else None, has.get("style"), has.get("colour"), kind]
    name = " ".join(filter(None, words))
    return name[:1].upper() + name[1:]
