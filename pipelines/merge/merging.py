"""Surveys in, a map out. All are taken in at one stroke, and then each changed tile is solved."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..monitor import Progress
from ..pool import Where
from ..sources.tables.inventory import Layout, read_inventory
from ..store.passes import Origin
from ..store.survey import Survey
from .inputs import MergeInput, surveys_in
from .intake import LOOSE, Intake
from .solving import solve


@dataclass(frozen=True)
class Merge:
    inputs: Sequence[Path]
    out: Path
    control: Path | None = None
    layout: Layout = field(default_factory=Layout)  # of the control points
    redo: bool = False
    keep_going: bool = False
    where: Where = field(default_factory=Where)


@dataclass
class Merged:
    """`elements` and `doubted` are the whole map's."""

    map: str
    passes_added: int = 0
    passes_replaced: int = 0
    passes_already_merged: int = 0
    tiles: int = 0
    elements: dict[str, int] = field(default_factory=dict)
    doubted: int = 0
    anchored: int | None = None  # signs that a control point was matched with
    elapsed_s: float = 0.0
    refused: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def merge(job: Merge, progress: Progress) -> Merged:
    started, paths = time.perf_counter(), surveys_in(job.inputs, but=job.out)
    if not job.control and job.layout != Layout():
        cause = "--column, --crs, --region and --codes describe the control points"
        raise InputError("merge", cause, "Add --control FILE, or leave them out.")
    control = job.control and read_inventory(job.control, job.layout, "file of control points")
    with _map(job.out) as survey:
        intake = Intake(survey, job.redo, " To replace it, merge this one with --redo.")
        with survey.transaction():
            # A finished map is replaced only by a finished map. Any other has nothing to lose.
            is_finished = survey.passes.next_fid() > 1 and not survey.estimates.stale_tiles()
            intake.take_spoken_for(MergeInput(survey))
            refused = intake.take_all(paths, progress)
            if refused and (not job.keep_going or len(refused) == len(paths)):
                raise InputError.joined(refused)
            if control:
                intake.take_control(control)
            done = Merged(str(job.out), intake.added, intake.replaced, intake.held)
            if not is_finished:
                survey.commit()
            done.tiles = solve(survey, job.where, progress, in_steps=not is_finished)
        trusted, done.doubted = survey.search.totals("kind")
        done.elements, done.warnings = dict(trusted), list(dict.fromkeys(intake.warnings))
        if twice := survey.decisions.redrawn_twice():
            done.warnings.append(
                f"{twice} lines were edited in more than one survey, and the map has each edit."
                " Reject the spare ones in 'roadcap view'."
            )
        if survey.passes.of(LOOSE[Origin.CONTROL]):
            done.anchored = survey.search.anchored()
    if done.anchored == 0:
        done.warnings.append("No control point lies at a mapped sign. Check its columns and --crs.")
    done.refused, done.elapsed_s = list(map(str, refused)), round(time.perf_counter() - started, 2)
    return done


@contextmanager
def _map(path: Path) -> Iterator[Survey]:
    """A new one that nothing went into isn't left behind."""
    is_spare = not path.exists()
    try:
        with Survey.write(path, "map") as survey:
            try:
                yield survey
            finally:
                is_spare = is_spare and survey.passes.next_fid() == 1
        if is_spare:
            raise InputError("merge", "no survey has a drive with GPS", "Map one with --gps first.")
    finally:
        if is_spare and path.is_file():
            path.unlink()
