"""Lists what changed since earlier drives, or since an inventory was made."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..export import shp
from ..export.exporting import export
from ..export.extract import Options
from ..export.units import Units
from ..files import replacing
from ..monitor import Progress
from ..pool import Where
from ..roads.mileposts import Mileposts
from ..roads.network import Network
from ..roads.referencing import require_near
from ..sources.tables.centrelines import RoadsFile, read_centrelines
from ..sources.tables.inventory import FORMATS, Layout, is_inventory, read_inventory
from ..store.selection import Selection
from ..store.survey import Survey, role_of
from ..types import TRUSTED, Change, Review
from .auditing import compare_records
from .change_list import ChangeList
from .comparing import compare_drives
from .earlier_list import EarlierList

_FORMATS = (".gpkg", ".geojson", ".csv", ".xlsx", ".html", ".kml", ".shp", ".osm")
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
    roads: RoadsFile | None = None
    units: Units = field(default_factory=Units)


@dataclass
class Found:
    file: str
    changes: dict[str, int] = field(default_factory=dict)
    doubted: int = 0  # Between drives, only a .gpkg holds these. In an audit they are unverified.
    beside: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def diff(job: Diff, progress: Progress) -> Found:
    """The file appears whole or not at all. One that it replaces hands its decisions on."""
    out, is_list, earlier = job.out, job.out.suffix.lower() == ".gpkg", EarlierList()
    _check(job)
    network, inventory = Network(read_centrelines(job.roads)) if job.roads else None, None
    mileposts = Mileposts(network) if network else None
    if holds_records(job.old):
        place = mileposts.placed if mileposts else None
        inventory = read_inventory(job.old, job.layout, place=place)
    if is_list and out.exists() and out.stat().st_size:
        earlier = EarlierList.read(out)
    with replacing(out) as staged, tempfile.TemporaryDirectory(dir=staged.parent) as folder:
        (scratch := Path(folder, "scratch")).mkdir()
        path = staged if is_list else Path(folder, f"{out.stem}.gpkg")
        with Survey.write(path, "changes") as survey, survey.transaction():
            survey.decisions.adopt(earlier.decisions)
            found = ChangeList(survey, Selection.parse(change=job.only).changes, scratch)
            if inventory:
                compare_records(
                    inventory, job.new, found, job.tolerance_m, job.where, progress, mileposts
                )
            else:
                compare_drives(job.old, job.new, found, job.where, progress)
            earlier.hand_on(survey)
            if network:
                require_near(network, survey)
            totals, doubted = survey.search.totals("change")
            counts = survey.search.counts(Selection())
        changes = {str(change): totals[change] for change in Change if totals[change]}
        if is_list:
            return Found(str(out), changes, doubted, [], found.warnings)
        kinds = tuple({count.kind for count in counts}) or ("sign",)
        options = Options(region=job.layout.region, codes=job.layout.codes, units=job.units)
        # An .osm has no place for a road's columns.
        network = None if out.suffix.lower() == ".osm" else network
        # Every row of an inventory comes back, the unverified too.
        reviews = (*TRUSTED, Review.DOUBTED) if inventory else TRUSTED
        done = export(path, out, Selection(kinds, reviews=reviews), options, network)
    return Found(
        str(out),
        changes,
        doubted,
        done.beside,
        found.warnings + done.warnings * bool(done.elements),
    )


def holds_records(path: Path) -> bool:
    """A GeoPackage does if another program wrote it, or `roadcap export` did."""
    is_package = path.suffix.lower() == ".gpkg"
    return is_inventory(path) and (not is_package or (path.is_file() and role_of(path) == "other"))


def _check(job: Diff) -> None:
    inputs = (job.old, job.new, job.layout.codes, job.roads and job.roads.path)
    replaced = [job.out, *(shp.companions(job.out) if job.out.suffix.lower() == ".shp" else ())]
    if any(
        p and p.exists() and p.samefile(out) for out in replaced if out.exists() for p in inputs
    ):
        raise InputError(job.out, "the result would replace an input", "Give it another name.")
    if is_inventory(job.new) and job.new.suffix.lower() != ".gpkg":
        raise InputError(job.new, "NEW must be what was driven", "Give the inventory first.")
    layout = job.layout
    if not holds_records(job.old) and (
        layout.columns or layout.crs or layout.layer or job.tolerance_m
    ):
        cause = "--column, --crs, --layer and --tolerance are for an inventory"
        raise InputError(job.old, cause, f"Leave them out, or give a {FORMATS}.")
    if job.units.is_imperial and job.out.suffix.lower() == ".gpkg":
        raise InputError(job.out, "a list of changes is kept in metres", "Export it with --units.")
    if job.tolerance_m is not None and not 0 < job.tolerance_m <= _MOST_TOLERANCE_M:
        raise InputError("tolerance", "this is out of range", f"Give up to {_MOST_TOLERANCE_M} m.")
    if (suffix := job.out.suffix.lower()) not in _FORMATS:
        cause = "changes can't be written in this format"
        raise InputError(job.out, cause, did_you_mean(suffix, _FORMATS))
