"""A simulated drive, calibrated and mapped in memory, and scored against its truth."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..calibration.driving.calibrator import Calibrator
from ..calibration.driving.from_signs import SignCalibrator
from ..geometry.calibration import Calibration
from ..geometry.camera import Camera
from ..jobs.evaluation import Scores, evaluate
from ..mapping.mapper import Mapper
from ..mapping.markings.model import MarkingsModel
from ..settings import Settings
from ..types import Element, Fix, Observation
from . import ideal
from .flaws import NO_FLAWS, Flaws, flawed
from .world import World

Record = Fix | Observation


@dataclass(frozen=True, eq=False)
class Trial:
    calibration: Calibration
    elements: list[Element]
    scores: dict[str, Scores]

    def of(self, kind: str) -> list[Element]:
        return sorted((e for e in self.elements if e.kind == kind), key=lambda e: e.last_s)


def observed(world: World, flaws: Flaws = NO_FLAWS, every_s: float = 0.1) -> list[Observation]:
    seen = ideal.observations(world, every_s)
    return list(flawed(seen, world.camera.lens, flaws, world.random("flaws")))


def in_order(
    fixes: Iterable[Fix], observations: Iterable[Observation], start_s: float
) -> list[Record]:
    def own_s(record: Record) -> float:
        return record.time_s - start_s * isinstance(record, Fix)

    return sorted([*fixes, *observations], key=own_s)


def calibrated(
    records: list[Record], camera: Camera, settings: Settings, start_s: float, clock_is_exact: bool
) -> Calibration:
    given = Calibration.given(camera, clock_is_exact)
    calibrator: Calibrator | SignCalibrator = SignCalibrator(given, settings, start_s)
    if any(isinstance(record, Observation) and len(record.flow) for record in records):
        calibrator = Calibrator(given, settings.gps, start_s, clock_is_exact)
    for record in records:
        calibrator.add(record)
    calibrator.finish()
    return calibrator.calibration


def mapped(
    records: list[Record],
    calibration: Calibration,
    settings: Settings,
    start_s: float,
    markings: MarkingsModel | None = None,
) -> list[Element]:
    """Those that are trusted, and weren't replaced."""
    mapper = Mapper(calibration, settings, start_s, markings)
    made = [element for record in records for element in mapper.add(record)] + mapper.finish()
    replaced = {element.replaces for element in made if element.replaces}
    return [e for e in made if not e.doubt and replaced.isdisjoint(e.boxes)]


def trial(
    world: World,
    observations: list[Observation],
    camera: Camera,
    settings: Settings,
    clock_error_s: float | None = None,
    markings: MarkingsModel | None = None,
) -> Trial:
    """`camera` is what roadcap is told. With no error given, the clock is said to be exact."""
    start_s = world.start_s + (clock_error_s or 0)
    records = in_order(world.fixes(), observations, start_s)
    calibration = calibrated(records, camera, settings, start_s, clock_error_s is None)
    elements = mapped(records, calibration, settings, start_s, markings)
    return Trial(calibration, elements, evaluate(elements, ideal.truth(world)))
