"""Which labels a type may stand for: a national code, a label, or a name in plain words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ....catalogue.codes import NO_CODE, SignCodes
from ....catalogue.measures import labelled_value
from ....catalogue.names import known_labels, name_of_type, plain_words
from ....catalogue.osm_tags import sign_tags
from ....catalogue.regions import country
from ....errors import InputError
from ....types import GAP, MARKINGS, NOT_A_SIGN, TRACK, UNKNOWN, kind_named
from ..sign_codes import own_codes

_LIGHT = "traffic_light"
_NO_SIGNS = (_LIGHT, *MARKINGS, TRACK, GAP)
_OTHER_WORDS = dict.fromkeys(("traffic_lights", "traffic_signal", "signal"), _LIGHT)
_USUAL_COUNTRIES = ("US", "DE")  # They share no code, so a file may mix them.
_PREFIX = re.compile(r"^(?:([a-z]{2}):|(?:zeichen|vz|z|stvo|mutcd)[ .]*(?=\d|[a-z]\d))")
_VARIANT = re.compile(r"(.*\d[a-z]?)[lr]|(\d{3,4}(?:\.\d)?)-\d+")
_CODE = re.compile(r"([a-z]{1,2})[ -]?0*(\d+)[ -]+0*(\d+[a-z]{0,3})(?![a-z])")
_SIDE = re.compile(r"(?<=\d)([a-z]?)[ -]?\(?(l|r)(?:eft|ight|t)?\)?$")
_SPEED = re.compile(r"\d{1,3}")
# People add a name or a size to a code, as in R1-1 STOP, STOP (R1-1) and R1-1 (30x30).
_CODE_WITHIN = re.compile(r"(?<![\w-])[a-z]{1,2}\d{1,2}-\d{1,2}[a-z]{0,3}(?![\w-])")
_WITH_NUMBER = re.compile(r"(.*?)[-\s(\[]+(\d{1,3}(?:[.,]\d{1,2})?(?: ?[tm])?)[)\]]?")

_Type = tuple[str, str | None]  # a label and a design
_Index = dict[str, set[_Type]]  # by how it is written


class Meaning(NamedTuple):
    kind: str
    labels: frozenset[str] = frozenset()
    design: str | None = None
    number: str = ""  # It is what follows a code, as in 262-3.5.


class Meanings:
    """With no region, the user's codes count, and those of `countries`. See `settle`."""

    def __init__(self, region: str | None, codes: Path | None) -> None:
        try:
            self._region = region and country(region)
        except ValueError as error:
            raise InputError(f"region {region}", "it isn't known", f"{error}.") from error
        shipped, own = SignCodes.shipped(), own_codes(codes)
        names = (name for table in shipped.by_country.values() for name in table)
        self._known = {*known_labels(), *(name.partition("/")[0] for name in names)}
        own_rows = [row for table in own.by_country.values() for row in table.items()]
        self._words = _words({*self._known, *(self._split(name)[0] for name, _ in own_rows)})
        self._own = {} if region else self._index(own_rows)
        tables = shipped.overridden(own).by_country
        self._codes = {key: self._index(table.items()) for key, table in tables.items()}
        self.countries: tuple[str, ...] = (self._region,) if self._region else _USUAL_COUNTRIES
        self._asked: set[str] = set()
        self.of = cache(self._of)

    def settle(self) -> bool:
        """Takes another country's codes, if more of those asked so far are its, and says so.

        Countries give one code to different signs, so their tables can't all count at once.
        """
        if self._region:
            return False

        def explained(countries: Iterable[str]) -> int:
            indexes = [self._words, self._own, *(self._codes[key] for key in countries)]
            return sum(bool(_found(text, indexes)[0]) for text in self._asked)

        counts = {key: explained([key]) for key in self._codes}
        if (most := max(counts.values())) <= explained(self.countries):
            return False
        self.countries = tuple(key for key, count in counts.items() if count == most)
        self.of.cache_clear()
        return True

    def _of(self, written: str, speed: str = "", kind: str = "") -> Meaning:
        """A `speed` narrows the labels of a code that has many."""
        for own in (kind_named(kind[:200]), kind_named(written[:200])):
            if (own := _OTHER_WORDS.get(own, own)) in _NO_SIGNS:
                return Meaning(own)
        text, countries = _plain(written[:200]), self.countries
        prefix = _PREFIX.match(text)
        text = text[prefix.end() :] if prefix else text
        if named := prefix and _country_or_none(prefix[1]):
            countries = (named,)
        else:
            self._asked.add(text)
        indexes = [self._words, self._own, *(self._codes.get(key, {}) for key in countries)]
        types, number = _found(text, indexes)
        labels = narrowed(frozenset(label for label, _ in types), number or speed)
        if not number and any(map(labelled_value, labels)) and (digits := _SPEED.search(speed)):
            number = digits[0]
        return Meaning("sign", labels, next(iter(types))[1] if len(types) == 1 else None, number)

    def _split(self, name: str) -> _Type:
        """A label of the user's own may have a slash in it."""
        label, _, design = name.partition("/")
        return (label, design or None) if label in self._known else (name, None)

    def _index(self, rows: Iterable[tuple[str, str]]) -> _Index:
        index: _Index = defaultdict(set)
        stems: _Index = defaultdict(set)
        for name, code in rows:
            if code != NO_CODE:
                index[_plain(code)].add(self._split(name))
        # People leave off the side or the number, as in W1-2 and 274. That stands for them all.
        for code, types in list(index.items()):
            if (found := _VARIANT.fullmatch(code)) and (stem := found[1] or found[2]) not in index:
                stems[stem] |= types
        return index | stems


