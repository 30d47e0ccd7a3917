"""Each observation's pose, some seconds after it was made."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..geometry.calibration import Calibration
from ..geometry.camera import Mount
from ..geometry.earth import ecef_from_enu
from ..settings import GpsSettings
from ..types import Array, Fix, Observation
from .fixes import Path, Sieve, stretches
from .flow_field import FlowField
from .pose import Pose
from .steps import STEP, StepFit, unseen
from .window import Window, blended

_BLOCK_S, _BEHIND_S, _LEAST_AHEAD_S = 6.0, 9.0, 9.0
_MOST_EXTRAPOLATION_S = 1.2
_AIM_SIGMA_RAD = 0.15
_STILL_MPS = (0.2, 0.8)  # for the best receiver and for the worst
_PULLING_AWAY_M, _LOST_RAD = 0.3, 0.4
Located = tuple[Observation, Pose | None]


@dataclass(frozen=True, eq=False)
class _Frame:
    seen: Observation
    step: Array
    ranges: Array


class Trajectory:
    """Solves a window around each block of time, so a pose doesn't depend on when a fix was added.

    `start_s` is the UTC time of the camera clock's zero, before the calibration corrects it.
    """

    def __init__(self, calibration: Calibration, settings: GpsSettings, start_s: float) -> None:
        self._calibration, self._sieve = calibration, Sieve(settings, start_s)
        self._ahead_s = lag_s(settings) - _BLOCK_S
        self._waiting: deque[Observation] = deque()
        self._frames: deque[_Frame] = deque()
        self._coming: deque[float] = deque()  # the times of those that haven't been given out
        self._window: Window | None = None
        self._last = Pose(np.zeros(3), np.eye(3), 0.0, -1, 0.0, 0.0, 0.0)
        self._parked = False

    @property
    def open_since_s(self) -> float:
        return self._coming[0] if self._coming else math.inf

    def add(self, record: Fix | Observation) -> list[Located]:
        """A pose is None where there are no fixes, and until the vehicle is about to move."""
        if isinstance(record, Fix):
            self._sieve.add(record)
            return []
        self._waiting.append(record)
        self._coming.append(record.time_s)
        return self._until(record.time_s - self._ahead_s - max(self._calibration.clock_offset_s, 0))

    def finish(self) -> list[Located]:
        return self._until(math.inf)

    def _until(self, time_s: float) -> list[Located]:
        done: list[Located] = []
        while self._coming and (end_s := (self._coming[0] // _BLOCK_S + 1) * _BLOCK_S) < time_s:
            done += self._block(end_s - _BLOCK_S, end_s)
        return done

    def _block(self, start_s: float, end_s: float) -> Iterator[Located]:
        from_s, until_s = start_s - _BEHIND_S, end_s + self._ahead_s
        self._advance(from_s, until_s)
        offset_s, frames = self._calibration.clock_offset_s, list(self._frames)
        times_s = np.array([frame.seen.time_s for frame in frames])
        steps, poses = np.array([frame.step for frame in frames], STEP), dict[int, Pose | None]()
        due = (times_s >= self._coming[0]) & (times_s < end_s)
        for samples in stretches(self._sieve.between(from_s + offset_s, until_s + offset_s)):
            first_s, last_s = samples["time_s"][[0, -1]] - offset_s
            covered = np.abs(times_s - np.clip(times_s, first_s, last_s)) <= _MOST_EXTRAPOLATION_S
            if len(own := np.flatnonzero(due & covered)):
                path, before = Path(samples), self._window
                self._window = Window(
                    times_s[covered], steps[covered], path, self._calibration, before
                )
                rows = blended(before, self._window, times_s[own], start_s, _BLOCK_S)
                for at, row in zip(own.tolist(), rows, strict=True):
                    poses[at] = self._pose(row, frames[at], path)
        for at in np.flatnonzero(due).tolist():
            self._coming.popleft()
            yield frames[at].seen, poses.get(at)

    def _advance(self, from_s: float, until_s: float) -> None:
        while self._frames and self._frames[0].seen.time_s < from_s:
            self._frames.popleft()
        new = []
        while self._waiting and self._waiting[0].time_s <= until_s:
            new.append(self._waiting.popleft())
        steps, ranges = unseen(len(new)), np.empty((len(new), 0))
        if any(len(seen.flow) for seen in new):
            fit = StepFit(FlowField.of(new), self._calibration.camera, _AIM_SIGMA_RAD)
            steps, ranges = fit.steps, fit.points.ranges
        self._frames += map(_Frame, new, steps, ranges)

    def _pose(self, row: Array, frame: _Frame, path: Path) -> Pose | None:
        stretch = int(path.samples["stretch"][0])
        last = self._last if self._last.stretch == stretch else None
        if last is None and row["sigma_heading_rad"] > _LOST_RAD:
            return None
        up = ecef_from_enu(row["position"])[:, 2]
        left = np.cross(up, row["forward"])
        left /= np.linalg.norm(left)
        step_m = math.dist(row["position"], last.position) if last else 0.0
        is_slow = abs(row["speed_mps"]) < np.clip(2 * row["sigma_mps"], *_STILL_MPS)
        near = step_m < _PULLING_AWAY_M + 2 * row["sigma_path_m"]
        self._parked = bool(is_slow or (self._parked and near))  # a parked receiver wanders
        step_m = 0.0 if self._parked else math.copysign(step_m, row["speed_mps"])
        before, by_flow = self._last, bool(np.isfinite(frame.step["turn_variance"][2]))
        held = last if self._parked else None
        axes = np.column_stack([np.cross(left, up), left, up])
        slope_rad = before.slope_rad + float(row["climb_rad"])
        pose = Pose(
            held.position if held else row["position"].copy(),
            held.ecef_from_vehicle if held and not by_flow else axes,
            before.travelled_m + abs(step_m),
            stretch,
            sigma_gps_m=float(row["sigma_gps_m"]),
            sigma_path_m=float(row["sigma_path_m"]),
            sigma_heading_rad=float(row["sigma_heading_rad"]),
            swing_rad=float(row["swing_rad"]),
            sigma_timing_m=self._calibration.along_sigma_m(abs(float(row["speed_mps"]))),
            speed_mps=0.0 if self._parked else float(row["speed_mps"]),
            ahead_m=before.ahead_m + step_m,
            slope_rad=slope_rad,
            rise_m=before.rise_m + step_m * (before.slope_rad + slope_rad) / 2,
            bend=float(row["bend"]),
            sway=Mount(*row["sway_rad"].tolist()),
            by_flow=by_flow,
            sense=float(frame.step["sense"]),
            upright=float(frame.step["upright"]),
            pace=self._pace(frame.step, float(row["step_m"])),
            ranges_m=frame.ranges[: len(frame.seen.flow)] * (float(row["step_m"]) or math.nan),
        )
        self._last = pose
        return pose

    def _pace(self, step: Array, step_m: float) -> float:
        if not (step_m and np.isfinite(step["stride_variance"])):
            return math.nan
        return abs(float(step["stride"])) * self._calibration.camera.above_road_m / step_m


def lag_s(settings: GpsSettings) -> float:
    return _BLOCK_S + max(settings.longest_gap_s, _LEAST_AHEAD_S)
