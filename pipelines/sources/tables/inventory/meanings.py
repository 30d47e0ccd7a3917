"""Which labels a type may stand for: a national code, a label, or a name in plain words."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from ....catalogue.names import known_labels, name_of_type, plain_words
from ....catalogue.osm_tags import sign_tags
from ....catalogue.regions import country
from ....errors import InputError
from ....types import GAP, MARKINGS, NOT_A_SIGN, TRACK, UNKNOWN, kind_named
from ..sign_codes import read_codes

_LIGHT = "traffic_light"
_NO_SIGNS = (_LIGHT, *MARKINGS, TRACK, GAP)
_OTHER_WORDS = dict.fromkeys(("traffic_lights", "traffic_signal", "signal"), _LIGHT)
_PREFIX = re.compile(r"^(?:[a-z]{2}:|(?:zeichen|vz|z|mutcd)[ .]*(?=\d|[a-z]\d))")
_WITH_SPEED = re.compile(r"(.*?)[-\s(\[]+(\d{1,3})[)\]]?")


class Meanings:
    """With no region, every country's codes count."""

    def __init__(self, region: str | None, codes: Path | None) -> None:
        try:
            own = region and country(region)
        except ValueError as error:
            raise InputError(f"region {region}", "it isn't known", f"{error}.") from error
        tables = read_codes(codes).by_country
        self._labels: dict[str, set[str]] = defaultdict(set)
        for label in {*known_labels(), *(label for table in tables.values() for label in table)}:
            named = [table.get(label) for key, table in tables.items() if own in (None, key)]
            names = label, plain_words(label), name_of_type("sign", label)
            for name in filter(None, (*names, *named, sign_tags(label, None)["traffic_sign"])):
                self._labels[_plain(name)].add(label)
        for vague in ("yes", UNKNOWN, NOT_A_SIGN, plain_words(NOT_A_SIGN)):
            self._labels.pop(vague, None)
        self.of = cache(self._of)

    def _of(self, written: str, speed: str = "", kind: str = "") -> tuple[str, frozenset[str]]:
        """Its kind, and its labels. A `speed` narrows those of a code that has many."""
        for own in (kind_named(kind[:200]), kind_named(written[:200])):
            if (own := _OTHER_WORDS.get(own, own)) in _NO_SIGNS:
                return own, frozenset()
        text = _PREFIX.sub("", _plain(written[:200]))
        labels = self._labels.get(text, set())
        if not labels and (parts := _WITH_SPEED.fullmatch(text)):
            speed = parts[2]
            labels = self._labels.get(f"{parts[1]}-{speed}") or self._labels.get(parts[1], set())
        if digits := re.match(r"\s*(\d+)", speed):
            labels = {label for label in labels if label.endswith(f"-{digits[1]}")} or labels
        return "sign", frozenset(labels)


def _plain(text: str) -> str:
    text = " ".join(text.lower().replace("_", " ").split())
    text = re.sub(r"[\N{HYPHEN}-\N{EM DASH}]", "-", text)
    return re.sub(r"(--g\d+|[.,]0| ?(km/h|mph)| sign)$", "", text).replace("give way", "yield")
