"""What the legs so far have seen, and which of it the next leg sees again.

A landmark starts as a copy of the row that first showed it, and is then the mean of its rows.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.lib.recfunctions import repack_fields
from scipy.optimize import linear_sum_assignment

from ...geometry.vectors import pairs_within, sums, unit
from ...mapping.altitudes import on_other_levels
from ...mapping.matching import LEAST_RATIO, Appearance, appearance_ratio, position_ratio, tail
from ...types import Array

_LINE_SPACING_M = 4.5  # It sets how often an unrelated line lies nearby.
_OTHER_LOOK = 0.35
_OTHER_SIDE = 0.1
_REJECTED = 0.3
_PARALLEL = math.cos(math.radians(20))
_LINE_GATE_M = 1.2
_EDGE_GATE_M = 2.0
_POINT_GATE_M = 8.0
_TWO_LANES_M = 2.0
_SAME_PASSING_S = 15.0


@dataclass(frozen=True)
class Pairs:
    """Rows, in order, with the landmarks that they may show."""

    row: Array
    mark: Array
    apart: Array
    variance: Array
    likeness: Array  # the likelihood ratio from all but their places
    across: Array | None = None  # of lines: the one direction in which they can be apart

    def ratios(self, shifts: Array, slack_m: float) -> Array:
        """Returns the likelihood ratio of each pair, with the row moved by each shift."""
        variance = (self.variance + slack_m**2).astype(np.float32)[:, None]
        likeness = self.likeness.astype(np.float32)[:, None]
        if self.across is None:
            apart_m = np.abs((self.apart[:, None] + shifts).astype(np.complex64))
            return np.asarray(likeness * position_ratio(np.square(apart_m) / variance, variance))
        moves = np.array([shifts.real, shifts.imag, np.ones(len(shifts))], np.float32)
        lateral = np.array([self.across.real, self.across.imag, self.aside_m], np.float32).T
        peak = likeness * _LINE_SPACING_M / np.sqrt(2 * math.pi * variance)
        return np.asarray(peak * tail(np.square(lateral / np.sqrt(variance) @ moves)))

    @property
    def aside_m(self) -> Array:
        assert self.across is not None
        return np.asarray((self.apart * self.across.conj()).real)


class Landmarks(ABC):
    """`of` is each row's landmark, once it has been absorbed."""

    def __init__(self, rows: Array, way: Array) -> None:
        self.rows, self.of, self.way = rows, np.full(len(rows), -1), way
        self._marks, self._weights, self._count = rows.copy(), np.zeros(len(rows)), 0
        self._levels = repack_fields(way[["altitude_m", "sigma_m"]])
        legs = way["leg"][rows["step"]]
        self._by_leg = np.lexsort((rows["step"], legs))
        self._starts = np.searchsorted(legs[self._by_leg], np.arange(way["leg"][-1] + 2))

    @property
    def marks(self) -> Array:
        return self._marks[: self._count]

    def in_leg(self, leg: int) -> Array:
        """Indices of rows, in the order that they were passed."""
        return self._by_leg[self._starts[leg] : self._starts[leg + 1]]

    def absorb(self, leg: int, shifts: Array, slack_m: float) -> None:
        """`shifts` has one for each step of the way."""
        if not len(chosen := self.in_leg(leg)):
            return
        rows = self.rows[chosen]
        rows["place"] += shifts[rows["step"]]
        pairs = self.pairs(rows, 0)
        taken = self._matched(pairs, pairs.ratios(np.zeros(1), slack_m)[:, 0])
        row, mark = pairs.row[taken], pairs.mark[taken]
        self.of[chosen[row]], weights = mark, rows["sigma_m"] ** -2
        np.add.at(self._weights, mark, weights[row])
        self._refine(pairs, taken, rows[row], weights[row] / self._weights[mark])
        new = np.flatnonzero(self.of[chosen] < 0)
        self.of[chosen[new]] = at = self._count + np.arange(len(new))
        self._marks[at], self._weights[at] = rows[new], weights[new]
        self._count += len(new)

    def move(self, places: Array) -> None:
        """To the mean of their rows, which are now at these places."""
        weights, marks = self.rows["sigma_m"] ** -2, self.marks
        moves = weights * self.residuals(places)
        marks["place"] += sums(self.of, moves, len(marks)) / self._weights[: len(marks)]

    @abstractmethod
    def pairs(self, rows: Array, doubt_m: float) -> Pairs:
        """For rows that may be so far from where they belong."""

    @abstractmethod
    def residuals(self, places: Array) -> Array:
        """From its landmark to each row, in the directions that count."""

    @abstractmethod
    def _matched(self, pairs: Pairs, ratios: Array) -> Array: ...

    @abstractmethod
    def _refine(self, pairs: Pairs, taken: Array, rows: Array, shares: Array) -> None: ...

    def _near(self, rows: Array, reach_m: float) -> tuple[Array, Array, Array]:
        """Indices of rows and of marks, and their variance. What was just seen is another thing."""
        marks, times_s = self.marks, self.way["time_s"]
        row, mark = pairs_within(rows["place"], marks["place"], reach_m)
        since_s = np.abs(times_s[rows["step"][row]] - times_s[marks["step"][mark]])
        fits = (rows["drive"][row] != marks["drive"][mark]) | (since_s > _SAME_PASSING_S)
        fits &= rows["kind"][row] == marks["kind"][mark]
        fits &= ~on_other_levels(self._levels[rows["step"][row]], self._levels[marks["step"][mark]])
        row, mark = row[fits], mark[fits]
        return row, mark, rows["sigma_m"][row] ** 2 + 1 / self._weights[mark]


