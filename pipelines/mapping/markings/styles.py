"""Cuts a lane line where its look changes: dashed or solid, single or double, and its colour."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...types import Array

_BIN_M = 1.0
_SWITCH_COST = 14.0  # It is in nats, of which a metre of line gives at most a few.
_LEAST_PROBABILITY = 0.05
_PAINTED_IF_DASHED = 0.45  # This and the next are the chance that a place shows paint.
_PAINTED_IF_SOLID = 0.93
_COLOURS = ("white", "yellow", "blue")
# Each has its left stroke dashed, its right one dashed, and two strokes.
_PATTERNS = np.array([(0, 0, 0), (1, 1, 0), (0, 0, 1), (0, 1, 1), (1, 0, 1), (1, 1, 1)])
_PATTERN_WEIGHTS = np.array([0.5, 0.5, 1.0])  # A single line's two sides are one piece of evidence.
_STROKES = ("solid", "dashed")


class Look(NamedTuple):
    style: str | None = None
    colour: str | None = None
    double: str | None = None


def styled(along_m: Array, styles: Array, painted: Array) -> list[tuple[float, float, Look]]:
    """Returns where each part starts and ends.

    `styles` has the model's STYLES at each place. `painted` is 1 or 0 there, or NaN if unknown.
    """
    edges_m = np.linspace(0, along_m[-1], max(round(along_m[-1] / _BIN_M), 1) + 1)
    middles_m = (edges_m[:-1] + edges_m[1:]) / 2
    said = np.column_stack([np.interp(middles_m, along_m, column) for column in styles.T])
    said = said.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
    odds = np.log(said / (1 - said))
    has_gaps = _PATTERNS[:, :2].all(axis=1)
    chances = np.where(has_gaps, _PAINTED_IF_DASHED, _PAINTED_IF_SOLID)
    shares = np.interp(middles_m, along_m, painted)[:, None]
    measured = np.nan_to_num(shares * np.log(chances) + (1 - shares) * np.log(1 - chances))
    patterns = odds[:, :3] * _PATTERN_WEIGHTS @ _PATTERNS.T + measured
    colours = np.pad(odds[:, 3:], ((0, 0), (1, 0)))
    # A state is a pattern with a colour, so that both can change at one place.
    states = _viterbi((patterns[:, :, None] + colours[:, None]).reshape(len(odds), -1))
    cuts = np.flatnonzero(np.diff(states)) + 1
    return [
        (float(edges_m[start]), float(edges_m[end]), _look(states[start]))
        for start, end in pairwise([0, *cuts.tolist(), len(middles_m)])
    ]


def _look(state: int) -> Look:
    pattern, colour = divmod(state, len(_COLOURS))
    left, right, is_double = _PATTERNS[pattern]
    double = f"{_STROKES[left]}_{_STROKES[right]}" if is_double else None
    return Look(_STROKES[min(left, right)], _COLOURS[colour], double)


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
