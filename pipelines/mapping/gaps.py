"""The stretches of a drive that couldn't be mapped, as `gap` elements."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..geometry.polyline import length_m, simplified_lon_lat
from ..motion.pose import Pose
from ..types import GAP, STOOD, Array, Element, GapReason, Observation, Shape
from .quality import is_filmed

_LEAST_S = 2.0
_LEAST_M = 10.0
_TOLERANCE_M = 1.0
_USUAL_STEPS = 2.5  # a time-lapse's frames are all far apart
_MOST_POINTS = 1000


class Gaps:
    """`longest_s` is the most that should lie between two sampled frames."""

    def __init__(self, longest_s: float) -> None:
        self.reason: GapReason | None = None  # for the step to the last observation
        self._longest_s, self._step_s = longest_s, math.inf
        self._last: tuple[float, Pose | None] | None = None
        self._first_s, self._points = 0.0, list[Array]()

    def add(
        self, observation: Observation, pose: Pose | None, fault: GapReason | None = None
    ) -> list[Element]:
        """`fault` is what is wrong with its picture, if anything is."""
        reason, done = self._reason(observation, pose, fault), []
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

    def _reason(
        self, seen: Observation, pose: Pose | None, fault: GapReason | None
    ) -> GapReason | None:
        if not self._last:
            return None
        (last_s, before), usual_s = self._last, self._step_s
        self._step_s = seen.time_s - last_s
        if STOOD in seen.branches:
            self._step_s = usual_s
        elif self._step_s > max(self._longest_s + _LEAST_S, _USUAL_STEPS * usual_s):
            return GapReason.NO_PICTURE
        if not (pose and before and pose.stretch == before.stretch):
            return GapReason.NO_POSITION
        shown = len(seen.flow) + len(seen.edges) + len(seen.paint) + len(seen.boxes)
        return fault or (GapReason.NOTHING_SEEN if is_filmed(seen) and not shown else None)


def gap(reason: GapReason, first_s: float, last_s: float, points: Sequence[Array]) -> list[Element]:
    """A moment or a standstill is no gap. `points` are where the vehicle is known to have been."""
    found = Element(GAP, Shape.LINE, first_s=first_s, last_s=last_s, reason=reason)
    if len(points) > 1:
        line = simplified_lon_lat(np.array(points), _TOLERANCE_M)
        found = replace(found, lon_lat=line, length_m=length_m(np.array(points)))
    is_short = found.length_m is not None and found.length_m < _LEAST_M
    return [] if is_short or last_s - first_s < _LEAST_S else [found]
