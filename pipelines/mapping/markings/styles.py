"""What a line looks like, from its paint at each station: dashed, coloured, double, or no line."""

from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ...types import LEAST_TINT, Array, runs
from ..surface.ground import STATION_M, Peak

_WEAK_SHARE = 0.45  # of the line's usual support: less is a dash's end, smeared by the bumps
_WORN_GAP_M = 0.5
_SOLID_RUN_M = 12.0  # longer than any country's lane dashes
_SHORTEST_PART_M = 12.0  # a change that lasts less than this was only hidden, worn or oddly lit
_SOLID_SHARE = 0.85
_DOUBLE_SHARE, _MIXED_SHARE, _LEAST_STROKE_ASIDE_M = 0.6, 0.15, 0.05
_STEADY_M = 24.0  # two periods of the longest dashes
_LONGEST_SYMBOL_M, _HEAD_M, _HEAD_TO_STEM = 9.0, 0.35, 2.2


class Look(NamedTuple):
    style: str | None = None
    colour: str | None = None
    double: str | None = None


def without_symbols(peaks: list[Peak]) -> list[Peak]:
    """With gaps in place of arrows, lettering and a crosswalk's stripes."""
    (_, support, widths_m, _, _, symbol), kept = np.array(peaks).T, list(peaks)
    for start, end in runs(support > 0):
        stem_m, head_m = np.percentile(widths_m[start:end], (30, 100))
        is_arrow = head_m > max(_HEAD_M, _HEAD_TO_STEM * stem_m)
        is_symbol = is_arrow or np.mean(symbol[start:end]) > 1 / 3
        if is_symbol and ((end - start) * STATION_M <= _LONGEST_SYMBOL_M or symbol.mean() > 0.5):
            kept[start:end] = [Peak()] * (end - start)
    return kept


def styled(peaks: list[Peak]) -> list[tuple[int, int, Look]]:
    """The start, the end and the look of each part of a line."""
    offsets_m, support, _, tints, paired, _ = np.array(peaks).T
    painted = support > _WEAK_SHARE * np.percentile(support[support > 0], 70)
    tints, shares = (_steady(values, painted) for values in (tints, paired))
    colours = _lasting((tints > LEAST_TINT).astype(int) - (tints < -LEAST_TINT))
    strokes = _lasting(np.digitize(shares, (_MIXED_SHARE, _DOUBLE_SHARE)))
    kinds = np.column_stack([_solid(painted.copy()), colours, strokes])
    parts = []
    for start, end in _spans(_lasting(np.unique(kinds, axis=0, return_inverse=True)[1].ravel())):
        own, (solid, colour, count) = slice(start, end), np.median(kinds[start:end], axis=0).round()
        style = "solid" if solid else "dashed"
        double = f"{style}_{style}" if count == 2 else None
        if count == 1 and solid:
            double = _mixed(offsets_m[own][painted[own]], paired[own][painted[own]])
        parts.append((start, end, Look(style, ("white", "yellow", "blue")[int(colour)], double)))
    return _joined(parts)


def _solid(painted: Array) -> Array:
    for start, end in runs(~painted):
        painted[start:end] = (end - start) * STATION_M <= _WORN_GAP_M
    solid = np.zeros(len(painted), bool)
    for start, end in runs(painted):
        solid[start:end] = (end - start) * STATION_M >= _SOLID_RUN_M
    any_solid = solid.any()
    for start, end in runs(~solid):
        short = any_solid and (end - start) * STATION_M < _SHORTEST_PART_M
        solid[start:end] = short or painted[start:end].mean() > _SOLID_SHARE
    return solid


def _steady(values: Array, painted: Array) -> Array:
    """The mean of the painted stations nearby."""
    reach, marks = int(_STEADY_M / STATION_M / 2), np.flatnonzero(painted)
    sums, at = np.cumsum([0, *values[marks]]), np.arange(len(values))
    first, end = np.searchsorted(marks, (at - reach, at + reach))
    return np.asarray((sums[end] - sums[first]) / np.maximum(end - first, 1))


def _lasting(classes: Array) -> Array:
    """With each short run, the shortest first, given to its longer neighbour."""
    classes = classes.copy()
    while len(spans := _spans(classes)) > 1:
        lengths = [end - start for start, end in spans]
        if lengths[at := int(np.argmin(lengths))] * STATION_M >= _SHORTEST_PART_M:
            break
        longer = max((n for n in (at - 1, at + 1) if 0 <= n < len(spans)), key=lengths.__getitem__)
        classes[slice(*spans[at])] = classes[spans[longer][0]]
    return classes


def _spans(classes: Array) -> list[tuple[int, int]]:
    return list(pairwise([0, *(np.flatnonzero(np.diff(classes)) + 1).tolist(), len(classes)]))


def _mixed(offsets_m: Array, paired: Array) -> str | None:
    """Between dashes, a solid stroke's partner is missing and the line seems to lie to its side."""
    if len(paired) * STATION_M < _STEADY_M or not (change := np.diff(paired)).any():
        return None
    aside_m = -np.diff(offsets_m) @ change / (change @ change)
    if abs(aside_m) < _LEAST_STROKE_ASIDE_M or np.abs(change).sum() < 3:
        return None
    return "solid_dashed" if aside_m > 0 else "dashed_solid"


def _joined(parts: list[tuple[int, int, Look]]) -> list[tuple[int, int, Look]]:
    groups = (list(group) for _, group in groupby(parts, key=lambda part: part[2]))
    return [(group[0][0], group[-1][1], group[0][2]) for group in groups]
