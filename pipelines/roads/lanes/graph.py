"""The lanes of a map, each once, with their neighbours, their successors and their rules.

A lane is cut wherever anything about its cross-section changes. So neighbours share a whole border,
and a lane's successors start at its own last points, as Lanelet2 has it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, product

import numpy as np

from ...mapping.steps import STEP_M
from ...types import Array, Element
from ..approaches import Approach
from ..driven import DrivenRoads
from ..drives import Spots
from ..limits import Limit
from .bounds import Bound
from .sections import Cell

_SAME_LANE_M = 1.5
_PARALLEL = 0.9
_OWN_STEPS = 6
_FEWEST_CELLS = 3
_LONGEST_JUNCTION = 14  # steps
_LONGEST_HANDOVER = 4
_CLEAR_M = 1.0
_SIGN_REACH_M = 12.0
_LOOKED_BACK = 8  # steps


@dataclass(eq=False)
class Border:
    points: list[Bound]
    line: Element | None = None  # It is None where nothing on the road marks the border.


@dataclass(eq=False)
class Lane:
    """Left and right are as its traffic goes, or as its borders do if that isn't known."""

    left: Border
    right: Border
    is_against: bool  # Its traffic goes against the order of its borders' points.
    sense: int | None = 1  # It is 1 for one way, 0 for both ways, and None if it isn't known.
    is_link: bool = False  # It is the way that a pass took where no lane is marked.
    turn: str | None = None
    limit: Limit | None = None
    signs: list[Element] = field(default_factory=list)
    approaches: list[Approach] = field(default_factory=list)
    successors: list["Lane"] = field(default_factory=list)
    on_left: "Lane | None" = None
    on_right: "Lane | None" = None

    @property
    def sides(self) -> tuple[list[Bound], list[Bound]]:
        order = -1 if self.is_against else 1
        return self.left.points[::order], self.right.points[::order]

    @property
    def middle(self) -> Array:
        return np.array([(a.place + b.place) / 2 for a, b in zip(*self.sides, strict=True)])

    @property
    def length_m(self) -> float:
        return float(np.abs(np.diff(self.middle)).sum())

    @property
    def width_m(self) -> float:
        return float(np.median([abs(a.place - b.place) for a, b in zip(*self.sides, strict=True)]))


def lanes_of(roads: DrivenRoads) -> list[Lane]:
    return _Builder(roads).lanes()


