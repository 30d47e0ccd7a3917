"""The lens, mount and clock that best explain some pieces of a drive, all solved together."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.bending import STRAIGHTNESS, straightness_of, with_straightness, zoomed
from ...geometry.calibration import UNKNOWN, Calibration, Rig
from ...geometry.camera import Camera, Lens, Mount
from ...geometry.fitting import robust_fit, weighted_median
from ...motion import planar, turns
from ...motion.fixes import Path, stretches
from ...motion.flow_field import FlowField
from ...motion.planar import SPEED, Planar
from ...motion.steps import LensClues, StepFit
from ...types import Array
from . import rolling

# The unknowns, of which the antenna is held, and only shows how the rest would move with it.
# The focal length and the height are logarithms, and count from the given ones. The
# aim is what is left of the yaw, and the last stands for turns that the fixes can't be set against.
AIM, FOCAL, STRAIGHT, HEIGHT, CLOCK, ANTENNA, _UNMATCHED = range(7)
_LENS = [FOCAL, STRAIGHT]
_AS_THEY_ARE = [CLOCK, ANTENNA]
_SHARED = [planar.CLOCK, planar.ANTENNA]

_ANY_AIM_RAD = 0.5
_AIM_SIGMA_RAD = 0.15
_LEAST_AIMS = 8
_LEVER_SIGMA_M = 0.8
_SLIP_SIGMA = 0.004
_PINNED = 1e-4
_MOST_ROUNDS = 9
_SLACKS = (20.0, 5.0, 2.0)
_SETTLED = 0.004
_MOST_CHANGE = (0.25, 0.4)
_FURTHEST = (math.radians(18), 1.0, 1.3)  # of roll, focal length and height, from the given ones
_NUDGE = 1e-3
_FLOW_TRUST = 0.1  # Errors of the flow repeat from frame to frame.
_ANY_ROLL_RAD = math.radians(6)
_SETTLED_ROLL = 0.5  # of its deviation
_ALIKE_STEPS = 3
_MOST_LASTING = 1.5
_LEAST_NOISE_M = 0.08  # of one fix a second


@dataclass(frozen=True, eq=False)
class Piece:
    field: FlowField
    samples: Array  # the fixes, as far to each side as the clock may be out


@dataclass(frozen=True, eq=False)
class Adjusted:
    values: Array
    covariance: Array
    focus_px: Array  # the place in the picture that the vehicle drives towards
    pitch_sigma_rad: float
    roll_rad: float
    roll_sigma_rad: float
    has_clock: bool
    rig: Rig


def defaults(given: Calibration) -> Array:
    values = np.zeros(_UNMATCHED + 1)
    values[STRAIGHT] = straightness_of(given.camera.lens)
    values[ANTENNA] = given.camera.antenna_m[0]
    return values


def lens_of(given: Camera, values: Array) -> Lens:
    lens = zoomed(given.lens, math.exp(values[FOCAL]))
    return with_straightness(lens, values[STRAIGHT]) if _bends(given) else lens


def _bends(camera: Camera) -> bool:
    """Whether its distortion is to be solved for."""
    return "distortion" in (*camera.assumed, *dict(camera.sigmas))


def adjust(pieces: Sequence[Piece], given: Calibration) -> Adjusted | None:
    """None if the flow shows too little driving, or nothing that a real camera would see.

    Roll rests on the road being a plane, and is left alone where it runs away.
    """
    return _adjusted(pieces, given, rolls=True) or _adjusted(pieces, given, rolls=False)


def _adjusted(pieces: Sequence[Piece], given: Calibration, rolls: bool) -> Adjusted | None:
    work = _Work(pieces, given, rolls)
    for _ in range(2):
        if not work.aim(_ANY_AIM_RAD):
            return None
    work.find_clock()
    for number in range(_MOST_ROUNDS):
        change = work.improve(_SLACKS if number == 0 else (1.0, 1.0))
        if not work.is_plausible():
            return None
        if change < _SETTLED:
            break
    return work.result()


class _Work:
    def __init__(self, pieces: Sequence[Piece], given: Calibration, rolls: bool) -> None:
        self._pieces, self._given, self._values = pieces, given, defaults(given)
        self._rolls = rolls
        self._camera = replace(given.camera, lens=lens_of(given.camera, self._values))
        self._rig, self._fits = given.rig, list[StepFit]()
        self._planars: dict[tuple[int, int], Planar] = {}  # by piece and stretch
        self._has_clock, self._covariance = False, np.eye(len(self._values))
        self._pitch_sigma_rad, self._roll_sigma_rad = math.inf, math.inf

    def aim(self, sigma_rad: float) -> bool:
        """Turns the camera to the median direction of travel."""
        self._fit_steps(sigma_rad)
        steps = np.concatenate([fit.steps for fit in self._fits])
        if np.isfinite(steps["aim_variance"][:, 0]).sum() < _LEAST_AIMS:
            return False
        self._move(self._values, _middle(steps, 0)[0], _middle(steps, 1)[0], 0.0)
        return True

    def find_clock(self) -> None:
        both = zip(self._pieces, self._fits, strict=True)
        if found := turns.match((p.field.times_s, fit.steps, p.samples) for p, fit in both):
            values, self._has_clock = self._values.copy(), True
            is_assumed = "focal length" in self._camera.assumed
            reach = 2 * self._given.sigmas["focal length"] + 0.5 * is_assumed
            values[CLOCK] = found.offset_s
            values[FOCAL] = np.clip(math.log(found.turn_ratio), -reach, reach)
            self._move(values, 0.0, 0.0, 0.0)

    def improve(self, slacks: Sequence[float]) -> float:
        """One round, about the steps as the present camera gives them. How much it changed."""
        self._fit_steps(_AIM_SIGMA_RAD)
        others = [self._with(self._values + _NUDGE * np.eye(len(self._values))[at]) for at in _LENS]
        clues = [fit.through(others, _NUDGE) for fit in self._fits]
        self._lay_out()
        self._fit_rig()
        change = np.zeros(len(self._values))
        for slack in slacks:
            change = self._solve(clues, change, slack)
        steps = np.concatenate([fit.steps for fit in self._fits])
        pitch_rad, self._pitch_sigma_rad = _middle(steps, 1)
        roll_rad = self._roll() if self._rolls else 0.0
        change[_LENS] /= max(np.abs(change[_LENS] / _MOST_CHANGE).max(), 1)
        values = self._values + change
        values[STRAIGHT], values[AIM] = np.clip(values[STRAIGHT], *STRAIGHTNESS), 0
        # Roll may swing between two values for ever, where the drive can't tell them apart.
        rolled_rad = roll_rad * (abs(roll_rad) > _SETTLED_ROLL * self._roll_sigma_rad)
        moved = [*(values - self._values)[_LENS] * (1, 0.3), 2 * change[AIM], 2 * rolled_rad]
        self._move(values, change[AIM], pitch_rad, roll_rad)
        return float(np.abs([*moved, change[CLOCK] / 5]).max())

    def is_plausible(self) -> bool:
        rolled_rad = self._camera.mount.roll_rad - self._given.camera.mount.roll_rad
        return bool((np.abs([rolled_rad, *self._values[[FOCAL, HEIGHT]]]) < _FURTHEST).all())

    def result(self) -> Adjusted:
        camera = self._camera
        return Adjusted(
            self._values,
            self._covariance,
            camera.lens.pixels(camera.mount.vehicle_from_camera[:1])[0],
            self._pitch_sigma_rad,
            camera.mount.roll_rad,
            self._roll_sigma_rad,
            self._has_clock,
            self._rig,
        )

    def _fit_steps(self, aim_sigma_rad: float) -> None:
        self._fits = [StepFit(piece.field, self._camera, aim_sigma_rad) for piece in self._pieces]

    def _with(self, values: Array) -> Camera:
        given = self._given.camera
        height_m = given.above_road_m * math.exp(values[HEIGHT])
        return replace(self._camera, lens=lens_of(given, values), above_road_m=height_m)

    def _move(self, values: Array, left_rad: float, up_rad: float, roll_rad: float) -> None:
        """A new lens keeps the direction of travel at its place in the picture."""
        old, new = self._camera, self._with(values)
        aim = np.array([(1, math.tan(left_rad), math.tan(up_rad))])
        forward = aim @ old.mount.vehicle_from_camera
        forward = new.lens.rays(old.lens.pixels(forward))[0]
        mount = Mount.travelling(forward, old.mount.roll_rad + roll_rad)
        self._camera, self._values = replace(new, mount=mount), values

    def _shared(self, values: Array) -> Array:
        shared = np.zeros(planar.ANTENNA + 1)
        shared[_SHARED] = values[_AS_THEY_ARE]
        return shared

    def _lay_out(self) -> None:
        """A planar window for each stretch of each piece, which starts from the last round's."""
        rig, offset_s = self._rig, self._values[CLOCK]
        for number, (piece, fit) in enumerate(zip(self._pieces, self._fits, strict=True)):
            times_s = piece.field.times_s
            for samples in stretches(piece.samples):
                key = (number, int(samples["stretch"][0]))
                if known := self._planars.get(key):
                    known.renew(times_s, fit.steps)
                    continue
                first_s, last_s = samples["time_s"][[0, -1]] - offset_s
                if (own := (times_s >= first_s) & (times_s <= last_s)).sum() > _LEAST_AIMS:
                    span_s = max(first_s, times_s[0] - 2), min(last_s, times_s[-1] + 2)
                    laid = planar.knots(times_s[own], fit.steps[own], *span_s)
                    self._planars[key] = Planar(
                        *laid, _loose_path(samples), rig, self._shared(self._values)
                    )

    def _fit_rig(self) -> None:
        """From how the direction of travel swings in plain bends, less what it is on the whole."""
        aims, variances, speeds, rates = np.hstack(
            [np.empty((4, 0))] + [w.aims() for w in self._planars.values()]
        )
        rates = rates * (np.abs(rates) > planar.TURNING_RAD_S)
        slopes, usual = np.array([rates / speeds, -rates * speeds, rates**0]), self._given.rig
        sigmas = np.sqrt((variances + 0.005**2) * _ALIKE_STEPS)
        start = np.array([usual.lever_m, usual.slip, 0])
        prior = (start, np.array([_LEVER_SIGMA_M, _SLIP_SIGMA, 1]))
        fit = robust_fit(
            lambda v: (v @ slopes - np.tan(aims)) / sigmas, start[None], prior, (8, 3, 1, 1)
        )
        lever_m, slip = fit.values[0, :2].tolist()
        self._rig = Rig(self._camera.above_road_m, usual.antenna_left_m, lever_m, slip)
        for window in self._planars.values():
            window.rig = self._rig

    def _solve(self, clues: list[LensClues], change: Array, slack: float) -> Array:
        prior_information, values = 1 / self._prior_sigmas() ** 2, self._values + change
        mean = defaults(self._given)
        mean[CLOCK] = self._values[CLOCK]
        information, gradient = np.diag(prior_information), prior_information * (values - mean)
        for clue in clues:
            information[np.ix_(_LENS, _LENS)] += _FLOW_TRUST * clue.information
            gradient[_LENS] += _FLOW_TRUST * (clue.gradient + clue.information @ change[_LENS])
        chains = []
        for (number, _), window in self._planars.items():
            into = _into_shared(clues[number])
            shared = self._shared(self._values) + into @ change
            chain = window.linearised(shared, list(range(len(shared))), slack)
            chains.append((window, into, chain))
            information += into.T @ chain.information @ into
            gradient += into.T @ chain.gradient
        self._covariance = np.linalg.inv(information)
        step = -self._covariance @ gradient
        for window, into, chain in chains:
            window.states += chain.step(into @ step)
        return np.asarray(change + step)

    def _prior_sigmas(self) -> Array:
        given, sigmas = self._given.sigmas, np.zeros(len(self._values))
        sigmas[[AIM, FOCAL, HEIGHT]] = UNKNOWN["yaw"], given["focal length"], given["height"]
        sigmas[STRAIGHT] = given["distortion"] * _bends(self._given.camera)
        sigmas[CLOCK if self._has_clock else _UNMATCHED] = 1
        return np.maximum(sigmas, _PINNED)

    def _roll(self) -> float:
        """What to add to it."""
        driven = []
        for (number, _), window in self._planars.items():
            times_s = self._pieces[number].field.times_s
            speeds = np.interp(times_s, window.times_s, window.states[:, SPEED], np.nan, np.nan)
            driven_m = speeds * np.diff(times_s, prepend=np.nan)
            driven.append((self._fits[number], driven_m / self._camera.above_road_m))
        given = self._given.camera.mount.roll_rad - self._camera.mount.roll_rad, _ANY_ROLL_RAD
        clues = given, rolling.from_turns(self._fits), rolling.from_road(driven)
        change_rad, self._roll_sigma_rad = rolling.combined(*clues)
        return change_rad


