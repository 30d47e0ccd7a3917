"""The way over the ground during a window of time, from the fixes, the flow and how a car moves."""

import math

import numpy as np

from ..geometry.calibration import Rig
from ..geometry.chain import Chain, Terms, at_start
from ..types import Array
from .fixes import Path
from .guessing import guessed_headings, running_mean, wander_rad
from .steps import unseen

# A knot's state: the camera's place, the body's heading from east, its signed speed and its rate
# of turn, and how far the picture has strayed to the left of the body, as a stabilised one does.
EAST, NORTH, HEADING, SPEED, RATE, STRAY = range(6)
# What all knots share. The first three are errors of the steps: the aim's, and two gains.
AIM, TURN_GAIN, STRIDE_GAIN, CLOCK, ANTENNA = range(5)

LONGEST_STEP_S, _FILL_EVERY_S = 0.8, 0.3
_PUSH = 1.2  # m/s in a second, along the way
_SWERVE_MPS2, _MOST_SWERVE = 1.4, 0.35  # the change in a second, sideways; and as rad/s
_TIGHTEST_TURN_M, _CREEP_MPS = 4.0, 0.3
_DRIFT_M = 0.04  # of the fixes against the ground, in a second
_STRAY_S, _LEAST_STRAY_RAD = 1.0, math.radians(0.12)
_TURN_FLOOR_RAD, _TURN_SHARE, _AIM_FLOOR_RAD = math.radians(0.01), 0.02, math.radians(0.3)
_STRIDE_SHARE, _DOPPLER_MPS = 0.06, 0.12
TURNING_RAD_S, _TURNING_STEPS = 0.025, 9


