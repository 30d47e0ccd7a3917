"""Lines in the world, made ready to store."""

import numpy as np
import shapely

from ..types import Array
from .earth import ecef_from_enu, lon_lat_from_ecef


def length_m(points: Array) -> float:
    return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())


def simplified_lon_lat(ecef: Array, tolerance_m: float) -> Array:
    """The fewest of the points that keep the line within the tolerance."""
    axes = ecef_from_enu(ecef[0])
    line = shapely.LineString((ecef - ecef[0]) @ axes)
    line = line.simplify(tolerance_m, preserve_topology=False)
    return lon_lat_from_ecef(ecef[0] + shapely.get_coordinates(line, include_z=True) @ axes.T)
