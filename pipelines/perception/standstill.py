"""Seeks past what a standing vehicle films."""

import math
from collections.abc import Callable, Generator

import numpy as np

from ..sources.video.reel import Frames
from ..types import HALF_TICK_S, no_points
from .flow import Flow

_STANDING_MPS = 0.5
_CHECK_EVERY_S = 0.5
_SHORTEST_S = 3.0  # A seek decodes from a key frame, so a shorter one would save nothing.
_LONGEST_S = 20.0
_BEFORE_END_S = 0.3
_STILL = 0.001  # It is a share of the frame's width.
_LEAST_POINTS = 12
_LEAST_SHARE = 0.6  # of the points that can be followed
_KEPT_SHARE = 0.5  # of those that stood still before a seek


class Standstills:
    """The GPS only says where to try, since the camera's clock may be out. The picture decides.

    It must be still before a seek, and show the same scene after it, or the stretch is decoded.
    """

    def __init__(self, frames: Frames, speed_mps: Callable[[float], float | None]) -> None:
        self._frames, self._speed_mps = frames, speed_mps
        self._flow: Flow | None = None  # Its buffers are held only while the vehicle stands.
        self._check_s = -math.inf

    def times(
        self, from_s: float, to_s: float, duration_s: float
    ) -> Generator[tuple[float, bool], None, None]:
        """Yields the frames' times, each with whether a standstill was skipped to get there."""
        times = self._frames.times(from_s, to_s)
        try:
            time_s, has_skipped = next(times, None), False
            while time_s is not None:
                yield time_s, has_skipped
                has_skipped = False
                if seek := self._seek(time_s, min(to_s, duration_s) - _BEFORE_END_S):
                    times.close()
                    times = self._frames.times(seek[0], to_s)
                    if (landed_s := self._landed(times, *seek)) is not None:
                        time_s, has_skipped = landed_s, True
                        continue
                    times.close()
                    times, self._check_s = self._frames.times(time_s + HALF_TICK_S, to_s), seek[0]
                time_s = next(times, None)
        finally:
            times.close()

    def _seek(self, time_s: float, end_s: float) -> tuple[float, int] | None:
        """Returns where to seek to, and how many points must still be in place there."""
        if time_s < self._check_s:
            return None
        self._check_s, until_s = time_s + _CHECK_EVERY_S, time_s
        while until_s < time_s + _LONGEST_S and self._stands(until_s):
            until_s += _CHECK_EVERY_S
        until_s = min(until_s - _CHECK_EVERY_S, end_s)
        if until_s - time_s < _SHORTEST_S:
            self._flow = None
            return None
        if (still := self._still_points()) < _LEAST_POINTS:
            return None
        return until_s, max(round(_KEPT_SHARE * still), _LEAST_POINTS)

    def _landed(
        self, times: Generator[float, None, None], aim_s: float, least: int
    ) -> float | None:
        """Returns the first time, if the scene there is the same."""
        time_s = next(times, math.inf)
        is_same = time_s < aim_s + _CHECK_EVERY_S and self._still_points() >= least
        return time_s if is_same else None

    def _stands(self, time_s: float) -> bool:
        speed_mps = self._speed_mps(time_s)
        return speed_mps is not None and speed_mps < _STANDING_MPS

    def _still_points(self) -> int:
        """Counts those that are where they were at the last call. It is 0 unless most are."""
        if (picture := self._frames.picture()) is None:
            return 0
        self._flow = self._flow or Flow(self._frames.size)
        flow = self._flow.follow(picture, no_points())
        steps_px = np.linalg.norm(flow[:, 2:] - flow[:, :2], axis=1)
        still = int((steps_px < _STILL * self._frames.size[0]).sum())
        return still if still >= _LEAST_SHARE * len(flow) else 0
