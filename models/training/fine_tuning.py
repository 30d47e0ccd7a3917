"""Teaches the shipped classifier a user's own signs.

Only the last layer's rows for the user's labels change, so the other types keep their order among
themselves. The shipped features of those types keep the changed rows from taking their pictures.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ...engine.graph.formats import tflite
from ...pipelines.errors import InputError
from ...pipelines.perception import crops
from ...pipelines.perception.cards import CardedModel, shipped_folder
from ...pipelines.types import LEAST_NAME_SHARE
from . import cards
from .augment import Picture, log_uniform, one_of, through_camera
from .export import warm_start
from .fitting import as_batch, use_threads
from .networks import CROP_PX, Logits, SignNet
from .own_signs import OwnSigns
from .signs.artwork import read_drawing
from .signs.cutting import SCENERY_PX, as_seen, cut, jittered, on_scenery, resolution, turned
from .signs.layouts import Layout, layout_of
from .signs.memory import read_memory

Progress = Callable[[str, float, float], None]
_BASE = "signnet"
_VIEWS_A_TYPE = 400
_STEPS = 1000
_RATE = 0.005
_DECAY = 0.05
_KEEPING_WEIGHT = 3.0


def fine_tune(signs: OwnSigns, out: Path, threads: int, progress: Progress) -> dict[str, Any]:
    """Writes the card `out`, and its model beside it. Returns the card's scores by label."""
    use_threads(threads)
    rng, card = np.random.default_rng(0), cards.read_card(_BASE, shipped_folder())
    known = card["branches"]["name"]["labels"]
    labels = known + [label for label in signs.learnt if label not in known]
    network, rows = _shipped(len(known)), torch.tensor([labels.index(n) for n in signs.learnt])
    drawings = {label: list(map(_layout, paths)) for label, paths in signs.drawings.items()}
    before = _accuracies(network, labels, signs)
    own = _features(network, _views(signs, drawings, rng, progress))
    others = read_memory(shipped_folder())
    network.logits = _fitted(network.logits, len(labels), rows, own, others)
    after = _accuracies(network, labels, signs)
    scores = {
        label: {
            "learnt_from": len(signs.learnt[label]) + len(drawings[label]),
            "held_out": len(signs.held_out[label]),
            "right_before": before.get(label),
            "right_after": after.get(label),
        }
        for label in signs.learnt
    }
    card["branches"]["name"]["labels"] = labels
    card["training"] = {"fine_tuned_from": card["sha256"], **card["training"]}
    cards.write(network, card | {"scores": scores}, out)
    return scores


def _shipped(classes: int) -> SignNet:
    network, graph = SignNet(classes), tflite.read(CardedModel(_BASE).path.read_bytes())
    warm_start(network, graph, torch.rand(32, 3, CROP_PX, CROP_PX), {})
    return network.requires_grad_(False)


def _layout(drawing: Path) -> Layout:
    try:
        return layout_of(read_drawing(drawing, with_fonts=True))
    except (ValueError, OSError, cv2.error) as error:
        remedy = "Give an SVG or a PNG of the sign's face, on white or on nothing."
        raise InputError(drawing, "no sign can be read from it", remedy) from error


def _views(
    signs: OwnSigns, drawings: dict[str, list[Layout]], rng: Generator, progress: Progress
) -> Iterator[Picture]:
    """Yields as many of each type, in order. A type with both has half from its drawings."""
    for done, (label, photos) in enumerate(signs.learnt.items()):
        progress("learning yours", done, len(signs.learnt))
        for _ in range(_VIEWS_A_TYPE):
            if photos and not (drawings[label] and rng.random() < 0.5):
                yield _of_photo(rng, one_of(rng, photos))
            else:
                face = one_of(rng, drawings[label]).restyled(rng)
                yield as_seen(rng, on_scenery(rng, face, _scenery(rng)))


def _of_photo(rng: Generator, picture: Picture) -> Picture:
    """A tight crop gets the margin that the classifier expects."""
    border = one_of(rng, (0, 0, 4, 8))
    picture = np.pad(picture, ((border, border), (border, border), (0, 0)), "edge")
    near, far = 0.1 * len(picture), 0.9 * len(picture)
    crop = cut(picture, jittered(rng, (near, near, far, far)), resolution(rng))
    return through_camera(rng, turned(rng, crop))


def _scenery(rng: Generator) -> Picture:
    """Returns blotches of any size, in dull colours."""
    cells = int(log_uniform(rng, 2, 40))
    levels = rng.uniform(30, 220) + rng.normal(0, 15, 3) + rng.normal(0, 35, (cells, cells, 1))
    return crops.resized(levels.clip(0, 255).astype(np.uint8), (SCENERY_PX, SCENERY_PX))


def _features(network: SignNet, pictures: Iterable[Picture]) -> Tensor:
    fed = (crops.stretch(crops.resized(picture, (CROP_PX, CROP_PX))) for picture in pictures)
    batches = iter(lambda: list(islice(fed, 128)), [])
    return torch.cat([network.features(as_batch(batch)) for batch in batches])


def _fitted(old: Logits, classes: int, rows: Tensor, own: Tensor, others: Tensor) -> Logits:
    """A last layer that gives `own` the `rows`, and `others` the odds that they had."""
    layer, change = Logits(old.in_channels, classes), nn.Conv2d(old.in_channels, len(rows), 1)
    with torch.no_grad():
        for parameter in (*layer.parameters(), *change.parameters()):
            parameter.zero_()
        for parameter, kept in zip(layer.parameters(), old.parameters(), strict=True):
            parameter[: len(kept)] = kept
    layer.requires_grad_(False)
    truth = rows.repeat_interleave(_VIEWS_A_TYPE)
    odds = functional.pad(old(others).flatten(1).softmax(dim=1), (0, classes - old.out_channels))
    optimiser = torch.optim.AdamW(change.parameters(), weight_decay=_DECAY)
    for step in range(_STEPS):
        mine, theirs = torch.randint(len(own), (128,)), torch.randint(len(others), (256,))
        batch = torch.cat([own[mine], others[theirs]])
        logits = layer(batch).index_add(1, rows, change(batch)).flatten(1)
        learning = functional.cross_entropy(logits[: len(mine)], truth[mine])
        keeping = functional.cross_entropy(logits[len(mine) :], odds[theirs])
        optimiser.param_groups[0]["lr"] = 2 * _RATE * (1 - step / _STEPS)
        optimiser.zero_grad()
        (learning + _KEEPING_WEIGHT * keeping).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    for parameter, added in zip(layer.parameters(), change.parameters(), strict=True):
        parameter.index_add_(0, rows, added.detach())
    return layer


def _accuracies(network: SignNet, labels: list[str], signs: OwnSigns) -> dict[str, float]:
    """The share of each type's held-out pictures that get its name."""
    shares = {}
    for label, pictures in signs.held_out.items():
        if pictures:
            odds, best = network.logits(_features(network, pictures)).flatten(1).softmax(1).max(1)
            right = (best == labels.index(label)) & (odds >= LEAST_NAME_SHARE)
            shares[label] = round(float(right.float().mean()), 3)
    return shares
