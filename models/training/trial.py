"""How much worse a type is named when it was learnt from drawings alone.

python -m roadcap.models.training.trial DATA WORK, with the WORK folder of a recipe's run.

Two classifiers train from scratch. Each lacks every real picture of another quarter of GTSRB's
types, so each of those types is scored once with real pictures behind it and once without.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer

from ...pipelines.perception import crops
from . import datasets
from .augment import read
from .calibration import favour_drawn
from .fitting import as_batch, fit, use_threads
from .networks import CROP_PX, SignNet
from .recipe import Recipe
from .sign_task import SignTask
from .vocabulary import GTSRB, LABELS, mirrored, with_real_pictures

FOLDS = (GTSRB[1::4], GTSRB[3::4])
_RATE = 3e-3
_EVERY_NTH_TRACK = 4  # is held out: the recipe's own share leaves rare types 30 crops


def without(scenes: list[datasets.Scene], types: list[str]) -> list[datasets.Scene]:
    """Their signs lose their names, and so do those whose mirror images would stand in for them."""

    def unnamed(sign: datasets.Sign) -> datasets.Sign:
        gone = sign.label and {sign.label, mirrored(sign.label)} & {*types}
        return replace(sign, label=None) if gone else sign

    return [replace(scene, signs=list(map(unnamed, scene.signs))) for scene in scenes]


def main(data: Path, work: Path, steps: int = 1800, threads: int = 1) -> None:
    """Prints the share of each left-out type's held-out crops whose likeliest name is right."""
    use_threads(threads)
    recipe, real = Recipe(data, work), datasets.gtsrb(data, _EVERY_NTH_TRACK)
    streets, networks = recipe.scenes(held_out=False), []
    props, learnt = recipe.props(streets, []), streets + [c for c in real if not c.held_out]
    for number, types in enumerate(FOLDS):
        networks.append(SignNet(len(LABELS)))
        task = SignTask(without(learnt, types), props)
        fit(networks[-1], task, steps, _RATE, work / f"trial-{number}.pt")
    print(f"{'':56} real  drawn")
    plain = _rows(networks, real)
    for network, types in zip(networks, FOLDS, strict=True):
        favour_drawn(network, {n for n in with_real_pictures() if not {n, mirrored(n)} & {*types}})
    rows = _rows(networks, real) | {"mean, without favouring the drawn types": plain["mean"]}
    for label, (with_real, drawn_only) in rows.items():
        print(f"{label:56} {with_real:.3f} {drawn_only:.3f}")


def _rows(networks: list[SignNet], real: list[datasets.Scene]) -> dict[str, list[float]]:
    rows = {
        label: [_accuracy(network, real, label) for network in (networks[1 - at], networks[at])]
        for at, types in enumerate(FOLDS)
        for label in types
    }
    return rows | {"mean": np.mean(list(rows.values()), axis=0).tolist()}


@torch.no_grad()
def _accuracy(network: SignNet, real: list[datasets.Scene], label: str) -> float:
    """On crops cut as the product cuts a detected box."""
    own = (c for c in real if c.held_out and c.signs[0].label == label)
    pictures = (crops.cut(read(c.path), c.signs[0].corners, crops.NAMER_MARGIN) for c in own)
    batch = as_batch(crops.stretch(crops.resized(p, (CROP_PX, CROP_PX))) for p in pictures)
    named = network(batch)["logits"].flatten(1).argmax(dim=1)
    return float((named == LABELS.index(label)).float().mean())


if __name__ == "__main__":
    typer.run(main)
