"""Thins the sampled frames to what the CPU can do."""

import math
from collections.abc import Callable

_HEADROOM, _SMOOTHING = 1.15, 0.1


class RateLimiter:
    """A branch that misses its turn runs on the next frame that is taken."""

    def __init__(self, due: Callable[[float], tuple[str, ...]]) -> None:
        self.due_by_distance = due
        self.spacing_s, self.dropped = 0.0, 0
        self._owed: tuple[str, ...] = ()
        self._taken_s = -math.inf

    def due(self, time_s: float) -> tuple[str, ...]:
        new = self.due_by_distance(time_s)
        self.dropped += bool(new and self._owed)
        self._owed = tuple(dict.fromkeys(self._owed + new))
        if not self._owed or time_s - self._taken_s < self.spacing_s:
            return ()
        taken, self._owed, self._taken_s = self._owed, (), time_s
        return taken

    def took(self, seconds: float) -> None:
        """To look at one frame."""
        self.spacing_s += _SMOOTHING * (_HEADROOM * seconds - self.spacing_s)

    def passed_over(self) -> None:
        """The last frame wasn't looked at, so the next needn't wait for it."""
        self._taken_s = -math.inf
