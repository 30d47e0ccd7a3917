"""Options of the commands that take the user's own roads."""

from pathlib import Path
from typing import Annotated

import typer

HELP = "Centrelines: .geojson, .shp, .zip, .gpkg, .osm or .pbf."
Roads = Annotated[Path | None, typer.Option("--roads", metavar="FILE", help=HELP)]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--road-field",
        metavar="ROLE=NAME",
        help="Which field is id, name, route, from, to or oneway; can be repeated.",
    ),
]
Crs = Annotated[
    str | None, typer.Option("--roads-crs", metavar="EPSG:N", help="If that file doesn't say.")
]
Layer = Annotated[
    str | None, typer.Option("--roads-layer", metavar="NAME", help="If that file has several.")
]
Units = Annotated[
    str | None,
    typer.Option("--units", metavar="metric|imperial", help="Imperial is feet, inches and miles."),
]
