"""Judges the picture against the way that was driven, so that nothing is mapped from a bad one."""

import math
from collections import Counter, deque
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from ..geometry.camera import Camera
from ..motion.pose import Pose
from ..types import GROUND, Array, GapReason, Observation

_WINDOW_S = 1.5  # A frame is judged by those this near to it, before and after.
_LEAST_VOTES = 4
_MAJORITY = 0.6
_MOVING_MPS = 2.5
_FASTEST_REVERSING_MPS = 4.5
_LEAST_POINTS = 8
_LEAST_SHOWN = 3
_AMPLE_POINTS = 24  # A poor picture has cleared only once this many can be followed.
_STILL_SHARE = 0.0003  # It is a share of the picture's width.
_STILL_PERCENTILE = 90
_LOST_SHARE = 0.015  # Points that move by this share of the width are too fast to follow well.
_LONGEST_STEP_M = 3.0
_MOST_TURN_RAD = 0.04
_MOST_PACE = 2.2  # It is the picture's speed over the GPS's. A wrong lens or height gives less.
_REMEMBERED_PACES = 60
_FITTING_SHARE = 0.8
_REMEMBERED_WAYS_UP = 300
_SOUND = "sound"
_Vote = GapReason | str | None


class Judged(NamedTuple):
    seen: Observation
    pose: Pose | None
    fault: GapReason | None


class PictureJudge:
    """A fault lasts until the picture is seen to be sound, since a standing vehicle shows none."""

    def __init__(self, camera: Camera) -> None:
        self._width_px = camera.lens.width
        self._waiting: deque[tuple[Observation, Pose | None]] = deque()
        self._votes: deque[tuple[float, _Vote]] = deque()
        self._fault: GapReason | None = None
        self._has_road, self._is_fast = True, False
        self._before: Pose | None = None
        # These two are of the whole recording, so a moment's evidence doesn't change them.
        self._paces: deque[float] = deque(maxlen=_REMEMBERED_PACES)
        self._ways_up: deque[float] = deque(maxlen=_REMEMBERED_WAYS_UP)

    @property
    def open_since_s(self) -> float:
        return self._waiting[0][0].time_s if self._waiting else math.inf

    def add(self, seen: Observation, pose: Pose | None) -> Iterator[Judged]:
        self._waiting.append((seen, pose))
        if vote := pose and self._vote(seen, pose):
            self._votes.append((seen.time_s, vote))
        self._before = pose
        return self._until(seen.time_s - _WINDOW_S)

    def finish(self) -> Iterator[Judged]:
        return self._until(math.inf)

    def _until(self, time_s: float) -> Iterator[Judged]:
        while self._waiting and self.open_since_s < time_s:
            seen, pose = self._waiting.popleft()
            while self._votes and self._votes[0][0] < seen.time_s - _WINDOW_S:
                self._votes.popleft()
            votes = Counter(vote for at_s, vote in self._votes if at_s < seen.time_s + _WINDOW_S)
            if votes.total() >= _LEAST_VOTES:
                faults = [vote for vote, _ in votes.most_common() if isinstance(vote, GapReason)]
                is_bad = votes[_SOUND] <= (1 - _MAJORITY) * votes.total()
                if not is_bad or self._fault in (None, GapReason.POOR_PICTURE):
                    self._fault = faults[0] if is_bad else None  # A blind stretch keeps one reason.
            yield Judged(seen, pose, self._lasting_fault() or self._fault)

    def _lasting_fault(self) -> GapReason | None:
        if sum(self._ways_up) <= -_LEAST_VOTES:
            return GapReason.UPSIDE_DOWN
        return GapReason.OTHER_PACE if self._is_fast else None

    def _note_pace(self, pace: float) -> None:
        """A time-lapse's pace fits the GPS now and then by chance, so it must do so for long."""
        self._paces.append(pace)
        if self._is_fast:
            fitting = sum(1 / _MOST_PACE < one < _MOST_PACE for one in self._paces)
            self._is_fast = fitting < _FITTING_SHARE * _REMEMBERED_PACES
        else:
            self._is_fast = len(self._paces) >= _LEAST_VOTES and median(self._paces) > _MOST_PACE

    def _vote(self, seen: Observation, pose: Pose) -> _Vote:
        if GROUND in seen.branches:
            self._has_road = bool(len(seen.edges) + len(seen.paint))
        if (speed_mps := abs(pose.speed_mps)) < _MOVING_MPS or not is_filmed(seen):
            return _SOUND if pose.sense > 0 else None
        if pose.upright:
            self._ways_up.append(pose.upright)
        if pose.sense and math.isfinite(pose.pace):
            self._note_pace(pose.pace)
        moved = np.linalg.norm(seen.flow[:, 2:] - seen.flow[:, :2], axis=1) / self._width_px
        if len(moved) >= _LEAST_POINTS and np.percentile(moved, _STILL_PERCENTILE) < _STILL_SHARE:
            return GapReason.FROZEN
        if pose.sense < 0:
            return GapReason.BACKWARDS if speed_mps > _FASTEST_REVERSING_MPS else None
        if pose.by_flow and self._fault is GapReason.POOR_PICTURE and len(moved) < _AMPLE_POINTS:
            return self._fault
        return _SOUND if pose.by_flow else self._why_unfollowed(seen, moved, pose)

    def _why_unfollowed(self, seen: Observation, moved: Array, pose: Pose) -> _Vote:
        """A model finds road in a blank picture, so only paint or a box shows that it isn't one."""
        if len(moved) < _LEAST_SHOWN and not (len(seen.paint) or seen.boxes or seen.traces):
            return GapReason.NOTHING_SEEN
        if not self._has_road:
            return GapReason.NO_ROAD
        if not (self._before and _is_followable(self._before, pose)):
            return _SOUND
        is_fast = len(moved) >= _LEAST_SHOWN and np.median(moved) > _LOST_SHARE
        return GapReason.OTHER_PACE if is_fast else GapReason.POOR_PICTURE


def _is_followable(before: Pose, now: Pose) -> bool:
    """Says whether the step is so short and straight that a sound picture would have shown it."""
    turn_rad = abs(before.ecef_from_vehicle[:, 1] @ now.ecef_from_vehicle[:, 0])
    return bool(
        now.travelled_m - before.travelled_m < _LONGEST_STEP_M and turn_rad < _MOST_TURN_RAD
    )


def is_filmed(seen: Observation) -> bool:
    """Says whether a model looked at it, as none did at a file of boxes."""
    return any("." in branch for branch in seen.branches)
