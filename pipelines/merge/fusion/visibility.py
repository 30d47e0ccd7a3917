"""Could this pass have seen it? One rule answers that for merging, `diff` and the audit."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.vectors import pairs_within
from ...mapping.altitudes import on_other_levels
from ...mapping.steps import STEP_M
from ...types import Array, Doubt
from .aligning import Aligned
from .landmarks import Landmarks
from .records import Drive

DOUBTS = (None, Doubt.RARE, Doubt.GONE)
_SAME_WAY = math.cos(math.radians(45))
_ABREAST_M = 0.6 * STEP_M
_SAME_ROAD_M = 5.0
_MOST_SLACK_M = 3.0  # So much of a pass's GPS error may be left after alignment.
_SEEN_FROM = (4, 1)  # A pass must have been at both of these numbers of steps before a sign.
_BEYOND_M = 1.0  # A line is taken to be visible this much further aside than it was seen from.
_LEAST_MISSES = 3
_LEAST_SHARE = 1 / 3
_BY_CHANCE = 0.02


def passings(
    steps: Array,
    place: Array,
    heading: Array,
    reach_m: Array | float,
    lead_m: float = 0.0,
    slack: bool = False,
) -> tuple[Array, Array]:
    """Returns pairs of a place's number and a step at which a pass drove by it with a picture.

    The place lay `lead_m` ahead and within `reach_m` aside, and the pass went the way of `heading`,
    unless that is zero. With `slack`, the reach grows with the pass's GPS error.
    """
    steps, reach_m = steps[~steps["is_blind"]], np.broadcast_to(reach_m, len(place))
    far_m = math.hypot(lead_m + _ABREAST_M, reach_m.max(initial=0) + _MOST_SLACK_M * slack)
    at, step = pairs_within(place, steps["place"], far_m)
    way = steps["heading"][step]
    offset = (place[at] - steps["place"][step]) * way.conj()
    aside_m = reach_m[at] + np.minimum(steps["sigma_m"] / 2, _MOST_SLACK_M)[step] * slack
    fits = (np.abs(offset.real - lead_m) < _ABREAST_M) & (np.abs(offset.imag) < aside_m)
    fits &= (heading[at] == 0) | ((way * heading[at].conj()).real > _SAME_WAY)
    return at[fits], steps[step[fits]]


@dataclass(frozen=True)
class Tally:
    """For each landmark."""

    passes: Array
    misses: Array
    doubt: Array  # in DOUBTS


class Visibility:
    """Each pair of a landmark and a drive is one number, of which `_stride` parts the two."""

    def __init__(self, tile: Aligned, known: Landmarks) -> None:
        self._tile, self._known, self._keys = tile, known, np.array(sorted(tile.scene.drives))
        self._stride, self._starts_s = len(self._keys), self._of_drives(lambda one: one.start_s)
        self._steps = tile.scene.way.copy()
        self._steps["place"] += tile.shifts
        self.rows = np.flatnonzero(~tile.scene.is_control(known.rows["drive"]))
        self._saw = self._pairs(known.of[self.rows], known.rows["drive"][self.rows])

    def tally(self, among: Callable[[Array], Array] = np.isfinite) -> Tally:
        """Counts only the drives whose numbers pass the test."""
        count = len(self._known.marks)
        (seen, seen_s), (missed, missed_s) = (self._split(own, among) for own in self._verdicts)
        first_s, last_s = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(first_s, seen, seen_s)
        np.maximum.at(last_s, seen, seen_s)
        after_first, after_last = (missed[missed_s > own[missed]] for own in (first_s, last_s))
        passes, misses, since, later = (
            np.bincount(own, minlength=count) for own in (seen, missed, after_first, after_last)
        )
        # Drives from before a sign was put up count only against one that was seen just once.
        against = np.where(passes > 1, since, misses)
        is_rare = (against >= _LEAST_MISSES) & (passes < _LEAST_SHARE * (passes + against))
        between = np.maximum(since - later, 0)
        missed_share = (between + 1) / (passes + between + 2)
        is_gone = (later >= _LEAST_MISSES) & (missed_share**later < _BY_CHANCE) & (passes > 1)
        return Tally(passes, misses, np.where(is_gone, 2, is_rare))

    @cached_property
    def _verdicts(self) -> tuple[Array, Array]:
        is_lines = self._known is self._tile.stations
        could = self._beside_lines() if is_lines else self._before_points()
        mark, drive = np.divmod(could, self._stride)
        kinds = self._tile.scene.kinds
        looked = self._of_drives(lambda one: [kind in one.kinds for kind in kinds])
        could = could[looked[drive, self._known.marks["kind"][mark]].astype(bool)]
        return self._saw, np.setdiff1d(could, self._saw, assume_unique=True)

    def _before_points(self) -> Array:
        """Returns those that came the same way as the first drive that saw it."""
        rows, legs = self._known.rows[self.rows], self._steps["leg"]
        is_driven = self._steps["heading"][rows["step"]] != 0
        mark, first = np.unique(self._known.of[self.rows][is_driven], return_index=True)
        step, found = rows["step"][is_driven][first], []
        for before in _SEEN_FROM:
            views = self._steps[np.maximum(step - before, np.searchsorted(legs, legs[step]))]
            place, heading = views["place"], views["heading"]
            at, near = passings(self._steps, place, heading, _SAME_ROAD_M, slack=True)
            is_level = ~on_other_levels(views[at], near)
            found.append(self._pairs(mark[at][is_level], near["drive"][is_level]))
        return np.intersect1d(found[0], found[1], assume_unique=True)

    def _beside_lines(self) -> Array:
        """Returns those that went along it, either way, as near as one that saw it."""
        marks, reach_m = self._known.marks, np.zeros(len(self._known.marks))
        np.maximum.at(reach_m, self._known.of, np.abs(self._known.rows["aside_m"]))
        reach_m = np.minimum(reach_m + _BEYOND_M, 2 * _SAME_ROAD_M)
        at, near = passings(self._steps, marks["place"], np.zeros(len(marks)), reach_m)
        along = np.abs((near["heading"] * marks["direction"][at].conj()).real) > _SAME_WAY
        along &= ~on_other_levels(self._steps[marks["step"][at]], near)
        return self._pairs(at[along], near["drive"][along])

    def _pairs(self, marks: Array, drives: Array) -> Array:
        return np.unique(marks * self._stride + np.searchsorted(self._keys, drives))

    def _split(self, pairs: Array, among: Callable[[Array], Array]) -> tuple[Array, Array]:
        mark, drive = np.divmod(pairs, self._stride)
        kept = among(self._keys)[drive]
        return mark[kept], self._starts_s[drive[kept]]

    def _of_drives(self, value: Callable[[Drive], object]) -> Array:
        return np.array([value(self._tile.scene.drives[key]) for key in self._keys.tolist()])