class Points(Landmarks):
    """Signs, lights, and shapes that are matched by their middles."""

    def pairs(self, rows: Array, doubt_m: float) -> Pairs:
        row, mark, variance = self._near(rows, doubt_m + _POINT_GATE_M)
        ours, theirs = rows[row], self.marks[mark]
        likeness = appearance_ratio(_appearance(ours), _appearance(theirs))
        likeness *= _REJECTED ** ours["is_rejected"]
        likeness *= ~(_is_added_beside(ours, theirs) | _is_added_beside(theirs, ours))
        return Pairs(row, mark, ours["place"] - theirs["place"], variance, likeness)

    def residuals(self, places: Array) -> Array:
        return np.asarray(places - self.marks["place"][self.of])

    def _matched(self, pairs: Pairs, ratios: Array) -> Array:
        """One to one, so that signs on a pole stay apart."""
        likely = np.flatnonzero(ratios > LEAST_RATIO)
        (rows, row), (marks, mark) = (
            np.unique(own[likely], return_inverse=True) for own in (pairs.row, pairs.mark)
        )
        gains, which = np.zeros((len(rows), len(marks))), np.full((len(rows), len(marks)), -1)
        gains[row, mark], which[row, mark] = np.log(ratios[likely] / LEAST_RATIO), likely
        taken = which[linear_sum_assignment(gains, maximize=True)]
        return np.asarray(taken[taken >= 0])

    def _refine(self, pairs: Pairs, taken: Array, rows: Array, shares: Array) -> None:
        marks = self._marks[at := pairs.mark[taken]]
        for name in ("place", "direction", "height_m", "log_size"):
            known = np.where(np.isnan(marks[name]), rows[name], marks[name])
            marks[name] = known + shares * np.nan_to_num(rows[name] - known)
        marks["direction"] = unit(marks["direction"])
        for name in ("is_added", "is_accepted"):
            marks[name] |= rows[name]
        # A name that is contradicted is dropped, and the next row gives one again.
        differs = (rows["name"] != marks["name"]) & (rows["name"] != 0)
        marks["name"] = np.where(differs, rows["name"] * (marks["name"] == 0), marks["name"])
        self._marks[at] = marks


