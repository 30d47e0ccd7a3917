"""A road's junctions and what is painted at them, as shapes in metres, with what each one means."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..types import Array
from .road import LANE_M, PAINT_M, RUN_OUT_M, SHOULDER_M, Road

EDGE_M = LANE_M + SHOULDER_M
_CORNER_M = 4.0  # It is the kerb's radius.
ARM_M = 30.0
_CROSSWALK_M = 4.0
_STOP_LINE_M = 3.0  # It lies this far before a crosswalk.
_RING_M = (9.0, 13.2, 17.6)  # They are the radii of the island, the line and the outer kerb.
_RING_LEFT_M = 13.6
_SLIP_M = 45.0  # A slip road is drawn this far from the gore's tip.
_SLIP_SPREAD = 0.16
_NOSE_M = 18.0
_TURNS = {"through": 0, "left": 1, "right": -1}


class Mark(NamedTuple):
    """What should be mapped. A lane line here is one that leaves the road's own course."""

    kind: str
    shape: Any
    style: str | None = None
    turn: str | None = None


@dataclass
class Layout:
    road: Road
    asphalt: Any = None
    paint: list[Any] = field(default_factory=list)  # It is all white.
    marks: list[Mark] = field(default_factory=list)
    cleared: list[Any] = field(default_factory=list)  # The road's own lines stop at these areas.

    def __post_init__(self) -> None:
        road = self.road
        self._paved = [self.box(-40, road.length_m + RUN_OUT_M + 20, -EDGE_M, EDGE_M)]
        self._islands: list[Any] = []
        for along_m in road.crosswalks_m:
            self._add_crossing(along_m, ("through", "through"))
            self.cleared.append(self.box(along_m - _STOP_LINE_M, along_m + 5, -1, 1))
        for along_m in road.junctions_m:
            self._add_junction(along_m)
        for along_m, side in road.side_roads:
            self._add_side_road(along_m, side)
        for along_m in road.roundabouts_m:
            self._add_roundabout(along_m)
        for along_m in road.gores_m:
            self._add_gore(along_m)
        rounded = shapely.union_all(self._paved).buffer(_CORNER_M).buffer(-_CORNER_M)
        self.asphalt = rounded.difference(shapely.union_all(self._islands))

    def line(self, along_m: ArrayLike, left_m: ArrayLike) -> Any:
        """Returns one through points on the road, bent as the road is."""
        straight = shapely.LineString(np.column_stack(np.broadcast_arrays(along_m, left_m)))
        return self._bent(straight)

    def box(self, from_m: float, to_m: float, right_m: float, left_m: float) -> Any:
        return self._bent(shapely.box(from_m, right_m, to_m, left_m))

    def _bent(self, shape: Any) -> Any:
        """Takes one whose x is along the road, and whose y is to the left."""
        return shapely.transform(shape.segmentize(0.5), lambda at: self.road.place(*at.T))

    def _stroke(self, line: Any, width_m: float, dashes: tuple[float, float] | None = None) -> None:
        dash_m, gap_m = dashes or (line.length, 0)
        for start_m in np.arange(0, line.length - dash_m + 0.01, dash_m + gap_m):
            points = line.interpolate(np.linspace(start_m, start_m + dash_m, int(4 * dash_m) + 2))
            self.paint.append(shapely.LineString(points).buffer(width_m / 2, cap_style="flat"))

    def _add_crossing(self, along_m: float, turns: tuple[str, ...]) -> None:
        """It has arrows and a stop line before it."""
        end_m, half_m = along_m + _CROSSWALK_M, LANE_M - 0.75
        for right_m in np.arange(-half_m, half_m, 1.0).tolist():
            self.paint.append(self.box(along_m, end_m, right_m, right_m + 0.5))
        self.marks.append(Mark("crosswalk", self.box(along_m, end_m, -half_m, half_m)))
        self._stroke(bar := self.line(along_m - _STOP_LINE_M, [0, -LANE_M]), 0.4)
        self.marks.append(Mark("stop_line", bar))
        for number, turn in enumerate(turns):
            self._add_arrow(along_m - 15 - 12 * number, turn)

    def _add_arrow(self, tail_m: float, turn: str) -> None:
        left_m, parts = -LANE_M / 2, []
        for side in (_TURNS[word] for word in turn.split(";")):
            stem = [(0, 0), (1.6, 0), (2.6, 0.55 * side)] if side else [(0, 0), (3.4, 0)]
            head = (
                [(1.9, 0.5), (3.3, 0.5), (2.9, 1.0)]
                if side
                else [(3.3, -0.35), (3.3, 0.35), (5, 0)]
            )
            parts.append(shapely.LineString(stem).buffer(PAINT_M / 2, cap_style="flat"))
            parts.append(shapely.Polygon(np.multiply(head, (1, side or 1))))
        arrow = self._bent(
            shapely.transform(shapely.union_all(parts), lambda at: at + np.array([tail_m, left_m]))
        )
        self.paint.append(arrow)
        self.marks.append(Mark("arrow", arrow.convex_hull, turn=turn))

    def _add_arm(self, along_m: float, side: int) -> Any:
        """Returns a straight road that leaves at right angles."""
        ends = self.road.place(np.full(2, along_m), np.array([0, side * ARM_M]))
        self._paved.append(arm := shapely.LineString(ends).buffer(LANE_M, cap_style="flat"))
        return arm

    def _add_junction(self, along_m: float) -> None:
        for side in (1, -1):
            self._add_arm(along_m, side)
        mouth_m = LANE_M + _CORNER_M
        self._add_crossing(
            crossing_m := along_m - mouth_m - _CROSSWALK_M, ("through;right", "left")
        )
        self.cleared.append(self.box(crossing_m - _STOP_LINE_M, along_m + mouth_m, -3.9, 3.9))

    def _add_side_road(self, along_m: float, side: int) -> None:
        """Its traffic gives way, and the road's own edge line stops at its mouth."""
        self._add_arm(along_m, side)
        mouth_m = LANE_M + _CORNER_M / 2
        self.cleared.append(self.box(along_m - mouth_m, along_m + mouth_m, side * 3, side * 3.9))
        line = self.line(along_m - side * np.array([0, LANE_M + 0.6]), side * (EDGE_M + 0.7))
        self._stroke(line, 0.45, (0.55, 0.3))
        self.marks.append(Mark("give_way_line", line))

    def _add_roundabout(self, along_m: float) -> None:
        """It lies to the left, so that the road's own lane runs through its outer one."""
        centre = shapely.Point(self.road.place(along_m, _RING_LEFT_M))
        island, inner, outer = (centre.buffer(radius_m, quad_segs=32) for radius_m in _RING_M)
        self._paved.append(outer)
        self._islands.append(island)
        self.cleared.append(outer.buffer(1))
        self._stroke(inner.exterior, PAINT_M, (2, 2))
        self.marks.append(Mark("lane_line", shapely.LineString(inner.exterior), "dashed"))

    def _add_gore(self, tip_m: float) -> None:
        beyond_m = np.array([0, _SLIP_M])
        along_m, near_m = tip_m + beyond_m, -LANE_M - _SLIP_SPREAD * beyond_m

        def band(along_m: Array, left_m: ArrayLike, right_m: ArrayLike) -> Any:
            sides = np.broadcast_arrays(left_m, right_m, along_m)
            ring = np.column_stack([np.r_[along_m, along_m[::-1]], np.r_[sides[0], sides[1][::-1]]])
            return shapely.Polygon(ring)

        taper = np.r_[tip_m - 25, along_m], 0, np.r_[-EDGE_M, near_m - EDGE_M]
        self._paved.append(self._bent(band(*taper)))
        past_m = np.array([_NOSE_M, _SLIP_M + 1])
        island = band(tip_m + past_m, -EDGE_M, SHOULDER_M - LANE_M - _SLIP_SPREAD * past_m)
        self._islands.append(self._bent(island))
        self._stroke(line := self.line(along_m, near_m), PAINT_M)
        self.marks.append(Mark("lane_line", line, "solid"))
        gore = band(
            tip_m + np.array([4, _NOSE_M]), -LANE_M, -LANE_M - _SLIP_SPREAD * np.array([4, _NOSE_M])
        )
        for start_m in np.arange(tip_m + 2, tip_m + _NOSE_M, 2.0).tolist():
            stripe = shapely.LineString([(start_m, -LANE_M), (start_m + 4, -LANE_M - 4)]).buffer(
                0.2
            )
            self.paint.append(self._bent(stripe & gore))
        self.marks.append(Mark("hatching", self._bent(gore)))
