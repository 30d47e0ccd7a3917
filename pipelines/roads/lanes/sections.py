"""The road's cross-section at each step: the lanes between its bounds, and how they carry on."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import shapely

from ...geometry.vectors import as_pairs
from ...types import Element
from ..drives import Drives
from .bounds import REACH_M, Bound

_NARROWEST_M = 2.3
_NARROWEST_AT_EDGE_M = 2.7  # Anything narrower may be for parking.
WIDEST_M = 4.8
_WIDEST_AT_EDGE_M = 5.8
_CLEAR_VIEW_M = 5.5  # A lane beyond a line this near the track would have been seen.
_SURE_EDGE_M = 7.5  # Further off, a shadow may pass for an edge.
_CARRIES_ON_M = 1.2
_FEWEST_CELLS = 3


@dataclass(eq=False, slots=True)
class Cell:
    """One lane at one step."""

    step: int
    near: Bound  # on the kerb's side, as the track goes
    far: Bound
    is_doubtful: bool = False  # It may be a shoulder.
    chain: list["Cell"] = field(default_factory=list)  # It is the lane from step to step.
    sense: int | None = None  # It is 1 with the track, -1 against it, and 0 for both ways.
    turn: str | None = None

    @property
    def left_m(self) -> float:
        return (self.near.left_m + self.far.left_m) / 2

    @property
    def width_m(self) -> float:
        return abs(self.far.left_m - self.near.left_m)

    @property
    def middle(self) -> complex:
        return (self.near.place + self.far.place) / 2


@dataclass(eq=False, slots=True)
class Section:
    cells: list[Cell] = field(default_factory=list)  # from the kerb outwards
    driven: Cell | None = None
    has_near_end: bool = False  # No lane lies beyond the first, or with the next, the last.
    has_far_end: bool = False
    has_far_edge: bool = False  # The road's edge was seen on the far side, and near enough.
    road_width_m: float = math.nan


def kerb_side_by_edges(bounds: Sequence[Sequence[Bound]]) -> int:
    """Returns the side on which the road's edge is mostly the nearer: 1 for the left, or -1."""
    edges = ([one.edge_m for one in own if one.edge_m is not None] for own in bounds)
    return 1 if sum(np.sign(min(own, key=abs)) for own in edges if own) > 0 else -1


def sections_of(
    drives: Drives, bounds: Sequence[list[Bound]], areas: Sequence[Element], kerb_side: int
) -> list[Section]:
    hatched = _hatched_m(drives, [one for one in areas if one.kind == "hatching"])
    sections = [_section(at, own, hatched[at], kerb_side) for at, own in enumerate(bounds)]
    for leg in drives.legs:
        _chain(sections[leg.start : leg.stop])
    for section in sections:
        keep_lanes(section, [len(cell.chain) >= _FEWEST_CELLS for cell in section.cells], False)
    return sections


def keep_lanes(section: Section, is_lane: Sequence[bool], is_end: bool) -> None:
    """Keeps those that adjoin the driven one. `is_end` says that no lane lies beyond the others."""
    if all(is_lane) or not section.driven:
        return
    at = section.cells.index(section.driven)
    first = max((n + 1 for n in range(at + 1) if not is_lane[n]), default=0)
    last = min((n for n in range(at, len(is_lane)) if not is_lane[n]), default=len(is_lane))
    section.has_near_end = is_end if first else section.has_near_end
    section.has_far_end = is_end if last < len(is_lane) else section.has_far_end
    section.cells = section.cells[first:last]
    section.driven = section.driven if is_lane[at] else None


def _section(step: int, bounds: list[Bound], hatched_m: list[float], kerb_side: int) -> Section:
    right, left = [b for b in bounds[::-1] if b.left_m <= 0], [b for b in bounds if b.left_m > 0]
    edges_m = [
        next((b.edge_m for b in own if b.edge_m is not None), math.nan) for own in (right, left)
    ]
    section = Section(road_width_m=edges_m[1] - edges_m[0])
    section.has_far_edge = abs(edges_m[kerb_side < 0]) < _SURE_EDGE_M
    near, far = (right, left) if kerb_side < 0 else (left, right)
    if not (near and far):
        return section
    driven = Cell(step, near[0], far[0])
    painted = near[0].is_painted + far[0].is_painted
    if not _NARROWEST_M < driven.width_m < (_WIDEST_AT_EDGE_M if painted == 1 else WIDEST_M):
        return section
    (inner, section.has_near_end), (outer, section.has_far_end) = (
        _beyond(own, hatched_m) for own in (near, far)
    )
    section.cells = [Cell(step, b, a, is_doubtful) for a, b, is_doubtful in inner[::-1]]
    section.cells += [driven, *(Cell(step, *own) for own in outer)]
    section.driven = driven
    return section


def _beyond(
    bounds: list[Bound], hatched_m: list[float]
) -> tuple[list[tuple[Bound, Bound, bool]], bool]:
    """Takes bounds from the track outwards. Returns the lanes between, and whether they end."""
    lanes = list[tuple[Bound, Bound, bool]]()
    for inner, outer in pairwise(bounds):
        width_m, middle_m = abs(outer.left_m - inner.left_m), (outer.left_m + inner.left_m) / 2
        is_hatched = any(abs(left_m - middle_m) < width_m / 3 for left_m in hatched_m)
        if _is_edge(inner) or width_m < _NARROWEST_M or is_hatched:
            return lanes, True
        if width_m > (WIDEST_M if outer.is_painted else _WIDEST_AT_EDGE_M):
            return lanes, not inner.is_dashed
        if not outer.is_painted and abs(outer.left_m) > _SURE_EDGE_M:
            return lanes, not inner.is_dashed and abs(inner.left_m) < _CLEAR_VIEW_M
        may_be_shoulder = not inner.is_dashed or width_m < _NARROWEST_AT_EDGE_M
        lanes.append((inner, outer, may_be_shoulder and not outer.is_painted))
    last = bounds[-1]
    is_last_line = not last.is_dashed and abs(last.left_m) < _CLEAR_VIEW_M
    return lanes, last.edge_m is not None or not last.is_painted or is_last_line


def _is_edge(bound: Bound) -> bool:
    return not bound.is_painted or (bound.edge_m is not None and not bound.is_dashed)


def _chain(sections: Sequence[Section]) -> None:
    for before, now in pairwise([Section(), *sections]):
        for cell in now.cells:
            same = (one for one in before.cells if abs(one.left_m - cell.left_m) < _CARRIES_ON_M)
            if (earlier := next(same, None)) and earlier.chain[-1] is earlier:
                cell.chain = earlier.chain
            cell.chain.append(cell)


def _hatched_m(drives: Drives, hatchings: Sequence[Element]) -> dict[int, list[float]]:
    """Returns the offset of the middle of each that a step's normal crosses."""
    found, steps = defaultdict[int, list[float]](list), drives.steps
    if not hatchings:
        return found
    shapes = shapely.make_valid([shapely.Polygon(drives.chart.metres(h.points)) for h in hatchings])
    ends = steps["place"][:, None] + 1j * steps["heading"][:, None] * (-REACH_M, REACH_M)
    normals = shapely.linestrings(as_pairs(ends))
    step, at = shapely.STRtree(shapes).query(normals, "intersects")
    middles = shapely.centroid(shapely.intersection(normals[step], shapes[at]))
    offsets_m = shapely.line_locate_point(normals[step], middles) - REACH_M
    for number, left_m in zip(step.tolist(), offsets_m.tolist(), strict=True):
        found[number].append(left_m)
    return found
