"""A fixed-lag Kalman smoother: position, velocity and acceleration, alike on each axis."""

from collections import deque
from dataclasses import dataclass
from statistics import median

import numpy as np

from ..records import Array

_JERK_DENSITY = 1.0  # m2/s5: a car's acceleration changes by about 1 m/s2 in a second
_START_SIGMAS = (30.0, 2.0)  # m/s, m/s2
_FIRST_JITTER_M, _LEAST_JITTER_M = 0.1, 0.02
_JUMP_M, _JUMP_SIGMAS, _JUMPS_TO_BELIEVE = 10.0, 8.0, 3


@dataclass(frozen=True, eq=False)
class State:
    time_s: float
    motion: Array  # rows: position, velocity, acceleration
    covariance: Array  # of those three, on one axis
    sigma_gps_m: float
    stretch: int  # counts the breaks in the track

    def after(self, span_s: float) -> tuple[Array, Array, Array]:
        """The transition, and the motion and covariance that it predicts."""
        step = np.array([[1, span_s, span_s**2 / 2], [0, 1, span_s], [0, 0, 1]])
        reach = np.array([span_s**2, span_s, 1])
        shape = np.array([[1 / 20, 1 / 8, 1 / 6], [1 / 8, 1 / 3, 1 / 2], [1 / 6, 1 / 2, 1]])
        noise = _JERK_DENSITY * abs(span_s) * shape * np.outer(reach, reach)
        return step, step @ self.motion, step @ self.covariance @ step.T + noise

    def smoothed_by(self, later: "State") -> "State":
        """One Rauch-Tung-Striebel step."""
        if later.stretch != self.stretch:
            return self
        step, motion, covariance = self.after(later.time_s - self.time_s)
        gain = np.linalg.solve(covariance, step @ self.covariance).T
        return State(
            self.time_s,
            self.motion + gain @ (later.motion - motion),
            self.covariance + gain @ (later.covariance - covariance) @ gain.T,
            self.sigma_gps_m,
            self.stretch,
        )


class Filter:
    """The forward pass. It learns the receiver's jitter from the fixes themselves."""

    def __init__(self, longest_gap_s: float) -> None:
        self._longest_gap_s = longest_gap_s
        self._state: State | None = None
        self._recent: deque[tuple[float, Array]] = deque(maxlen=4)
        self._jitters_m: deque[float] = deque([_FIRST_JITTER_M], maxlen=61)
        self._jumps = 0

    def update(self, time_s: float, position: Array, sigma_gps_m: float) -> State | None:
        """The state after this fix, or None if the fix is out of order or a lone jump."""
        last = self._state
        if last and time_s <= last.time_s:
            return None
        if last is None or time_s - last.time_s > self._longest_gap_s:
            return self._restart(time_s, position, sigma_gps_m)
        _, motion, covariance = last.after(time_s - last.time_s)
        miss = position - motion[0]
        spread = np.sqrt(covariance[0, 0] + self._jitter_m() ** 2)
        if np.linalg.norm(miss) > _JUMP_M + _JUMP_SIGMAS * spread:
            self._jumps += 1
            believed = self._jumps >= _JUMPS_TO_BELIEVE
            return self._restart(time_s, position, sigma_gps_m) if believed else None
        self._jumps = 0
        self._measure_jitter(time_s, position)
        gain = covariance[0] / (covariance[0, 0] + self._jitter_m() ** 2)
        motion, covariance = (
            motion + np.outer(gain, miss),
            covariance - np.outer(gain, covariance[0]),
        )
        self._state = State(time_s, motion, covariance, sigma_gps_m, last.stretch)
        return self._state

    def _restart(self, time_s: float, position: Array, sigma_gps_m: float) -> State:
        covariance = np.diag(np.square((self._jitter_m(), *_START_SIGMAS)))
        motion = np.vstack([position, np.zeros((2, 3))])
        stretch = self._state.stretch + 1 if self._state else 0
        self._state, self._jumps = State(time_s, motion, covariance, sigma_gps_m, stretch), 0
        self._recent.clear()
        return self._state

    def _measure_jitter(self, time_s: float, position: Array) -> None:
        """The third difference of four fixes: steady acceleration cancels, and noise is left."""
        self._recent.append((time_s, position))
        if len(self._recent) == 4:
            times, positions = map(np.array, zip(*self._recent, strict=True))
            weights = 1 / (np.subtract.outer(times, times) + np.eye(4)).prod(axis=1)
            left = weights @ (positions - position) / np.linalg.norm(weights)
            self._jitters_m.append(float(np.linalg.norm(left)))

    def _jitter_m(self) -> float:
        return max(median(self._jitters_m), _LEAST_JITTER_M)
