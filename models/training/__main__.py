"""python -m roadcap.models.training DATA WORK -o OUT"""

from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from .cards import absent_sources
from .recipe import NAMES, Recipe
from .signs.panel import absent_fonts


def main(
    data: Annotated[Path, typer.Argument(help="The public data; see docs/models.md.")],
    work: Annotated[Path, typer.Argument(help="For checkpoints. Give the same one to resume.")],
    out: Annotated[Path, typer.Option("-o", "--out", help="For the models and their cards.")],
    length: Annotated[float, typer.Option(min=0, help="Times the usual number of steps.")] = 1.0,
    from_shipped: Annotated[bool, typer.Option(help="Start from the shipped weights.")] = False,
    only: Annotated[
        list[str] | None, typer.Option(help=f"Train just this: {', '.join(NAMES)}.")
    ] = None,
    threads: Annotated[int, typer.Option(min=1, help="For each of the two networks.")] = 1,
) -> None:
    """Trains roadnet, signnet and damagenet."""
    names = only or NAMES
    if others := {*names} - {*NAMES}:
        raise typer.BadParameter(f"{min(others)} isn't one of {', '.join(NAMES)}.")
    if absent := absent_sources(data, *NAMES):
        raise typer.BadParameter(f"{data} lacks {', '.join(absent)}. See docs/models.md.")
    if absent := absent_fonts():
        raise typer.BadParameter(f"The system lacks {', '.join(absent)}. See docs/models.md.")
    logger.disable("roadcap.pipelines")  # Scoring opens a session for each shape of picture.
    Recipe(data, work, length, from_shipped, threads).make(out, names)


if __name__ == "__main__":
    typer.run(main)
