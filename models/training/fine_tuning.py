"""Teaches the shipped classifier a user's own signs.

Only the last layer's rows for the user's labels change, so the other types keep their order among
themselves. Dreams of those types keep the changed rows from taking their pictures.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ...engine.graph.formats import tflite
from ...pipelines.perception import crops
from ...pipelines.perception.cards import CardedModel, shipped_folder
from ...pipelines.types import LEAST_NAME_SHARE
from . import cards
from .augment import Picture, one_of, through_camera
from .drawn_limits import drawn_limits
from .dreams import EACH, dreams
from .export import warm_start
from .faces import paste
from .fitting import as_batch, use_threads
from .networks import CROP_PX, Logits, SignNet
from .own_signs import OwnSigns
from .signs.cutting import cut, jittered, resolution, turned

Progress = Callable[[str, float, float], None]
_BASE = "signnet"
_VIEWS_A_TYPE, _VIEWS_A_DREAM, _VIEWS_A_LIMIT = 400, 3, 8
_STEPS, _RATE, _DECAY, _KEEPING_WEIGHT = 1000, 0.005, 0.05, 3.0


def fine_tune(signs: OwnSigns, out: Path, threads: int, progress: Progress) -> dict[str, Any]:
    """Writes the card `out`, and its model beside it. Returns the card's scores by label."""
    use_threads(threads)
    rng, card = np.random.default_rng(0), cards.read_card(_BASE, shipped_folder())
    known = card["branches"]["name"]["labels"]
    labels = known + [label for label in signs.learnt if label not in known]
    network, rows = _shipped(len(known)), torch.tensor([labels.index(n) for n in signs.learnt])
    before = _accuracies(network, labels, signs)
    others = _features(network, _others(network, rng, progress))
    own = _features(network, _views(signs, rng, progress))
    network.logits = _fitted(network.logits, len(labels), rows, own, others)
    after = _accuracies(network, labels, signs)
    scores = {
        label: {
            "learnt_from": len(signs.learnt[label]),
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


def _others(network: SignNet, rng: Generator, progress: Progress) -> Iterator[Picture]:
    """What the classifier already knows. Limits differ so little that they are drawn as well."""
    limits = [face for _, face in drawn_limits()]
    for done, dream in enumerate(dreams(network, rng)):
        progress("recalling the known types", done, EACH * network.logits.out_channels)
        yield dream
        yield from (through_camera(rng, dream) for _ in range(_VIEWS_A_DREAM))
    for face in limits * _VIEWS_A_LIMIT:
        scenery = crops.resized(rng.integers(40, 220, (4, 4, 3), np.uint8), (80, 80))
        corners = jittered(rng, paste(rng, scenery, face, (40, 40), 56))
        yield through_camera(rng, cut(scenery, corners, CROP_PX))


def _views(signs: OwnSigns, rng: Generator, progress: Progress) -> Iterator[Picture]:
    """As many of each type, in order. A tight crop gets the margin that the classifier expects."""
    for done, pictures in enumerate(signs.learnt.values()):
        progress("learning yours", done, len(signs.learnt))
        for _ in range(_VIEWS_A_TYPE):
            picture, border = one_of(rng, pictures), one_of(rng, (0, 0, 4, 8))
            picture = np.pad(picture, ((border, border), (border, border), (0, 0)), "edge")
            near, far = 0.1 * len(picture), 0.9 * len(picture)
            crop = cut(picture, jittered(rng, (near, near, far, far)), resolution(rng))
            yield through_camera(rng, turned(rng, crop))


def _features(network: SignNet, pictures: Iterable[Picture]) -> Tensor:
    fed = (crops.stretch(crops.resized(picture, (CROP_PX, CROP_PX))) for picture in pictures)
    batches = iter(lambda: list(islice(fed, 128)), [])
    return torch.cat([network.body(as_batch(batch)) for batch in batches])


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
