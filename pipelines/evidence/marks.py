"""Where the map's elements lie in a frame, in its raw pixels."""

import numpy as np
import shapely

from ..geometry.camera import Camera
from ..geometry.earth import ecef_from_lon_lat
from ..motion.pose import Pose
from ..types import Array, Corners

_DRAWN_FROM_M = 2.0
_DRAWN_TO_M = 35.0
_DRAWN_ASIDE_M = 12.0
_STEP_M = 0.5
_NEAREST_M = 3.0
# A sign that is only said to be there is looked for this far to each side, and this high.
_BERTH_M = 2.0
_TOP_M = 4.0
_ON_THE_ROAD_M = 3.0  # A place this near the track is a centreline's, and the sign is at a verge.
_VERGES_M = 8.0


def ahead_of(pose: Pose, lon_lat: Array) -> Array:
    """Returns metres forward and to the left."""
    return np.asarray((ecef_from_lon_lat(lon_lat) - pose.position) @ pose.ecef_from_vehicle[:, :2])


def on_the_road(lon_lat: Array, pose: Pose, camera: Camera) -> list[Array]:
    """Returns the parts of a line or an outline that are in view."""
    view, parts = pose.view(camera), []
    line = shapely.LineString(ahead_of(pose, lon_lat))
    near = shapely.clip_by_rect(line, _DRAWN_FROM_M, -_DRAWN_ASIDE_M, _DRAWN_TO_M, _DRAWN_ASIDE_M)
    for part in shapely.get_parts(shapely.segmentize(near, _STEP_M)):
        level = shapely.get_coordinates(part)
        up_m = view.bend * level[:, 0] ** 2 / 2 - view.above_road_m
        points = np.column_stack([level, up_m]) @ view.mount.vehicle_from_camera
        if len(points := points[view.lens.sees(points)]) > 1:
            parts.append(view.lens.pixels(points))
    return parts


def standing(lon_lat: Array, pose: Pose, camera: Camera) -> list[Array]:
    """Returns an upright frame round the place where something should stand, if that is in view."""
    view, (forward_m, left_m) = pose.view(camera), ahead_of(pose, lon_lat)
    berth_m = _VERGES_M if abs(left_m) < _ON_THE_ROAD_M else _BERTH_M
    corners = np.add(outline_of((-berth_m, 0, berth_m, _TOP_M)), (left_m, -view.above_road_m))
    points = np.insert(corners, 0, forward_m, axis=1) @ view.mount.vehicle_from_camera
    if forward_m < _NEAREST_M or not view.lens.sees(points[:4].mean(axis=0)[None])[0]:
        return []
    return [view.lens.pixels(points)] if (points[:, 2] > 1).all() else []


def outline_of(corners: Corners) -> Array:
    x1, y1, x2, y2 = corners
    return np.array([(x1, y1), (x2, y1), (x2, y2), (x1, y2), (x1, y1)])
