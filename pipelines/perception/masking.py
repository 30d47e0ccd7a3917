"""Drops what was seen on the bonnet or in burnt-in text."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import shapely

from ..geometry.camera import Camera, Polygon
from ..types import Array, Observation

_MOST_COVERED = 0.5  # of a box
_BORDER_ROWS = 2  # a model's map is coarse, so the road ends about this far short of the mask


def masked(observation: Observation, camera: Camera) -> Observation:
    if not camera.mask:
        return observation
    area = _area(camera.mask)
    boxes = (box for box in observation.boxes if not _covers(area, shapely.box(*box.corners)))
    edges, flow = observation.edges, observation.flow
    on_border = shapely.dwithin(area, shapely.points(edges[:, :2]), _BORDER_ROWS * edges[:, 3])
    return replace(
        observation,
        boxes=tuple(boxes),
        paint=_clear_runs(area, observation.paint),
        edges=edges[~on_border],
        flow=flow[_outside(area, flow[:, :2], flow[:, 2:])],
        traces={kind: _clear_runs(area, runs) for kind, runs in observation.traces.items()},
    )


def covered(pixels: Array, camera: Camera) -> Array:
    """Returns which of the pixels, whose last axis is x and y, lie in the mask."""
    return np.asarray(shapely.intersects_xy(_area(camera.mask), pixels[..., 0], pixels[..., 1]))


@lru_cache(maxsize=4)
def _area(mask: tuple[Polygon, ...]) -> Any:
    area = shapely.union_all([shapely.make_valid(shapely.Polygon(shape)) for shape in mask])
    shapely.prepare(area)
    return area


def _covers(area: Any, box: Any) -> bool:
    return bool(area.intersects(box) and (area & box).area >= _MOST_COVERED * box.area)


def _clear_runs(area: Any, runs: Array) -> Array:
    """A run that reaches into the mask has lost its true middle and width."""
    middles, half = runs[:, :2], runs[:, 2:3] * (0.5, 0)
    return np.asarray(runs[_outside(area, middles - half, middles, middles + half)])


def _outside(area: Any, *points: Array) -> Array:
    """For which rows all of the Nx2 arrays lie outside."""
    x, y = np.array(points, float).T
    return np.asarray(~shapely.intersects_xy(area, x, y).any(axis=1))
