"""Which road each step of a drive was on: a hidden Markov model, after Newson and Krumm (2009).

Costs are negative log likelihoods. A receiver's error drifts slowly, so one step's distance counts
for little, and a change of road for much. Centrelines often have no topology, so two are joined
wherever they touch or cross.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from ..geometry.vectors import as_pairs
from ..mapping.steps import STEP_M
from ..types import Array
from .drives import Drives
from .network import Feet, Network

MATCH = np.dtype(
    [
        ("line", int),  # It is -1 off the network.
        ("chain_m", float),
        ("sense", int),  # It is 1 as the line is drawn, and -1 against that.
        ("left_m", float),  # of the line, as the vehicle goes
        ("is_divided", bool),  # Another line of the same name runs beside it.
    ]
)
_WIDEST_M = 14.0  # A lane may lie this far from its road's centreline.
_REACH_SIGMAS = 2.0
_MOST_SIGMA_M = 10.0
# These are the costs of one step.
_OFF = 2.0
_ASKEW = 7.0  # It is multiplied by one less the cosine.
_OVERSHOOT_M = 8.0
_WRONG_WAY = 1.0
_OFFSIDE_TWIN = 0.5
_AGAINST_DRAWING = 0.02  # Carriageways are mostly drawn the way that they are driven.
# These are the costs from one step to the next.
_TURNING = 0.5
_LEAVING = 8.0
_JUMPING = 16.0
_SWERVE_M = 4.0
_MOST_SWERVE = 3.0
_TOUCHING_M = 3.0
_SHORT_LINK_M = 2.5 * STEP_M  # No step may fall on a line that is shorter.
_AROUND_M = np.linspace(-24, 24, 7)
_PARALLEL = 0.9
_TWINS_M = 4.0
_FEWEST_CONCURRENT = 4  # steps
_MOST_CANDIDATES = 6
_CHUNK = 20_000


class Run(NamedTuple):
    """Steps that follow one line in one direction, and the part of it that they cover."""

    line: int
    sense: int
    steps: slice
    from_m: float  # It is the lesser chainage.
    to_m: float
    chain_m: Array  # of each step


def matched(network: Network, drives: Drives, kerb_side: int) -> Array:
    """Returns a MATCH for each step. `kerb_side` is 1 for the left, -1 for the right, or 0."""
    starts = range(0, len(drives.steps), _CHUNK)
    parts = (_matched(network, drives.steps[at : at + _CHUNK], kerb_side) for at in starts)
    return np.concatenate([np.empty(0, MATCH), *parts])


def runs_of(network: Network, drives: Drives, match: Array) -> list[Run]:
    """Each reaches the junction at which the next takes over."""
    legs, chain_m = drives.steps["leg"], match["chain_m"]
    changes = np.diff([legs, match["line"], match["sense"]], prepend=-2).any(axis=0)
    firsts = np.flatnonzero(changes | (np.abs(np.diff(chain_m, prepend=0)) > _AROUND_M[-1] * 2))
    lasts = np.append(firsts[1:], len(match))[: len(firsts)] - 1
    is_on = match["line"][firsts] >= 0
    firsts, lasts = firsts[is_on], lasts[is_on]
    starts_m, ends_m = chain_m[firsts], chain_m[lasts]
    joint = np.flatnonzero((firsts[1:] == lasts[:-1] + 1) & (legs[firsts[1:]] == legs[lasts[:-1]]))
    exits, entries = network.place(ends_m[joint]), network.place(starts_m[joint + 1])
    ends_m[joint] = network.projected(entries, ends_m[joint]).chain_m
    starts_m[joint + 1] = network.projected(exits, starts_m[joint + 1]).chain_m
    runs = []
    for first, last, *both_m in zip(firsts.tolist(), lasts.tolist(), starts_m, ends_m, strict=True):
        own, reached_m = match[first], np.append(chain_m[first : last + 1], both_m)
        span_m = float(reached_m.min()), float(reached_m.max())
        steps = slice(first, last + 1)
        runs.append(Run(int(own["line"]), int(own["sense"]), steps, *span_m, chain_m[steps]))
    gaps = network.place(ends_m[joint]), network.place(starts_m[joint + 1])
    return [*runs, *_links(network, *gaps, lasts[joint]), *_concurrent(network, drives, match)]


def _links(network: Network, exits: Array, entries: Array, steps: Array) -> Iterator[Run]:
    """Yields the short lines that lie between one run and the next."""
    at = np.flatnonzero(np.abs(entries - exits) > _TOUCHING_M / 2)
    feet = network.feet((exits[at] + entries[at]) / 2, _TOUCHING_M / 2)
    along = ((entries - exits)[at[feet.at]] * feet.tangent.conj()).real
    lengths_m = network.last_m[feet.line] - network.first_m[feet.line]
    for one in np.flatnonzero((lengths_m < _SHORT_LINK_M) & (np.abs(along) > lengths_m / 2)):
        line, step = int(feet.line[one]), int(steps[at[feet.at[one]]])
        span_m = float(network.first_m[line]), float(network.last_m[line])
        yield Run(
            line,
            int(np.sign(along[one])),
            slice(step, step + 1),
            *span_m,
            feet.chain_m[one : one + 1],
        )


def _concurrent(network: Network, drives: Drives, match: Array) -> Iterator[Run]:
    """Yields runs on the other lines that are drawn over those that were driven."""
    on = np.flatnonzero(match["line"] >= 0)
    for chunk in np.split(on, range(_CHUNK, len(on), _CHUNK)):
        feet = network.coincident(match["chain_m"][chunk])
        feet = feet.only(np.flatnonzero(feet.line != match["line"][chunk[feet.at]]))
        feet = feet.only(np.lexsort((feet.at, feet.line)))
        step = chunk[feet.at]
        sense = np.sign((drives.steps["heading"][step] * feet.tangent.conj()).real).astype(int)
        keys = [feet.line, sense, step - np.arange(len(step)), drives.steps["leg"][step]]
        for own in np.split(np.arange(len(step)), np.flatnonzero(np.diff(keys).any(axis=0)) + 1):
            if len(own) >= _FEWEST_CONCURRENT:
                line, chain_m = int(feet.line[own[0]]), feet.chain_m[own]
                ends_m = np.array([chain_m.min() - STEP_M, chain_m.max() + STEP_M])
                from_m, to_m = network.clipped(ends_m, np.array(line)).tolist()
                steps = slice(int(step[own[0]]), int(step[own[-1]]) + 1)
                yield Run(line, int(sense[own[0]]), steps, from_m, to_m, chain_m)


def _matched(network: Network, steps: Array, kerb_side: int) -> Array:
    reach_m = _WIDEST_M + _REACH_SIGMAS * np.minimum(steps["sigma_m"], _MOST_SIGMA_M)
    feet = network.feet(steps["place"], float(reach_m.max()))
    cosine = (steps["heading"][feet.at] * feet.tangent.conj()).real
    sense, overshoot_m = np.where(cosine < 0, -1, 1), network.overshoot_m(feet)
    costs = _OFF * np.square(np.abs(feet.offset) / reach_m[feet.at])
    costs += _ASKEW * (1 - np.abs(cosine)) + np.square(overshoot_m / _OVERSHOOT_M)
    costs += _WRONG_WAY * (network.one_way[feet.line] * sense < 0) + _AGAINST_DRAWING * (sense < 0)
    left_m = feet.offset.imag * sense
    is_beside = (np.abs(cosine) > _PARALLEL) & (overshoot_m == 0)
    has_twin = _twins(network, feet, left_m, is_beside)
    if kerb_side:
        costs += _OFFSIDE_TWIN * has_twin[kerb_side] * (network.one_way[feet.line] == 0)
    order = np.lexsort((costs, feet.at))
    rank = np.arange(len(order)) - np.searchsorted(feet.at, feet.at)
    kept = order[(rank < _MOST_CANDIDATES) & (costs[order] < _OFF + _ASKEW / 2)]
    path = _likeliest(network, steps, feet.only(kept), costs[kept])
    match, at = np.zeros(len(steps), MATCH), np.flatnonzero(path >= 0)
    match["line"], chosen = -1, kept[path[at]]
    columns = feet.line, feet.chain_m, sense, left_m, has_twin[1] | has_twin[-1]
    for name, column in zip(MATCH.names or (), columns, strict=True):
        match[name][at] = column[chosen]
    return match


def _twins(network: Network, feet: Feet, left_m: Array, is_beside: Array) -> dict[int, Array]:
    """Says of each line whether another of its name runs to its left (1), or to its right (-1)."""
    label = network.label[feet.line] * is_beside
    _, group = np.unique(feet.at * (network.label.max() + 1) + label, return_inverse=True)
    least_m, most_m = np.full(len(group), np.inf), np.full(len(group), -np.inf)
    np.minimum.at(least_m, group, left_m)
    np.maximum.at(most_m, group, left_m)
    apart_m = {1: left_m - least_m[group], -1: most_m[group] - left_m}
    return {side: (label > 0) & (own_m > _TWINS_M) for side, own_m in apart_m.items()}


def _likeliest(network: Network, steps: Array, feet: Feet, costs: Array) -> Array:
    """It is Viterbi's algorithm. Returns a candidate for each step, or -1 for none."""
    starts = np.searchsorted(feet.at, np.arange(len(steps) + 1))
    is_first = np.diff(steps["leg"], prepend=-1) != 0
    # Each candidate has a move from each of the step before.
    counts = np.append(0, np.diff(starts)[:-1])[feet.at] * ~is_first[feet.at]
    after = np.repeat(np.arange(len(counts)), counts)
    before = np.arange(len(after)) - np.repeat(np.cumsum(counts) - starts[feet.at], counts)
    moves = iter(_moves(network, feet, before, after).tolist())
    own, bounds = costs.tolist(), starts.tolist()
    totals, came_from = [0.0] * len(own), [-1] * len(own)
    off, off_from, earlier = 0.0, [], range(0)
    for step, begins in enumerate(is_first.tolist()):
        best = min(earlier, key=totals.__getitem__, default=-1)
        leaving = 0.0 if begins else _LEAVING
        left = totals[best] + leaving if earlier else np.inf
        entry, origin = (left, best) if begins and left < off else (off + leaving, -1)
        for at in (now := range(bounds[step], bounds[step + 1])):
            least, came_from[at] = entry, origin
            for other in () if begins else earlier:
                if (total := totals[other] + next(moves)) < least:
                    least, came_from[at] = total, other
            totals[at] = least + own[at]
        off_from.append(best if left < off else -1)
        off, earlier = min(off, left) + _OFF, now
    best = min(earlier, key=totals.__getitem__, default=-1)
    path = [best if earlier and totals[best] < off else -1]
    for step in range(len(steps) - 1, 0, -1):
        path.append(off_from[step] if path[-1] < 0 else came_from[path[-1]])
    return np.array(path[::-1])


def _moves(network: Network, feet: Feet, before: Array, after: Array) -> Array:
    """Returns the cost of each move from one step's candidate to the next's."""
    errors = feet.offset * feet.tangent
    costs = np.minimum(np.square(np.abs(errors[after] - errors[before]) / _SWERVE_M), _MOST_SWERVE)
    turns = np.flatnonzero(np.abs(feet.chain_m[after] - feet.chain_m[before]) > 2 * _AROUND_M[-1])
    needed, which = np.unique([before[turns], after[turns]], return_inverse=True)
    around_m = network.clipped(feet.chain_m[needed, None] + _AROUND_M, feet.line[needed, None])
    nearby = shapely.linestrings(as_pairs(network.place(around_m)))
    gaps_m = shapely.distance(*nearby[which.reshape(2, -1)])
    # Two lines that end at a short link are as good as joined.
    is_end = network.overshoot_m(feet) > 0
    most_m = np.where(is_end[before[turns]] | is_end[after[turns]], _SHORT_LINK_M / 2, _TOUCHING_M)
    costs[turns] += np.where(gaps_m < most_m, _TURNING, _JUMPING)
    return np.asarray(costs)
