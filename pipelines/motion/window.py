"""One window of a drive, solved: a row for each knot, on the earth and over the road."""

import math

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured, unstructured_to_structured

from ..geometry.calibration import Calibration
from ..types import Array
from . import attitude
from .attitude import BEND, BODY, ROAD
from .fixes import Path
from .planar import (
    ANTENNA,
    CLOCK,
    EAST,
    HEADING,
    NORTH,
    RATE,
    SPEED,
    STRAY,
    STRIDE_GAIN,
    TURN_GAIN,
    Planar,
    knots,
)

_ROW = np.dtype(
    [
        ("position", float, 3),
        ("forward", float, 3),
        ("speed_mps", float),
        ("step_m", float),
        ("climb_rad", float),  # what the road's gradient gained in that step
        ("bend", float),
        ("sway_rad", float, 3),  # as a mount's angles
        ("sigma_gps_m", float),
        ("sigma_path_m", float),
        ("sigma_heading_rad", float),
        ("swing_rad", float),
        ("sigma_mps", float),
    ]
)
_SLACKS, _LEAST_GAIN_SIGMAS = (20.0, 3.0, 1.0, 1.0), (0.01, 0.08)
_KEPT_HEADING_RAD, _LEVER_SIGMA_M = math.radians(3), 0.5
_BEND_AHEAD_M = 3.5  # the curvature there decides most how high the road is at ten metres
_SIGMAS_EVERY = 6  # knots
_MIXES = np.eye(6)[[EAST, NORTH, HEADING, SPEED]] + np.outer((0, 0, 1, 0), np.eye(6)[STRAY])


class Window:
    """`steps[k]` ends at `seen_s[k]`. `before` hands its heading on through a long stop."""

    def __init__(
        self,
        seen_s: Array,
        steps: Array,
        path: Path,
        calibration: Calibration,
        before: "Window | None",
    ) -> None:
        shared = np.zeros(ANTENNA + 1)
        shared[[CLOCK, ANTENNA]] = calibration.clock_offset_s, calibration.camera.antenna_m[0]
        first_s, last_s = path.samples["time_s"][[0, -1]] - calibration.clock_offset_s
        self.times_s, steps = knots(seen_s, steps, first_s - 0.01, last_s + 0.01)
        self.stretch = int(path.samples["stretch"][0])
        known = (
            before.heading(self.times_s[0], path)
            if before and before.stretch == self.stretch
            else None
        )
        planar = Planar(self.times_s, steps, path, calibration.rig, shared, known)
        free = [TURN_GAIN, STRIDE_GAIN]
        unsure = [calibration.sigmas["focal length"], calibration.sigmas["height"]]
        prior_information = 1 / np.hypot(unsure, _LEAST_GAIN_SIGMAS) ** 2
        for slack in _SLACKS:
            chain = planar.linearised(shared, free, slack)
            gradient = chain.gradient + prior_information * shared[free]
            change = -np.linalg.solve(chain.information + np.diag(prior_information), gradient)
            shared[free] += change
            planar.states += chain.step(change)
        some = np.append(np.arange(1, len(steps), _SIGMAS_EVERY), len(steps))
        sampled = chain.sigmas(some, _MIXES).T
        sigmas = [np.interp(self.times_s, self.times_s[some], s) for s in sampled]
        self._rows = _rows(planar, *sigmas)
        self._rows["sigma_gps_m"] = np.interp(
            self.times_s + calibration.clock_offset_s,
            path.samples["time_s"],
            path.samples["sigma_m"],
        )

    def at(self, times_s: Array) -> Array:
        """At the times of frames that it holds, as a table of plain numbers."""
        rows = self._rows[np.searchsorted(self.times_s, np.asarray(times_s) - 1e-6)]
        return np.asarray(structured_to_unstructured(rows))

    def heading(self, time_s: float, path: Path) -> tuple[float, float] | None:
        """On another path's plane, with a deviation."""
        row = self._rows[min(int(np.searchsorted(self.times_s, time_s)), len(self._rows) - 1)]
        east, north, _ = row["forward"] @ path.axes
        sigma_rad = max(float(row["sigma_heading_rad"]), _KEPT_HEADING_RAD)
        return (math.atan2(north, east), sigma_rad) if sigma_rad < 0.5 else None


def blended(
    before: Window | None, now: Window, times_s: Array, start_s: float, over_s: float
) -> Array:
    """Fading from the last window's answer into this one's, so that the way has no steps in it."""
    table = now.at(times_s)
    if before and before.stretch == now.stretch and before.times_s[-1] > start_s + over_s + 1:
        old = before.at(times_s)
        if np.linalg.norm(old[:, 3:6] - table[:, 3:6], axis=1).max() < 0.5:
            table = old + (table - old) * ((times_s - start_s) / over_s)[:, None]
    return np.asarray(unstructured_to_structured(table, _ROW))


def _rows(planar: Planar, east_m: Array, north_m: Array, heading_rad: Array, speed: Array) -> Array:
    states, steps, spans_s = planar.states, planar.steps, np.diff(planar.times_s)
    driven_m = spans_s * (states[1:, SPEED] + states[:-1, SPEED]) / 2
    level = planar.path.axes[:, :2].T
    pitch = attitude.pitching(steps, spans_s, driven_m)
    roll = attitude.rolling(steps, spans_s, driven_m)
    ahead_m = np.maximum.accumulate(np.append(0, np.cumsum(driven_m)))
    blind = np.append(True, np.isinf(steps["aim_variance"][:, 0]))
    swing_rad = blind * _LEVER_SIGMA_M * states[:, RATE] / (np.abs(states[:, SPEED]) + 1)
    rows = np.zeros(len(states), _ROW)
    rows["position"] = planar.path.origin + states[:, [EAST, NORTH]] @ level
    headings_rad = states[:, HEADING]
    rows["forward"] = np.column_stack([np.cos(headings_rad), np.sin(headings_rad)]) @ level
    rows["speed_mps"], rows["sigma_mps"] = states[:, SPEED], speed
    rows["step_m"][1:], rows["climb_rad"][1:] = np.abs(driven_m), np.diff(pitch[:, ROAD])
    rows["bend"] = np.interp(ahead_m + _BEND_AHEAD_M, ahead_m, pitch[:, BEND])
    rows["sway_rad"] = np.column_stack([pitch[:, BODY], states[:, STRAY], roll[:, BODY]])
    rows["sigma_path_m"] = np.hypot(east_m, north_m) / math.sqrt(2)
    rows["sigma_heading_rad"], rows["swing_rad"] = heading_rad, swing_rad
    return rows
