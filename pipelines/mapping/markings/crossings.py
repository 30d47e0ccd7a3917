"""Crosswalks and stop lines, told by their shape once stripes and bars are on the road."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
import shapely

from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...types import Array, Element, Observation, Shape
from . import shapes

_CELL_M, _ASIDE_M = 0.1, 14.0
_STRIPE_WIDTH_M, _SHORTEST_STRIPE_M, _WORN_M, _DEEPEST_ROW_M = (0.27, 1.0), 1.3, 0.3, 0.7
_LEAST_STRIPES, _WIDEST_GAP_M, _DEEPEST_CROSSWALK_M, _LEAST_CROSSWALK_M2 = 4, 1.3, 12.0, 4.0
_BAR_THICKNESS_M, _ALIKE, _SHORTEST_BAR_M = (0.18, 0.75), 1.35, 2.4
_MOST_SKEW_RAD, _IN_LANE_M = math.radians(35), 1.0
_CLEAR_M = 9.5  # further off, dashes, thin lines and dappled light blur into bars
_LEAST_STEP_M, _LEAST_APPROACH_M = 0.5, 2.0  # what travels with the camera comes no nearer
_PAIR_APART_M, _SHORTEST_PAIR_M, _BORDER_M = (1.8, 5.0), 5.5, 0.7
_LONGEST_JUNCTION_M, _TOLERANCE_M, _SQUARE_SHARE = 150.0, 0.25, 0.8


@dataclass(frozen=True, eq=False)
class _View:
    """A field of stripes, or a bar's middle line, in one frame."""

    shape: Any
    range_m: float
    thickness_m: float
    time_s: float
    pose: Pose

    @property
    def along_m(self) -> float:
        return self.pose.travelled_m + self.range_m


_Found = dict[Any, list[_View]]  # a shape, and the views of it


class CrossingMapper:
    """Gathers a junction's views, and judges them together once it is behind."""

    def __init__(self, range_m: float) -> None:
        self._range_m, self._views = range_m, list[_View]()

    def add(self, observation: Observation, pose: Pose, camera: Camera) -> list[Element]:
        done = []
        if self._views:
            first_m, last_m = (pose.travelled_m - self._views[n].pose.travelled_m for n in (0, -1))
            if last_m < _LEAST_STEP_M:
                return []
            if last_m > self._range_m or first_m > _LONGEST_JUNCTION_M:
                done = self.finish()
        fields = _fields(observation.stripes, camera, self._range_m)
        for shape, thickness_m in (*((f, 0.0) for f in fields), *_bars(observation.bars, camera)):
            if (range_m := shape.centroid.x) < self._range_m:
                origin = self._views[0].pose if self._views else pose
                own = shapes.moved(shape, pose, origin)
                self._views.append(_View(own, range_m, thickness_m, observation.time_s, pose))
        return done

    def finish(self) -> list[Element]:
        views, self._views = self._views, []
        zebras = _agreed([view for view in views if not view.thickness_m], _crosswalk)
        bars = _agreed([view for view in views if view.thickness_m], _bar)
        crosswalks = zebras | _between_pairs(bars, zebras)
        elements = [
            shapes.as_area(_element("crosswalk", seen), shape, views[0].pose, _TOLERANCE_M)
            for shape, seen in crosswalks.items()
        ]
        for line, seen in bars.items():
            if all(line.centroid.distance(shape) > _BORDER_M for shape in crosswalks):
                lon_lat = shapes.lon_lat_of(line, views[0].pose)
                element = _element("stop_line", seen)
                elements.append(replace(element, lon_lat=lon_lat, length_m=line.length))
        return elements