def _loose_path(samples: Array) -> Path:
    """Fast fixes jitter in time, and poor ones stray for seconds on end.

    Both would pass for changes of speed that tell the clock.
    """
    every_s, noise_m = float(np.median(np.diff(samples["time_s"]))), Path(samples).noise_m
    lasting_m = noise_m * min(1 + noise_m / 6, _MOST_LASTING)
    return Path(samples, max(_LEAST_NOISE_M / math.sqrt(min(every_s, 1)), lasting_m))


def _into_shared(clues: LensClues) -> Array:
    """How a change of the unknowns changes what a planar window's knots share."""
    into = np.zeros((planar.ANTENNA + 1, _UNMATCHED + 1))
    into[[planar.AIM, planar.TURN_GAIN, planar.STRIDE_GAIN], [AIM, _UNMATCHED, HEIGHT]] = 1
    into[_SHARED, _AS_THEY_ARE] = 1
    into[planar.TURN_GAIN, _LENS] = clues.turn_gains
    into[planar.STRIDE_GAIN, _LENS] = clues.stride_gains
    return into


def _middle(steps: Array, axis: int) -> tuple[float, float]:
    """Of the directions of travel, with its deviation."""
    aims, weights = steps["aim"][:, axis], 1 / (steps["aim_variance"][:, axis] + 0.005**2)
    middle = float(weighted_median(aims, weights))
    spread = 1.5 * float(weighted_median(np.abs(aims - middle), weights))
    near = weights / (1 + ((aims - middle) / (2 * spread + 1e-6)) ** 4)
    count = near.sum() ** 2 / ((near**2).sum() + 1e-9) + 1e-9
    return float(near @ aims / (near.sum() + 1e-9)), spread * math.sqrt(_ALIKE_STEPS / count)
