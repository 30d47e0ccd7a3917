"""WGS 84. The world frame is ECEF, so no drive is too long or too far from an origin.

Everything lies on the ellipsoid: a cheap receiver's altitude is worse than none.
"""

import numpy as np
import pymap3d

from ..types import Array

_AXES_M = np.array([6378137.0, 6378137.0, 6356752.314245])


def ecef_from_lon_lat(lon_lat: Array) -> Array:
    lon, lat = np.moveaxis(np.asarray(lon_lat, float), -1, 0)
    return np.stack(pymap3d.geodetic2ecef(lat, lon, 0.0), axis=-1)


def lon_lat_from_ecef(ecef: Array) -> Array:
    lat, lon, _ = pymap3d.ecef2geodetic(*np.moveaxis(ecef, -1, 0))
    return np.stack([lon, lat], axis=-1)


def ecef_from_enu(ecef: Array) -> Array:
    """The rotation whose columns are east, north and up at a point on the ellipsoid."""
    normal = ecef / _AXES_M**2
    x, y, z = normal / np.linalg.norm(normal)
    flat = np.hypot(x, y)
    cos, sin = (x / flat, y / flat) if flat > 0 else (1.0, 0.0)
    return np.array([[-sin, -z * cos, x], [cos, -z * sin, y], [0, flat, z]])


def bearing_deg(ecef: Array, direction: Array) -> float:
    """Clockwise from north."""
    east, north, _ = direction @ ecef_from_enu(ecef)
    return float(np.degrees(np.arctan2(east, north)) % 360)


class Plane:
    """East and north in metres, on the plane that touches the earth at an origin."""

    def __init__(self, origin_lon_lat: Array) -> None:
        self._origin = ecef_from_lon_lat(origin_lon_lat)
        self._axes = ecef_from_enu(self._origin)[:, :2]

    def metres(self, lon_lat: Array) -> Array:
        return np.asarray((ecef_from_lon_lat(lon_lat) - self._origin) @ self._axes)

    def lon_lat(self, metres: Array) -> Array:
        return lon_lat_from_ecef(self._origin + metres @ self._axes.T)
