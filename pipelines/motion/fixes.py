"""Fixes made ready for the geometry: less lone jumps, with their jitter, and cut at long gaps."""

import math
from collections import deque
from statistics import median

import numpy as np

from ..geometry.earth import ecef_from_enu, ecef_from_lon_lat
from ..geometry.smoothing import smoothed
from ..settings import GpsSettings
from ..types import Array, Fix

DEFAULT_SIGMA_M, SIGMA_PER_HDOP_M = 3.0, 2.5
SAMPLE = np.dtype(
    [
        ("time_s", float),  # on the camera's clock, uncorrected
        ("ecef", float, 3),
        ("speed_mps", float),
        ("course_rad", float),  # anticlockwise from east
        ("sigma_m", float),  # radial, and drifting slowly
        ("jitter_m", float),  # as so far seen
        ("stretch", int),  # counts the breaks in the track
    ]
)
_FIRST_JITTER_M, _LEAST_JITTER_M = 0.1, 0.02
_MOST_STRAY = 3.5  # a phone's whole error, in jitters
_JUMP_M, _JUMP_SIGMAS, _JUMPS_TO_BELIEVE = 10.0, 6.0, 3
_FASTEST_MPS, _HARDEST_MPS2 = 90.0, 5.0
_GRID_S, _USUAL_JERK = 0.2, 0.5  # m/s3

_MOST_SPIKES = 3  # It is the most in one window.
_LEAST_FOR_SPIKES = 10
_LEAST_SPIKE_M = 1.0
_SPIKE_QUARTILES = 8.0  # It is a multiple of the lower quartile of the misses.
_HARDEST_SNAP = 4.0  # It is the fourth derivative of a position, in m/s4.


class Sieve:
    def __init__(self, settings: GpsSettings, start_s: float) -> None:
        self._settings, self._start_s = settings, start_s
        self._recent: deque[tuple[float, Array]] = deque(maxlen=4)
        self._jitters_m: deque[float] = deque([_FIRST_JITTER_M], maxlen=61)
        self._jumps, self._stretch, self._frozen = 0, 0, False
        self._kept: deque[tuple[object, ...]] = deque()
        self._times_s: deque[float] = deque()

    def add(self, fix: Fix) -> None:
        time_s, place = fix.time_s - self._start_s, ecef_from_lon_lat(np.array([fix.lon, fix.lat]))
        since_s = time_s - self._recent[-1][0] if self._recent else math.inf
        if since_s <= 0 or self._is_frozen(since_s, place):
            return
        is_gap = since_s > self._settings.longest_gap_s
        self._jumps = self._jumps + 1 if not is_gap and self._is_jump(since_s, place) else 0
        if is_gap or self._jumps >= _JUMPS_TO_BELIEVE:
            self._recent.clear()
            self._jumps, self._stretch = 0, self._stretch + 1
        if self._jumps:
            return
        self._measure_jitter(time_s, place)
        implied_m = SIGMA_PER_HDOP_M * fix.hdop if fix.hdop > 0 else DEFAULT_SIGMA_M
        moving, jitter_m = (fix.speed_mps, math.radians(90 - fix.course_deg)), self._jitter_m()
        errors = self._settings.sigma_m or max(implied_m, _MOST_STRAY * jitter_m), jitter_m
        self._kept.append((time_s, place, *moving, *errors, self._stretch))
        self._times_s.append(time_s)

    def between(self, from_s: float, until_s: float) -> Array:
        """What came before `from_s` is forgotten."""
        while self._times_s and self._times_s[0] < from_s:
            self._times_s.popleft()
            self._kept.popleft()
        pairs = zip(self._times_s, self._kept, strict=True)
        return _without_spikes(
            np.array([row for time_s, row in pairs if time_s <= until_s], SAMPLE)
        )

    def _is_frozen(self, since_s: float, place: Array) -> bool:
        """Some receivers repeat their last position when they lose the sky. No car stops dead."""
        if len(self._recent) < 2 or (place != self._recent[-1][1]).any():
            self._frozen = False
        else:
            (before_s, before), (last_s, last) = self._recent[-2], self._recent[-1]
            speed_mps = math.dist(before, last) / (last_s - before_s)
            braked_mps = _HARDEST_MPS2 * max(since_s, last_s - before_s) / 2
            self._frozen = self._frozen or speed_mps > 1 + braked_mps
        return self._frozen

    def _is_jump(self, since_s: float, place: Array) -> bool:
        (before_s, before), (last_s, last) = self._recent[0], self._recent[-1]
        if last_s == before_s:
            return math.dist(place, last) > _JUMP_M + _FASTEST_MPS * since_s
        onward = since_s / (last_s - before_s)
        swerve_m = _HARDEST_MPS2 * since_s * (since_s + last_s - before_s) / 2
        reach_m = _JUMP_M + swerve_m + _JUMP_SIGMAS * self._jitter_m() * (1 + onward)
        return math.dist(place, last + onward * (last - before)) > reach_m

    def _measure_jitter(self, time_s: float, place: Array) -> None:
        """The third difference of four fixes: steady acceleration cancels, and noise is left."""
        self._recent.append((time_s, place))
        if len(self._recent) == 4:
            times, places = map(np.array, zip(*self._recent, strict=True))
            weights = 1 / (np.subtract.outer(times, times) + np.eye(4)).prod(axis=1)
            left_m = math.hypot(*weights @ (places - place))
            own_m = math.sqrt(max(left_m**2 - (_USUAL_JERK / 6) ** 2, left_m**2 / 4))
            self._jitters_m.append(own_m / math.hypot(*weights))

    def _jitter_m(self) -> float:
        return max(median(self._jitters_m), _LEAST_JITTER_M)


