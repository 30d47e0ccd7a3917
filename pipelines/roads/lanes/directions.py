"""Which way each lane's traffic goes, and the turns that its arrows show.

Passes, markings and a road's being one-way are direct evidence. Where there is none, the
user's centreline may show which line divides the road. Evidence is pooled along each lane, and
where it conflicts the direction stays unknown.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

import numpy as np

from ...geometry.vectors import from_bearing, places
from ...mapping.steps import STEP_M
from ...types import Array, Element
from ..approaches import crossings
from ..drives import SAME_WAY, Drives, Spots
from ..referencing import Referencer
from .bounds import REACH_M
from .sections import Cell, Section, keep_lanes

# These are the columns of a cell's votes.
_WITH = 0
_AGAINST = 1
_BOTH = 2
_IS_LANE = 3
_LIKELY_WITH = 4  # This and the next are the centreline's.
_LIKELY_AGAINST = 5
_COLUMNS = 6
_POOLED = 30  # cells to each side
_LEAST_VOTES = 2.0
_LEAST_SHARE = 0.8
_MARKING_VOTES = 15
_SHORTEST_LEG = 8  # A pass with fewer steps may have been reversing.
_LONGEST_OVERTAKING = 80  # steps
_OWN_STEPS = 3
_TURN_CELLS = (2, 8)  # An arrow holds from so many cells before it to so many after.
_SAME_APPROACH = 14  # cells
# These are the prior odds of each place for the divide.
_DASHED_AMONG_MANY = 0.33
_OUT_OF_SIGHT = 0.5
_MEDIAN = 0.15
_OVERTAKING = 0.05
_LANE_M = 3.3
_MEDIAN_M = (4.0, 3.0)  # They are its middle's distance from the last lane, and its deviation.
# A centreline is off the divide by a little under an open sky, or else by the receiver's error.
_CLOSE_SHARE = 0.3
_CLOSE_M = 0.6
_DRAWING_M = 1.0


class Directions:
    def __init__(self, drives: Drives, sections: Sequence[Section], is_mutcd: bool) -> None:
        self._drives, self._sections, self._is_mutcd = drives, sections, is_mutcd
        self._cells = [cell for section in sections for cell in section.cells]
        self._numbers = {cell: at for at, cell in enumerate(self._cells)}
        self._votes = np.zeros((len(self._cells), _COLUMNS))
        self._votes[:, _IS_LANE] = [not cell.is_doubtful for cell in self._cells]

    def take_passes(self) -> None:
        """A lane goes the way that it was driven, as do those between it and the kerb."""
        steps, is_telling = self._drives.steps, self._telling_steps()
        for section, tells in zip(self._sections, is_telling.tolist(), strict=True):
            if section.driven:
                inner = section.cells[: section.cells.index(section.driven) + tells]
                self._vote(inner, _WITH)
        middles = np.array([cell.middle for cell in self._cells], complex)
        own = np.array([cell.step for cell in self._cells], int)
        counts = np.zeros((len(own), 2))
        for step, at, offset in self._drives.near(middles, STEP_M):
            cosine = (steps["heading"][step] * steps["heading"][own[at]].conj()).real
            fits = (np.abs(offset.real) < STEP_M / 2) & (np.abs(offset.imag) < _LANE_M / 3)
            fits &= is_telling[step] & (np.abs(step - own[at]) > _OWN_STEPS) & (abs(cosine) > 0.9)
            fits &= self._drives.is_level(step, own[at])
            np.add.at(counts, (at[fits], (cosine[fits] < 0).astype(int)), 1)
        self._votes[:, [_WITH, _AGAINST]] += counts
        self._votes[:, _IS_LANE] += counts.sum(axis=1)

    def take_arrows(self, areas: Sequence[Element]) -> None:
        """One whose turn wasn't read may be no arrow. A lane whose arrows differ has no turn."""
        arrows = [one for one in areas if one.kind == "arrow" and one.turn]
        spots = Spots.of_points(self._drives.chart, arrows)
        heading = from_bearing(np.array([one.heading_deg for one in arrows], float))
        shown, nearby = set[Cell](), defaultdict[Cell, set[str | None]](set)
        passings = self._drives.went_by(spots, REACH_M)
        for at, step, offset in zip(*(column.tolist() for column in passings), strict=True):
            cosine = (heading[at] * self._drives.steps["heading"][step].conj()).real
            for cell in self._sections[step].cells:
                if abs(cell.left_m - offset.imag) < cell.width_m / 2 and abs(cosine) > SAME_WAY:
                    self._vote([cell], _WITH if cosine > 0 else _AGAINST, _MARKING_VOTES)
                    self._vote([cell], _IS_LANE, _LEAST_VOTES)
                    before, after = _TURN_CELLS[:: 1 if cosine > 0 else -1]
                    shown.update(_around(cell, before, after))
                    for one in _around(cell, _SAME_APPROACH, _SAME_APPROACH):
                        nearby[one].add(arrows[at].turn)
        for cell in (cell for cell in shown if len(nearby[cell]) == 1):
            (cell.turn,) = nearby[cell]

    def take_stop_lines(self, lines: Sequence[Element]) -> None:
        """One that ends short of the far lanes lies across those that go one way."""
        bars, drives = [one for one in lines if one.kind == "stop_line"], self._drives
        at, place, heading = crossings(drives, bars)
        for number, step in zip(at, drives.abreast(Spots.anywhen(place, heading)), strict=True):
            own = drives.steps[step]
            ends = places(drives.chart, bars[number].points)
            left_m = ((ends - own["place"]) * own["heading"].conj()).imag
            before = (self._sections[n].cells for n in range(step, max(step - _OWN_STEPS, -1), -1))
            cells = next(filter(None, before), [])
            across = [cell for cell in cells if left_m.min() < cell.left_m < left_m.max()]
            if across and across[-1] is not cells[-1]:
                self._vote(across, _WITH, _MARKING_VOTES)

    def take_paint(self) -> None:
        """Yellow divides a road's two directions, and so does a double line outside the MUTCD."""
        is_mutcd = self._is_mutcd
        for section in (one for one in self._sections if one.driven):
            assert section.driven
            cells = section.cells
            for at in range(cells.index(section.driven), len(cells)):
                line, beyond = cells[at].far.line, cells[at + 1 :]
                has_lane_beyond = bool(beyond) and not beyond[0].is_doubtful
                is_yellow = line.colour == "yellow"
                if (is_yellow and (is_mutcd or has_lane_beyond)) or (line.double and not is_mutcd):
                    self._vote(cells[: at + 1], _WITH)
                    if is_yellow and beyond and _is_shared(beyond):
                        self._vote([beyond.pop(0)], _BOTH)
                    self._vote(beyond if has_lane_beyond or line.double else [], _AGAINST)
                    break

    def take_roads(self, referencer: Referencer, kerb_side: int) -> None:
        match, sigmas_m = referencer.match, self._drives.steps["sigma_m"].tolist()
        one_ways = (referencer.network.one_way[match["line"]] * match["sense"]).tolist()
        for step, (line, _, _, left_m, is_divided) in enumerate(match.tolist()):
            if line < 0 or not (section := self._sections[step]).driven:
                continue
            if one_ways[step] > 0:
                self._vote(section.cells, _WITH)
            elif referencer.network.road_of(line).is_two_way and not is_divided:
                odds = np.array(list(_divides(section, -left_m, sigmas_m[step], -kerb_side)))
                numbers = [self._numbers[cell] for cell in section.cells]
                beyond = np.cumsum(odds[::-1])[::-1] / max(odds.sum(), 1e-300)
                if odds.sum() > 1e-4:  # Or else the centreline is of no such road.
                    self._votes[numbers, _LIKELY_WITH] += beyond
                    self._votes[numbers, _LIKELY_AGAINST] += 1 - beyond

    def decide(self) -> None:
        """Sets each cell's `sense`, and drops the shoulders."""
        is_lane = dict[Cell, bool]()
        for chain in {id(cell.chain): cell.chain for cell in self._cells}.values():
            cells = [cell for cell in chain if cell in self._numbers]
            sums = np.cumsum(self._votes[[self._numbers[cell] for cell in cells]], axis=0)
            sums, at = np.vstack([np.zeros(_COLUMNS), sums]), np.arange(len(cells))
            pooled = sums[np.minimum(at + _POOLED + 1, len(cells))] - sums[(at - _POOLED).clip(0)]
            for cell, votes in zip(cells, pooled.tolist(), strict=True):
                cell.sense = _sense(votes, self._is_mutcd)
                is_lane[cell] = votes[_IS_LANE] >= _LEAST_VOTES or not cell.is_doubtful
        for section in self._sections:
            senses = [cell.sense for cell in section.cells]
            # What lies just beyond the divide is the oncoming lane, and no shoulder.
            is_oncoming = [pair == (1, -1) for pair in zip([None, *senses], senses, strict=False)]
            kept = [is_lane[cell] or o for cell, o in zip(section.cells, is_oncoming, strict=True)]
            keep_lanes(section, kept, True)
            for inner, cell in pairwise(section.cells):
                if cell.sense is None and inner.sense == -1:
                    cell.sense = -1

    def _vote(self, cells: Sequence[Cell], column: int, weight: float = 1) -> None:
        for cell in cells:
            self._votes[self._numbers[cell], column] += weight

    def _telling_steps(self) -> Array:
        """A pass tells nothing of its lane while it backs, or overtakes and comes back."""
        is_telling = np.zeros(len(self._sections), bool)
        for leg in (leg for leg in self._drives.legs if len(leg) >= _SHORTEST_LEG):
            is_telling[leg] = True
            driven = [cell for step in leg if (cell := self._sections[step].driven)]
            stays = [list(own) for _, own in groupby(driven, lambda cell: id(cell.chain))]
            moves = ((now[0].step, self._moved(was[-1], now[0])) for was, now in pairwise(stays))
            for (out, first), (back, second) in pairwise(move for move in moves if move[1]):
                if (first, second) == (1, -1) and back - out < _LONGEST_OVERTAKING:
                    is_telling[out:back] = False
        return is_telling

    def _moved(self, before: Cell, now: Cell) -> int:
        """Returns 1 for a change of lane away from the kerb, -1 towards it, and 0 for neither."""
        cells = self._sections[now.step].cells
        earlier = next((at for at, cell in enumerate(cells) if cell.chain is before.chain), None)
        return 0 if earlier is None else int(np.sign(cells.index(now) - earlier))


