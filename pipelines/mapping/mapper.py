"""The map as a function of the log: the same records in the same order give the same elements."""

from abc import ABC, abstractmethod
from dataclasses import replace

from ..geometry.calibration import Calibration
from ..motion.trajectory import Located, Trajectory
from ..settings import Settings
from ..types import GROUND, Doubt, Element, Fix, GapReason, Observation
from .altitudes import Altitudes
from .from_above import OnTile
from .gaps import Gaps
from .markings.model import MarkingsModel
from .quality import Judged, PictureJudge
from .roadway import Roadway
from .route import Route
from .signs.mapper import SignMapper
from .signs.naming import Naming
from .signs.unplaced import UnplacedSigns


class BaseMapper(ABC):
    """Takes fixes and observations in the order of their times."""

    unlocated_s = 0.0  # of a drive that has GPS

    @property
    @abstractmethod
    def open_since_s(self) -> float:
        """No element still to come has a sighting before this time."""

    @abstractmethod
    def add(self, record: Fix | Observation) -> list[Element]:
        """The elements that are now complete."""

    @abstractmethod
    def finish(self) -> list[Element]: ...


class Mapper(BaseMapper):
    """`start_s` is the UTC time of the camera clock's zero, or None for a drive with no GPS."""

    def __init__(
        self,
        calibration: Calibration,
        settings: Settings,
        start_s: float | None,
        model: MarkingsModel | None = None,
        naming: Naming | None = None,
        on_tile: OnTile = lambda tile: None,
    ) -> None:
        gps = settings.gps
        self._trajectory = None if start_s is None else Trajectory(calibration, gps, start_s)
        self._altitudes = Altitudes((start_s or 0) + calibration.clock_offset_s)
        self._signs = SignMapper(settings.mapping, calibration, naming=naming)
        self._route = Route(self._altitudes)
        self._unplaced = UnplacedSigns(settings.mapping, calibration.camera.lens, naming)
        self._roadway = Roadway(settings.mapping, calibration, model, on_tile)
        self._gaps = Gaps(settings.sampling.longest_s)
        self._judge, self._is_blind = PictureJudge(calibration.camera), False
        self._stretch: int | None = None
        self._last_s: float | None = None

    @property
    def open_since_s(self) -> float:
        parts = (self._trajectory, self._judge, self._signs, self._unplaced, self._roadway)
        return min(part.open_since_s for part in parts if part)

    def add(self, record: Fix | Observation) -> list[Element]:
        if isinstance(record, Fix):
            self._altitudes.add(record)
        elif GROUND in record.branches:
            self._roadway.has_views = True
        if self._trajectory:
            done = self._map(self._judged(self._trajectory.add(record)))
            return list(map(self._altitudes.stamped, done))
        return [] if isinstance(record, Fix) else self._unplaced.add(record)

    def finish(self) -> list[Element]:
        if self._trajectory:
            rest = [*self._judged(self._trajectory.finish()), *self._judge.finish()]
            done = self._map(rest) + self._end_stretch() + self._gaps.finish()
            return list(map(self._altitudes.stamped, done))
        return self._unplaced.finish()

    def _judged(self, located: list[Located]) -> list[Judged]:
        return [judged for pair in located for judged in self._judge.add(*pair)]

    def _map(self, judged: list[Judged]) -> list[Element]:
        done = []
        for observation, pose, fault in judged:
            step_s = 0.0 if self._last_s is None else observation.time_s - self._last_s
            self._last_s = observation.time_s
            done += self._gaps.add(observation, pose, fault)
            if self._gaps.reason is GapReason.NO_PICTURE:
                done += self._route.finish()
            if (stretch := pose.stretch if pose else None) != self._stretch:
                done += self._end_stretch()
                self._stretch = stretch
            if pose is None:
                self.unlocated_s += step_s
                done += _doubted(self._unplaced.add(observation))
                continue
            is_blind = fault not in (None, GapReason.POOR_PICTURE)
            if not is_blind:
                done += self._signs.add(observation, pose) + self._roadway.add(observation, pose)
            elif not self._is_blind:
                done += self._signs.finish() + self._roadway.finish()
            self._is_blind = is_blind
            done += self._route.add(observation.time_s, pose)
        return done

    def _end_stretch(self) -> list[Element]:
        """Nothing is carried across a gap in the fixes."""
        unplaced = _doubted(self._unplaced.finish())
        return self._signs.finish() + unplaced + self._roadway.finish() + self._route.finish()


def _doubted(signs: list[Element]) -> list[Element]:
    """In a drive that has GPS, these may be placed signs seen again."""
    return [replace(sign, doubt=sign.doubt or Doubt.NO_POSITION) for sign in signs]
