"""roadcap merge"""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import console, report
from . import fleet_options, options

if TYPE_CHECKING:
    from ...pipelines.merge.merging import Merged


def merge(
    inputs: Annotated[
        list[Path], typer.Argument(metavar="SURVEY...", help="Surveys, maps, or folders of them.")
    ],
    out: Annotated[
        Path, typer.Option("-o", "--out", metavar="MAP.gpkg", help="The map to make, or to add to.")
    ],
    control: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Surveyed signs, which anchor the map.")
    ] = None,
    columns: fleet_options.Columns = None,
    crs: fleet_options.Crs = None,
    region: fleet_options.Region = None,
    codes: options.Codes = None,
    redo: Annotated[
        bool, typer.Option("--redo", help="Replace the map's own mapping of the same footage.")
    ] = False,
    keep_going: Annotated[
        bool, typer.Option("--keep-going", help="Skip a survey that can't be used.")
    ] = False,
    jobs: fleet_options.Jobs = None,
    cluster: fleet_options.Cluster = None,
    as_json: options.AsJson = False,
) -> None:
    """Make one map of many drives."""
    from ...pipelines.merge import merging
    from ...pipelines.pool import Where

    layout = fleet_options.layout(columns, crs, region, codes)
    job = merging.Merge(inputs, out, control, layout, redo, keep_going, Where(jobs, cluster))
    try:
        with console.progress() as show:
            done = merging.merge(job, show)
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to carry on.", file=sys.stderr)
        raise
    if as_json:
        console.print_json(asdict(done))
    else:
        _print(done)
    report.finish(done.refused)


def _print(done: "Merged") -> None:
    print("Merged into", done.map)
    passes = {
        "added": done.passes_added,
        "replaced": done.passes_replaced,
        "already there": done.passes_already_merged,
    }
    rows: dict[str, object] = {
        "passes": ", ".join(f"{count} {how}" for how, count in passes.items() if count) or "none",
        "tiles solved": f"{done.tiles}, in {done.elapsed_s:.1f} s",
    }
    rows |= {f"{kind.replace('_', ' ')}s": n for kind, n in ({"sign": 0} | done.elements).items()}
    if done.doubted:
        rows["doubted"] = f"{done.doubted}, left out of exports without --all"
    if done.anchored is not None:
        rows["anchored"] = f"{done.anchored} signs, at control points"
    console.print_table(rows)
    report.print_warnings(done.warnings)
    report.print_next("view", done.map)
