"""Where the passes went, and from which step of theirs each thing was seen."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..geometry.outlines import point_on
from ..geometry.vectors import as_pairs, from_bearing, pairs_within, places, sampled, tree
from ..mapping.altitudes import can_tell_levels, on_other_levels
from ..mapping.steps import STEP_M, apart, steps_of
from ..types import Array, Change, Element
from .chart import Chart

SAME_WAY = 0.7  # It is the cosine of 45 degrees.
SIGHT_M = 80.0
_BESIDE_M = 25.0  # What another pass saw, or a person added, must lie this near.
_BREAK_M = 3 * STEP_M
_JOINT_M = 0.5
_TURNED_BACK = -0.5
_CHUNK = 5000
# These weigh a difference of headings, as unit vectors, and of times against a distance.
_HEADING_M = 12.0
_METRES_A_SECOND = 0.1
_SIDE_SAMPLE = 500
_SIDE_LEAD = 3  # One side must have so many more signs, and twice as many, to be the kerb's.


class Spots(NamedTuple):
    """Places that were seen from a pass."""

    place: Array
    heading: Array  # of the traffic that each is for, or zero
    drive: Array  # It is 0 where any pass will do, and -1 for what none saw.
    time_s: Array

    @classmethod
    def anywhen(cls, place: Array, heading: Array) -> "Spots":
        return cls(place, heading, np.zeros(len(place), int), np.zeros(len(place)))

    @classmethod
    def of_points(cls, chart: Chart, elements: Sequence[Element]) -> "Spots":
        """Takes any that have a position. A line or an area counts as its middle."""
        lon_lat = np.reshape([point_on(one) for one in elements], (-1, 2))
        facts = [(one.facing_deg, one.pass_fid, one.last_s) for one in elements]
        facing_deg, drive, time_s = np.array(facts, float).reshape(-1, 3).T
        drive = np.nan_to_num(drive * np.isfinite(time_s)).astype(int)
        drive[[one.change in (Change.MISSING, Change.NOT_DRIVEN) for one in elements]] = -1
        return cls(places(chart, lon_lat), -from_bearing(facing_deg), drive, np.nan_to_num(time_s))

    @classmethod
    def of_lines(
        cls, chart: Chart, lines: Sequence[Element], step_m: float = STEP_M
    ) -> tuple["Spots", Array]:
        """Returns even samples, and the number of each one's line."""
        line, _, share, lon_lat = sampled([one.points for one in lines], step_m)
        facts = [(one.pass_fid, one.first_s, one.last_s, one.passes) for one in lines]
        drive, first_s, last_s, passes = np.array(facts, float).reshape(-1, 4)[line].T
        time_s = first_s + share * (last_s - first_s)
        # No one pass saw the whole of a merged line.
        drive = np.nan_to_num(drive * (np.isfinite(time_s) & np.isnan(passes))).astype(int)
        nowhere = np.zeros(len(line), complex)
        return cls(places(chart, lon_lat), nowhere, drive, np.nan_to_num(time_s)), line


