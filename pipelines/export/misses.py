"""Why filters found less than a person may have meant them to."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..catalogue.names import name_of_type
from ..errors import did_you_mean
from ..store.selection import REVIEWS, Selection
from ..store.survey import Survey
from ..types import GAP, LAYERS, REVIEWED, TRACK

_MOST_OFFERED = 8


def misses(survey: Survey, selection: Selection, written: int) -> list[str]:
    """Names that the survey doesn't have; or else, if nothing was written, the likely cause."""
    if not (selection.kinds or _finds_any(survey, Selection(reviews=REVIEWS), REVIEWED)):
        reasons = dict.fromkeys(gap.reason for gap in survey.layers.select(Selection((GAP,))))
        why = "; ".join(map(str, reasons))
        return ["The survey has no elements." + f" Its gaps say: {why}." * bool(why)]
    if (unknown := list(_unknown_names(survey, selection))) or written:
        return unknown
    if not _finds_any(survey, selection):
        return [f"Nothing passes these filters. {_advice(survey, selection)}".rstrip()]
    return []


def _unknown_names(survey: Survey, selection: Selection) -> Iterator[str]:
    if not selection.kinds and not selection.labels:
        return
    held = survey.search.counts(Selection())
    kinds = sorted({row.kind for row in held} | {TRACK, GAP})
    for kind in selection.kinds:
        if kind not in kinds:
            yield f"The survey has nothing of the kind '{kind}'. {did_you_mean(kind, kinds)}"
    names = {row.label: name_of_type(row.kind, row.label) for row in held if row.label}
    for label in selection.labels:
        if not _finds_any(survey, Selection(labels=(label,), reviews=REVIEWS)):
            yield f"The survey has nothing labelled '{label}'. {_like(label, names)}".rstrip()


def _like(label: str, names: dict[str, str]) -> str:
    """People type a label's last words, or the name that the viewer shows."""
    part = label.strip("*").lower()
    if like := sorted(own for own, name in names.items() if part in f"{own} {name}".lower()):
        return f"It has {', '.join(like[:_MOST_OFFERED])}."
    return "Labels are written as regulatory--stop, and * stands for any text."


def _advice(survey: Survey, selection: Selection) -> str:
    if _finds_any(survey, replace(selection, reviews=REVIEWS)):
        return "Some are in another review state: see --review and --all."
    if _finds_any(survey, replace(selection, bbox=None)) and (bounds := survey.search.bounds()):
        box = ",".join(f"{edge:.5f}" for edge in bounds)
        return f"--bbox is west,south,east,north, and the survey lies in {box}."
    return ""


def _finds_any(survey: Survey, selection: Selection, layers: Collection[str] = LAYERS) -> bool:
    return next(survey.layers.select(selection, layers), None) is not None
