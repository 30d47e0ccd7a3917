"""All that lies on the road: lines, areas and crossings."""

import math
from dataclasses import replace

from ...geometry.calibration import Calibration
from ...motion.pose import Pose
from ...settings import MappingSettings
from ...types import Element, Observation
from ..surface.ground import Ground
from .crossings import CrossingMapper
from .lines import LineMapper
from .patches import PatchMapper
from .traces import TraceMapper

_SAME_WAY = 0.4  # between two unit vectors: some 23 degrees


class Roadway:
    """Road that the vehicle backs over, and then drives again, is mapped once."""

    def __init__(self, settings: MappingSettings, calibration: Calibration) -> None:
        self._camera, self._ground = calibration.camera, Ground(settings.line_range_m, calibration)
        self._lines = LineMapper(settings, calibration)
        self._traces = TraceMapper(settings, calibration)
        self._patches = PatchMapper(settings)
        self._crossings = CrossingMapper(settings.line_range_m)
        self._furthest: Pose | None = None

    @property
    def open_since_s(self) -> float:
        return self._patches.open_since_s

    def add(self, observation: Observation, pose: Pose) -> list[Element]:
        done = []
        if (furthest := self._furthest) and pose.ahead_m < furthest.ahead_m:
            turned = math.dist(pose.ecef_from_vehicle[:, 0], furthest.ecef_from_vehicle[:, 0])
            if pose.speed_mps <= 0 or turned < _SAME_WAY:
                return []
            done = self.finish()
        self._furthest = pose = replace(pose, travelled_m=pose.ahead_m)
        view = pose.view(self._camera)
        done += self._lines.through(self._ground.add(observation, pose, view))
        for mapper in (self._traces, self._patches, self._crossings):
            done += mapper.add(observation, pose, view)
        return done

    def finish(self) -> list[Element]:
        self._furthest, done = None, self._lines.through(self._ground.finish())
        return done + [
            e
            for m in (self._lines, self._traces, self._patches, self._crossings)
            for e in m.finish()
        ]
