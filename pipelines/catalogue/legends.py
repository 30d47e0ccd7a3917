"""What a sign's words say of its type."""

import csv
import re
from functools import cache
from importlib.resources import files
from unicodedata import normalize

from ..types import category_of

_PLATE = "complementary"
_VAGUE = ("--texts", "--unknown")
# These carry no legend that tells anything, so they aren't read. Any other type may.
_PICTORIAL = re.compile(
    r"""warning--(?!.*(texts|unknown|limit|restriction|steep|ahead|slow|zone|dead-end))
    | regulatory--(yield|keep-|go-|turn-(left|right)|pass-on|roundabout|u-turn|priority|give-way
        |dual-(path|lanes)|triple-lanes|shared-path|road-closed-to|end-of-(prohib|prior|no-over)
        |no-(entry|left|right|u-turn|overt|straight|bicycles|pedestrians|motor|stopping$|parking$)
        |(bicycles|pedestrians)-only$|one-way-straight)
    | information--(pedestrians-cr|bicycles-cr|dead-end|(end-of-)?(motorway$|living|limited)|road-b)
    | complementary--(chevron|obstacle|object-marker|end-of-road-marker|priority|turn-|one-dir)""",
    re.VERBOSE,
)
# A speed with one of these words isn't the limit for all traffic from here on.
_QUALIFIER = re.compile(
    r"\b(MINIMUM|TRUCKS?|TRAILERS?|TOWING|NIGHT|SCHOOL|END|AHEAD|ZON[AE]|AREA|EXIT|RAMP)\b"
)
_PLAIN_LIMIT = "regulatory--maximum-speed-limit-"
_NUMBER = re.compile(r"\d+(?:[.,/ ]\d+)*")


def is_written(label: str) -> bool:
    return not _PICTORIAL.match(label)


def worded_types() -> list[str]:
    """Returns the types that are known by their words, each with its design if it has one."""
    return sorted({label for labels in _by_words().values() for label in labels.values()})


def is_qualified(label: str, text: str) -> bool:
    """Says whether the words deny that a sign which looks like a plain speed limit is one."""
    return label.startswith(_PLAIN_LIMIT) and bool(_QUALIFIER.search(text.upper()))


def worded_type(label: str, text: str, is_sure: bool = False) -> str | None:
    """Returns the type that has just these words, and the look of the classifier's `label`.

    A white plate and a white sign look alike, so either may be the other. A label that the
    classifier is sure of yields only to words that contradict it.
    """
    forms = [_squeezed(form) for form in (text, _NUMBER.sub("#", text))]
    if is_sure and not (label.endswith(_VAGUE) or is_qualified(label, text)):
        known = {own.partition("/")[0] for own in worded_types()}
        wordings = (words for words, own in _by_words().items() if label in own.values())
        is_in_part = any(form in words and form != words for words in wordings for form in forms)
        if is_in_part or label.partition("/")[0] not in known:
            return None
    by_look, look = _by_words().get(forms[0]) or _by_words().get(forms[1], {}), _look(label)
    other = {_PLATE: "regulatory", "regulatory": _PLATE}.get(look or "")
    return by_look.get(look) or (by_look.get(other) if other else None)


@cache
def _by_words() -> dict[str, dict[str | None, str]]:
    """In the table, # stands for any number."""
    table: dict[str, dict[str | None, str]] = {}
    text = (files("roadcap.configs") / "legends.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines()):
        for words in row["words"].split("|"):
            table.setdefault(_squeezed(words), {})[_look(row["label"])] = row["label"]
    return table


def _look(label: str) -> str | None:
    """A minimum speed that is given in words is a white sign."""
    return "regulatory" if "--minimum-speed-" in label else category_of(label)


def _squeezed(text: str) -> str:
    return re.sub("[^A-Z0-9#]", "", normalize("NFKD", text).upper())
