"""Why filters found less than a person may have meant them to."""

import sqlite3
from collections.abc import Iterator
from dataclasses import replace

from ..catalogue.names import name_of
from ..errors import did_you_mean
from ..review import counts
from ..store.layers import LAYERS, REVIEWS
from ..store.selection import Selection
from ..types import GAP, TRACK

_MOST_OFFERED = 8


def misses(db: sqlite3.Connection, selection: Selection, written: int) -> list[str]:
    """Names that the survey doesn't have; or else, if nothing was written, the likely cause."""
    if (unknown := list(_unknown_names(db, selection))) or written:
        return unknown
    if not _finds_any(db, selection):
        return [f"Nothing passes these filters. {_advice(db, selection)}".rstrip()]
    return []


def _unknown_names(db: sqlite3.Connection, selection: Selection) -> Iterator[str]:
    if not selection.kinds and not selection.labels:
        return
    held = counts.counts(db, Selection())
    kinds = sorted({row["kind"] for row in held} | {TRACK, GAP})
    for kind in selection.kinds:
        if kind not in kinds:
            yield f"The survey has nothing of the kind '{kind}'. {did_you_mean(kind, kinds)}"
    names = {row["label"]: name_of(row) for row in held if row["label"]}
    for label in selection.labels:
        if not _finds_any(db, Selection(labels=(label,), reviews=REVIEWS)):
            yield f"The survey has nothing labelled '{label}'. {_like(label, names)}".rstrip()


def _like(label: str, names: dict[str, str]) -> str:
    """People type a label's last words, or the name that the viewer shows."""
    part = label.strip("*").lower()
    if like := sorted(own for own, name in names.items() if part in f"{own} {name}".lower()):
        return f"It has {', '.join(like[:_MOST_OFFERED])}."
    return "Labels are written as regulatory--stop, and * stands for any text."


def _advice(db: sqlite3.Connection, selection: Selection) -> str:
    if _finds_any(db, replace(selection, reviews=REVIEWS)):
        return "Some are in another review state: see --review and --all."
    if _finds_any(db, replace(selection, bbox=None)) and (bounds := counts.bounds(db)):
        box = ",".join(f"{edge:.5f}" for edge in bounds)
        return f"--bbox is west,south,east,north, and the survey lies in {box}."
    return ""


def _finds_any(db: sqlite3.Connection, selection: Selection) -> bool:
    return next(selection.features(db, LAYERS), None) is not None
