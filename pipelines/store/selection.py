"""Which elements a person asks for, in the viewer, in an export or from Python."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from ..catalogue.names import without_design
from ..errors import InputError, did_you_mean
from ..types import COLUMNS, TRUSTED, Change, Review, kind_named
from .geopackage import spatial_index
from .sql import AMONG

Bounds = tuple[float, float, float, float]  # west, south, east, north
REVIEWS = tuple(map(str, Review))
_CHANGES = tuple(map(str, Change))
_MOST_NAMES = 400
_MOST_CHARS = 200


@dataclass(frozen=True)
class Selection:
    kinds: tuple[str, ...] = ()  # none: any but gaps
    labels: tuple[str, ...] = ()  # in which * stands for any text
    reviews: tuple[str, ...] = TRUSTED
    min_confidence: float = 0.0
    max_confidence: float = 1.0
    since: date | None = None
    until: date | None = None
    bbox: Bounds | None = None  # its west is the greater where it spans the 180th meridian
    changes: tuple[str, ...] = ()
    words: tuple[str, ...] = ()  # A sign's legend must hold each of them, in any case.
    ids: tuple[str, ...] | None = None  # Only these may pass, as those on one road.

    @classmethod
    def parse(
        cls,
        kind: Sequence[str] = (),
        label: Sequence[str] = (),
        review: Sequence[str] = (),
        min_confidence: float | str | None = None,
        max_confidence: float | str | None = None,
        since: date | str | None = None,
        until: date | str | None = None,
        bbox: Sequence[float] | str | None = None,
        change: Sequence[str] = (),
        text: str = "",
    ) -> "Selection":
        """From what people type. Each text in a list may hold several, between commas."""
        changes = [re.sub(r"[-_]", " ", name.lower()) for name in _names("change", change)]
        for name in (name for name in changes if name not in _CHANGES):
            raise InputError(f"change {name}", "there is none such", did_you_mean(name, _CHANGES))
        reviews = [name.lower() for name in _names("review", review)]
        for name in (name for name in reviews if name not in REVIEWS):
            raise InputError(f"review {name}", "this is no state", did_you_mean(name, REVIEWS))
        return cls(
            tuple(map(kind_named, _names("kind", kind))),
            tuple(_names("label", label)),
            tuple(reviews) or TRUSTED,
            _confidence(min_confidence, 0.0),
            _confidence(max_confidence, 1.0),
            _day("since", since),
            _day("until", until),
            _bounds(bbox),
            tuple(changes),
            tuple(_names("text", text.split())),
        )

    def rows(self, layer: str) -> tuple[str, list[Any]]:
        """Returns what follows FROM, and its values. With a box, it has the R-tree's columns."""
        (where, values), source = self.where(layer), f"main.{layer} INDEXED BY {layer}_in_brief"
        if not self.bbox:
            return f"{source} WHERE {where}", values
        west, south, east, north = self.bbox
        joined = "AND" if west <= east else "OR"
        inside = f"(maxx >= ? {joined} minx <= ?) AND maxy >= ? AND miny <= ?"
        source = f"{spatial_index(layer)} AS box CROSS JOIN {source} ON fid = box.id"
        return f"{source} WHERE {inside} AND {where}", [west, east, south, north, *values]

    def where(self, layer: str) -> tuple[str, list[Any]]:
        """Without the box."""
        tests = list(self._tests(layer))
        where = " AND ".join(test for test, _ in tests) or "1"
        return where, [value for _, values in tests for value in values]

    def undecided(self) -> "Selection":
        return replace(self, reviews=tuple(r for r in self.reviews if r in REVIEWS[:2]))

    @property
    def boxes(self) -> list[Bounds]:
        if not self.bbox:
            return []
        west, south, east, north = self.bbox
        halves = [(west, south, 180.0, north), (-180.0, south, east, north)]
        return [self.bbox] if west <= east else halves

    def _tests(self, layer: str) -> Iterator[tuple[str, Sequence[Any]]]:
        columns = COLUMNS[layer]
        if self.kinds:
            yield _among("kind", self.kinds)
        if self.labels and "label" in columns:
            either = " OR ".join(["label LIKE ? ESCAPE '!'"] * 2 * len(self.labels))
            yield f"({either})", [like for label in self.labels for like in _patterns(label)]
        elif self.labels:
            yield "0", ()
        if self.words and "text" in columns:
            # Without `main`, the table has this column in a file of any format.
            every = " AND ".join(["text GLOB ?"] * len(self.words))
            yield f"fid IN (SELECT fid FROM {layer} WHERE {every})", list(map(_glob, self.words))
        elif self.words:
            yield "0", ()
        if self.ids is not None:
            yield f"fid IN (SELECT fid FROM main.{layer} WHERE id {AMONG})", [json.dumps(self.ids)]
        if self.changes:
            yield _among("change", self.changes) if "change" in columns else ("0", ())
        if "review" in columns:
            yield _among("review", self.reviews)
            if (self.min_confidence, self.max_confidence) != (0, 1):
                sure = f"ifnull(confidence, review = '{Review.ACCEPTED}')"
                yield f"{sure} BETWEEN ? AND ?", (self.min_confidence, self.max_confidence)
        elif not self.kinds and (layer == "gaps" or Review.UNREVIEWED not in self.reviews):
            yield "0", ()
        if self.since:
            yield "time >= ?", (self.since.isoformat(),)
        if self.until:
            yield "time < ?", (f"{self.until.isoformat()}U",)  # which sorts after each of its times


