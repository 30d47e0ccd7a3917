"""What several passes, or an inventory and a pass, agree that a sign says."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import TypeVar
from unicodedata import normalize

from ...catalogue.measures import Measure, labelled_value
from ...catalogue.regions import speed_unit
from ...types import UNKNOWN, Element, category_of

LATEST = 3  # So many of the latest passes, if they agree, outvote all before them.
_MOST_LEGENDS = 20  # Each is compared with every other, so only the latest count.
_MOST_COMPARED_CHARS = 200
_LEAST_OVERLAP = 0.7  # Two readings of one legend share this much of the shorter one.
_SAME_UNIT_SLACK = 0.01  # It allows for rounding, as of 12 ft 2 in to 12.2 ft.
_OTHER_UNIT_SLACK = 0.12  # A limit is rounded when it is converted, and tons may be tonnes.
_IN_BASE_UNITS = {
    "m": ("m", 1.0),
    "ft": ("m", 0.3048),
    "yd": ("m", 0.9144),
    "km": ("m", 1000.0),
    "mi": ("m", 1609.344),
    "t": ("t", 1.0),
    "tons": ("t", 0.9072),
    "lb": ("t", 0.0004536),
    "km/h": ("km/h", 1.0),
    "mph": ("km/h", 1.609344),
}
_Vote = TypeVar("_Vote", bound=Hashable)


def with_readings(sign: Element, passes: Sequence[Element]) -> Element:
    """Gives it what those that have its label agree on. The passes are in the order of time."""
    if sign.label == UNKNOWN:  # Its passes may have names, and disagree on them.
        category = majority([one.category or category_of(one.label) for one in passes])
        text = _agreed_text(passes)
        return replace(sign, design=None, category=category, text=text, value=None, unit=None)
    passes = [one for one in passes if one.label == sign.label]
    design = majority([one.design or "" for one in passes]) or None
    if (value := labelled_value(sign.label)) is not None:
        unit = majority([one.unit for one in passes]) or speed_unit(sign.label, sign.region)
    else:
        value = majority([one.value for one in passes])
        if any(one.value is not None for one in passes):
            # The legend holds the number, so one that has another is outvoted too.
            passes = [one for one in passes if value is not None and one.value == value]
        unit = majority([one.unit for one in passes])
        if unit is None and any(one.unit for one in passes):
            value = None
    text = _agreed_text(passes)
    return replace(sign, design=design, category=None, text=text, value=value, unit=unit)


def majority(votes: Sequence[_Vote | None]) -> _Vote | None:
    """Returns what the latest agree on, or else what more than half do. None is no vote."""
    if not (cast := [vote for vote in votes if vote is not None]):
        return None
    if len(cast) > LATEST and len(set(cast[-LATEST:])) == 1:
        return cast[-1]
    ((winner, count),) = Counter(cast).most_common(1)
    return winner if 2 * count > len(cast) else None


def values_differ(first: Measure, second: Measure) -> bool:
    """Says whether they clearly do. A number with no unit is taken to have the other's."""
    if first.unit == second.unit or None in (first.unit, second.unit):
        low, high = sorted((first.value, second.value))
        has_lost_its_point = bool(low % 1) and math.isclose(10 * low, high)
        return not (has_lost_its_point or math.isclose(low, high, rel_tol=_SAME_UNIT_SLACK))
    (base, scale), (other_base, other_scale) = (
        _IN_BASE_UNITS.get(one.unit or "", (one.unit, 1.0)) for one in (first, second)
    )
    amounts = first.value * scale, second.value * other_scale
    is_alike = first.value == second.value or math.isclose(*amounts, rel_tol=_OTHER_UNIT_SLACK)
    return base == other_base and not is_alike


def measure_on(sign: Element) -> Measure | None:
    return None if sign.value is None else Measure(sign.value, sign.unit)


def likeness(first: str, second: str) -> float:
    """Returns from 0 to 1 how alike two legends are, whatever their case and punctuation."""
    first, second = _plain(first), _plain(second)
    return 2 * _shared(first, second) / max(len(first) + len(second), 1)


def _agreed_text(passes: Sequence[Element]) -> str | None:
    """Returns the reading that is most like the others, if more than half agree with it."""
    texts = [one.text for one in passes if one.text][-_MOST_LEGENDS:]
    if len(set(texts)) < 2:
        return texts[0] if texts else None
    if len(texts) > LATEST and all(_agree(texts[-1], text) for text in texts[-LATEST:]):
        is_settled = len(set(map(_plain, texts[-LATEST:]))) == 1
        texts = texts[-LATEST:] if is_settled else [t for t in texts if _agree(texts[-1], t)]
    best = max(texts, key=lambda one: (math.fsum(likeness(one, t) for t in texts), len(one), one))
    return best if 2 * sum(_agree(best, text) for text in texts) > len(texts) else None


def _agree(first: str, second: str) -> bool:
    """A pass may have read only some of a board's lines."""
    first, second = _plain(first), _plain(second)
    return _shared(first, second) >= _LEAST_OVERLAP * min(len(first), len(second))


@lru_cache(maxsize=4096)
def _shared(first: str, second: str) -> int:
    """Counts the characters that they have in common. Sorting them makes it symmetric."""
    first, second = sorted((first, second))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    return sum(block.size for block in matcher.get_matching_blocks())


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    return "".join(filter(str.isalnum, normalize("NFKD", text[:_MOST_COMPARED_CHARS]).casefold()))
