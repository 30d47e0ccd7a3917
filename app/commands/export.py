"""roadcap export"""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...pipelines.errors import InputError
from .. import console
from . import options, road_options

Names = list[str] | None


def export(
    survey: options.Survey,
    out: Annotated[
        Path | None,
        typer.Argument(
            metavar="OUT", help=".geojson .csv .xlsx .gpx .kml .gpkg .shp .osm, .html or .tif"
        ),
    ] = None,
    kind: Annotated[Names, typer.Option(metavar="KIND", help="As sign or lane_line.")] = None,
    label: Annotated[Names, typer.Option(metavar="LABEL", help="As '*speed-limit*'.")] = None,
    review: Annotated[
        Names, typer.Option(metavar="STATE", help="unreviewed, doubted, accepted or rejected.")
    ] = None,
    change: Annotated[
        Names, typer.Option("--change", metavar="CHANGE", help="Of a list of changes, as added.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="All four review states.")] = False,
    min_confidence: Annotated[str | None, typer.Option(metavar="0..1")] = None,
    max_confidence: Annotated[str | None, typer.Option(metavar="0..1")] = None,
    since: Annotated[str | None, typer.Option(metavar="DAY", help="As 2024-05-17.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="That day included.")] = None,
    bbox: Annotated[str | None, typer.Option(metavar="W,S,E,N", help="In degrees.")] = None,
    crs: Annotated[
        str | None, typer.Option(metavar="EPSG:N", help="For .gpkg, .shp, .csv and .xlsx.")
    ] = None,
    photos: Annotated[
        bool | None,
        typer.Option(
            "--photos/--no-photos", help="Crops in a folder beside it; on for .gpkg, .shp."
        ),
    ] = None,
    footage: Annotated[
        list[Path] | None,
        typer.Option(metavar="DIR", help="The videos: adds a photo of each sign in its setting."),
    ] = None,
    semicolons: options.Semicolons = False,
    roads: road_options.Roads = None,
    road_fields: road_options.Fields = None,
    roads_crs: road_options.Crs = None,
    roads_layer: road_options.Layer = None,
    units: road_options.Units = None,
    region: options.Region = None,
    codes: options.Codes = None,
    crops: Annotated[
        bool, typer.Option("--crops", help="OUT is a new folder of reviewed crops, for 'train'.")
    ] = False,
    training: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="In place of OUT: reviewed frames and crops, for 'train'."
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a survey's elements for a GIS, a spreadsheet, JOSM or e-mail; or its road's picture."""
    from ...pipelines.export import exporting
    from ...pipelines.export.extract import Options
    from ...pipelines.export.units import Units
    from ...pipelines.sources.tables.centrelines import RoadsFile
    from ...pipelines.store.selection import REVIEWS, Selection

    if (out and training) or not (out := out or training):
        raise InputError("export", "it needs one place to write to", "Give OUT, or --training DIR.")
    if everything and review:
        raise InputError("--all", "--review says otherwise", "Give one of the two.")
    names = kind or (), label or (), REVIEWS if everything else review or ()
    selection = Selection.parse(
        *names, min_confidence, max_confidence, since, until, bbox, change or ()
    )
    file = RoadsFile.parse(roads, road_fields or (), roads_crs, roads_layer)
    how = Options(
        photos=photos,
        crs=crs,
        region=region,
        codes=codes,
        semicolons=semicolons,
        crops=crops,
        roads=file,
        units=Units.named(units),
        footage=footage or (),
        training=bool(training),
    )
    done = exporting.export(survey, out, selection, how)
    if as_json:
        console.print_json(asdict(done))
        return
    what = ("picture" if training else "crop" if crops else "element") + "s" * (done.elements != 1)
    is_picture = not (crops or training) and not exporting.FORMATS[out.suffix.lower()].has_elements
    print(f"Wrote {'the road from above' if is_picture else f'{done.elements} {what}'} to {out}")
    if beside := [Path(one).name for one in done.beside if Path(one).suffix in ("", ".shp")]:
        print(f"Beside it: {', '.join(beside)}")
    for warning in done.warnings:
        print(f"Warning: {warning}")
    if training:
        print(f"Next: roadcap train {training} -o mine.yaml")
