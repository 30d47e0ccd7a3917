"""What changed from some drives to others. All are aligned together, as in a merge."""

import sqlite3
from functools import partial
from pathlib import Path

from ..errors import InputError
from ..monitor import Progress
from ..pool import Where
from ..store import estimates
from ..store.survey import open_survey
from ..types import REMOVED
from .findings import Findings
from .fusion.records import Fused
from .intake import Intake
from .merging import take_all
from .offers import surveys_in
from .solving import compare, solutions

_SHARED = """SELECT 1 FROM neighbourhoods CROSS JOIN estimates ON fid = estimate GROUP BY tile
    HAVING min(pass) < :first AND max(pass) >= :first LIMIT 1"""
_STARTS = (
    """SELECT avg(json_extract(setup, '$.start_s')) FROM passes GROUP BY fid >= ? ORDER BY fid"""
)


def compare_drives(old: Path, new: Path, found: Findings, where: Where, progress: Progress) -> None:
    """Drives that both have count as old, so a map can be held against its own earlier copy."""
    with open_survey(found.folder / "both.gpkg", write=True, role="map") as db, db:
        take(db, old, found, progress)
        first_new = (intake := take(db, new, found, progress)).first_pass
        if not intake.added:
            found.warnings.append(f"{new.name} has no drive that {old.name} lacks.")
        elif not db.execute(_SHARED, {"first": first_new}).fetchone():
            found.warnings.append(f"The drives of {old.name} and {new.name} share no road.")
        elif (
            None not in (s := [row[0] for row in db.execute(_STARTS, (first_new,))]) and s[0] > s[1]
        ):
            found.warnings.append(f"The drives of {new.name} are the earlier. Give OLD first.")
        found.cover(db, first_new)
        for _, _, made in solutions(db, partial(compare, first_new), where, progress):
            for one in made:
                _add(db, one, found)


def take(db: sqlite3.Connection, path: Path, found: Findings, progress: Progress) -> Intake:
    """Into a scratch map."""
    if not db.in_transaction:
        db.execute("BEGIN")
    (first_pass,) = db.execute("SELECT ifnull(max(fid), 0) + 1 FROM passes").fetchone()
    intake = Intake(db, first_pass=first_pass)
    if refused := take_all(intake, surveys_in([path]), progress):
        raise InputError.joined(refused)
    if not intake.added + intake.replaced + intake.held:
        raise InputError(path, "it has no drive with GPS", "Map one with --gps first.")
    found.warnings += dict.fromkeys(intake.warnings)
    return intake


def _add(db: sqlite3.Connection, one: Fused, found: Findings) -> None:
    after = None if one.has["change"] == REMOVED else one.best
    crops = estimates.crop_of(db, one.before), estimates.crop_of(db, after)
    element = one.has["id"]
    if one.spans:  # a stretch of a line, which is a map's or else a drive's own
        first = (one.before or one.best).has["id"]
        element = max(one.formerly, key=one.formerly.__getitem__, default=first)
    found.add(one.layer, one.has | {"element": element, "pass": one.best.drive}, one.lon_lat, crops)
