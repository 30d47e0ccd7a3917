"""roadcap roads, and roadcap lanes"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from .. import console, report
from . import options, road_options

_Survey = Annotated[Path, typer.Argument(metavar="SURVEY", help="A survey, a map, or a folder.")]
_Crs = Annotated[str | None, typer.Option("--crs", metavar="EPSG:N", help="For .gpkg and .shp.")]


def roads(
    survey: _Survey,
    centrelines: Annotated[Path, typer.Option("--roads", metavar="FILE", help=road_options.HELP)],
    out: Annotated[
        Path,
        typer.Option(
            "-o", "--out", metavar="OUT", help=".geojson .csv .xlsx .gpkg .shp .kml .html or .osm"
        ),
    ],
    fields: road_options.Fields = None,
    roads_crs: road_options.Crs = None,
    layer: road_options.Layer = None,
    units: road_options.Units = None,
    crs: _Crs = None,
    semicolons: options.Semicolons = False,
    region: options.Region = None,
    codes: options.Codes = None,
    as_json: options.AsJson = False,
) -> None:
    """Sum a survey along your roads: lanes, limits and striping; or propose an edit of OSM."""
    from ...pipelines.export.extract import Options
    from ...pipelines.export.units import Units
    from ...pipelines.jobs.roads import sum_roads
    from ...pipelines.sources.tables.centrelines import RoadsFile

    file, own = RoadsFile.parse(centrelines, fields or (), roads_crs, layer), Units.named(units)
    how = Options(None, crs, region, codes, semicolons, roads=file, units=own)
    with console.progress() as show:
        done = sum_roads(survey, out, how, show)
    if as_json:
        console.print_json(asdict(done))
        return
    driven = own.length(done.driven_m) or "nothing"
    rows = {
        "driven": f"{driven}, on {done.roads_driven:,} of {done.roads:,} roads",
        "not driven": own.length(done.not_driven_m),
        "off the network": own.length(done.off_network_m),
        "traffic keeps": done.keeps,
    }
    if out.suffix.lower() == ".osm":
        rows["proposed"] = ", ".join(f"{n} {key}" for key, n in done.proposed.items()) or "nothing"
    _print(done.file, done.beside, rows, done.warnings)


def lanes(
    survey: _Survey,
    out: Annotated[
        Path,
        typer.Option(
            "-o", "--out", metavar="OUT", help=".osm for Lanelet2; or .geojson .gpkg .shp .kml"
        ),
    ],
    centrelines: road_options.Roads = None,
    fields: road_options.Fields = None,
    roads_crs: road_options.Crs = None,
    layer: road_options.Layer = None,
    units: road_options.Units = None,
    crs: _Crs = None,
    region: options.Region = None,
    codes: options.Codes = None,
    as_json: options.AsJson = False,
) -> None:
    """Build lanes between a survey's lines, as a Lanelet2 map or for a GIS."""
    from ...pipelines.export.extract import Options
    from ...pipelines.export.units import Units
    from ...pipelines.jobs.roads import build_lanes
    from ...pipelines.sources.tables.centrelines import RoadsFile

    file, own = RoadsFile.parse(centrelines, fields or (), roads_crs, layer), Units.named(units)
    with console.progress() as show:
        done = build_lanes(
            survey, out, Options(None, crs, region, codes, roads=file, units=own), show
        )
    if as_json:
        console.print_json(asdict(done))
        return
    undirected = own.length(done.undirected_m)
    if undirected and out.suffix.lower() == ".osm":
        undirected += (
            ", left out. " + ("Drive" if file else "Add --roads, or drive") + " those lanes."
        )
    rows = {
        "lanes": f"{done.lanes:,} pieces, {own.length(done.length_m) or 'no length'}",
        "of no one direction": undirected,
        "traffic keeps": done.keeps,
    }
    _print(done.file, done.beside, rows, done.warnings)


def _print(file: str, beside: list[str], rows: dict[str, str], warnings: list[str]) -> None:
    print("Wrote", ", ".join([file, *(one for one in beside if one.endswith(".csv"))]))
    console.print_table({name: words for name, words in rows.items() if words})
    report.print_warnings(warnings)
