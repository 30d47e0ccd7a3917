"""A line's points gathered on the road, and read off across it as the vehicle passes them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...types import Array

STATION_M = 0.5
_MOST_ASIDE_M = 9.0
_MOST_ROW_M = 2.5  # A row that covers more road than this can't show where a line ends.
_BONNET_M = 5.0  # The road nearer than this is often hidden.
_LEAST_SIGHT_M = 4.0
_MOST_SPACING_M = 4.0
_LEAST_SUPPORT = 0.27
_MOST_SHARE = 0.45  # It is the most that one frame counts for.
_PEAK_WIDTH_M = 0.25
_PEAKS_APART_M = 0.8  # Of two that are nearer than this, the stronger is kept.
_POINT = np.dtype([("place", float, 3), ("length_m", float), ("share", float), ("range_m", float)])


class Peak(NamedTuple):
    """Where a line crosses a station."""

    offset_m: float = math.nan  # to the left
    support: float = 0.0  # in what share of the frames that had that spot in sight it was seen


@dataclass(frozen=True, eq=False)
class Station:
    """A cut across the road."""

    time_s: float
    centre: Array
    left: Array
    sigma_gps_m: float
    sigma_path_m: float
    peaks: list[Peak]


class Stations:
    def __init__(self, range_m: float) -> None:
        self._range_m = range_m
        self._points = np.empty(0, _POINT)
        self._last: tuple[float, Pose] | None = None
        self._next_m, self._gathered_m = 0.0, -math.inf

    def add(self, time_s: float, runs: Array, pose: Pose, camera: Camera) -> list[Station]:
        """Returns those that the vehicle has now passed."""
        passed = list(self._passed(time_s, pose))
        spacing_m = pose.travelled_m - self._gathered_m
        if spacing_m > STATION_M / 2 and len(runs):
            self._gathered_m = pose.travelled_m
            points = self._projected(runs, pose, camera, min(spacing_m, _MOST_SPACING_M))
            self._points = np.concatenate([self._points, points])
        self._last = (time_s, pose)
        return passed

    def finish(self) -> list[Station]:
        """Returns those on the road that was seen but not reached, taken to run straight on."""
        if self._last is None:
            return []
        time_s, pose = self._last
        forward, left, _ = pose.ecef_from_vehicle.T
        ahead_m = np.arange(self._next_m - pose.travelled_m, self._range_m, STATION_M)
        centres = (pose.position + m * forward for m in ahead_m)
        return [self._cut(time_s, centre, forward, left, pose) for centre in centres]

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

    def _projected(self, runs: Array, pose: Pose, camera: Camera, spacing_m: float) -> Array:
        pixels, half_row = runs[:, :2].astype(float), runs[:, 3:] * (0, 0.5)
        centre, far, near = (camera.on_road(pixels + shift) for shift in (0, -half_row, half_row))
        points = np.zeros(len(pixels), _POINT)
        points["length_m"] = far[:, 0] - near[:, 0]
        near_m, far_m = self._sight_m(centre[:, 1], runs[:, 3], camera)
        share = spacing_m / np.maximum(far_m - near_m, _LEAST_SIGHT_M)
        points["share"] = np.minimum(share, _MOST_SHARE)
        points["place"] = pose.position + centre @ pose.ecef_from_vehicle[:, :2].T
        points["range_m"] = np.linalg.norm(centre, axis=1)
        return np.asarray(points[(centre[:, 0] < far_m) & (points["length_m"] > 0)])

    def _sight_m(self, aside_m: Array, row_px: Array, camera: Camera) -> tuple[Array, Array]:
        """Returns from how near to how far ahead the road at these offsets can be used."""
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
        peaks = _peaks(aside[here], support[here], points["range_m"][here])
        self._points = points[along + half > STATION_M / 2]
        return Station(time_s, centre, left, pose.sigma_gps_m, pose.sigma_path_m, peaks)


def _peaks(aside: Array, support: Array, ranges_m: Array) -> list[Peak]:
    """Returns the strongest first. Near points say where one is, since far ones move and blur."""
    peaks = []
    while support.sum() >= _LEAST_SUPPORT:
        apart = np.abs(np.subtract.outer(aside, aside))
        best = np.argmax(np.maximum(1 - (apart / (1.5 * _PEAK_WIDTH_M)) ** 2, 0) @ support)
        inside = apart[best] < _PEAK_WIDTH_M
        if (total := support[inside].sum()) < _LEAST_SUPPORT:
            break
        weights = inside * support / ranges_m**2
        peaks.append(Peak(float(aside @ weights / weights.sum()), float(total)))
        rest = apart[best] > _PEAKS_APART_M
        aside, support, ranges_m = aside[rest], support[rest], ranges_m[rest]
    return peaks
