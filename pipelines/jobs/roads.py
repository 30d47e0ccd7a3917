"""Sums a map along the user's roads, or builds its lanes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError, did_you_mean
from ..export import geojson, gpkg, kml, lanelet, report, shp, spreadsheet, workbook
from ..export.exporting import (
    require_replaceable,
    require_taken,
    spare_inputs,
    unfinished,
    written_beside,
)
from ..export.extract import Extract, Options, region_named
from ..export.osm_edit import Edit
from ..export.projection import Projection
from ..export.report_roads import RoadFacts
from ..export.road_sheets import lane_sheet, stretch_sheet, striping_sheet
from ..export.sheets import Sheet
from ..files import replacing
from ..merge.scratch_maps import as_map
from ..monitor import Progress
from ..pool import Where
from ..roads.driven import DrivenRoads
from ..roads.lanes.graph import lanes_of
from ..roads.network import Network
from ..roads.referencing import require_near
from ..roads.stretches import stretches_of
from ..roads.striping import striping_of
from ..scratch import scratch_folder
from ..sources.tables.centrelines import read_centrelines
from ..sources.tables.features.geopackage import layer_names
from ..store.selection import Selection
from ..store.survey import Survey

_SHAPED = ("roads", "units")
# These are the options that each format takes.
_OF_LANES = {".osm": ("roads",), ".geojson": _SHAPED, ".kml": _SHAPED}
_OF_LANES |= dict.fromkeys((".gpkg", ".shp"), (*_SHAPED, "crs"))
_OF_ROADS = _OF_LANES | {".csv": (*_SHAPED, "semicolons"), ".xlsx": _SHAPED, ".html": _SHAPED}
_STALE = {".gpkg": gpkg.companions, ".shp": shp.companions}
_OWN_LAYERS = ("stretches", "striping", "lanes")
_SIDES = {1: "left", -1: "right"}


@dataclass
class RoadsSummary:
    file: str
    roads: int = 0
    roads_driven: int = 0
    driven_m: float = 0.0  # This and the next are lengths of centreline.
    not_driven_m: float = 0.0
    off_network_m: float = 0.0
    keeps: str = ""
    proposed: dict[str, int] = field(default_factory=dict)
    beside: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@dataclass
class LanesSummary:
    file: str
    lanes: int = 0
    length_m: float = 0.0
    undirected_m: float = 0.0
    keeps: str = ""
    beside: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def sum_roads(path: Path, out: Path, options: Options, progress: Progress) -> RoadsSummary:
    assert options.roads
    suffix, done = _format(out, options, _OF_ROADS), RoadsSummary(str(out))
    if suffix == ".osm" and not options.roads.is_osm:
        cause = "an .osm is an edit of OpenStreetMap's ways, and these roads aren't an extract"
        raise InputError(options.roads.path, cause, "Give --roads an .osm or a .pbf.")
    with _driven(path, out, options, done, progress) as (extract, roads, staged):
        referencer = roads.referencer
        assert referencer
        stretches = list(stretches_of(roads, referencer))
        striping = striping_of(referencer, roads.lines + roads.areas)
        if suffix == ".osm":
            (edit := Edit(extract, roads, referencer)).write(stretches, staged)
            done.proposed = dict(sorted(edit.counts.items()))
        elif suffix == ".html":
            report.write(extract, staged, RoadFacts(stretches, striping))
        else:
            units = options.units
            _write(
                extract, [stretch_sheet(stretches, units), striping_sheet(striping, units)], staged
            )
    done.roads = len(referencer.network.centrelines.roads)
    done.roads_driven = len({one.road for one in stretches if one.facts.driven})
    done.driven_m = round(sum(one.length_m for one in stretches if one.facts.driven), 1)
    done.not_driven_m = round(sum(one.length_m for one in stretches if not one.facts.driven), 1)
    done.off_network_m = round(referencer.off_m, 1)
    return done


def build_lanes(path: Path, out: Path, options: Options, progress: Progress) -> LanesSummary:
    suffix, done = _format(out, options, _OF_LANES), LanesSummary(str(out))
    with _driven(path, out, options, done, progress) as (extract, roads, staged):
        lanes, chart = lanes_of(roads), roads.drives.chart
        done.undirected_m = round(sum(one.length_m for one in lanes if one.sense != 1), 1)
        if not lanes:
            extract.warn("No lane was found. It takes a line or an edge on each side of the track.")
        if suffix == ".osm":
            lanes = [one for one in lanes if one.sense == 1]
            lanelet.write(lanes, chart, extract.described, staged)
        else:
            _write(extract, [lane_sheet(lanes, chart, options.units)], staged)
    done.lanes, done.length_m = len(lanes), round(sum(one.length_m for one in lanes), 1)
    return done


def _format(out: Path, options: Options, takes: Mapping[str, Sequence[str]]) -> str:
    if (suffix := out.suffix.lower()) not in takes:
        raise InputError(out, "this format can't be written", did_you_mean(suffix, takes))
    require_replaceable(out)
    require_taken(out, options, takes)
    if suffix == ".gpkg" and (others := [n for n in layer_names(out) if n not in _OWN_LAYERS]):
        cause = f"it would be replaced whole, with its layer {others[0]}"
        raise InputError(out, cause, "Give another name.")
    return suffix


@contextmanager
def _driven(
    path: Path, out: Path, options: Options, done: RoadsSummary | LanesSummary, progress: Progress
) -> Iterator[tuple[Extract, DrivenRoads, Path]]:
    """Yields the merged map, and where to write. The file appears whole or not at all."""
    region, stale = region_named(options.region), _STALE.get(out.suffix.lower(), lambda _: [])(out)
    network = Network(read_centrelines(options.roads)) if options.roads else None
    if not path.is_dir():
        with Survey.read(path) as survey:
            done.warnings += unfinished(survey) if survey.role == "survey" else []
            if network:
                require_near(network, survey)
    with (
        replacing(out, stale) as staged,
        scratch_folder(out.parent) as folder,
        as_map(path, folder, done.warnings, Where(), progress) as merged,
    ):
        spare_inputs(merged, out, options)
        if network and path.is_dir():
            require_near(network, merged)
        roads = DrivenRoads(merged, network, region)
        extract = Extract(merged, Selection(), options, referencer=roads.referencer)
        extract.title = path.name
        yield extract, roads, staged
        done.keeps, done.beside = _SIDES[roads.kerb_side], written_beside(staged, out)
        done.warnings += extract.warnings


def _write(extract: Extract, sheets: Sequence[Sheet], path: Path) -> None:
    """A format that holds one table has each other as a CSV beside it."""
    suffix, options, (first, *others) = path.suffix.lower(), extract.options, sheets
    if suffix == ".xlsx":
        workbook.write_sheets(sheets, path)
    elif suffix == ".gpkg":
        gpkg.write_sheets(sheets, Projection(options.crs, extract.warn), path)
    elif suffix == ".shp":
        shp.write_sheet(first, Projection(options.crs, extract.warn), extract.warn, path)
    elif suffix == ".csv":
        spreadsheet.write_sheet(first, options.semicolons, path)
    else:
        (kml if suffix == ".kml" else geojson).write_sheet(first, path)
    for sheet in others if suffix not in (".xlsx", ".gpkg") else ():
        beside = path.with_name(f"{path.stem}_{sheet.name}.csv")
        spreadsheet.write_sheet(sheet, options.semicolons, beside)
