"""Where nothing may be recorded."""

import math
from collections.abc import Sequence

import numpy as np

from ..geometry.earth import ecef_from_lon_lat
from ..types import Fix
from .settings import Zone

_SIGHT_M = 100.0  # nothing further off is mapped
_SPARE_MPS = 5.0  # that it may have gained since the fix


class Zones:
    def __init__(self, zones: Sequence[Zone]) -> None:
        self._zones = [(ecef_from_lon_lat(np.array([z.lon, z.lat])), z.radius_m) for z in zones]

    def in_sight(self, fix: Fix, speed_mps: float = 0.0, age_s: float = 0.0) -> bool:
        """Whether the camera could see into one, wherever it has gone since the fix."""
        place, reach_m = ecef_from_lon_lat(np.array([fix.lon, fix.lat])), _SIGHT_M
        reach_m += (speed_mps + _SPARE_MPS) * max(age_s, 0)
        return any(math.dist(place, at) < radius_m + reach_m for at, radius_m in self._zones)
