"""A GPS receiver's errors."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from ..types import Array

_DRIFT_S, _WOBBLE_S = 30.0, 4.0


@dataclass(frozen=True)
class Receiver:
    """The errors of position are radial RMS."""

    drift_m: float = 0.3  # smooth, over a minute
    wobble_m: float = 0.0  # over a few seconds, as a phone's reflections are
    jitter_m: float = 0.07  # from fix to fix
    every_s: float = 1.0
    doppler_mps: float | None = None  # the error of its velocity on each axis, if it gives one
    gaps_s: tuple[tuple[float, float], ...] = ()

    @property
    def sigma_m(self) -> float:
        return math.hypot(self.drift_m, self.wobble_m, self.jitter_m)

    def errors(self, rng: np.random.Generator, count: int) -> Array:
        """East and north for each fix."""
        drift = _coloured(rng, count, [math.exp(-self.every_s / _DRIFT_S)] * 2)
        wobble = _coloured(rng, count, [math.exp(-self.every_s / _WOBBLE_S)])
        jitter = rng.normal(0, 1, (count, 2))
        radial = self.drift_m * drift + self.wobble_m * wobble + self.jitter_m * jitter
        return np.asarray(radial / math.sqrt(2))


def _coloured(rng: np.random.Generator, count: int, keeps: list[float]) -> Array:
    """Unit noise through first-order filters in a row, once they have settled."""
    settling = int(8 / (1 - keeps[0]))
    gain = np.linalg.norm(lfilter([1], np.poly(keeps), np.arange(settling) == 0))
    noise = lfilter([1], np.poly(keeps), rng.normal(0, 1, (settling + count, 2)), axis=0)
    return np.asarray(noise[settling:] / gain)


# The first two are shaped on comma2k19's u-blox receiver and phone.
RECEIVERS = {
    "action camera": Receiver(2.0, 0.0, 0.03, 0.1, doppler_mps=0.08),
    "phone": Receiver(3.3, 3.5, 0.3, 1.0),
    "RTK": Receiver(0.02, 0.0, 0.01, 0.2, doppler_mps=0.03),
}
