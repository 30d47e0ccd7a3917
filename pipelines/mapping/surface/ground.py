"""Paint and edge points gathered on the road, and read off across it as the vehicle passes them."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.camera import Camera
from ...geometry.fitting import weighted_median
from ...motion.pose import Pose
from ...types import Array, Observation
from .camber import Camber

STATION_M = 0.5
PAINT, LEFT_EDGE, RIGHT_EDGE = 0, -1, 1
_MOST_ASIDE_M = 9.0
_MOST_ROW_M = 2.5  # a row that covers more road than this can't tell a dash from a gap
_MOST_PAINT_WIDTH_M = 0.65  # wider is an arrow's head, a stop line or glare
_PAIR_M = 0.5  # between the middles of a double line's strokes
_CROWD_M, _MOST_STROKES = 1.25, 3  # more than these within that reach are lettering
_BONNET_M = 5.0  # the road nearer than this is often hidden
_LEAST_SIGHT_M, _MOST_SPACING_M = 4.0, 4.0
_LEAST_SUPPORT, _MOST_SHARE = 0.27, 0.45  # the second is the most that one frame counts for
_PEAK_WIDTH_M = {PAINT: 0.25, LEFT_EDGE: 0.35, RIGHT_EDGE: 0.35}
_PEAKS_APART_M = 0.8  # of two nearer than this, such as paint and a pale kerb, the stronger is kept
_BEYOND_EDGE_M, _CAMBER_BEHIND_M = 0.6, 30.0
_POINT = np.dtype(
    [
        ("place", float, 3),
        ("kind", int),
        ("length_m", float),
        ("share", float),
        ("range_m", float),
        ("width_m", float),
        ("tint", float),
        ("paired", bool),
        ("symbol", bool),
    ]
)


class Peak(NamedTuple):
    """Where a line crosses a station."""

    offset_m: float = math.nan  # to the left
    support: float = 0.0  # in what share of the frames that had that spot in sight it was seen
    width_m: float = 0.0
    tint: float = 0.0
    paired: float = 0.0  # the share of its sightings that were of two strokes side by side
    symbol: float = 0.0  # and that were of lettering, stripes or something too wide for a line


@dataclass(frozen=True, eq=False)
class Station:
    """A cut across the road."""

    time_s: float
    centre: Array
    left: Array
    sigma_gps_m: float
    sigma_path_m: float
    peaks: dict[int, list[Peak]]
    in_sight_m: tuple[float, float]  # the offsets between which the road could be seen


class Ground:
    def __init__(self, range_m: float, calibration: Calibration) -> None:
        self._range_m, self._camber = range_m, Camber(calibration)
        self._flat: deque[Station] = deque()  # as on a plane
        self._points = np.empty(0, _POINT)
        self._last: tuple[float, Pose] | None = None
        self._next_m, self._gathered_m = 0.0, -math.inf

    def add(self, observation: Observation, pose: Pose, camera: Camera) -> list[Station]:
        """The stations that are now far enough behind for their camber to be known."""
        self._flat += self._passed(observation.time_s, pose)
        spacing_m = pose.travelled_m - self._gathered_m
        if spacing_m > STATION_M / 2 and len(observation.paint) + len(observation.edges):
            self._gathered_m = pose.travelled_m
            self._camber.add(observation, pose, camera)
            seen = self._projected(observation, pose, camera, min(spacing_m, _MOST_SPACING_M))
            self._points = np.concatenate([self._points, seen])
        self._last = (observation.time_s, pose)
        return self._cambered(len(self._flat) - round(_CAMBER_BEHIND_M / STATION_M))

    def finish(self) -> list[Station]:
        """The road that was seen but not reached, taken to run straight on."""
        if self._last is None:
            return []
        time_s, pose = self._last
        forward, left, _ = pose.ecef_from_vehicle.T
        ahead_m = np.arange(self._next_m - pose.travelled_m, self._range_m, STATION_M)
        centres = (pose.position + m * forward for m in ahead_m)
        self._flat += [self._cut(time_s, centre, forward, left, pose) for centre in centres]
        self._points, self._last, self._gathered_m = np.empty(0, _POINT), None, -math.inf
        return self._cambered(len(self._flat))

    def _cambered(self, count: int) -> list[Station]:
        stations = [self._flat.popleft() for _ in range(count)]
        for peaks in (station.peaks for station in stations):
            for kind, flat in peaks.items():
                peaks[kind] = [
                    p._replace(offset_m=self._camber.corrected(p.offset_m)) for p in flat
                ]
            peaks[PAINT] = [peak for peak in peaks[PAINT] if _on_road(peak, peaks)]
        return stations

    def _passed(self, time_s: float, pose: Pose) -> Iterator[Station]:
        if self._last is None:
            self._next_m = pose.travelled_m + STATION_M
            return
        last_s, last = self._last
        while self._next_m <= pose.travelled_m:
            share = (self._next_m - last.travelled_m) / (pose.travelled_m - last.travelled_m)
            centre = last.position + share * (pose.position - last.position)
            axes = (1 - share) * last.ecef_from_vehicle + share * pose.ecef_from_vehicle
            forward, left, _ = (axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-9)).T
            self._next_m += STATION_M
            yield self._cut(last_s + share * (time_s - last_s), centre, forward, left, pose)

    def _projected(
        self, observation: Observation, pose: Pose, camera: Camera, spacing_m: float
    ) -> Array:
        paint, edges = observation.paint, observation.edges
        pixels = np.vstack([paint[:, :4], edges * (1, 1, 0, 1)]).astype(float)
        half_width, half_row = pixels[:, 2:3] * (0.5, 0), pixels[:, 3:] * (0, 0.5)
        centre, left, right, far, near = (
            camera.on_road(pixels[:, :2] + shift)
            for shift in (0, -half_width, half_width, -half_row, half_row)
        )
        points = np.zeros(len(pixels), _POINT)
        points["kind"][len(paint) :], points["tint"][: len(paint)] = edges[:, 2], paint[:, 4]
        points["length_m"], points["width_m"] = far[:, 0] - near[:, 0], left[:, 1] - right[:, 1]
        near_m, far_m = self._sight_m(centre[:, 1], pixels[:, 3], camera)
        share = spacing_m / np.maximum(far_m - near_m, _LEAST_SIGHT_M)
        points["share"] = np.minimum(share, _MOST_SHARE)
        _group_strokes(points[: len(paint)], paint[:, 1], centre[: len(paint), 1])
        points["place"] = pose.position + centre @ pose.ecef_from_vehicle[:, :2].T
        points["range_m"] = np.linalg.norm(centre, axis=1)
        return np.asarray(points[(centre[:, 0] < far_m) & (points["length_m"] > 0)])

    def _sight_m(self, aside_m: Array, row_px: Array, camera: Camera) -> tuple[Array, Array]:
        """From how near to how far ahead the road at these offsets can be used."""
        lens = camera.lens
        bottom_m = camera.on_road(np.array([(lens.width / 2, lens.height)]))[0, 0]
        sides = lens.rays(np.array([(0, lens.cy), (lens.width, lens.cy)]))
        corner_m = np.abs(aside_m) * 2 / np.ptp(sides[:, 0])
        sharp_m = np.sqrt(_MOST_ROW_M * lens.fy * camera.above_road_m / row_px)
        nearest_m = np.maximum(corner_m, np.fmax(bottom_m, _BONNET_M))
        return nearest_m, np.minimum(sharp_m, self._range_m)

    def _cut(
        self, time_s: float, centre: Array, forward: Array, left: Array, pose: Pose
    ) -> Station:
        points, offsets = self._points, self._points["place"] - centre
        along, aside, half = offsets @ forward, offsets @ left, points["length_m"] / 2
        overlap = np.minimum(along + half, STATION_M / 2) - np.maximum(along - half, -STATION_M / 2)
        support = points["share"] * overlap / STATION_M
        here = (overlap > 0) & (np.abs(aside) < _MOST_ASIDE_M)
        peaks, in_sight_m = {}, {}
        for kind, width_m in _PEAK_WIDTH_M.items():
            mine = here & (points["kind"] == kind)
            if kind != PAINT:
                ends = support[mine].sum() >= _LEAST_SUPPORT
                in_sight_m[kind] = (
                    float(weighted_median(aside[mine], support[mine])) if ends else -kind * math.inf
                )
            peaks[kind] = _peaks(aside[mine], support[mine], points[mine], width_m)
        self._points = points[along + half > STATION_M / 2]
        sight_m = in_sight_m[RIGHT_EDGE], in_sight_m[LEFT_EDGE]
        return Station(time_s, centre, left, pose.sigma_gps_m, pose.sigma_path_m, peaks, sight_m)


def _group_strokes(points: Array, rows: Array, aside_m: Array) -> None:
    """Moves a double line's two strokes to its middle, and marks what can't be a line."""
    apart_m = np.where(rows[:, None] == rows, aside_m - aside_m[:, None], np.inf)
    beside = np.abs(apart_m) < _PAIR_M
    neighbours = np.count_nonzero(np.abs(apart_m) < _CROWD_M, axis=1)
    crowded = ((np.abs(apart_m) < _CROWD_M) & (neighbours > _MOST_STROKES)).any(axis=1)
    points["symbol"] = crowded | (points["width_m"] > _MOST_PAINT_WIDTH_M)
    points["paired"] = paired = (beside.sum(axis=1) == 2) & (points["width_m"] > 0) & ~crowded
    points["share"][paired] /= 2
    aside_m[paired] += np.sum(apart_m, axis=1, where=beside)[paired] / 2


def _on_road(paint: Peak, peaks: dict[int, list[Peak]]) -> bool:
    """What glints beyond the road's edge is a rail or a pavement, unless it is seen far better."""
    edges = ((side, peaks[side][0]) for side in (LEFT_EDGE, RIGHT_EDGE) if peaks[side])
    return not any(
        side * (edge.offset_m - paint.offset_m) > _BEYOND_EDGE_M
        and 2 * edge.support > paint.support
        for side, edge in edges
    )


def _peaks(aside: Array, support: Array, points: Array, width_m: float) -> list[Peak]:
    """The strongest first. Near points say what a peak is, since far ones move and blur."""
    peaks = []
    while support.sum() >= _LEAST_SUPPORT:
        apart = np.abs(np.subtract.outer(aside, aside))
        best = np.argmax(np.maximum(1 - (apart / (1.5 * width_m)) ** 2, 0) @ support)
        inside = apart[best] < width_m
        if (total := support[inside].sum()) < _LEAST_SUPPORT:
            break
        weights = inside * support / points["range_m"] ** 2
        looks = np.array([aside, *(points[name] for name in Peak._fields[2:])])
        offset_m, *others = (looks @ weights / weights.sum()).tolist()
        peaks.append(Peak(offset_m, float(total), *others))
        rest = apart[best] > _PEAKS_APART_M
        aside, support, points = aside[rest], support[rest], points[rest]
    return peaks
