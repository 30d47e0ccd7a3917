"""Weighs a classifier's probabilities against what was read, and settles on a sign's name."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from ..catalogue.legends import is_qualified, worded_type
from ..catalogue.measures import (
    SPEEDS,
    Measure,
    labelled_value,
    measure_of,
    measures_in,
    milepost_design,
    units_of,
)
from ..catalogue.names import MILEPOST
from ..catalogue.regions import local_meaning
from ..types import LEAST_NAME_SHARE, UNKNOWN, Verdict, category_of
from .text import Line

Chances = Mapping[str, float]  # by the classifier's label, given that it is a sign
_LEAST_LINE_SCORE = 0.5
_LEAST_LONE_SCORE = 0.9  # An arrow or a pictogram often reads as one character.
_LEAST_NUMBER_SCORE = 0.8
_SURE_NUMBER_SCORE = 0.97
_LEAST_MISREADING = 0.004  # It is how often a number that seems sure is wrong.
_LOST_UNIT = 0.5  # A unit is small print, and often goes unread.
_LOST_DIGIT = 0.1
_OTHER_TYPE = 0.1  # It is how likely a sign with no number is to be read as one.
_LEAST_CATEGORY_SHARE = 0.8
_SURE_NAME = 0.9


def verdict(
    chances: Chances, readings: Sequence[Sequence[Line]], truth: float, region: str | None
) -> Verdict:
    """`readings` are the lines of each crop that was read, the sharpest first."""
    legends = [_legend(lines) for lines in readings]
    legend, by_look = _agreed(legends), chances
    if _is_clear(legend) and measures_in(legend.text):
        chances = _given(chances, legend)
    name, probability = _likeliest(chances)
    if legend.text and (worded := worded_type(name, legend.text, probability >= _SURE_NAME)):
        name, probability = worded, max(probability, legend.score)
    name = local_meaning(name, region)
    label, _, design = name.partition("/")
    if label == MILEPOST:
        # Each digit is a line of its own, so one that is illegible would make another number.
        legends = [_legend(lines) for lines in readings if all(map(_is_legible, lines))]
    measure = _voted(name, legends, region)
    if label == MILEPOST and measure and measure.unit == "mi":
        design = milepost_design(measure.value) or ""
    is_named = probability >= LEAST_NAME_SHARE and not label.endswith(f"--{UNKNOWN}")
    if (value := labelled_value(label)) is not None:
        is_named &= not _denies(label, legend)
        measure = Measure(value, measure.unit if measure else None)
    said = Verdict(round(truth, 3), UNKNOWN, round(probability, 3), text=legend.text or None)
    if not is_named or label == UNKNOWN:
        return said._replace(category=_category(chances) or _category(by_look), guess=label)
    value, unit = measure or (None, None)
    return said._replace(label=label, design=design or None, value=value, unit=unit)


def _denies(label: str, legend: Line) -> bool:
    """A misread digit is far likelier than a misread unit or word, so it has to be surer."""
    is_other_unit = bool({one.unit for one in measures_in(legend.text)} - {None, "km", *SPEEDS})
    is_sure = legend.score >= (_LEAST_NUMBER_SCORE if is_other_unit else _SURE_NUMBER_SCORE)
    is_other = _contradicts(label, legend.text) and not _lacks_a_digit(label, legend.text)
    return is_qualified(label, legend.text) or (is_sure and is_other)


def _is_legible(line: Line) -> bool:
    if (letters := sum(map(str.isalnum, line.text))) > 1:
        return line.score >= _LEAST_LINE_SCORE
    return letters == 1 and line.text.isascii() and line.score >= _LEAST_LONE_SCORE


def _legend(lines: Sequence[Line]) -> Line:
    """Joins the lines that are legible. Its score is the least of those that have a digit."""
    kept = list(filter(_is_legible, lines))
    numbers = [line for line in kept if any(map(str.isdigit, line.text))]
    score = min((line.score for line in numbers or kept), default=0.0)
    return Line(" ".join(line.text for line in kept), score)


def _agreed(legends: Sequence[Line]) -> Line:
    """Returns the legend that the others are most like. It is less sure if their numbers differ."""
    legends = [legend for legend in legends if legend.text]

    def support(one: Line) -> float:
        alike = (SequenceMatcher(None, one.text, other.text).ratio() for other in legends)
        backing = sum(ratio * other.score for ratio, other in zip(alike, legends, strict=True))
        return backing * math.pow(len(one.text), 0.25)

    if not legends:
        return Line("", 0.0)
    best = max(legends, key=support)
    values = [[one.value for one in measures_in(legend.text)] for legend in legends]
    own = values[legends.index(best)]
    rivals = sum(v != own for v, one in zip(values, legends, strict=True) if v and _is_clear(one))
    return best if values.count(own) > rivals else Line(best.text, 0.0)


def _is_clear(legend: Line) -> bool:
    return legend.score >= _LEAST_NUMBER_SCORE


def _given(chances: Chances, legend: Line) -> Chances:
    """Bayes' rule, with the likelihood of reading these numbers on each type."""
    misreading = _LEAST_MISREADING + (1 - legend.score) / 2
    found = measures_in(legend.text)
    units = {one.unit for one in found} - {None}

    def likelihood(label: str) -> float:
        if _lacks_a_digit(label, legend.text):
            return _LOST_DIGIT
        if _contradicts(label, legend.text):
            return misreading * (0.01 if units - {*SPEEDS, "km"} else 1)
        if own := units_of(label):
            if not units:
                return 1.0 if own is SPEEDS else _LOST_UNIT
            return 1.0 if units & {*own, "km"} else misreading
        return _OTHER_TYPE if category_of(label) == "regulatory" and len(legend.text) < 8 else 1.0

    weighed = {label: chance * likelihood(label) for label, chance in chances.items()}
    total = sum(weighed.values())
    return {label: chance / total for label, chance in weighed.items()} if total else chances


def _contradicts(label: str, text: str) -> bool:
    """A speed's label is contradicted by numbers that lack its own, or give it another unit."""
    if (value := labelled_value(label)) is None or not (found := measures_in(text)):
        return False
    return not any(one.value == value and one.unit in (None, "km", *SPEEDS) for one in found)


def _lacks_a_digit(label: str, text: str) -> bool:
    """Says whether the whole legend is one digit of a longer speed, as 8 is of 80."""
    digits = f"{labelled_value(label) or 0:.0f}"
    return len(text) == 1 < len(digits) and text in digits


def _likeliest(chances: Chances) -> tuple[str, float]:
    """A type's designs add up. Returns its likeliest design if that has most of them."""
    by_type: dict[str, float] = {}
    for name, chance in chances.items():
        label = name.partition("/")[0]
        by_type[label] = by_type.get(label, 0.0) + chance
    if not by_type:
        return UNKNOWN, 0.0
    label = max(by_type, key=by_type.__getitem__)
    name = max((n for n in chances if n.partition("/")[0] == label), key=chances.__getitem__)
    return name, by_type[label]


def _voted(label: str, legends: Sequence[Line], region: str | None) -> Measure | None:
    """Returns the measure that most of the clear readings have, unless another has as many."""
    votes = Counter(measure_of(label, one.text, region) for one in legends if _is_clear(one))
    del votes[None]
    (best, most), (_, second), *_ = [*votes.most_common(2), (None, 0), (None, 0)]
    return best if most > second else None


def _category(chances: Chances) -> str | None:
    shares: dict[str | None, float] = {None: 0.0}
    for label, chance in chances.items():
        category = category_of(label)
        shares[category] = shares.get(category, 0.0) + chance
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] >= _LEAST_CATEGORY_SHARE else None
