"""The way that the camera went, as `track` elements."""

import numpy as np

from ..geometry.polyline import length_m, simplified_lon_lat
from ..motion.pose import Pose
from ..types import TRACK, Element, Shape
from .altitudes import Altitudes

_LONGEST_PIECE_M = 500.0
_TOLERANCE_M = 0.1


class Route:
    def __init__(self, altitudes: Altitudes | None = None) -> None:
        self._altitudes = altitudes
        self._poses: list[tuple[float, Pose]] = []

    def add(self, time_s: float, pose: Pose) -> list[Element]:
        if self._poses and pose.travelled_m == self._poses[-1][1].travelled_m:
            return []
        self._poses.append((time_s, pose))
        if pose.travelled_m - self._poses[0][1].travelled_m < _LONGEST_PIECE_M:
            return []
        done, self._poses = self.finish(), [(time_s, pose)]
        return done

    def finish(self) -> list[Element]:
        poses, self._poses = self._poses, []
        if len(poses) < 2:
            return []
        points = np.array([pose.position for _, pose in poses])
        way = np.array([(pose.travelled_m, time_s) for time_s, pose in poses]).T
        piece = Element(
            TRACK,
            Shape.LINE,
            simplified_lon_lat(points, _TOLERANCE_M),
            first_s=poses[0][0],
            last_s=poses[-1][0],
            sigma_gps_m=float(np.mean([pose.sigma_gps_m for _, pose in poses])),
            length_m=length_m(points),
            profile=self._altitudes.profile(*way) if self._altitudes else None,
        )
        return [piece]