def _fields(stripes: Array, camera: Camera, range_m: float) -> Iterator[Any]:
    """The outline of each group of long stripes, found in a picture of the road from above."""
    if len(stripes) < 2 * _LEAST_STRIPES:
        return
    left, right, far, near = (
        camera.on_road(stripes[:, :2] + stripes[:, 2:] * side / 2)
        for side in ((-1, 0), (1, 0), (0, -1), (0, 1))
    )
    slant_m = np.abs(far[:, 1] - near[:, 1])  # off to the side, a stripe crosses a row obliquely
    width_m = left[:, 1] - right[:, 1] - slant_m / 2
    usable = (width_m > _STRIPE_WIDTH_M[0]) & (width_m < _STRIPE_WIDTH_M[1])
    usable &= (far[:, 0] < range_m) & (far[:, 0] - near[:, 0] < _DEEPEST_ROW_M)
    corners = np.column_stack([near[:, 0], right[:, 1], far[:, 0], left[:, 1]])[usable]
    painted = np.zeros((_cells(2 * _ASIDE_M), _cells(range_m)), np.uint8)
    for x1, y1, x2, y2 in ((corners + (0, _ASIDE_M) * 2) / _CELL_M).astype(int).tolist():
        cv2.rectangle(painted, (x1, y1), (x2, max(y2 - 1, y1)), 1, -1)
    mended = cv2.morphologyEx(painted, cv2.MORPH_CLOSE, np.ones((1, _cells(_WORN_M))))
    outlines = cv2.findContours(mended, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    long = [
        shapely.MultiPoint((outline[:, 0] + 0.5) * _CELL_M - (0, _ASIDE_M)).convex_hull
        for outline in outlines
        if cv2.boundingRect(outline)[2] >= _cells(_SHORTEST_STRIPE_M)
    ]
    for group in shapely.get_parts(shapely.union_all(shapely.buffer(long, _WIDEST_GAP_M / 2))):
        members = [stripe for stripe in long if group.intersects(stripe)]
        if len(members) >= _LEAST_STRIPES:
            yield shapely.GeometryCollection(members).convex_hull


def _bars(bars: Array, camera: Camera) -> Iterator[tuple[Any, float]]:
    """Each that lies across the vehicle's own lane, from left to right, and its thickness."""
    for ends in bars.reshape(-1, 2, 3):
        far, near = (camera.on_road(ends[:, :2] + ends[:, 2:] * (0, up)) for up in (-0.5, 0.5))
        (ahead, aside), line = (far + near)[1] - (far + near)[0], (far + near) / 2
        in_lane = line[0, 1] > -_IN_LANE_M and line[1, 1] < _IN_LANE_M
        long = math.dist(*line) >= _SHORTEST_BAR_M
        if in_lane and long and abs(skew := math.atan2(ahead, -aside)) < _MOST_SKEW_RAD:
            across = np.array([math.cos(skew), math.sin(skew)])
            yield shapely.LineString(line), max(float(np.mean((far - near) @ across)), 0.01)


def _agreed(views: list[_View], fuse: Callable[[list[_View]], Any]) -> _Found:
    """The shapes that were seen in one place while the vehicle came nearer. Nearest views first."""
    groups: list[list[_View]] = []
    for view in sorted(views, key=lambda view: view.range_m):
        gate_m = shapes.gate_m(view.range_m)
        same = (g for g in groups if any(view.shape.distance(v.shape) < gate_m for v in g[:3]))
        if (group := next(same, None)) is None:
            groups.append([view])
        else:
            group.append(view)
    held = (g for g in groups if np.ptp([v.pose.travelled_m for v in g]) >= _LEAST_APPROACH_M)
    return {shape: group for group in held if (shape := fuse(group)) is not None}


def _crosswalk(views: list[_View]) -> Any:
    """What two frames in a row agree on."""
    times = sorted({view.time_s for view in views})
    frames = (shapely.union_all([v.shape for v in views if v.time_s == t]) for t in times)
    outline = shapely.union_all([a & b for a, b in pairwise(frames)]).convex_hull
    if outline.area > _SQUARE_SHARE * outline.oriented_envelope.area:  # its corners were missed
        outline = outline.oriented_envelope
    nears = np.ptp([view.range_m for view in views]) > _LEAST_STEP_M
    compact = np.ptp([view.along_m for view in views]) < _DEEPEST_CROSSWALK_M
    return outline if outline.area >= _LEAST_CROSSWALK_M2 and nears and compact else None


def _bar(views: list[_View]) -> Any:
    """Paint looks the same from one frame to the next. A gap between shadows seldom does."""
    sound = [v for v in views if _BAR_THICKNESS_M[0] <= v.thickness_m <= _BAR_THICKNESS_M[1]]
    for near, far in pairwise(sound):
        alike = abs(math.log(far.thickness_m / near.thickness_m)) < math.log(_ALIKE)
        if alike and near.range_m < _CLEAR_M and near.time_s != far.time_s:
            start, end = shapely.get_coordinates(near.shape)
            along = (end - start) / near.shape.length
            reach_m = (shapely.get_coordinates([view.shape for view in sound]) - start) @ along
            return shapely.LineString(start + np.outer([reach_m.min(), reach_m.max()], along))
    return None


def _between_pairs(bars: _Found, zebras: _Found) -> _Found:
    """Crosswalks that are only two lines, both longer than a lane is wide."""
    long = [bar for bar in bars if bar.length >= _SHORTEST_PAIR_M]
    free = [bar for bar in long if all(bar.distance(zebra) > _BORDER_M for zebra in zebras)]
    found: _Found = {}
    # The furthest first, since a stop line may come before them.
    for far, near in pairwise(sorted(free, key=lambda bar: -bars[bar][0].along_m)):
        near_enough = _PAIR_APART_M[0] < far.distance(near) < _PAIR_APART_M[1]
        if near_enough and not any(far.intersects(shape) for shape in found):
            found[shapely.MultiLineString([far, near]).convex_hull] = bars[far] + bars[near]
    return found


def _element(kind: str, views: list[_View]) -> Element:
    times = {view.time_s for view in views}
    return Element(
        kind,
        Shape.TRANSVERSE,
        first_s=min(times),
        last_s=max(times),
        confidence=1 - 0.5 ** len(times),
        sigma_gps_m=views[0].pose.sigma_gps_m,
        sigma_geometry_m=shapes.sigma_m(views[0].range_m, views[0].pose),
    )


def _cells(length_m: float) -> int:
    return round(length_m / _CELL_M)