class _Builder:
    def __init__(self, roads: DrivenRoads) -> None:
        self._roads, self._steps, self._sections = roads, roads.drives.steps, roads.sections
        self._headings: list[complex] = self._steps["heading"].tolist()
        self._kept: dict[Cell, Cell] = {}  # It gives the cell that stands for each.
        self._piece: dict[Cell, list[Cell]] = {}  # of each that stands for itself
        self._keep_first_of_each()

    def lanes(self) -> list[Lane]:
        links, limits = list(self._links()), self._limits()
        stops = [(one, self._cells_before(one)) for one in self._roads.approaches]
        cuts = {cell.step for *ends, _ in links for cell in ends}
        cuts |= {cell.step for _, cells in stops for cell in cells}
        pieces = list({id(piece): piece for piece in self._piece.values()}.values())
        for piece in pieces:
            looks = [(c.near.look, c.far.look, c.turn, limits.get(c)) for c in piece]
            changes = (
                c.step for c, a, b in zip(piece[1:], looks, looks[1:], strict=False) if a != b
            )
            cuts |= {piece[0].step, piece[-1].step, *changes}
        borders, ending = dict[tuple[Bound, Bound], Border](), dict[Cell, Lane]()
        for piece in pieces:
            for first, last in pairwise(at for at, cell in enumerate(piece) if cell.step in cuts):
                cells = piece[first : last + 1]
                lane = self._lane(cells, borders)
                lane.limit = limits.get(cells[0])
                ending |= dict.fromkeys(cells[:-1] if lane.is_against else cells[1:], lane)
        lanes = [*dict.fromkeys(ending.values()), *(self._link(*one, limits) for one in links)]
        for approach, cells in stops:
            for lane in dict.fromkeys(ending[cell] for cell in cells if cell in ending):
                lane.approaches.append(approach)
        self._add_signs(ending)
        _connect(lanes)
        return lanes

    def _keep_first_of_each(self) -> None:
        """The first pass that went a lane's way draws it, or else the first that saw it."""
        grid = defaultdict[complex, list[Cell]](list)
        cells = (cell for section in self._sections for cell in section.cells)
        for cell in sorted(cells, key=lambda cell: cell.sense != 1):
            square = complex(cell.middle.real // STEP_M, cell.middle.imag // STEP_M)
            around = (square + complex(*step) for step in product((-1, 0, 1), repeat=2))
            same = [one for key in around for one in grid.get(key, ()) if self._is_same(cell, one)]
            self._kept[cell] = min(
                same, key=lambda one: abs(one.middle - cell.middle), default=cell
            )
            if not same:
                grid[square].append(cell)
        for chain in {id(cell.chain): cell.chain for cell in self._kept}.values():
            for (is_kept, _), own in groupby(chain, lambda c: (self._kept.get(c) is c, c.sense)):
                if is_kept and len(piece := list(own)) >= _FEWEST_CELLS:
                    self._piece |= dict.fromkeys(piece, piece)
        self._kept = {cell: kept for cell, kept in self._kept.items() if kept in self._piece}

    def _is_same(self, cell: Cell, other: Cell) -> bool:
        heading = self._headings[other.step].conjugate()
        offset = (cell.middle - other.middle) * heading
        cosine = (self._headings[cell.step] * heading).real
        is_own = abs(cell.step - other.step) < _OWN_STEPS and cosine > 0
        is_near = abs(offset.real) < 0.6 * STEP_M and abs(offset.imag) < _SAME_LANE_M
        if not (is_near and abs(cosine) > _PARALLEL) or is_own:
            return False
        drives = self._roads.drives
        return not drives.has_levels or drives.is_level(*np.array([[cell.step], [other.step]]))[0]

    def _standing_for(self, cell: Cell | None, sense: int = 1) -> Cell | None:
        """Returns the cell that stands for it, if that goes the same way."""
        if not (cell and (kept := self._kept.get(cell)) and kept.sense):
            return None
        cosine = (self._headings[cell.step] * self._headings[kept.step].conjugate()).real
        return kept if cosine * sense * kept.sense > 0 else None

    def _links(self) -> Iterator[tuple[Cell, Cell, range]]:
        """Yields two cells that no marked lane joins, and the steps that were driven between."""
        done = defaultdict[tuple[int, int], list[int]](list)
        for before, after, steps in (*self._handovers(), *self._junctions()):
            key = id(self._piece[before]), id(self._piece[after])
            way = self._headings[before.step] * (before.sense or 0)
            is_ahead = ((after.middle - before.middle) * way.conjugate()).real > _CLEAR_M
            is_new = all(abs(before.step - step) > _LONGEST_JUNCTION for step in done[key])
            is_along = key[0] == key[1] and abs(before.step - after.step) <= 2 * _LONGEST_JUNCTION
            if is_ahead and is_new and not is_along:
                done[key].append(before.step)
                yield before, after, steps

    def _handovers(self) -> Iterator[tuple[Cell, Cell, range]]:
        """One pass's drawing of a lane may carry on where another's ends."""
        for chain in {id(cell.chain): cell.chain for cell in self._kept}.values():
            for sense in (1, -1):
                own = [
                    (c, self._standing_for(c, sense)) for c in chain[::sense] if c.sense == sense
                ]
                for (one, before), (other, after) in pairwise(pair for pair in own if pair[1]):
                    if before and after and abs(other.step - one.step) <= _LONGEST_HANDOVER:
                        yield before, after, range(0)

    def _junctions(self) -> Iterator[tuple[Cell, Cell, range]]:
        """A change of lane isn't one, since the lanes go on beside it."""
        for leg in self._roads.drives.legs:
            path = [
                (n, kept) for n in leg if (kept := self._standing_for(self._sections[n].driven))
            ]
            for (first, before), (last, after) in pairwise(path):
                is_seen = last - first <= _LONGEST_JUNCTION
                is_seen = is_seen and all(self._roads.drives.is_seeing[first:last])
                is_change = last - first == 1 and any(
                    self._kept.get(cell) and self._piece[self._kept[cell]] is self._piece[before]
                    for cell in self._sections[last].cells
                )
                if is_seen and not is_change:
                    yield before, after, range(first, last + 1)

    def _limits(self) -> dict[Cell, Limit]:
        limits, drives = dict[Cell, Limit](), self._roads.drives
        for section, limit in zip(
            self._sections, self._roads.limits.at(drives.travelled_m), strict=True
        ):
            for cell in section.cells if limit else ():
                if limit and (kept := self._standing_for(cell)):
                    limits.setdefault(kept, limit)
        for piece in {id(piece): piece for piece in self._piece.values()}.values():
            for before, cell, after in zip(piece, piece[1:], piece[2:], strict=False):
                if before in limits and limits[before] == limits.get(after):
                    limits.setdefault(cell, limits[before])  # Another pass's steps may skip one.
        return limits

    def _ours(self, step: int) -> list[Cell]:
        """Returns the cells that stand for those that go the way of the track."""
        return list(filter(None, map(self._standing_for, self._sections[step].cells)))

    def _cells_before(self, approach: Approach) -> list[Cell]:
        drives = self._roads.drives
        seen = self._steps[[approach.step]]
        spots = Spots(np.array([approach.place]), seen["heading"], seen["drive"], seen["time_s"])
        if (step := int(drives.abreast(spots)[0])) < 0:
            return []
        first = max(step - _LOOKED_BACK, drives.legs[self._steps["leg"][step]].start)
        return next(filter(None, map(self._ours, range(step, first - 1, -1))), [])

    def _add_signs(self, ending: dict[Cell, Lane]) -> None:
        roads = self._roads
        controls = {sign.id for approach in roads.approaches for sign in approach.signs}
        signs = [s for s in roads.own_signs if s.kind == "sign" and s.id not in controls]
        signs = [sign for sign in signs if sign.facing_deg is not None]
        spots = Spots.of_points(roads.drives.chart, signs)
        at, steps, _ = roads.drives.went_by(spots, _SIGN_REACH_M)
        for number, step in dict(zip(at[::-1].tolist(), steps[::-1].tolist(), strict=True)).items():
            for cell in (cell for cell in self._ours(step) if cell in ending):
                ending[cell].signs.append(signs[number])

    def _sides(self, cell: Cell) -> tuple[Bound, Bound]:
        """Returns its left bound and its right one, as its traffic goes."""
        is_far_left = (cell.far.left_m > cell.near.left_m) == (cell.sense != -1)
        return (cell.far, cell.near) if is_far_left else (cell.near, cell.far)

    def _lane(self, cells: Sequence[Cell], borders: dict[tuple[Bound, Bound], Border]) -> Lane:
        left, right = (
            borders.setdefault((points[0], points[-1]), Border(list(points), _marking(points[0])))
            for points in zip(*map(self._sides, cells), strict=True)
        )
        sense = cells[0].sense
        return Lane(left, right, sense == -1, sense and 1, turn=cells[0].turn)

    def _link(self, before: Cell, after: Cell, steps: range, limits: dict[Cell, Limit]) -> Lane:
        """Its borders follow the track, and ease from the one lane's width to the other's."""
        way, borders = self._steps[steps.start : steps.stop], []
        for start, end in zip(self._sides(before), self._sides(after), strict=True):
            between = list[Bound]()
            if len(way) > 2:
                offsets = (np.array([start.place, end.place]) - way["place"][[0, -1]]) / way[
                    "heading"
                ][[0, -1]]
                points = way["place"] + way["heading"] * np.linspace(
                    offsets[0], offsets[1], len(way)
                )
                between = [replace(start, place=place) for place in points[1:-1].tolist()]
            borders.append(Border([start, *between, end]))
        limit = limits.get(before) if limits.get(before) == limits.get(after) else None
        return Lane(borders[0], borders[1], False, is_link=True, limit=limit)


def _marking(bound: Bound) -> Element | None:
    return bound.line if bound.is_seen else None


def _connect(lanes: Iterable[Lane]) -> None:
    starting = defaultdict[tuple[Bound, Bound], list[Lane]](list)
    by_right = dict[tuple[Border, bool], Lane]()
    for lane in (known := [lane for lane in lanes if lane.sense == 1]):
        left, right = lane.sides
        starting[left[0], right[0]].append(lane)
        by_right[lane.right, lane.is_against] = lane
    for lane in known:
        left, right = lane.sides
        lane.successors = starting.get((left[-1], right[-1]), [])
        if neighbour := by_right.get((lane.left, lane.is_against)):
            lane.on_left, neighbour.on_right = neighbour, lane
