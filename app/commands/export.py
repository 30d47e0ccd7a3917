"""roadcap export"""

from pathlib import Path
from typing import Annotated

import typer

from .. import console
from . import options


def export(
    survey: Annotated[Path, typer.Argument(metavar="SURVEY.gpkg")],
    out: Annotated[Path, typer.Argument(metavar="OUT.geojson")],
    everything: Annotated[
        bool, typer.Option("--all", help="Include doubted and rejected elements.")
    ] = False,
    as_json: options.AsJson = False,
) -> None:
    """Write a survey's elements as GeoJSON."""
    from ...pipelines.export import export as write

    count = write(survey, out, everything)
    if as_json:
        console.print_json({"file": str(out), "elements": count})
    else:
        print(f"Wrote {count} elements to {out}")
