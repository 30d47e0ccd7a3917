"""python -m roadcap.models.training.markings DATA WORK -o OUT"""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import torch
import typer
from loguru import logger

from ....engine.graph.formats import tflite
from ....pipelines.mapping.markings.model import OUTPUTS
from ....pipelines.mapping.surface.mosaic import CHANNELS
from ....pipelines.perception.cards import shipped_folder
from .. import cards
from ..export import warm_start
from ..fitting import as_batch, fit, use_threads
from ..networks import MarkingNet
from .samples import drawn_by_worker
from .task import MarkingTask
from .textures import load_textures
from .validation import scores

NAME = "markingnet"
_BATCHES = {"cpu": 6, "cuda": 48}
_SCORED_PATCHES = 300


def main(
    data: Annotated[Path, typer.Argument(help="The public data; see docs/models.md.")],
    work: Annotated[Path, typer.Argument(help="For checkpoints. Give the same one to resume.")],
    out: Annotated[Path, typer.Option("-o", "--out", help="For the model and its card.")],
    steps: Annotated[int, typer.Option(min=1)] = 8000,
    rate: Annotated[float, typer.Option(min=0, help="The peak learning rate.")] = 3e-3,
    from_shipped: Annotated[bool, typer.Option(help="Start from the shipped weights.")] = False,
    threads: Annotated[int, typer.Option(min=1, help="For learning. Other cores draw.")] = 1,
) -> None:
    """Trains markingnet, on a GPU if there is one."""
    if absent := cards.absent_sources(data, NAME):
        raise typer.BadParameter(f"{data} lacks {', '.join(absent)}. See docs/models.md.")
    logger.disable("roadcap.pipelines")
    use_threads(threads)
    for folder in (work, out):
        folder.mkdir(parents=True, exist_ok=True)
    load_textures(data, work, held_out=False)
    network = MarkingNet(len(CHANNELS), {name: len(labels) for name, labels in OUTPUTS.items()})
    device, earlier = "cuda" if torch.cuda.is_available() else "cpu", []
    drawers = max((os.cpu_count() or 1) - threads, 1)
    with ProcessPoolExecutor(drawers, multiprocessing.get_context("spawn")) as workers:
        task = MarkingTask(
            partial(drawn_by_worker, data=data, work=work), workers, _BATCHES[device]
        )
        if from_shipped:
            shipped = shipped_folder()
            earlier = cards.read_card(NAME, shipped)["training"]["patches_by_round"]
            patches = as_batch(sample.channels for sample in task.samples(np.random.default_rng(0)))
            warm_start(network, tflite.read((shipped / f"{NAME}.tflite").read_bytes()), patches, {})
        fit(network, task, steps, rate, work / f"{NAME}.pt", on_gpu=True)
    training: dict[str, object] = {"patches_by_round": [*earlier, steps * _BATCHES[device]]}
    cards.write_model(NAME, network, out, training)
    held_out = load_textures(data, work, held_out=True)
    cards.add_scores(NAME, out, scores(out / f"{NAME}.tflite", held_out, _SCORED_PATCHES))


if __name__ == "__main__":
    typer.run(main)