def coverage(selection: Selection, kind: str) -> Selection:
    """The tracks or the gaps of the same days and place."""
    return Selection((kind,), since=selection.since, until=selection.until, bbox=selection.bbox)


def _among(column: str, names: Sequence[str]) -> tuple[str, Sequence[str]]:
    return f"{column} IN ({', '.join('?' * len(names))})", names


def _patterns(label: str) -> tuple[str, str]:
    """With a design suffix, and without."""
    like = re.sub(r"[!%_]", r"!\g<0>", without_design(label)).replace("*", "%")
    return like, f"{like}--g%"


def _glob(word: str) -> str:
    """Matches text that holds the word. LIKE would ignore the case of ASCII letters only."""
    parts = []
    for char in word:
        cases = {case for case in (char, char.lower(), char.upper()) if len(case) == 1}
        parts.append(f"[{''.join(cases)}]" if len(cases) > 1 or char in "*?[" else char)
    return f"*{''.join(parts)}*"


def _names(what: str, given: Sequence[str]) -> list[str]:
    texts = [given] if isinstance(given, str) else given
    names = [name.strip() for text in texts for name in text.split(",") if name.strip()]
    if len(names) > _MOST_NAMES or any(len(n) > _MOST_CHARS or not n.isprintable() for n in names):
        remedy = f"Give up to {_MOST_NAMES} names, of up to {_MOST_CHARS} plain characters."
        raise InputError(what, "these can't be searched for", remedy)
    return names


def _confidence(given: float | str | None, otherwise: float) -> float:
    try:
        value = otherwise if given in (None, "") else float(str(given).replace(",", "."))
    except ValueError:
        value = -1
    if not 0 <= value <= 1:
        raise InputError(f"confidence {given}", "this is out of range", "Give one from 0 to 1.")
    return value


def _day(what: str, given: date | str | None) -> date | None:
    if not given:
        return None
    try:
        return date.fromisoformat(str(given)[:10] if isinstance(given, date) else given.strip())
    except ValueError as error:
        remedy = "Write it as 2024-05-17."
        raise InputError(f"{what} {given}", "this isn't a day", remedy) from error


def _bounds(given: Sequence[float] | str | None) -> Bounds | None:
    if given is None:
        return None
    try:
        parts = re.split(r"[,;\s]+", given.strip(" []()")) if isinstance(given, str) else given
        west, south, east, north = map(float, parts)
    except ValueError:
        west = south = east = north = float("nan")
    if not (abs(west) <= 180 and abs(east) <= 180 and -90 <= south <= north <= 90):
        remedy = "Give west,south,east,north in degrees, as 11.5,48.1,11.6,48.2."
        raise InputError(f"bbox {given}", "this isn't a box", remedy)
    return west, south, east, north
