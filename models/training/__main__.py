"""python -m roadcap.models.training DATA WORK -o OUT"""

from pathlib import Path
from typing import Annotated

import typer
from loguru import logger

from ...pipelines.perception.cards import shipped_folder
from .cards import absent_sources
from .recipe import NAMES, Recipe


def main(
    data: Annotated[Path, typer.Argument(help="The public data; see docs/models.md.")],
    work: Annotated[Path, typer.Argument(help="For checkpoints. Give the same one to resume.")],
    out: Annotated[Path, typer.Option("-o", "--out", help="For the models and their cards.")],
    length: Annotated[float, typer.Option(min=0, help="Times the usual number of steps.")] = 1.0,
    from_shipped: Annotated[bool, typer.Option(help="Start from the shipped weights.")] = False,
    surfaces_only: Annotated[
        bool, typer.Option(help="Train only the shipped roadnet's segmentation.")
    ] = False,
    threads: Annotated[int, typer.Option(min=1, help="For each of the two networks.")] = 1,
) -> None:
    """Trains roadnet, signnet and damagenet."""
    if absent := absent_sources(data, *NAMES, "damagenet"):
        raise typer.BadParameter(f"{data} lacks {', '.join(absent)}. See docs/models.md.")
    logger.disable("roadcap.pipelines")  # mining opens a session for each shape of picture
    recipe = Recipe(data, work, length, from_shipped, threads)
    if surfaces_only:
        recipe.train_surfaces(shipped_folder(), out)
    else:
        recipe.make(out)


if __name__ == "__main__":
    typer.run(main)
