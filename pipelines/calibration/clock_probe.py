"""Which of several clocks is right, by whether the video turns where the GPS does."""

import math
from collections.abc import Sequence
from dataclasses import replace

from ..geometry.camera import Camera
from ..motion import turns
from ..motion.fixes import Sieve
from ..motion.flow_field import FlowField
from ..motion.steps import StepFit
from ..perception.flow import Flow
from ..settings import GpsSettings
from ..sources.discovery.recording import Clock
from ..sources.gps import GpsLog
from ..sources.video.reel import Frames
from ..types import Array, Observation, no_points

_EVERY_S, _TRY_EVERY_S, _LONGEST_S = 0.09, 30.0, 240.0
_ANY_AIM_RAD = 0.3


def by_motion(
    frames: Frames, camera: Camera, gps: GpsLog, settings: GpsSettings, clocks: Sequence[Clock]
) -> Clock | None:
    """It reads the drive from its start until that is plain, for four minutes at most."""
    samples, pieces = {}, list[tuple[Array, Array]]()
    for clock in clocks:
        sieve = Sieve(settings, start_s := clock.start_s or 0)
        slack_s = turns.MOST_OFFSET_S
        for fix in gps.between(start_s - slack_s, start_s + _LONGEST_S + slack_s):
            sieve.add(fix)
        samples[clock] = sieve.between(-math.inf, math.inf)
    flow, seen, last_s, try_s = Flow(frames.size), list[Observation](), -_EVERY_S, _TRY_EVERY_S

    def winner() -> Clock | None:
        """Two that come to the same start are one answer."""
        if seen:
            field = FlowField.of(seen)
            pieces.append((field.times_s, StepFit(field, camera, _ANY_AIM_RAD).steps))
            seen.clear()
        tried = ((turns.match((*p, samples[clock]) for p in pieces), clock) for clock in clocks)
        matches = [(match, clock) for match, clock in tried if match]
        ranked = sorted(matches, key=lambda pair: (-round(pair[0].gain), abs(pair[0].offset_s)))
        starts = [(clock.start_s or 0) + match.offset_s for match, clock in ranked]
        rivals = [
            m.gain for (m, _), s in zip(ranked, starts, strict=True) if abs(s - starts[0]) > 1
        ]
        if not ranked or ranked[0][0].gain - max(rivals, default=0) < turns.CLEAR_GAIN:
            return None
        return replace(ranked[0][1], how=f"{ranked[0][1].how}, as its motion shows")

    for time_s in frames.times(0, _LONGEST_S):
        if time_s - last_s >= _EVERY_S:
            seen.append(Observation(time_s, flow=flow.follow(frames.picture(), no_points())))
            last_s = time_s
        if time_s > try_s:
            try_s += _TRY_EVERY_S
            if found := winner():
                return found
    return winner()
