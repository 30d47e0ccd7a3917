"""Made-up place names and legends. They only have to look like writing."""

from functools import cache

import numpy as np
from numpy.random import Generator

from ..augment import one_of

_ONSETS = [
    "b",
    "br",
    "c",
    "ch",
    "d",
    "f",
    "g",
    "gr",
    "h",
    "k",
    "l",
    "m",
    "n",
    "p",
    "r",
    "s",
    "sch",
    "st",
    "t",
    "tr",
    "v",
    "w",
    "z",
]
_VOWELS = ["a", "a", "e", "e", "i", "o", "u", "ei", "au", "ie", "ou"]
_ENDINGS = ("", "", "n", "r", "l", "s", "ng", "rg", "ck", "ton", "heim", "ville")
# The first code point and the number of letters of Cyrillic, Greek, Arabic, Chinese and Korean.
_SCRIPTS = ((0x410, 32), (0x3B1, 17), (0x627, 19), (0x4E00, 3000), (0x4E00, 3000), (0xAC00, 2000))
_LEGEND_WORDS = [
    "NO",
    "ONLY",
    "LANE",
    "LEFT",
    "RIGHT",
    "TURN",
    "MUST",
    "AHEAD",
    "ROAD",
    "EXCEPT",
    "END",
    "BEGIN",
    "TRUCKS",
    "BUS",
    "KEEP",
    "USE",
    "STOP",
    "HERE",
    "WHEN",
    "NOT",
    "DO",
    "ON",
    "RED",
    "TO",
    "TRAFFIC",
    "PASS",
    "CLOSED",
    "WORK",
    "SLOW",
    "NEXT",
    "EXIT",
    "ZONE",
    "AREA",
    "BRIDGE",
    "THRU",
    "SIGNAL",
    "VEHICLES",
    "WATCH",
    "FOR",
    "CROSSING",
    "SHOULDER",
    "NARROW",
    "LOW",
    "ENDS",
    "ONE",
    "WAY",
    "SCHOOL",
    "PRIVATE",
    "DRIVE",
    "FINES",
    "ENTER",
    "BE",
    "PREPARED",
    "YIELD",
]
_VOCABULARY = 1500  # names of each script, few enough for their rendering to be cached


def place_name(rng: Generator, latin: bool = True) -> str:
    return one_of(rng, _names(None if latin else one_of(rng, _SCRIPTS)))


def legend(rng: Generator, lines: int, most_words: int = 2) -> list[str]:
    """Returns lines of English capitals."""
    counts = rng.integers(1, most_words + 1, lines)
    return [" ".join(one_of(rng, _LEGEND_WORDS) for _ in range(count)) for count in counts]


@cache
def _names(script: tuple[int, int] | None) -> list[str]:
    rng = np.random.default_rng(0)
    if script:
        first, letters = script
        lengths = rng.integers(*((2, 5) if letters > 100 else (5, 10)), _VOCABULARY // 5)
        return ["".join(map(chr, first + rng.integers(letters, size=n))) for n in lengths]
    names = []
    for syllables in rng.integers(1, 4, _VOCABULARY):
        parts = (one_of(rng, _ONSETS) + one_of(rng, _VOWELS) for _ in range(syllables))
        names.append(("".join(parts) + one_of(rng, _ENDINGS)).capitalize())
    return names
