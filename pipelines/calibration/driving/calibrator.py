"""Calibrates as the drive goes, from the few pieces of it that have the most to tell."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.calibration import Calibration
from ...motion.fixes import Sieve
from ...motion.flow_field import FlowField
from ...motion.steps import StepFit
from ...motion.turns import MOST_OFFSET_S
from ...settings import GpsSettings
from ...types import Fix, Observation
from .adjustment import Piece, adjust
from .verdict import judged, outdated

_PIECE_FRAMES, _PIECE_S, _MOST_PIECES, _FIRST_PIECES = 200, 30.0, 6, 2
_MARGIN_S = MOST_OFFSET_S + 2
_GROWTH, _LAST_GROWTH = 1.8, 1.15  # of what the pieces have to tell, before they are solved again
_ANY_AIM_RAD, _LEAST_MOVING = 0.3, 8
_STRAIGHT_WORTH, _STOP_WORTH = 0.15, 0.3  # as radians turned
_KNOCK_RAD, _KNOCK_PIECES = math.radians(1.5), 3


@dataclass(frozen=True, eq=False)
class _Rated:
    piece: Piece
    worth: float


class Calibrator:
    """Its memory is bounded, and its answers depend on the records alone."""

    def __init__(
        self, given: Calibration, settings: GpsSettings, start_s: float, clock_is_exact: bool
    ) -> None:
        self.calibration = self._given = given
        self._sieve, self._clock_is_exact = Sieve(settings, start_s), clock_is_exact
        self._frames: list[Observation] = []
        self._waiting: deque[FlowField] = deque()  # for the fixes after them
        self._best: list[_Rated] = []
        self._solved_worth = 0.0
        self._aims: deque[tuple[float, complex]] = deque(maxlen=2 * _KNOCK_PIECES)
        self.knocked_s: float | None = None  # when the camera seems to have been moved

    def add(self, record: Fix | Observation) -> bool:
        """True if there is a new calibration."""
        if isinstance(record, Fix):
            self._sieve.add(record)
            return False
        self._frames.append(replace(record, boxes=()))
        if len(self._frames) >= _PIECE_FRAMES or record.time_s - self._frames[0].time_s > _PIECE_S:
            self._cut()
        if not (self._waiting and record.time_s > self._waiting[0].times_s[-1] + _MARGIN_S):
            return False
        self._rate(self._waiting.popleft())
        return len(self._best) >= _FIRST_PIECES and self._solve(_GROWTH)

    def finish(self) -> bool:
        self._cut()
        while self._waiting:
            self._rate(self._waiting.popleft())
        return self._solve(_LAST_GROWTH)

    def _cut(self) -> None:
        if len(self._frames) > _LEAST_MOVING:
            self._waiting.append(FlowField.of(self._frames))
        self._frames = []

    def _rate(self, field: FlowField) -> None:
        """Bends and changes of speed tell the most."""
        samples = self._sieve.between(field.times_s[0] - _MARGIN_S, field.times_s[-1] + _MARGIN_S)
        steps = StepFit(field, self._given.camera, _ANY_AIM_RAD).steps
        moving = np.isfinite(steps["aim_variance"][:, 0])
        paced = np.isfinite(steps["stride_variance"])
        if moving.sum() < _LEAST_MOVING:
            return
        self._watch(float(field.times_s[0]), complex(*np.median(steps["aim"][moving], axis=0)))
        speeds = np.abs(steps["stride"] / np.diff(field.times_s, prepend=-np.inf))[paced]
        slow, fast = np.percentile(speeds, (15, 85)) if len(speeds) else (1, 1)
        turned = np.abs(np.add.reduceat(steps["turn"][:, 2], np.arange(0, len(steps), 20))).sum()
        worth = turned + _STOP_WORTH * (1 - slow / (fast + 1e-9))
        worth += _STRAIGHT_WORTH * moving.sum() / _PIECE_FRAMES
        fixed_s = samples["time_s"]
        is_located = ((fixed_s > field.times_s[0]) & (fixed_s < field.times_s[-1])).any()
        self._best.append(_Rated(Piece(field, samples), worth * (1 if is_located else 0.1)))
        self._best = sorted(self._best, key=lambda rated: -rated.worth)[:_MOST_PIECES]

    def _watch(self, time_s: float, aim: complex) -> None:
        """A knock shows as some pieces that agree with each other, and not with those before."""
        self._aims.append((time_s, aim))
        if self.knocked_s is None and len(self._aims) == self._aims.maxlen:
            before, after = np.reshape([aim for _, aim in self._aims], (2, -1))
            scatter = max(np.abs(aims - aims.mean()).max() for aims in (before, after))
            if abs(before.mean() - after.mean()) > _KNOCK_RAD + 3 * scatter:
                self.knocked_s = self._aims[_KNOCK_PIECES][0]

    def _solve(self, growth: float) -> bool:
        if (worth := sum(rated.worth for rated in self._best)) <= growth * self._solved_worth:
            return False
        self._solved_worth = worth
        pieces = [rated.piece for rated in self._best]
        if (found := adjust(pieces, self._given)) and (names := outdated(found, self._given)):
            self._given = self._given.doubting(names)
            found = adjust(pieces, self._given)
        if found:
            self.calibration = replace(
                judged(found, self._given, self._clock_is_exact), outdated=self._given.outdated
            )
        return found is not None
