"""Lines of a card's own kinds, such as guard rails, mapped as paint is."""

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...settings import MappingSettings
from ...types import Element, Observation, no_points
from ..surface.ground import Ground
from .lines import LineMapper


class TraceMapper:
    """Each kind has a ground of its own, since its model may look at other frames than the rest."""

    def __init__(self, settings: MappingSettings, calibration: Calibration) -> None:
        self._calibration = calibration
        self._settings, self._kinds = settings, dict[str, tuple[Ground, LineMapper]]()

    def add(self, observation: Observation, pose: Pose, camera: Camera) -> list[Element]:
        for kind in sorted(observation.traces.keys() - self._kinds.keys()):
            self._kinds[kind] = (
                Ground(self._settings.line_range_m, self._calibration),
                LineMapper(self._settings, self._calibration, kind),
            )
        done = []
        for kind, (ground, lines) in self._kinds.items():
            runs = observation.traces.get(kind, no_points()) * (1, 1, 0, 1)  # of any width
            points = np.pad(runs, ((0, 0), (0, 1)))
            as_paint = Observation(observation.time_s, paint=points)
            done += lines.through(ground.add(as_paint, pose, camera))
        return done

    def finish(self) -> list[Element]:
        kinds, self._kinds = self._kinds.values(), {}
        return [
            e for ground, lines in kinds for e in lines.through(ground.finish()) + lines.finish()
        ]
