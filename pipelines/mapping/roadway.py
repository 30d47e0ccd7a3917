"""All that lies on the road: its picture, its markings, and what a card's own classes show."""

import math
from dataclasses import replace

from ..geometry.calibration import Calibration
from ..motion.pose import Pose
from ..settings import MappingSettings
from ..types import Element, Observation
from .custom.outlines import OutlineMapper
from .custom.traces import TraceMapper
from .from_above import FromAbove, OnTile
from .markings.model import MarkingsModel

_SAME_WAY = 0.4  # between two unit vectors: some 23 degrees


class Roadway:
    """Road that the vehicle backs over, and then drives again, is mapped once."""

    def __init__(
        self,
        settings: MappingSettings,
        calibration: Calibration,
        model: MarkingsModel | None,
        on_tile: OnTile,
    ) -> None:
        self._camera, self._setup = calibration.camera, (model, settings, calibration, on_tile)
        self.has_views = False  # A log from before they were kept has only points.
        self._from_above: FromAbove | None = None
        self._traces = TraceMapper(settings, calibration)
        self._outlines = OutlineMapper(settings)
        self._furthest: Pose | None = None

    @property
    def open_since_s(self) -> float:
        return self._outlines.open_since_s

    def add(self, observation: Observation, pose: Pose) -> list[Element]:
        done = []
        if (furthest := self._furthest) and pose.ahead_m < furthest.ahead_m:
            turned = math.dist(pose.ecef_from_vehicle[:, 0], furthest.ecef_from_vehicle[:, 0])
            if pose.speed_mps <= 0 or turned < _SAME_WAY:
                return []
            done = self.finish()
        self._furthest = pose = replace(pose, travelled_m=pose.ahead_m)
        self._from_above = self._from_above or FromAbove(pose, self.has_views, *self._setup)
        view = pose.view(self._camera)
        for mapper in (self._from_above, self._traces, self._outlines):
            done += mapper.add(observation, pose, view)
        return done

    def finish(self) -> list[Element]:
        done = self._from_above.finish() if self._from_above else []
        self._furthest = self._from_above = None
        return done + self._traces.finish() + self._outlines.finish()