class Planar:
    """`steps[k]` leads from the knot at `times_s[k]` to the next."""

    def __init__(
        self,
        times_s: Array,
        steps: Array,
        path: Path,
        rig: Rig,
        shared: Array,
        first_heading: tuple[float, float] | None = None,
    ) -> None:
        self.times_s, self.steps, self.path, self.rig = times_s, steps, path, rig
        self._spans_s, self._first_heading = np.diff(times_s), first_heading
        fixed_s = times_s + shared[CLOCK]
        velocity = np.interp(fixed_s, path.times_s, path.velocity)
        headings = guessed_headings(times_s, steps, velocity, path.sigma_mps, first_heading)
        forward = np.exp(1j * headings)
        places = np.interp(fixed_s, path.times_s, path.curve) - forward * self._antenna(shared)
        moving = (velocity / forward).real, np.gradient(headings, times_s)
        self.states = np.column_stack([places.real, places.imag, headings, *moving, 0 * times_s])

    def renew(self, seen_s: Array, steps: Array) -> None:
        """Takes the same frames' steps, as another camera gives them."""
        at = np.minimum(np.searchsorted(seen_s, self.times_s[1:] - 1e-6), len(seen_s) - 1)
        same = np.isclose(seen_s[at], self.times_s[1:], 0, 1e-5) & (at > 0)
        same &= np.isclose(seen_s[at - 1], self.times_s[:-1], 0, 1e-5)
        self.steps[same] = steps[at[same]]

    def linearised(self, shared: Array, free: list[int], slack: float = 1.0) -> Chain:
        """A wider `slack` forgives more, as is needed while the states are still far out."""
        stray_rad = _LEAST_STRAY_RAD + self._stray_rad(shared)
        terms = [self._driven(stray_rad), self._fixed(shared, slack), self._seen(slack)]
        terms.append(at_start(lambda a: [a[STRAY] / stray_rad], (math.inf,)))
        if self._first_heading:
            mean, sigma = self._first_heading
            mean += math.tau * round((self.states[0, HEADING] - mean) / math.tau)
            terms.append(at_start(lambda a: [(a[HEADING] - mean) / sigma], (3.0,)))
        return Chain(self.states, shared, free, terms)

    def aims(self) -> Array:
        """Rows of the aim to the left, its variance, the speed and the rate of turn."""
        steps, speeds = self.steps, (self.states[1:, SPEED] + self.states[:-1, SPEED]) / 2
        usable = np.isfinite(steps["aim_variance"][:, 0]) & (np.abs(speeds) > 2 * _CREEP_MPS)
        rates = running_mean((steps["turn"][:, 2] / self._spans_s)[usable], 3)
        return np.array(
            [*(a[usable] for a in (steps["aim"][:, 0], steps["aim_variance"][:, 0], speeds)), rates]
        )

    def _stray_rad(self, shared: Array) -> float:
        """How far the picture wanders on its mount."""
        aims, variances, speeds, rates = self.aims()
        slips = np.arctan(self.rig.sideways_mps(speeds, rates) / speeds)
        return wander_rad(aims - shared[AIM] - slips, variances)

    def _driven(self, stray_rad: float) -> Terms:
        spans, speeds = self._spans_s, np.abs(self.states[1:, SPEED]) + _CREEP_MPS
        swerve = np.minimum(np.minimum(_SWERVE_MPS2 / speeds, _MOST_SWERVE), speeds / 7)
        root, cubic = np.sqrt(spans), np.sqrt(spans**3 / 12)
        along_m, across_m = np.hypot(_DRIFT_M * root, _PUSH * cubic), _DRIFT_M * root
        kept = np.exp(-spans / _STRAY_S)
        strays_rad = stray_rad * np.sqrt(1 - kept**2)

        def residuals(a: Array, b: Array, _: Array) -> list[Array]:
            mean, change = (a + b) / 2, b - a
            moved = (change[EAST] + 1j * change[NORTH]) * np.exp(-1j * mean[HEADING])
            return [
                (moved.real - spans * mean[SPEED]) / along_m,
                (moved.imag - spans * self.rig.sideways_mps(mean[SPEED], mean[RATE])) / across_m,
                (change[HEADING] - spans * mean[RATE]) / (swerve * cubic),
                change[SPEED] / (_PUSH * root),
                change[RATE] / (swerve * root),
                mean[RATE] * root * _TIGHTEST_TURN_M / speeds,
                (b[STRAY] - kept * a[STRAY]) / strays_rad,
            ]

        return Terms(np.arange(len(spans)), residuals, (math.inf,) * 7)

    def _fixed(self, now: Array, slack: float) -> Terms:
        samples = self.path.samples
        links = np.searchsorted(self.times_s, samples["time_s"] - now[CLOCK], "right") - 1
        inside = (links >= 0) & (links < len(self._spans_s))
        links, samples, places = links[inside], samples[inside], self.path.places[inside]
        spans, speeds, courses = self._spans_s[links], samples["speed_mps"], samples["course_rad"]
        every_s = float(np.median(np.diff(self.path.samples["time_s"])))
        sigma_mps = (_DOPPLER_MPS + self.path.noise_m / 8) * math.sqrt(max(0.5 / every_s, 1))
        has_speed = np.isfinite(speeds)
        has_course = np.isfinite(courses) & (speeds > 2 * _CREEP_MPS)
        speeds, courses = np.nan_to_num(speeds), np.exp(-1j * np.nan_to_num(courses))

        def residuals(a: Array, b: Array, shared: Array) -> list[Array]:
            share = (samples["time_s"] - shared[CLOCK] - self.times_s[links]) / spans
            at, antenna = a + share * (b - a), self._antenna(shared)
            forward, change = np.exp(1j * at[HEADING]), b - a
            push = (change[SPEED] + 1j * at[SPEED] * change[HEADING]) * spans / 2
            place = at[EAST] + 1j * at[NORTH] + forward * (antenna - push * share * (1 - share))
            sideways = self.rig.sideways_mps(at[SPEED], at[RATE])
            velocity = forward * (at[SPEED] + 1j * (sideways + at[RATE] * antenna))
            miss = (place - places) / self.path.noise_m
            return [
                miss.real,
                miss.imag,
                has_speed * (np.hypot(np.abs(velocity), 0.05) - speeds) / sigma_mps,
                has_course * (velocity * courses).imag / sigma_mps,
            ]

        return Terms(links, residuals, (8 * slack, 8 * slack, 2 * slack, 2 * slack))

    def _seen(self, slack: float) -> Terms:
        links = np.flatnonzero(np.isfinite(self.steps["turn_variance"][:, 2]))
        steps, spans = self.steps[links], self._spans_s[links]
        turns, aims = steps["turn"][:, 2], steps["aim"][:, 0]
        aim_variance = steps["aim_variance"][:, 0] + _AIM_FLOOR_RAD**2
        # A picture that shifts sideways may be a turn or a drift: the two errors go together.
        lean = steps["tie"] / aim_variance
        turn_variance = steps["turn_variance"][:, 2] - lean * steps["tie"]
        turn_sigma = np.sqrt(turn_variance + _TURN_FLOOR_RAD**2 + (_TURN_SHARE * turns) ** 2)
        stride_sigma = np.sqrt(steps["stride_variance"] + (_STRIDE_SHARE * steps["stride"]) ** 2)
        # Only plain turns show the gain. Noise, too, would shrink with it.
        rates = running_mean(turns / spans, _TURNING_STEPS)
        turning = rates * spans * (np.abs(rates) > TURNING_RAD_S)

        def residuals(a: Array, b: Array, shared: Array) -> list[Array]:
            mean, change = (a + b) / 2, b - a
            slip = self.rig.sideways_mps(mean[SPEED], mean[RATE]) * mean[SPEED]
            aim = np.arctan(slip / (mean[SPEED] ** 2 + _CREEP_MPS**2)) - mean[STRAY]
            aim_miss = aims - shared[AIM] - aim
            turn_miss = turns + shared[TURN_GAIN] * turning - change[HEADING] - change[STRAY]
            stride = mean[SPEED] * spans / self.rig.height_m * np.exp(-shared[STRIDE_GAIN])
            return [
                (turn_miss - lean * aim_miss) / turn_sigma,
                aim_miss / np.sqrt(aim_variance),
                (steps["stride"] - stride) / stride_sigma,
            ]

        return Terms(links, residuals, (3 * slack, 2 * slack, 1.5 * slack))

    def _antenna(self, shared: Array) -> Array:
        return np.asarray(shared[ANTENNA] + 1j * self.rig.antenna_left_m)


def knots(seen_s: Array, steps: Array, from_s: float, until_s: float) -> tuple[Array, Array]:
    """Times that include the frames' and are never far apart, and the steps between them.

    `steps[k]` is the one that ends at `seen_s[k]`.
    """
    ends_s = np.hstack([min(from_s, seen_s[0] - 0.1), seen_s, max(until_s, seen_s[-1] + 0.1)])
    spans_s = np.diff(ends_s)
    parts = np.where(spans_s > LONGEST_STEP_S, np.ceil(spans_s / _FILL_EVERY_S), 1).astype(int)
    at = np.concatenate([[0], np.cumsum(parts)])
    filled, follows = unseen(at[-1]), (parts[:-1] == 1) & (np.arange(len(seen_s)) > 0)
    filled[at[:-2][follows]] = steps[follows]
    return np.interp(np.arange(at[-1] + 1), at, ends_s), filled
