"""Which frames to look at, and with which branches: by distance, within limits in time."""

import math
from collections.abc import Callable, Mapping

from ..settings import BranchSettings, SamplingSettings

_EARLY_SHARE = 0.75  # a branch this near its turn joins in, since the trunk is running anyway
IDLE = "idle"  # It is sampled as a branch is, and marks the frames that are looked at in any case.


class Sampler:
    """`speed_mps` gives the raw speed at a time on the camera's clock, or None if it is unknown."""

    def __init__(
        self,
        branches: Mapping[str, BranchSettings],
        settings: SamplingSettings,
        speed_mps: Callable[[float], float | None],
    ) -> None:
        self._branches, self._settings, self._speed_mps = dict(branches), settings, speed_mps
        idle = [max(b.idle_every_m, b.every_m) for b in branches.values() if b.idle_every_m]
        if idle:
            self._branches[IDLE] = BranchSettings(every_m=min(idle))
        self._since_m = dict.fromkeys(self._branches, math.inf)
        self._closest_m = min((how.every_m for how in branches.values()), default=1.0)
        self._frame_s: float | None = None
        self._sampled_s = self._idle_s = -math.inf

    def due(self, time_s: float) -> tuple[str, ...]:
        """The branches to run on the frame at this time; none if it isn't worth converting."""
        speed_mps = self._speed_mps(time_s)
        if speed_mps is None:
            speed_mps = self._settings.assumed_speed_mps
        # The floor in time is a floor in speed, so that it holds every branch to its share.
        speed_mps = max(speed_mps, self._closest_m / self._settings.longest_s)
        step_m = 0.0 if self._frame_s is None else speed_mps * (time_s - self._frame_s)
        self._frame_s = time_s
        self._since_m = {name: since_m + step_m for name, since_m in self._since_m.items()}
        shares = {
            name: (self._since_m[name] + step_m / 2) / how.every_m
            if speed_mps >= how.from_mps
            else 0
            for name, how in self._branches.items()
        }
        if time_s - self._sampled_s < self._settings.shortest_s or max(shares.values()) < 1:
            return ()
        due = tuple(name for name, share in shares.items() if share >= _EARLY_SHARE)
        self._since_m.update(dict.fromkeys(due, 0.0))
        self._sampled_s = time_s
        # If this frame might be passed over, the next one must still come in time.
        is_late = time_s + self._closest_m / speed_mps > self._idle_s + self._settings.longest_s
        if IDLE in shares and (is_late or IDLE in due):
            due, self._idle_s = tuple(dict.fromkeys((*due, IDLE))), time_s
        return due
