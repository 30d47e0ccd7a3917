"""What a sign's words say of its type."""

import csv
import re
from functools import cache
from importlib.resources import files
from unicodedata import normalize

from ..types import category_of

_PLATE = "complementary"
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


def is_written(label: str) -> bool:
    return not _PICTORIAL.match(label)


def worded_types() -> list[str]:
    """Returns the types that are known by their words, each with its design if it has one."""
    return sorted({label for labels in _by_words().values() for label in labels.values()})


def worded_type(label: str, text: str) -> str | None:
    """Returns the type that has just these words, and the look of the classifier's `label`.

    A white plate and a white sign look alike, so either may be the other. Numbers don't count.
    """
    by_category, category = _by_words().get(_letters(text), {}), category_of(label)
    other = {_PLATE: "regulatory", "regulatory": _PLATE}.get(category or "")
    return by_category.get(category) or (by_category.get(other) if other else None)


@cache
def _by_words() -> dict[str, dict[str | None, str]]:
    table: dict[str, dict[str | None, str]] = {}
    text = (files("roadcap.configs") / "legends.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines()):
        for words in row["words"].split("|"):
            table.setdefault(_letters(words), {})[category_of(row["label"])] = row["label"]
    return table


def _letters(text: str) -> str:
    return re.sub("[^A-Z]", "", normalize("NFKD", text).upper())
