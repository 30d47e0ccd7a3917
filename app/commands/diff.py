"""roadcap diff"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import console, report
from . import fleet_options, options, road_options

if TYPE_CHECKING:
    from ...pipelines.merge.diff import Found


def diff(
    old: Annotated[
        Path,
        typer.Argument(metavar="OLD", help="A survey, map or folder; or your own records."),
    ],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="A survey, a map, or a folder.")],
    out: Annotated[
        Path,
        typer.Option("-o", "--out", metavar="OUT", help=".gpkg to view; or .geojson, .csv..."),
    ],
    only: Annotated[
        list[str] | None, typer.Option("--change", metavar="CHANGE", help="Only these, as added.")
    ] = None,
    tolerance_m: Annotated[
        float | None,
        typer.Option(
            "--tolerance", min=0.01, max=200, metavar="M", help="Of an inventory's positions."
        ),
    ] = None,
    columns: fleet_options.Columns = None,
    crs: fleet_options.Crs = None,
    layer: Annotated[
        str | None, typer.Option("--layer", metavar="NAME", help="Its sheet or layer, of several.")
    ] = None,
    roads: road_options.Roads = None,
    road_fields: road_options.Fields = None,
    roads_crs: road_options.Crs = None,
    roads_layer: road_options.Layer = None,
    units: road_options.Units = None,
    region: fleet_options.Region = None,
    codes: options.Codes = None,
    jobs: fleet_options.Jobs = None,
    cluster: fleet_options.Cluster = None,
    as_json: options.AsJson = False,
) -> None:
    """List what changed since earlier drives, or since an inventory was made."""
    from ...pipelines.export.units import Units
    from ...pipelines.merge.diff import Diff, holds_records
    from ...pipelines.merge.diff import diff as compare
    from ...pipelines.pool import Where
    from ...pipelines.sources.tables.centrelines import RoadsFile

    layout = replace(fleet_options.layout(columns, crs, region, codes), layer=layer)
    file = RoadsFile.parse(roads, road_fields or (), roads_crs, roads_layer)
    job = Diff(
        old,
        new,
        out,
        only or (),
        tolerance_m,
        layout,
        Where(jobs, cluster),
        file,
        Units.named(units),
    )
    with console.progress() as show:
        done = compare(job, show)
    if as_json:
        console.print_json(asdict(done))
    else:
        _print(done, out.suffix.lower() == ".gpkg", holds_records(old))


def _print(done: "Found", is_viewable: bool, is_audit: bool) -> None:
    print("Wrote", done.file)
    rows: dict[str, object] = dict(done.changes) or {"changes": "none"}
    if done.doubted and is_audit:
        rows["unverified"] = f"{done.doubted}: a sign stands there, but may be another. See doubt."
    elif done.doubted:
        rows["doubted"] = f"{done.doubted}" + ", which only a .gpkg holds" * (not is_viewable)
    console.print_table(rows)
    report.print_warnings(done.warnings)
    if is_viewable:
        report.print_next("view", done.file)
