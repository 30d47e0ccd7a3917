"""A map projection for a whole county, where a tangent plane would be too small."""

import numpy as np

from ..geometry.earth import Plane
from ..sources.crs import transformer
from ..types import Array

_FAR_M = 5e7  # The far side of the earth is drawn no further off than this.


class Chart(Plane):
    """It is stereographic, so it keeps angles. Lengths are 0.15% long at 500 km from its middle."""

    def __init__(self, lon_lat: Array) -> None:
        """Takes some of the places that it is for."""
        turned = np.unwrap(lon_lat[:: len(lon_lat) // 1000 + 1], period=360, axis=0)
        lon, lat = np.median(turned, axis=0).tolist()
        system = f"+proj=stere +lat_0={lat} +lon_0={(lon + 180) % 360 - 180} +datum=WGS84"
        self._transformer = transformer("EPSG:4326", system)

    def metres(self, lon_lat: Array) -> Array:
        return np.nan_to_num(self._transformed(lon_lat, "FORWARD")).clip(-_FAR_M, _FAR_M)

    def lon_lat(self, metres: Array) -> Array:
        return self._transformed(metres, "INVERSE")

    def _transformed(self, pairs: Array, direction: str) -> Array:
        # pyproj takes an array of one for a scalar, so it is given two more.
        x, y = np.vstack([np.reshape(pairs, (-1, 2)), np.zeros((2, 2))]).T
        both = self._transformer.transform(x, y, direction=direction)
        return np.column_stack(both)[:-2].reshape(np.shape(pairs))
