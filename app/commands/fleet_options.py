"""Options of the commands that take many drives, or people's own records."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ...pipelines.sources.tables.inventory import Layout

Jobs = Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="Tiles at once.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="HOST:PORT", help="Do the work on this Ray cluster.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="ROLE=NAME", help="Which column is x, y, type...; can be repeated."
    ),
]
Crs = Annotated[str | None, typer.Option("--crs", metavar="EPSG:N", help="Of the file's x and y.")]
Region = Annotated[
    str | None, typer.Option("--region", metavar="CODE", help="Whose sign codes it has, as US.")
]


def layout(
    columns: list[str] | None, crs: str | None, region: str | None, codes: Path | None
) -> "Layout":
    from ...pipelines.sources.tables.inventory import Layout

    return Layout(Layout.named(columns or ()), crs, region, codes)