class Stations(Landmarks):
    """Samples of lines, `step_m` apart. They tell only how far two passes are apart sideways."""

    def __init__(self, rows: Array, way: Array, step_m: float, joins_opposed: bool = True) -> None:
        super().__init__(rows, way)
        self._along_m, self._joins_opposed = 0.65 * step_m, joins_opposed
        self.met_opposed = False

    def pairs(self, rows: Array, doubt_m: float) -> Pairs:
        row, mark, variance = self._near(rows, math.hypot(self._along_m, doubt_m + _EDGE_GATE_M))
        marks = self.marks
        apart = rows["place"][row] - marks["place"][mark]
        turn, across = _between(rows["direction"][row], marks["direction"][mark])
        fits = (np.abs(turn) > _PARALLEL) & (np.abs((apart * across.conj()).imag) < self._along_m)
        self.met_opposed |= bool((turn[fits] < 0).any())
        fits &= (turn > 0) | self._joins_opposed
        row, mark, is_opposed = row[fits], mark[fits], turn[fits] < 0
        ours, theirs = rows["side"][row], marks["side"][mark] * np.where(is_opposed, -1, 1)
        is_edge = rows["is_edge"][row]
        likeness = np.where(rows["name"][row] == marks["name"][mark], 1, _OTHER_LOOK)
        likeness *= np.where(is_opposed & (ours != theirs), _OTHER_SIDE, 1)
        # The inner lines of two carriageways each bound their own; and no two meet in one lane.
        is_head_on = np.abs(rows["aside_m"][row] + marks["aside_m"][mark]) < _TWO_LANES_M
        likeness *= ~((is_opposed | is_edge) & (ours * theirs < 0))
        likeness *= ~(is_opposed & is_head_on & ~is_edge)
        return Pairs(row, mark, apart[fits], variance[fits], likeness, across[fits])

    def residuals(self, places: Array) -> Array:
        ahead = self.marks["direction"][self.of]
        across = _between(self.rows["direction"], ahead)[1]
        aside_m = ((places - self.marks["place"][self.of]) * across.conj()).real
        return np.asarray(aside_m * 1j * ahead)

    def _matched(self, pairs: Pairs, ratios: Array) -> Array:
        gate_m = np.where(self._marks["is_edge"][pairs.mark], _EDGE_GATE_M, _LINE_GATE_M)
        near = np.flatnonzero((np.abs(pairs.aside_m) < gate_m) & (ratios > 0))
        # Of two on one line, the nearer. Of two lines, the likelier and better known.
        merits = ratios[near] * self._weights[pairs.mark[near]] / (1 + np.abs(pairs.apart[near]))
        near = near[np.lexsort((-merits, pairs.row[near]))]
        return np.asarray(near[np.diff(pairs.row[near], prepend=-1) > 0])

    def _refine(self, pairs: Pairs, taken: Array, rows: Array, shares: Array) -> None:
        left = 1j * self._marks["direction"][at := pairs.mark[taken]]
        np.add.at(self._marks["place"], at, shares * pairs.aside_m[taken] * left)


def _is_added_beside(added: Array, other: Array) -> Array:
    """What a person added isn't a sign of another name on its post, nor one that was rejected."""
    is_named = ((added["name"] != 0) & (other["name"] != 0)) | other["is_accepted"]
    differs = is_named & (added["name"] != other["name"])
    return np.asarray(added["is_added"] & (differs | other["is_rejected"]))


def _appearance(rows: Array) -> Appearance:
    facing_deg = np.where(rows["direction"] == 0, np.nan, np.angle(rows["direction"], deg=True))
    size_m = np.exp(rows["log_size"])
    return Appearance(rows["kind"], rows["name"], facing_deg, rows["height_m"], size_m)


def _between(ours: Array, theirs: Array) -> tuple[Array, Array]:
    """The cosine between two lines' directions, and the left of the chord that joins them."""
    turn = (ours * theirs.conj()).real
    return turn, 1j * unit(theirs + np.sign(turn) * ours)
