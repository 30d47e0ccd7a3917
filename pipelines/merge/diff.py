"""Lists what changed since earlier drives, or since an inventory was made."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..export.exporting import export
from ..export.extract import Options
from ..files import replacing
from ..monitor import Progress
from ..pool import Where
from ..sources.tables.inventory import Layout, is_inventory, read_inventory
from ..store.selection import Selection
from ..store.survey import OTHER_FILE, Survey
from ..types import TRUSTED, Change, Review
from .auditing import compare_records
from .change_list import ChangeList
from .comparing import compare_drives

_FORMATS = (".gpkg", ".geojson", ".csv", ".html", ".kml", ".shp", ".osm")
_MOST_TOLERANCE_M = 200


@dataclass(frozen=True)
class Diff:
    old: Path
    new: Path
    out: Path
    only: Sequence[str] = ()  # the changes that are wanted, if not all are
    tolerance_m: float | None = None
    layout: Layout = field(default_factory=Layout)
    where: Where = field(default_factory=Where)


@dataclass
class Found:
    file: str
    changes: dict[str, int] = field(default_factory=dict)
    doubted: int = 0  # Between drives, only a .gpkg holds these. In an audit they are unverified.
    beside: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def diff(job: Diff, progress: Progress) -> Found:
    """The file appears whole or not at all. One that it replaces hands its decisions on."""
    out, is_list, earlier = job.out, job.out.suffix.lower() == ".gpkg", []
    _check(job)
    inventory = read_inventory(job.old, job.layout) if is_inventory(job.old) else None
    if is_list and out.exists() and out.stat().st_size:
        with Survey.read(out, OTHER_FILE) as survey:
            survey.require_role("changes")
            earlier = survey.decisions.logged()
    with replacing(out) as staged, tempfile.TemporaryDirectory(dir=staged.parent) as folder:
        (scratch := Path(folder, "scratch")).mkdir()
        path = staged if is_list else Path(folder, f"{out.stem}.gpkg")
        with Survey.write(path, "changes") as survey, survey.transaction():
            survey.decisions.adopt(earlier)
            found = ChangeList(survey, Selection.parse(change=job.only).changes, scratch)
            if inventory:
                compare_records(inventory, job.new, found, job.tolerance_m, job.where, progress)
            else:
                compare_drives(job.old, job.new, found, job.where, progress)
            totals, doubted = survey.search.totals("change")
            counts = survey.search.counts(Selection())
        changes = {str(change): totals[change] for change in Change if totals[change]}
        if is_list:
            return Found(str(out), changes, doubted, [], found.warnings)
        kinds = tuple({count.kind for count in counts}) or ("sign",)
        options = Options(region=job.layout.region, codes=job.layout.codes)
        # Every row of an inventory comes back, the unverified too.
        reviews = (*TRUSTED, Review.DOUBTED) if inventory else TRUSTED
        done = export(path, out, Selection(kinds, reviews=reviews), options)
    return Found(
        str(out),
        changes,
        doubted,
        done.beside,
        found.warnings + done.warnings * bool(done.elements),
    )


def _check(job: Diff) -> None:
    inputs = (job.old, job.new, job.layout.codes)
    if job.out.exists() and any(p and p.exists() and p.samefile(job.out) for p in inputs):
        raise InputError(job.out, "the result would replace an input", "Give it another name.")
    if is_inventory(job.new):
        raise InputError(job.new, "NEW must be what was driven", "Give the inventory first.")
    if not is_inventory(job.old) and (job.layout.columns or job.layout.crs or job.tolerance_m):
        cause = "--column, --crs and --tolerance are for an inventory"
        raise InputError(job.old, cause, "Leave them out, or give a .csv, .geojson, .osm or .pbf.")
    if job.tolerance_m is not None and not 0 < job.tolerance_m <= _MOST_TOLERANCE_M:
        raise InputError("tolerance", "this is out of range", f"Give up to {_MOST_TOLERANCE_M} m.")
    if (suffix := job.out.suffix.lower()) not in _FORMATS:
        cause = "changes can't be written in this format"
        raise InputError(job.out, cause, did_you_mean(suffix, _FORMATS))
