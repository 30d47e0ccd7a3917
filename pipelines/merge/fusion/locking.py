"""Finds how far a leg lies from the landmarks, before anything of it has been matched.

The error may be wider than a lane, so no one match can be trusted. The shift is the hidden state of
a Markov chain along the leg, on a grid, and every possible match votes.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_array

from ...mapping.matching import LEAST_RATIO
from ...types import Array
from .landmarks import Landmarks, Points
from .paths import DRIFT_S

_AXIS = np.linspace(-3.3, 3.3, 27)  # in deviations
_GRID = (_AXIS[:, None] + 1j * _AXIS).ravel()
CELL = float(_AXIS[1] - _AXIS[0])
_LINE_SAY = 0.15  # a line's samples mostly repeat one another
_ELSEWHERE = 0.6  # a line that fits worse than this is as likely to be another road's
_JUMP = 1e-5  # the chance of any shift, where the landmarks' own error changes at a stroke


def shifts_of(
    leg: int, steps: Array, known: Iterable[Landmarks], shifts: Array, sigma_m: float
) -> Array:
    """For each of the leg's steps, beyond `shifts`. `sigma_m` is theirs, on each axis."""
    knots = np.round(steps["knot"] - steps["knot"][0]).astype(int)
    votes, has_votes = np.zeros((knots[-1] + 1, len(_GRID)), np.float32), set[int]()
    for landmarks in known:
        rows = landmarks.rows[landmarks.in_leg(leg)]
        rows["place"] += shifts[rows["step"]]
        if not len((pairs := landmarks.pairs(rows, _AXIS[-1] * sigma_m)).row):
            continue
        own, ratios = _summed(pairs.row, pairs.ratios(_GRID * sigma_m, CELL * sigma_m))
        at = np.round(landmarks.way["knot"][rows["step"][own]] - steps["knot"][0]).astype(int)
        say, least = (1, LEAST_RATIO) if isinstance(landmarks, Points) else (_LINE_SAY, _ELSEWHERE)
        at, said = _summed(at, np.log(np.maximum(LEAST_RATIO + ratios, least)))
        votes[at] += said * say
        has_votes.update(at.tolist())
    if not (voted := sorted(has_votes)):
        return np.zeros(len(steps), complex)
    times_s = np.interp(voted, knots, steps["time_s"])
    found = sigma_m * _peaks(_smoothed(votes[voted], times_s))
    beyond_s = np.abs(steps["time_s"] - np.clip(steps["time_s"], times_s[0], times_s[-1]))
    return np.asarray(np.interp(knots, voted, found) * np.exp(-beyond_s / DRIFT_S))


def _summed(groups: Array, values: Array) -> tuple[Array, Array]:
    """The groups, which are in order, and each one's sum."""
    own, starts = np.unique(groups, return_index=True)
    bounds = np.append(starts, len(groups))
    ones = np.ones(len(groups), np.float32)
    return own, csr_array((ones, np.arange(len(groups)), bounds)) @ values


def _smoothed(votes: Array, times_s: Array) -> Array:
    """Forward and backward: each knot's posterior over the grid, given all the votes."""
    side = len(_AXIS)
    said = np.exp(votes - votes.max(axis=1, keepdims=True), dtype=float).reshape(-1, side, side)
    moves = [_move(round(2 * step_s) / 2) for step_s in np.diff(times_s).tolist()]
    belief, after = np.empty_like(said), np.ones((side, side))
    belief[0] = said[0] * np.exp(-(np.abs(_GRID.reshape(side, side)) ** 2) / 2)
    for at, move in enumerate(moves):
        belief[at + 1] = move.T @ belief[at] @ move * said[at + 1] / belief[at].sum()
    for at, move in reversed(list(enumerate(moves))):
        after = move @ (after * said[at + 1]) @ move.T
        after /= after.sum()
        belief[at] *= after
    return np.reshape(belief, (len(belief), -1))


@lru_cache(256)
def _move(step_s: float) -> Array:
    """From each cell of an axis to each."""
    kept = np.exp(-max(step_s, 0.5) / DRIFT_S)
    belief = np.exp(-np.square(_AXIS - kept * _AXIS[:, None]) / (2 - 2 * kept**2)) + _JUMP
    return np.asarray(belief / belief.sum(axis=1, keepdims=True))


def _peaks(belief: Array) -> Array:
    """The middle of each knot's highest hill, and not a mean of several."""
    near = belief * (np.abs(_GRID - _GRID[belief.argmax(axis=1), None]) < 2.5 * CELL)
    return np.asarray((near @ _GRID.real + 1j * (near @ _GRID.imag)) / near.sum(axis=1))
