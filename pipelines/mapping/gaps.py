"""The stretches of a drive that couldn't be mapped, as `gap` elements."""

import math
from collections.abc import Sequence

import numpy as np

from ..geometry.polyline import length_m, simplified_lon_lat
from ..motion.pose import Pose
from ..types import GAP, Array, Element, Observation

NO_PICTURE = "no picture: a missing or damaged clip, or a camera that stalled"
NO_POSITION = "no position: no GPS fix, or the vehicle hadn't moved yet"
NOTHING_SEEN = "nothing to see: too dark, dazzled, or a covered lens"
_LEAST_S, _LEAST_M, _TOLERANCE_M = 2.0, 10.0, 1.0
_USUAL_STEPS = 2.5  # a time-lapse's frames are all far apart
_MOST_POINTS = 1000


class Gaps:
    """`longest_s` is the most that should lie between two sampled frames."""

    def __init__(self, longest_s: float) -> None:
        self.reason: str | None = None  # for the step to the last observation
        self._longest_s, self._step_s = longest_s, math.inf
        self._last: tuple[float, Pose | None] | None = None
        self._first_s, self._points = 0.0, list[Array]()

    def add(self, observation: Observation, pose: Pose | None) -> list[Element]:
        reason, done = self._reason(observation, pose), []
        if self._last and (reason != self.reason or len(self._points) > _MOST_POINTS):
            done, (self._first_s, before) = self.finish(), self._last
            self._points = [before.position] if before else []
        if reason and pose:
            self._points.append(pose.position)
        self.reason, self._last = reason, (observation.time_s, pose)
        return done

    def finish(self) -> list[Element]:
        reason, self.reason = self.reason, None
        return (
            gap(reason, self._first_s, self._last[0], self._points) if reason and self._last else []
        )

    def _reason(self, seen: Observation, pose: Pose | None) -> str | None:
        if not self._last:
            return None
        (last_s, before), usual_s = self._last, self._step_s
        self._step_s = seen.time_s - last_s
        if self._step_s > max(self._longest_s + _LEAST_S, _USUAL_STEPS * usual_s):
            return NO_PICTURE
        if not (pose and before and pose.stretch == before.stretch):
            return NO_POSITION
        shown = len(seen.flow) + len(seen.edges) + len(seen.paint) + len(seen.boxes)
        was_looked_at = any("." in branch for branch in seen.branches)  # by a model
        return NOTHING_SEEN if was_looked_at and not shown else None


def gap(reason: str, first_s: float, last_s: float, points: Sequence[Array]) -> list[Element]:
    """None for a moment or a standstill. `points` are where the vehicle is known to have been."""
    if len(points) < 2:
        return [Element(GAP, first_s, last_s, reason=reason)] * (last_s - first_s >= _LEAST_S)
    line, long_m = simplified_lon_lat(np.array(points), _TOLERANCE_M), length_m(np.array(points))
    found = Element(GAP, first_s, last_s, line, reason=reason, length_m=long_m)
    return [found] * (last_s - first_s >= _LEAST_S and long_m >= _LEAST_M)
