"""Cuts a lane line where its look changes: dashed or solid, single or double, and its colour."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...types import Array

MIXED = "mixed"  # It is a double line with one dashed stroke. The model can't tell which.
_BIN_M = 1.0
_SWITCH_COST = 14.0  # It is in nats, of which a metre of line gives at most a few.
_LEAST_PROBABILITY = 0.05
_MOST_DASHED = 0.75  # The model overrates a double line's gaps, so the picture must decide.
_PAINTED_IF = {"solid": 0.93, "dashed": 0.45}  # It is the chance that a place shows paint.
_FEWEST_PLACES = 4
_LEAST_SHIFT_M = 0.03
_CLEAR_SWAY_M = 0.1
_SIDE_NATS = 0.5  # It makes a dash and its gap worth a little less than a switch.
_COLOURS = ("white", "yellow", "blue")
_PATTERNS = (
    ("solid", None),
    ("dashed", None),
    ("solid", "solid_solid"),
    ("solid", MIXED),
    ("dashed", "dashed_dashed"),
)


class Look(NamedTuple):
    style: str | None = None
    colour: str | None = None
    double: str | None = None


Part = tuple[float, float, Look]  # It has the metres along the line of its start and its end.


def styled(along_m: Array, styles: Array, painted: Array) -> list[Part]:
    """Returns where each part starts and ends.

    `styles` has the model's STYLES at each place. `painted` is 1 or 0 there, or NaN if unknown.
    """
    edges_m = np.linspace(0, along_m[-1], max(round(along_m[-1] / _BIN_M), 1) + 1)
    middles_m = (edges_m[:-1] + edges_m[1:]) / 2
    said = np.array([np.interp(middles_m, along_m, column) for column in styles.T])
    left, right, double, *hues = said.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    dashed, solid = (left + right) / 2, 1 - (left + right) / 2
    singles = (1 - double) * np.array([solid, dashed])
    share = np.minimum(dashed, _MOST_DASHED)
    doubles = double * np.array([(1 - share) ** 2, 2 * (1 - share) * share, share**2])
    chances = np.array([_PAINTED_IF[style] for style, _ in _PATTERNS])
    shares = np.interp(middles_m, along_m, painted)[:, None]
    measured = np.nan_to_num(shares * np.log(chances) + (1 - shares) * np.log(1 - chances))
    patterns = np.log(np.vstack([singles, doubles]).T) + measured
    colours = np.log(np.column_stack([np.ones_like(left), *(hue / (1 - hue) for hue in hues)]))
    # A state is a pattern with a colour, so that both can change at one place.
    states = _viterbi((patterns[:, :, None] + colours[:, None]).reshape(len(middles_m), -1))
    cuts = np.flatnonzero(np.diff(states)) + 1
    return [
        (float(edges_m[start]), float(edges_m[end]), _look(states[start]))
        for start, end in pairwise([0, *cuts.tolist(), len(middles_m)])
    ]


def sided(part: Part, along_m: Array, widths_m: Array, sway_m: Array) -> list[Part]:
    """Names a MIXED part's strokes where they show, and cuts it where the dashes change sides.

    Where a dash is, the paint is wider, and its middle sways to that side. A width may be NaN.
    """
    start_m, end_m, look = part
    own = (start_m <= along_m) & (along_m <= end_m) & np.isfinite(widths_m)
    if look.double != MIXED or not own.any():
        return [part]
    along_m, widths_m, sway_m = along_m[own], widths_m[own], sway_m[own]
    is_wide = widths_m > np.percentile(widths_m, (15, 85)).mean()
    for_left = _SIDE_NATS * (is_wide - is_wide.mean()) * np.clip(sway_m / _CLEAR_SWAY_M, -1, 1)
    cuts = np.flatnonzero(np.diff(_viterbi(np.outer(for_left, (1, -1))))) + 1
    doubles = map(_strokes, np.split(is_wide, cuts), np.split(sway_m, cuts))
    spans_m = pairwise([start_m, *along_m[cuts].tolist(), end_m])
    return [
        (*span_m, look._replace(double=double))
        for span_m, double in zip(spans_m, doubles, strict=True)
    ]


def _strokes(is_wide: Array, sway_m: Array) -> str:
    if min(is_wide.sum(), (~is_wide).sum()) < _FEWEST_PLACES:
        return MIXED
    shift_m = np.median(sway_m[is_wide]) - np.median(sway_m[~is_wide])
    if abs(shift_m) < _LEAST_SHIFT_M:
        return MIXED
    return "dashed_solid" if shift_m > 0 else "solid_dashed"


def _look(state: int) -> Look:
    pattern, colour = divmod(state, len(_COLOURS))
    style, double = _PATTERNS[pattern]
    return Look(style, _COLOURS[colour], double)


def _viterbi(scores: Array) -> Array:
    """Returns the likeliest state at each step, given their log likelihoods."""
    totals = np.zeros_like(scores)
    totals[0] = scores[0]
    for at in range(1, len(scores)):
        totals[at] = scores[at] + np.maximum(totals[at - 1], totals[at - 1].max() - _SWITCH_COST)
    states = np.full(len(scores), totals[-1].argmax())
    for at in range(len(scores) - 2, -1, -1):
        best, later = totals[at].argmax(), states[at + 1]
        states[at] = best if totals[at, best] - _SWITCH_COST > totals[at, later] else later
    return states