def narrowed(labels: frozenset[str], speed: str) -> frozenset[str]:
    """Returns those that give this speed, or all if none does."""
    digits = _SPEED.search(speed)
    return frozenset(one for one in labels if digits and one.endswith(f"-{digits[0]}")) or labels


def _words(labels: Iterable[str]) -> _Index:
    index: _Index = defaultdict(set)
    for label in labels:
        names = label, plain_words(label), name_of_type("sign", label)
        for name in (*names, sign_tags(label)["traffic_sign"]):
            index[_plain(name)].add((label, None))
    for vague in ("yes", UNKNOWN, NOT_A_SIGN, plain_words(NOT_A_SIGN)):
        index.pop(vague, None)
    return index


def _found(text: str, indexes: list[_Index]) -> tuple[set[_Type], str]:
    """Returns the types, and any number that had to be taken off the end to find them."""
    tries = [(text, "")]
    if parts := _WITH_NUMBER.fullmatch(text):
        tries += [(f"{parts[1]}-{parts[2]}", parts[2]), (parts[1], parts[2])]
    if len(codes := _CODE_WITHIN.findall(text)) == 1:
        speed = re.search(r"(?<![\w.-])\d{1,3}(?![\w.\"])", text.replace(codes[0], ""))
        tries.append((codes[0], speed[0] if speed else ""))
    for key, number in tries:
        if types := {one for index in indexes for one in index.get(key, ())}:
            return types, number
    return set(), ""


def _country_or_none(prefix: str | None) -> str | None:
    with suppress(ValueError):
        return country(prefix)
    return None


def _plain(text: str) -> str:
    text = " ".join(text.lower().replace("_", " ").split())
    text = re.sub(r"[\N{HYPHEN}-\N{EM DASH}]", "-", text)
    if code := _CODE.match(text):  # People write R1-1 as R01-01, R1 1 or R-1-1 too.
        text = "{}{}-{}".format(*code.groups()) + text[code.end() :]
    text = _SIDE.sub(r"\1\2", text)
    return re.sub(r"(--g\d+|[.,]0| ?(km/h|mph)| sign)$", "", text).replace("give way", "yield")
