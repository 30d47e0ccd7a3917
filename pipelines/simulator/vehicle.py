"""How a car moves along the road, and sways on it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from ..types import Array
from .road import CORNER_M, LANE_M, Road, eased

_TICK_S, _BEFORE_S, _AFTER_S = 0.02, 3.0, 4.0
_CAMERA_AHEAD_M, _WHEELBASE_M, _TRACK_M = 1.5, 2.7, 1.6  # the first is of the rear axle
_TYRE_SLIP = 0.005  # rad per m/s2 sideways
_CORNER_MPS, _BRAKING_M, _LANE_CHANGE_S = 5.5, 22.0, 4.0


@dataclass(frozen=True)
class Driving:
    surge: float = 0.1  # how much the speed swells and fades
    pace: tuple[tuple[float, float], ...] = ((0, 1),)  # times, and shares of the speed, signed
    lane_changes_m: tuple[float, ...] = ()  # from the right lane to the left, and back, by turns
    bumps_deg: float = 0.12
    sway_deg: float = 0.0  # how far the body dips or leans for each m/s2
    stabilised_s: float = 0.0  # over which the camera evens its turns out


@dataclass(frozen=True, eq=False)
class Course:
    times_s: Array
    along_m: Array  # of the camera
    ground: Array  # Nx3: the road under it
    body_rad: Array  # Nx3: pitch, yaw and roll, as a mount's
    picture_rad: Array  # the same, as far as the picture follows

    def at(self, values: Array, time_s: float) -> Array:
        place = min(max((time_s - self.times_s[0]) / _TICK_S, 0), len(values) - 1.001)
        before, after = values[int(place) : int(place) + 2]
        return np.asarray(before + place % 1 * (after - before))


def course(road: Road, speed_mps: float, driving: Driving) -> Course:
    times_s, along_m = _progress(road, speed_mps, driving)
    axle_m, speeds = along_m - _CAMERA_AHEAD_M, np.gradient(along_m, _TICK_S)

    def path(at_m: Array, aside_m: float = 0.0) -> Array:
        changes = (
            (-1) ** number * eased((at_m - middle_m) / (_LANE_CHANGE_S * speed_mps))
            for number, middle_m in enumerate(driving.lane_changes_m)
        )
        return road.surface(at_m, LANE_M * (sum(changes) - 0.5) + aside_m)

    aim_m = axle_m + _TYRE_SLIP * speeds**2
    east, north, _ = (path(aim_m + 0.5) - path(aim_m - 0.5)).T
    yaw = np.unwrap(np.arctan2(north, east))
    ground = path(axle_m)
    slope = (path(axle_m + _WHEELBASE_M) - ground)[:, 2] / _WHEELBASE_M
    bank = (path(axle_m, _TRACK_M / 2) - path(axle_m, -_TRACK_M / 2))[:, 2] / _TRACK_M
    ground += _CAMERA_AHEAD_M * np.column_stack([np.cos(yaw), np.sin(yaw), slope])
    bumps = (np.sin(7 * times_s) + np.sin(2.9 * times_s)) * np.minimum(np.abs(speeds) / 3, 1)
    pushes = np.gradient(speeds, _TICK_S), speeds * np.gradient(yaw, _TICK_S)
    dip, lean = math.radians(driving.sway_deg) * gaussian_filter1d(pushes, 0.2 / _TICK_S)
    pitch = slope + math.radians(driving.bumps_deg) * bumps + dip
    body = np.column_stack([pitch, yaw, bank + lean])
    return Course(times_s, along_m, ground, body, _lagging(body, driving.stabilised_s))


def _progress(road: Road, speed_mps: float, driving: Driving) -> tuple[Array, Array]:
    """It slows down for each corner. The last pace must be forwards."""
    along_m, end_s = [0.0], math.inf
    paced_s, shares = np.array(driving.pace, float).T
    while (time_s := (len(along_m) - 0.5) * _TICK_S) < end_s:
        clear_m = min((abs(along_m[-1] - m) - CORNER_M / 2 for m, _ in road.corners), default=1e9)
        freedom = float(eased(clear_m / max(_BRAKING_M, speed_mps**2 / 4) - 0.5))
        speed = speed_mps - (1 - freedom) * max(speed_mps - _CORNER_MPS, 0)
        speed *= np.interp(time_s, paced_s, shares) * (1 + driving.surge * math.cos(time_s / 3))
        along_m.append(along_m[-1] + speed * _TICK_S)
        if along_m[-1] >= road.length_m:
            end_s = min(end_s, time_s + _AFTER_S)
    before = np.arange(-round(_BEFORE_S / _TICK_S), 0)
    ticks = np.concatenate([before, np.arange(len(along_m))])
    return ticks * _TICK_S, np.concatenate([before * along_m[1], along_m])


def _lagging(angles: Array, over_s: float) -> Array:
    """A stabiliser follows a turn late, and has only so much spare picture."""
    if not over_s:
        return angles
    most_rad, followed = math.radians(5), angles.copy()
    for at in range(1, len(angles)):
        behind = (followed[at - 1] - angles[at]) * math.exp(-_TICK_S / over_s)
        followed[at] = angles[at] + behind * (1 - 0.2 * (np.abs(behind) / most_rad) ** 4)
    return followed
