"""From WGS 84 to the coordinate system that an export is asked for."""

from collections.abc import Callable

import numpy as np

from ..errors import InputError
from ..sources.crs import EXAMPLE, crs_named, transformer
from ..store.geopackage import WGS84
from ..types import Array

_MARGIN_DEG = 1.0


class Projection:
    def __init__(self, crs: str | None, warn: Callable[[str], None]) -> None:
        self.crs, self._warn = crs_named(crs or str(WGS84)), warn
        self._transformer = transformer(WGS84, self.crs) if crs else None
        self._area = self.crs.area_of_use

    def wkt(self, dialect: str) -> str:
        try:
            return str(self.crs.to_wkt(dialect))
        except RuntimeError as error:
            cause = f"{self.crs.name} can't be described in this format"
            raise InputError("--crs", cause, EXAMPLE) from error

    def __call__(self, lon_lat: Array) -> Array:
        if not self._transformer:
            return lon_lat
        points = np.array(self._transformer.transform(*lon_lat.T.tolist())).T
        if not np.isfinite(points).all():
            cause = f"the survey lies beyond the reach of {self.crs.name}"
            raise InputError("--crs", cause, "Choose a system for its part of the world.")
        if self._area and not self._covers(*lon_lat.ravel()[:2].tolist()):
            name = self.crs.name
            self._warn(f"Some elements lie outside the area of {name}. Check --crs.")
        return points

    def rounded(self, lon_lat: Array) -> list[float]:
        return list(self(lon_lat).round(3 if self.crs.is_projected else 8).tolist())

    def _covers(self, lon: float, lat: float) -> bool:
        west, south, east, north = self._area.bounds
        wide = (east - west) % 360 or 360
        is_between = (lon - west + _MARGIN_DEG) % 360 <= wide + 2 * _MARGIN_DEG
        return bool(is_between and south - _MARGIN_DEG <= lat <= north + _MARGIN_DEG)
