"""Chooses the format by the file's extension, and has it written whole or not at all."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..files import replacing
from ..roads.network import Network
from ..roads.referencing import Referencer
from ..sources.tables.centrelines import read_centrelines
from ..store.selection import Selection
from ..store.survey import Survey, role_of
from . import (
    crop_folders,
    geojson,
    geotiff,
    gpkg,
    gpx,
    kml,
    osm,
    report,
    shp,
    spreadsheet,
    workbook,
)
from .extract import Extract, Options, region_named
from .misses import misses


@dataclass(frozen=True)
class _Format:
    write: Callable[[Extract, Path], None]
    takes: tuple[str, ...] = ()  # of the options that not every format has
    has_photos: bool = False  # unless it is told otherwise
    stale: Callable[[Path], list[Path]] = lambda _: []  # what would belie a new export
    has_elements: bool = True


_OPTIONAL = ("photos", "footage", "crs", "semicolons", "roads", "units")
_OF_ANY = ("roads", "units")
_PICTURED = (*_OF_ANY, "photos", "footage")
FORMATS = {
    ".geojson": _Format(geojson.write, _PICTURED),
    ".csv": _Format(spreadsheet.write, (*_PICTURED, "crs", "semicolons")),
    ".xlsx": _Format(workbook.write, (*_PICTURED, "crs")),
    ".gpx": _Format(gpx.write, _OF_ANY),
    ".kml": _Format(kml.write, _PICTURED),
    ".gpkg": _Format(gpkg.write, (*_PICTURED, "crs"), True, gpkg.companions),
    ".shp": _Format(shp.write, (*_PICTURED, "crs"), True, shp.companions),
    ".osm": _Format(osm.write),
    ".html": _Format(report.write, _OF_ANY),
    ".tif": _Format(geotiff.write, has_elements=False),
    ".tiff": _Format(geotiff.write, has_elements=False),
}


def _write_training_set(extract: Extract, folder: Path) -> None:
    from . import training_set  # noqa: PLC0415 - OpenCV is slow to load

    training_set.write(extract, folder)


_CROPS = _Format(crop_folders.write)
_TRAINING = _Format(_write_training_set, ("footage",))


@dataclass(frozen=True)
class Exported:
    file: str
    elements: int
    beside: list[str]  # the other files and folders that were written
    warnings: list[str]


def export(
    path: Path, out: Path, selection: Selection, options: Options, network: Network | None = None
) -> Exported:
    """`network` is that of the options' roads, if it has been read already."""
    form = _format(out, options)
    with Survey.read(path) as survey, replacing(out, form.stale(out)) as part:
        spare_inputs(survey, out, options)
        if options.roads and not network:
            network = Network(read_centrelines(options.roads))
        region = region_named(options.region)
        referencer = Referencer.of(survey, network, region) if network else None
        has_photos = form.has_photos if options.photos is None else options.photos
        photos = part.with_name(f"{part.stem}_photos") if has_photos or options.footage else None
        form.write(extract := Extract(survey, selection, options, photos, referencer), part)
        said = misses(survey, selection, extract.count) if form.has_elements else []
        said += extract.warnings
        if form.has_elements and not (said or extract.count):
            said.append("This format holds none of the chosen kinds. Export .geojson or .gpkg.")
        warnings = [*unfinished(survey), *said]
        beside = written_beside(part, out)
    return Exported(str(out), extract.count, beside, warnings)


def written_beside(staged: Path, out: Path) -> list[str]:
    names = sorted(file.name for file in staged.parent.iterdir() if file != staged)
    return [str(out.with_name(name)) for name in names]


def require_replaceable(out: Path) -> None:
    if out.is_dir() or role_of(out) not in ("other", "unknown"):
        what = "folder" if out.is_dir() else "survey"
        raise InputError(out, f"the export would replace this {what}", "Give it another name.")


def require_taken(out: Path, options: Options, takes: Mapping[str, Collection[str]]) -> None:
    """`takes` are the options that each format has, of those that not all have."""
    usual, own = Options(), takes.get(out.suffix.lower(), ())
    for name in _OPTIONAL:
        if getattr(options, name) not in (False, getattr(usual, name)) and name not in own:
            others = ", ".join(suffix for suffix in takes if name in takes[suffix])
            raise InputError(out, f"this format can't take --{name}", f"These can: {others}.")


def _format(out: Path, options: Options) -> _Format:
    if options.crops and options.training:
        raise InputError("--crops", "--training writes the crops too", "Give one of the two.")
    if options.crops or options.training:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise InputError(out, "there is already something there", "Name a new folder.")
        form = _TRAINING if options.training else _CROPS
    elif (suffix := out.suffix.lower()) not in FORMATS:
        cause = f"'{out.suffix}' isn't a format that can be exported"
        hint = "" if suffix else " For a folder of crops, add --crops."
        advice = did_you_mean(suffix, FORMATS) + hint
        raise InputError(out, cause, advice)
    else:
        require_replaceable(out)
        form = FORMATS[suffix]
    if options.roads and out.suffix.lower() == ".osm":
        remedy = "For an edit against an extract, run: roadcap roads SURVEY --roads FILE -o OUT.osm"
        raise InputError(out, "this format can't take --roads", remedy)
    takes = {suffix: one.takes for suffix, one in FORMATS.items()}
    require_taken(out, options, takes | {out.suffix.lower(): form.takes})
    return form


def spare_inputs(survey: Survey, out: Path, options: Options) -> None:
    """drive.gpx is a likely name for an export of drive.gpkg, and for the log it was made from."""
    read = [Path(path) for path in survey.passes.files_read()]
    moved = [survey.path.parent / path.name for path in read]
    given = filter(None, [options.codes, options.roads.path if options.roads else None])
    targets = [out, *shp.companions(out)] if out.suffix.lower() == ".shp" else [out]
    for path, target in product((*read, *moved, *given), filter(Path.is_file, targets)):
        # By name first, so that no other computer's share is looked at.
        if path.name.lower() == target.name.lower() and path.is_file() and path.samefile(target):
            cause = "the export would replace a file that it is made from"
            raise InputError(out, cause, "Give it another name.")


def unfinished(survey: Survey) -> list[str]:
    if survey.estimates.stale_tiles():
        return [
            "The map isn't whole: its merge is going on, was cut off, or was by an earlier"
            " release. Run 'roadcap merge' on it again."
        ]
    return [
        f"{mapped.source} isn't fully mapped: its run is going on, or was cut off. Then run it"
        " again, or use 'roadcap remap'."
        for mapped in survey.passes.unfinished()
    ]
