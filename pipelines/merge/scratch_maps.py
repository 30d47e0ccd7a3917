"""Maps that a command makes only to read them."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from ..monitor import Progress
from ..pool import Where
from ..store.survey import Survey
from .inputs import surveys_in
from .intake import Intake
from .solving import solve


def take(scratch: Survey, path: Path, warnings: list[str], progress: Progress) -> Intake:
    """Takes a survey, a map or a folder of them into a scratch map, and adds to the warnings."""
    intake = Intake(scratch, first_pass=scratch.passes.next_fid())
    if refused := intake.take_all(surveys_in([path]), progress):
        raise InputError.joined(refused)
    if not intake.added + intake.replaced + intake.held:
        raise InputError(path, "it has no drive with GPS", "Map one with --gps first.")
    warnings += dict.fromkeys(intake.warnings)
    return intake


@contextmanager
def as_map(
    path: Path, folder: Path, warnings: list[str], where: Where, progress: Progress
) -> Iterator[Survey]:
    """Surveys are merged first, within the folder, since two drives may have mapped one thing."""
    if not path.is_dir():
        with Survey.read(path, fold=False) as survey:
            if survey.role == "map" and not survey.estimates.stale_tiles():
                yield survey
                return
    with Survey.write(folder / "new.gpkg", "map") as survey:
        with survey.transaction():
            take(survey, path, warnings, progress)
        solve(survey, where, progress)
        yield survey
