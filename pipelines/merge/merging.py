"""Surveys in, a map out. All are taken in at one stroke, and then each changed tile is solved."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..monitor import Progress
from ..pool import Where
from ..review import counts
from ..sources.tables.inventory import Inventory
from ..store import fused, passes
from ..store.estimates import CONTROL
from ..store.layers import DOUBTED, TRUSTED
from ..store.selection import Selection
from ..store.survey import open_survey
from .intake import Intake
from .offers import Offers, offers_of, surveys_in
from .solving import fuse, solutions

_COMMIT_S, _CACHE_KB = 2.0, 128_000
_ANCHORED = "SELECT count(*) FROM signs WHERE sigma_gps_m = 0"


@dataclass(frozen=True)
class Merge:
    inputs: Sequence[Path]
    out: Path
    control: Inventory | None = None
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
    with _map(job.out) as db:
        intake = Intake(db, job.redo, " To replace it, merge this one with --redo.")
        with db:
            db.execute("BEGIN IMMEDIATE")
            intake.take_spoken_for(Offers(job.out, db))
            refused = take_all(intake, paths, progress)
            if refused and (not job.keep_going or len(refused) == len(paths)):
                raise InputError.joined(refused)
            if job.control:
                intake.take_control(job.control)
        done = Merged(str(job.out), intake.added, intake.replaced, intake.held)
        done.tiles, done.warnings = (
            solve(db, job.where, progress),
            list(dict.fromkeys(intake.warnings)),
        )
        _count(db, done)
    done.refused, done.elapsed_s = list(map(str, refused)), round(time.perf_counter() - started, 2)
    return done


def take_all(intake: Intake, paths: Sequence[Path], progress: Progress) -> list[InputError]:
    """Returns what is wrong with those that it left out."""
    refused = []
    for number, path in enumerate(paths, start=1):
        intake.db.execute("SAVEPOINT survey")
        before = intake.added, intake.replaced, intake.held
        try:
            with offers_of(path) as offers:
                intake.take(offers)
        except InputError as error:
            intake.db.execute("ROLLBACK TO survey")
            intake.added, intake.replaced, intake.held = before
            refused.append(error)
        intake.db.execute("RELEASE survey")
        progress("surveys", number, len(paths))
    return refused


def solve(db: sqlite3.Connection, where: Where, progress: Progress) -> int:
    """Commits as it goes, so that one that is cut off is carried on by the next."""
    count, committed = 0, time.monotonic()
    with db:
        for tile, stamp, made in solutions(db, fuse, where, progress):
            fused.replace_tile(db, tile, stamp, made)
            count += 1
            if time.monotonic() - committed > _COMMIT_S:
                db.commit()
                committed = time.monotonic()
    return count


@contextmanager
def _map(path: Path) -> Iterator[sqlite3.Connection]:
    """A new one that nothing went into isn't left behind."""
    is_spare = not path.exists()
    try:
        with open_survey(path, write=True, role="map") as db:
            db.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            try:
                yield db
            finally:
                is_spare = is_spare and not db.execute("SELECT 1 FROM passes").fetchone()
        if is_spare:
            raise InputError("merge", "no survey has a drive with GPS", "Map one with --gps first.")
    finally:
        if is_spare and path.is_file():
            path.unlink()


def _count(db: sqlite3.Connection, done: Merged) -> None:
    for row in counts.counts(db, Selection()):
        done.doubted += row["count"] * (row["review"] == DOUBTED)
        if row["review"] in TRUSTED:
            done.elements[row["kind"]] = done.elements.get(row["kind"], 0) + row["count"]
    if passes.passes_of(db, CONTROL):
        (done.anchored,) = db.execute(_ANCHORED).fetchone()
        if not done.anchored:
            done.warnings.append(
                "No control point lies at a mapped sign. Check its columns and --crs."
            )