class Drives:
    """`steps` are those of all passes, in legs: unbroken stretches that don't turn back."""

    def __init__(self, chart: Chart, paths: Sequence[Element]) -> None:
        """Takes the tracks and the gaps."""
        placed = (one for one in paths if one.lon_lat is not None)
        steps = steps_of(chart, [(one.pass_fid or 0, one) for one in placed])
        steps = steps[np.abs(np.diff(apart(steps), prepend=np.inf)) > _JOINT_M]
        strides_m = np.abs(np.diff(apart(steps), prepend=np.inf))
        turns = (steps["heading"] * np.roll(steps["heading"], 1).conj()).real
        is_first = (strides_m > _BREAK_M) | (turns < _TURNED_BACK)
        steps["leg"] = np.cumsum(is_first) - 1
        self.chart, self.steps = chart, steps
        self.travelled_m = np.cumsum(np.where(is_first, 10 * SIGHT_M, strides_m))
        starts = [*np.flatnonzero(is_first).tolist(), len(steps)]
        self.legs = list(map(range, starts, starts[1:]))
        self._trees: dict[tuple[bool, bool], Any] = {}

    @cached_property
    def is_seeing(self) -> Array:
        return np.asarray(~self.steps["is_blind"])

    def abreast(self, spots: Spots) -> Array:
        """Returns the step that each was passed at, or -1 if no pass came near."""
        found = np.full(len(spots.place), -1)
        for is_own in (True, False):
            for has_heading in (True, False):
                is_due = (found < 0) & ((spots.heading != 0) == has_heading)
                if len(at := np.flatnonzero(is_due & (spots.drive >= is_own))):
                    found[at] = self._nearest(Spots(*(c[at] for c in spots)), is_own, has_heading)
        return found

    def passings(self, place: Array, heading: Array, reach_m: float) -> tuple[Array, Array, Array]:
        """Returns each time that a pass went by a place, the way of its heading if it has one.

        They are the place's number, the step, and the offset from that: ahead + 1j * left.
        """
        at, step = pairs_within(place, self.steps["place"], reach_m)
        way = self.steps["heading"][step]
        fits = (heading[at] == 0) | ((way * heading[at].conj()).real > SAME_WAY)
        at, step, way = at[fits], step[fits], way[fits]
        offset = (place[at] - self.steps["place"][step]) * way.conj()
        passing = np.cumsum((np.diff(at, prepend=-1) != 0) | (np.diff(step, prepend=-2) != 1))
        order = np.lexsort((np.abs(offset), passing))
        nearest = order[np.diff(passing[order], prepend=0) > 0]
        return at[nearest], step[nearest], offset[nearest]

    def went_by(self, spots: Spots, reach_m: float) -> tuple[Array, Array, Array]:
        """As `passings`, less those on another level than the pass that saw it."""
        at, step, offset = self.passings(spots.place, spots.heading, reach_m)
        fits = self.is_level(self.abreast(spots)[at], step)
        return at[fits], step[fits], offset[fits]

    def is_level(self, ours: Array, theirs: Array) -> Array:
        """Takes pairs of steps. It is true where either is -1, or the receivers can't tell."""
        if not self.has_levels:
            return np.ones(len(ours), bool)
        is_apart = on_other_levels(self.steps[ours], self.steps[theirs])
        return np.asarray(~is_apart | (ours < 0) | (theirs < 0))

    @cached_property
    def has_levels(self) -> bool:
        return bool(can_tell_levels(self.steps).any())

    def near(self, place: Array, reach_m: float) -> Iterator[tuple[Array, Array, Array]]:
        """Yields steps, the places within reach of them, and the offsets, a part at a time."""
        for first in range(0, len(self.steps), _CHUNK):
            own = self.steps[first : first + _CHUNK]
            step, at = pairs_within(own["place"], place, reach_m)
            yield first + step, at, (place[at] - own["place"][step]) * own["heading"][step].conj()

    def kerb_side(self, signs: Sequence[Element]) -> int:
        """Returns 1 if most signs stand to the left of their traffic, -1 if right, or else 0."""
        faced = [one for one in signs if one.facing_deg is not None and one.lon_lat is not None]
        spots = Spots.of_points(self.chart, faced[:: len(faced) // _SIDE_SAMPLE + 1])
        is_passed = (step := self.abreast(spots)) >= 0
        own = self.steps[step[is_passed]]
        left_m = ((spots.place[is_passed] - own["place"]) * own["heading"].conj()).imag
        fewer, more = sorted([np.count_nonzero(left_m > 0), np.count_nonzero(left_m < 0)])
        return int(np.sign(np.median(left_m))) if more >= max(fewer + _SIDE_LEAD, 2 * fewer) else 0

    def shift(self, left_m: Array) -> None:
        """Moves each step sideways."""
        self.steps["place"] += 1j * left_m * self.steps["heading"]
        self._trees.clear()

    def _nearest(self, spots: Spots, is_own: bool, has_heading: bool) -> Array:
        def rows(place: Array, heading: Array, drive: Array, time_s: Array) -> Array:
            columns = [as_pairs(place), *[as_pairs(_HEADING_M * heading)] * has_heading]
            whose = [10 * SIGHT_M * drive, _METRES_A_SECOND * time_s]
            return np.column_stack(columns + whose * is_own)

        if (key := (is_own, has_heading)) not in self._trees:
            self._trees[key] = tree(rows(*(self.steps[name] for name in Spots._fields)))
        reach_m = SIGHT_M if is_own else _BESIDE_M
        found = self._trees[key].query(rows(*spots), distance_upper_bound=reach_m)[1]
        return np.where(found < len(self.steps), found, -1)
