"""Chooses the format by the file's extension, and has it written whole or not at all."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..files import replacing
from ..store.selection import Selection
from ..store.survey import Survey, role_of
from . import crop_folders, geojson, geotiff, gpkg, gpx, kml, osm, report, shp, spreadsheet
from .extract import Extract, Options
from .misses import misses


@dataclass(frozen=True)
class _Format:
    write: Callable[[Extract, Path], None]
    takes: tuple[str, ...] = ()  # of the options that not every format has
    has_photos: bool = False  # unless it is told otherwise
    stale: Callable[[Path], list[Path]] = lambda _: []  # what would belie a new export
    has_elements: bool = True


FORMATS = {
    ".geojson": _Format(geojson.write, ("photos",)),
    ".csv": _Format(spreadsheet.write, ("photos", "crs", "semicolons")),
    ".gpx": _Format(gpx.write),
    ".kml": _Format(kml.write, ("photos",)),
    ".gpkg": _Format(gpkg.write, ("photos", "crs"), True, gpkg.companions),
    ".shp": _Format(shp.write, ("photos", "crs"), True, shp.companions),
    ".osm": _Format(osm.write),
    ".html": _Format(report.write),
    ".tif": _Format(geotiff.write, has_elements=False),
    ".tiff": _Format(geotiff.write, has_elements=False),
}
_CROPS = _Format(crop_folders.write)


@dataclass(frozen=True)
class Exported:
    file: str
    elements: int
    beside: list[str]  # the other files and folders that were written
    warnings: list[str]


def export(path: Path, out: Path, selection: Selection, options: Options) -> Exported:
    form = _format(out, options)
    with Survey.read(path) as survey, replacing(out, form.stale(out)) as part:
        _spare_inputs(survey, out, options)
        has_photos = form.has_photos if options.photos is None else options.photos
        photos = part.with_name(f"{part.stem}_photos") if has_photos else None
        form.write(extract := Extract(survey, selection, options, photos), part)
        said = misses(survey, selection, extract.count) if form.has_elements else []
        said += extract.warnings
        if form.has_elements and not (said or extract.count):
            said.append("This format holds none of the chosen kinds. Export .geojson or .gpkg.")
        warnings = [*_unfinished(survey), *said]
        beside = sorted(file.name for file in part.parent.iterdir() if file != part)
    return Exported(str(out), extract.count, [str(out.with_name(n)) for n in beside], warnings)


def _format(out: Path, options: Options) -> _Format:
    if options.crops:
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise InputError(out, "there is already something there", "Name a new folder.")
        form = _CROPS
    elif (suffix := out.suffix.lower()) not in FORMATS:
        cause = f"'{out.suffix}' isn't a format that can be exported"
        hint = "" if suffix else " For a folder of crops, add --crops."
        advice = did_you_mean(suffix, FORMATS) + hint
        raise InputError(out, cause, advice)
    elif out.is_dir() or role_of(out) not in ("other", "unknown"):
        what = "folder" if out.is_dir() else "survey"
        raise InputError(out, f"the export would replace this {what}", "Give it another name.")
    else:
        form = FORMATS[suffix]
    for name in ("photos", "crs", "semicolons"):
        if getattr(options, name) and name not in form.takes:
            others = ", ".join(suffix for suffix, other in FORMATS.items() if name in other.takes)
            raise InputError(out, f"this format can't take --{name}", f"These can: {others}.")
    return form


def _spare_inputs(survey: Survey, out: Path, options: Options) -> None:
    """drive.gpx is a likely name for an export of drive.gpkg, and for the log it was made from."""
    if not out.is_file():
        return
    read = [Path(path) for path in survey.passes.files_read()]
    moved = [survey.path.parent / path.name for path in read]
    for path in (*read, *moved, *filter(None, [options.codes])):
        # By name first, so that no other computer's share is looked at.
        if path.name.lower() == out.name.lower() and path.is_file() and path.samefile(out):
            cause = "the export would replace a file that it is made from"
            raise InputError(out, cause, "Give it another name.")


def _unfinished(survey: Survey) -> list[str]:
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
