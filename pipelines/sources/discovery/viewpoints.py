"""Where a picture was taken and which way it faces, from a track that is too sparse to smooth."""

import numpy as np

from ...geometry.earth import bearing_deg, ecef_from_lon_lat, lon_lat_from_ecef
from ...types import Viewpoint
from ..gps import GpsLog

_CHORD_M = 8.0  # The heading is taken from fixes this far ahead and behind.
_LEAST_CHORD_M = 2.0
_MOST_FIXES = 600


class Viewpoints:
    def __init__(self, track: GpsLog, start_s: float, longest_gap_s: float) -> None:
        self._times, self._gap_s = track.columns[0] - start_s, longest_gap_s
        self._places = ecef_from_lon_lat(track.columns[[2, 1]].T)

    def at(self, time_s: float) -> Viewpoint | None:
        """It faces the way of travel. None where there are no fixes, or they go nowhere."""
        after = min(max(int(np.searchsorted(self._times, time_s)), 1), len(self._times) - 1)
        first_s, last_s = self._times[after - 1 : after + 1]
        if not first_s - 0.5 <= time_s <= last_s + 0.5 or last_s - first_s > self._gap_s:
            return None
        share = (time_s - first_s) / (last_s - first_s)
        here = self._places[after - 1] + share * (self._places[after] - self._places[after - 1])
        ends = []
        for side in (self._places[after - 1 :: -1], self._places[after:]):
            far = np.linalg.norm((near := side[:_MOST_FIXES]) - here, axis=1) > _CHORD_M
            ends.append(near[np.argmax(far) if far.any() else -1])
        if np.linalg.norm(ends[1] - ends[0]) < _LEAST_CHORD_M:
            return None
        lon, lat = lon_lat_from_ecef(here).tolist()
        heading_deg = bearing_deg(here, ends[1] - ends[0])
        return Viewpoint(round(lat, 8), round(lon, 8), round(heading_deg, 2))
