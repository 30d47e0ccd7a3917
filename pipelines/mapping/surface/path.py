"""The vehicle's recent way, on the mosaic's plane."""

import numpy as np

from ...geometry.earth import lon_lat_from_ecef
from ...geometry.mercator import TileGrid
from ...geometry.vectors import as_pairs, tree
from ...motion.pose import Pose
from ...types import Array

STEP = np.dtype(
    [
        ("place", complex),
        ("forward", complex),  # It is a metre ahead, and the next is a metre to the left.
        ("left", complex),
        ("travelled_m", float),
        ("time_s", float),
        ("sigma_gps_m", float),
        ("sigma_path_m", float),
        ("sigma_timing_m", float),
    ]
)
_KEPT_M = 160.0


class Path:
    def __init__(self, grid: TileGrid) -> None:
        self._grid, self._steps = grid, np.empty(0, STEP)

    def add(self, time_s: float, pose: Pose) -> Array:
        """Returns its step."""
        ends = pose.position + np.vstack([np.zeros(3), pose.ecef_from_vehicle.T[:2]])
        place, ahead, beside = self._grid.places(lon_lat_from_ecef(ends))
        sigmas = pose.sigma_gps_m, pose.sigma_path_m, pose.sigma_timing_m
        row = (place, ahead - place, beside - place, pose.travelled_m, time_s, *sigmas)
        self._steps = np.append(self._steps, step := np.array(row, STEP))
        return step

    def forget_before(self, travelled_m: float) -> None:
        behind = int(np.searchsorted(self._steps["travelled_m"], travelled_m - _KEPT_M))
        self._steps = self._steps[max(behind - 1, 0) :]

    def at(self, travelled_m: Array) -> tuple[Array, Array]:
        """Returns places, and the length of a metre there. Beyond its ends it runs straight on."""
        steps = self._steps
        known_m = steps["travelled_m"]
        forward = np.interp(travelled_m, known_m, steps["forward"])
        beyond_m = travelled_m - np.clip(travelled_m, known_m[0], known_m[-1])
        places = np.interp(travelled_m, known_m, steps["place"]) + beyond_m * forward
        return places, np.interp(travelled_m, known_m, np.abs(steps["forward"]))

    def beside(self, places: Array, until_m: float) -> Array:
        """Returns the step abreast of each place, on the way up to so far."""
        steps = self._steps[: max(int(np.searchsorted(self._steps["travelled_m"], until_m)), 1)]
        nearest = steps[tree(as_pairs(steps["place"])).query(as_pairs(places))[1]]
        ahead_m = ((places - nearest["place"]) / nearest["forward"]).real
        nearest["place"] += ahead_m * nearest["forward"]
        nearest["travelled_m"] += ahead_m
        nearest["time_s"] = np.interp(nearest["travelled_m"], steps["travelled_m"], steps["time_s"])
        return np.asarray(nearest)
