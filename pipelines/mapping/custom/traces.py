"""Lines of a card's own kinds, such as guard rails."""

from ...geometry.calibration import Calibration
from ...geometry.camera import Camera
from ...motion.pose import Pose
from ...settings import MappingSettings
from ...types import Element, Observation, no_points
from .lines import LineMapper
from .stations import Stations


class TraceMapper:
    """Each kind has stations of its own, since its model may look at other frames than the rest."""

    def __init__(self, settings: MappingSettings, calibration: Calibration) -> None:
        self._calibration = calibration
        self._settings, self._kinds = settings, dict[str, tuple[Stations, LineMapper]]()

    def add(self, observation: Observation, pose: Pose, camera: Camera) -> list[Element]:
        for kind in sorted(observation.traces.keys() - self._kinds.keys()):
            self._kinds[kind] = (
                Stations(self._settings.line_range_m),
                LineMapper(self._settings, self._calibration, kind),
            )
        done = []
        for kind, (stations, lines) in self._kinds.items():
            runs = observation.traces.get(kind, no_points())
            done += lines.through(stations.add(observation.time_s, runs, pose, camera))
        return done

    def finish(self) -> list[Element]:
        kinds, self._kinds = self._kinds.values(), {}
        return [
            e
            for stations, lines in kinds
            for e in lines.through(stations.finish()) + lines.finish()
        ]
