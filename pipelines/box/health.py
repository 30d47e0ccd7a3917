"""How the box is doing, as the status page, the survey and the heartbeat tell it."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from ..monitor import Stopwatch
from .gps_feed import Timed

_BRIEF = ("temperature_c", "free_mb", "gps_hdop")
_SMOOTHING = 0.3


@dataclass(frozen=True)
class Health:
    """It holds no position."""

    device: str
    state: str
    trip: str | None
    problems: dict[str, str]  # by the part that isn't working
    warnings: list[str]
    is_slow: bool
    counts: dict[str, int]  # since the start
    readings: dict[str, float | None]
    stage_ms: dict[str, float]
    backends: dict[str, str]
    utc_s: int | None  # by GPS

    def logged(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k not in ("device", "trip", "utc_s")}

    def brief(self) -> dict[str, Any]:
        problems = {name: text for name, text in self.problems.items() if name != "uplink"}
        return {
            "state": self.state,
            "utc_s": self.utc_s,
            "problems": [*problems.values(), *self.warnings],
            "dropped": self.counts["frames_dropped"],
            **{name: self.readings[name] for name in _BRIEF if self.readings[name] is not None},
        }


def gps_quality(latest: Timed | None, now_s: float) -> dict[str, float | None]:
    own = (now_s - latest.taken_s, latest.fix.hdop, latest.speed_mps) if latest else [math.nan] * 3
    names = ("gps_age_s", "gps_hdop", "speed_mps")
    return {n: round(v, 1) if math.isfinite(v) else None for n, v in zip(names, own, strict=True)}


class StageTimes:
    """The time of one call of each stage, of late."""

    def __init__(self, watch: Stopwatch) -> None:
        self._watch = watch
        self._before: dict[str, tuple[float, int]] = {}
        self._ms: dict[str, float] = {}

    def latest_ms(self) -> dict[str, float]:
        for name, seconds in self._watch.seconds.copy().items():
            (before_s, before), calls = self._before.get(name, (0.0, 0)), self._watch.calls[name]
            if calls > before:
                ms = 1000 * (seconds - before_s) / (calls - before)
                self._ms[name] = ms + (1 - _SMOOTHING) * (self._ms.get(name, ms) - ms)
                self._before[name] = seconds, calls
        return {name: round(ms, 1) for name, ms in self._ms.items()}