def _around(cell: Cell, before: int, after: int) -> list[Cell]:
    at = cell.step - cell.chain[0].step
    return cell.chain[max(at - before, 0) : at + after + 1]


def _is_shared(beyond: Sequence[Cell]) -> bool:
    """A lane for turning from both directions has yellow on each side."""
    far = beyond[0].far.line
    return far.colour == "yellow" and (len(beyond) > 1 or bool(far.double))


def _divides(section: Section, centre_m: float, sigma_m: float, outwards: int) -> Iterator[float]:
    """Yields the odds that each cell is the last that goes the way of the track."""
    assert section.driven
    wide_m, cells = math.hypot(sigma_m / math.sqrt(2), _DRAWING_M), section.cells

    def fit(left_m: float) -> float:
        close, wide = (_density(centre_m - left_m, own_m) for own_m in (_CLOSE_M, wide_m))
        return _CLOSE_SHARE * close + (1 - _CLOSE_SHARE) * wide

    is_simple = len(cells) <= 2 and section.has_far_end
    for at, cell in enumerate(cells):
        far = cell.far
        prior = _DASHED_AMONG_MANY if far.is_dashed and not is_simple else 1.0
        if at < cells.index(section.driven):
            yield _OVERTAKING * fit(far.left_m)
        elif at < len(cells) - 1:
            yield prior * fit(far.left_m)
        elif not section.has_far_end:
            yield prior * (fit(far.left_m) + _OUT_OF_SIGHT * fit(far.left_m + outwards * _LANE_M))
        else:
            beyond_m = centre_m - far.left_m - outwards * _MEDIAN_M[0]
            divided = _MEDIAN * _density(beyond_m, math.hypot(wide_m, _MEDIAN_M[1]))
            # With no edge in sight, the last line may be the divide, before an unmarked lane.
            yield divided + _OUT_OF_SIGHT * fit(far.left_m) * (not section.has_far_edge)


def _density(miss_m: float, sigma_m: float) -> float:
    return math.exp(-((miss_m / sigma_m) ** 2) / 2) / (math.sqrt(math.tau) * sigma_m)


def _sense(votes: Sequence[float], is_mutcd: bool) -> int | None:
    """Under the MUTCD only yellow divides, so a centreline alone shows no oncoming lane."""
    direct: dict[int | None, float] = {1: votes[_WITH], -1: votes[_AGAINST], 0: votes[_BOTH]}
    likely = {1: votes[_LIKELY_WITH], None if is_mutcd else -1: votes[_LIKELY_AGAINST]}
    for tally in (direct, likely):
        if (total := sum(tally.values())) >= _LEAST_VOTES:
            best = max(tally, key=tally.__getitem__)
            return best if tally[best] >= _LEAST_SHARE * total else None
    return None