def _without_spikes(samples: Array) -> Array:
    """Drops each lone fix that is far off the curve through its neighbours."""
    for _ in range(_MOST_SPIKES):
        if len(samples) < _LEAST_FOR_SPIKES or (misses := _misses(samples)).max() < 1:
            break
        first = int(misses.argmax())
        tried = [np.delete(samples, at) for at in range(first, first + 5)]
        lefts = [_misses(others)[max(first - 4, 0) : first + 4].max() for others in tried]
        if min(lefts) > 1:
            break  # The receiver has stepped aside and stayed there.
        samples = tried[int(np.argmin(lefts))]
    return samples


def _misses(samples: Array) -> Array:
    """Returns how far the middle of each five fixes is off the others' cubic, as shares of a limit.

    That miss is the fourth divided difference, times the product of the times to the others.
    """
    five = np.arange(len(samples) - 4)[:, None] + np.arange(5)
    times_s, places = samples["time_s"][five], samples["ecef"][five] - samples["ecef"][0]
    products = (times_s[:, :, None] - times_s[:, None] + np.eye(5)).prod(axis=2)
    misses_m = np.linalg.norm((places / products[..., None]).sum(axis=1), axis=1) * products[:, 2]
    driven_m = _HARDEST_SNAP / math.factorial(4) * products[:, 2]
    noise_m = _SPIKE_QUARTILES * float(np.quantile(misses_m, 0.25))
    return np.asarray(misses_m / (driven_m + max(_LEAST_SPIKE_M, noise_m)))


def stretches(samples: Array) -> list[Array]:
    """Those of two fixes or more."""
    parts = np.split(samples, np.flatnonzero(np.diff(samples["stretch"])) + 1)
    return [part for part in parts if len(part) > 1]


class Path:
    """A stretch's fixes on a plane, as east + north * 1j, and a smooth curve through them."""

    def __init__(self, samples: Array, least_noise_m: float = 0.0) -> None:
        self.samples, self.origin = samples, samples["ecef"][len(samples) // 2]
        self.axes = ecef_from_enu(self.origin)
        self.places = (samples["ecef"] - self.origin) @ self.axes[:, :2] @ (1, 1j)
        jitter_m, times_s = float(samples["jitter_m"][-1]), samples["time_s"]
        # A receiver that jitters much also strays for seconds on end, which jitter doesn't show.
        strays_m = jitter_m * min(1 + jitter_m / 0.4, _MOST_STRAY)
        strays_m = min(strays_m, float(samples["sigma_m"].max()))
        self.noise_m = max(strays_m, least_noise_m, _LEAST_JITTER_M)
        self.times_s = np.linspace(times_s[0], times_s[-1], int(np.ptp(times_s) / _GRID_S) + 3)
        nearest = np.rint(np.interp(times_s, self.times_s, np.arange(len(self.times_s))))
        weights = np.bincount(nearest.astype(int), minlength=len(self.times_s))
        even = np.interp(self.times_s, times_s, self.places)
        self.curve = smoothed(even, weights, self.noise_m**2 / _GRID_S**3, order=2)
        self.velocity = np.gradient(self.curve, self.times_s)
        self.sigma_mps = math.sqrt(self.noise_m * float(np.median(np.diff(times_s))) ** 0.5) / 2
