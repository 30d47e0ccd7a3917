"""Which drives saw each landmark, and which could have and didn't."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...geometry.vectors import pairs_within
from ...types import Array
from .aligning import Aligned
from .landmarks import Landmarks
from .paths import STEP_M
from .records import Drive

_SAME_ROAD_M, _MOST_SLACK_M, _SAME_WAY = 5.0, 3.0, math.cos(math.radians(35))
_SEEN_FROM = (4, 1)  # steps before a sign; a drive must have been at both
_BEYOND_M = 1.0  # further aside than any drive saw a line from
_LEAST_MISSES, _LEAST_SHARE, _BY_CHANCE = 3, 1 / 3, 0.02
DOUBTS = _, RARE, GONE = None, "seen by few of the passes", "not seen by the latest passes"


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
        """Of the drives whose numbers pass the test."""
        count = len(self._known.marks)
        (seen, seen_s), (missed, missed_s) = (self._split(own, among) for own in self._verdicts)
        first_s, last_s = np.full(count, np.inf), np.full(count, -np.inf)
        np.minimum.at(first_s, seen, seen_s)
        np.maximum.at(last_s, seen, seen_s)
        passes, misses, since, later = (
            np.bincount(own, minlength=count)
            for own in (
                seen,
                missed,
                missed[missed_s > first_s[missed]],
                missed[missed_s > last_s[missed]],
            )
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
        """Those that came the same way as the first drive that saw it."""
        rows, legs = self._known.rows[self.rows], self._steps["leg"]
        is_driven = self._steps["heading"][rows["step"]] != 0
        mark, first = np.unique(self._known.of[self.rows][is_driven], return_index=True)
        step, found = rows["step"][is_driven][first], []
        for before in _SEEN_FROM:
            probes = self._steps[np.maximum(step - before, np.searchsorted(legs, legs[step]))]
            at, near = self._near(probes["place"], _SAME_ROAD_M + _MOST_SLACK_M)
            slack_m = np.minimum(near["sigma_m"] / 2, _MOST_SLACK_M)
            fits = np.abs(near["place"] - probes["place"][at]) < _SAME_ROAD_M + slack_m
            fits &= (near["heading"] * probes["heading"][at].conj()).real > _SAME_WAY
            found.append(self._pairs(mark[at[fits]], near["drive"][fits]))
        return np.intersect1d(found[0], found[1], assume_unique=True)

    def _beside_lines(self) -> Array:
        """Those that went along it, either way, as near as one that saw it."""
        marks, reach_m = self._known.marks, np.zeros(len(self._known.marks))
        np.maximum.at(reach_m, self._known.of, np.abs(self._known.rows["aside_m"]))
        reach_m = np.minimum(reach_m + _BEYOND_M, 2 * _SAME_ROAD_M)
        at, near = self._near(marks["place"], math.hypot(reach_m.max(initial=0), STEP_M / 2))
        ahead = marks["direction"][at].conj()
        apart = (near["place"] - marks["place"][at]) * ahead
        fits = (np.abs(apart.imag) < reach_m[at]) & (np.abs(apart.real) < 0.6 * STEP_M)
        fits &= np.abs((near["heading"] * ahead).real) > _SAME_WAY
        return self._pairs(at[fits], near["drive"][fits])

    def _near(self, places: Array, reach_m: float) -> tuple[Array, Array]:
        steps = self._steps[~self._steps["is_blind"]]
        at, step = pairs_within(places, steps["place"], reach_m)
        return at, steps[step]

    def _pairs(self, marks: Array, drives: Array) -> Array:
        return np.unique(marks * self._stride + np.searchsorted(self._keys, drives))

    def _split(self, pairs: Array, among: Callable[[Array], Array]) -> tuple[Array, Array]:
        mark, drive = np.divmod(pairs, self._stride)
        kept = among(self._keys)[drive]
        return mark[kept], self._starts_s[drive[kept]]

    def _of_drives(self, value: Callable[[Drive], object]) -> Array:
        return np.array([value(self._tile.scene.drives[key]) for key in self._keys.tolist()])
