"""Ties another device's clock to this machine's steady one, from when its messages arrive."""

import math

_DRIFT = 2e-4  # more than between any two crystals
_SOONER_S, _LATER_S = 0.5, 2.0  # than the least delay so far, that still count as the same clock
_JUMP_SETTLES_S = 2.5
_STEP_S, _STEP_SETTLES_S = 0.5, 15.0  # a lesser jump, as by a leap second, takes longer to tell


class ClockSync:
    """The least delayed message shows the offset best. A jump is believed once it has lasted."""

    def __init__(self, settles_s: float) -> None:
        self.delay_s = math.nan  # its time, plus this, is ours
        self.locks = 0  # counts the first lock, and each jump after it
        self._settles_s, self._last_s = settles_s, 0.0
        self._other_s, self._other_since_s = math.nan, 0.0
        self._prompt_s = 0.0  # when a message last came without such a step

    def add(self, its_s: float, arrival_s: float) -> bool:
        """False for a message that is stale, or from a clock that isn't yet believed."""
        delay_s = arrival_s - its_s
        if abs(delay_s - self.delay_s) < _STEP_S:
            self._prompt_s = arrival_s
        later_s = _LATER_S if arrival_s - self._prompt_s < _STEP_SETTLES_S else _STEP_S
        if -_SOONER_S < delay_s - self.delay_s < later_s:
            delay_s = min(delay_s, self.delay_s + _DRIFT * (arrival_s - self._last_s))
        elif self._has_lasted(delay_s, arrival_s):
            delay_s, self.locks, self._prompt_s = self._other_s, self.locks + 1, arrival_s
        else:
            return False
        self.delay_s, self._last_s, self._other_s = delay_s, arrival_s, math.nan
        return True

    def _has_lasted(self, delay_s: float, arrival_s: float) -> bool:
        if abs(delay_s - self._other_s) < _SOONER_S:
            self._other_s = min(self._other_s, delay_s)
        else:
            self._other_s, self._other_since_s = delay_s, arrival_s
        settles_s = _JUMP_SETTLES_S if self.locks else self._settles_s
        return arrival_s - self._other_since_s >= settles_s
