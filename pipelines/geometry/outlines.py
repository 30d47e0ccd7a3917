"""An element's geometry, as Shapely has it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ..types import Array, Element, Shape
from .earth import Plane

# By layer, in the words of GeoJSON and Shapely.
GEOMETRY_TYPES = {
    "signs": "Point",
    "lines": "LineString",
    "areas": "Polygon",
    "tracks": "LineString",
    "gaps": "LineString",
}


def outline(element: Element) -> Any:
    """Returns None for an element with no position."""
    make = getattr(shapely, GEOMETRY_TYPES[element.layer])
    return None if element.lon_lat is None else make(element.lon_lat)


def as_area(
    element: Element, shape: Any, lon_lat: Callable[[Array], Array], tolerance_m: float
) -> Element:
    """Gives it a shape in metres as its outline: anticlockwise, as GeoJSON asks, with no holes."""
    area = shapely.Polygon(shape.exterior).simplify(tolerance_m)
    ring = area.exterior if area.exterior.is_ccw else area.exterior.reverse()
    sides = np.diff(shapely.get_coordinates(area.oriented_envelope), axis=0)
    size_m = float(np.linalg.norm(sides, axis=1).max())
    points = lon_lat(shapely.get_coordinates(ring))
    return replace(element, shape=Shape.AREA, lon_lat=points, area_m2=area.area, size_m=size_m)


def point_on(element: Element) -> Array | None:
    if element.lon_lat is None or element.layer == "signs":
        return element.lon_lat
    if element.layer == "areas":
        return np.array(outline(element).point_on_surface().coords[0])
    line = shapely.LineString(np.unwrap(element.lon_lat, period=360, axis=0))
    lon, lat = line.interpolate(0.5, normalized=True).coords[0]
    return np.array([math.remainder(lon, 360), lat])


def chord_deg(lon_lat: Array) -> float:
    """Returns the bearing from a line's first point to its last."""
    east, north = Plane(lon_lat[0]).metres(lon_lat[-1])
    return math.degrees(math.atan2(east, north)) % 360
