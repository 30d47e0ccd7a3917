"""roadcap diff"""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ...pipelines.errors import InputError
from .. import console, report
from . import fleet_options, options

if TYPE_CHECKING:
    from ...pipelines.merge.findings import Found


def diff(
    old: Annotated[
        Path,
        typer.Argument(metavar="OLD", help="A survey, map or folder; or a .csv, .geojson or .osm."),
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
    region: fleet_options.Region = None,
    codes: options.Codes = None,
    jobs: fleet_options.Jobs = None,
    cluster: fleet_options.Cluster = None,
    as_json: options.AsJson = False,
) -> None:
    """List what changed since earlier drives, or since an inventory was made."""
    from ...pipelines.export.extract import Options
    from ...pipelines.merge.auditing import compare_records
    from ...pipelines.merge.comparing import compare_drives
    from ...pipelines.merge.findings import findings
    from ...pipelines.pool import Where
    from ...pipelines.sources.tables.inventory import is_inventory, read_inventory

    if out.exists() and any(p and p.exists() and p.samefile(out) for p in (old, new, codes)):
        raise InputError(out, "the result would replace an input", "Give it another name.")
    if is_inventory(new):
        raise InputError(new, "NEW must be what was driven", "Give the inventory first.")
    inventory = None
    if is_inventory(old):
        inventory = read_inventory(old, fleet_options.layout(columns, crs, region, codes))
    elif columns or crs or tolerance_m:
        cause = "--column, --crs and --tolerance are for an inventory"
        raise InputError(old, cause, "Leave them out, or give a .csv, .geojson, .osm or .pbf.")
    where, how = Where(jobs, cluster), Options(region=region, codes=codes)
    with console.progress() as show, findings(out, only or (), how) as (found, done):
        if inventory:
            compare_records(inventory, new, found, tolerance_m, where, show)
        else:
            compare_drives(old, new, found, where, show)
    if as_json:
        console.print_json(asdict(done))
    else:
        _print(done, out.suffix.lower() == ".gpkg")


def _print(done: "Found", is_viewable: bool) -> None:
    print("Wrote", done.file)
    rows: dict[str, object] = dict(done.changes) or {"changes": "none"}
    if done.doubted:
        rows["doubted"] = f"{done.doubted}" + ", which only a .gpkg holds" * (not is_viewable)
    console.print_table(rows)
    report.print_warnings(done.warnings)
    if is_viewable:
        report.print_next("view", done.file)
