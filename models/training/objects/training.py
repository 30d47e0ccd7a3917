"""Trains the detector on a user's objects, and writes it with its card."""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from ....pipelines.perception.cards import CardedModel
from ....pipelines.perception.heads.base import logit
from ....pipelines.settings import BranchSettings
from .. import cards
from ..export import INPUT
from ..fitting import as_batch, fit, use_threads
from . import scoring
from .dataset import INPUT_SIZE, Example, OwnObjects, Progress
from .loss import losses
from .mosaic import Mosaics
from .network import ObjectNet

MIN_SCORE = BranchSettings().min_score  # It is what a branch gets if no setting mentions it.
_STEPS = 1900
_RATE = 0.0015
_BATCH = 2
_FIRST_BATCH = 12  # These mosaics give batch norm its first statistics.
_FREE_NORM_SHARE = 0.7  # After this share of the steps, batch norm's statistics are fixed.


class _Task:
    def __init__(self, mosaics: Mosaics, steps: int, progress: Progress) -> None:
        self._mosaics, self._steps, self._progress = mosaics, steps, progress
        self._done = 0

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        self._progress("training", self._done, self._steps)
        self._done += 1
        # A batch this small has statistics of its own, so the last steps use the exported ones.
        network.train(self._done < _FREE_NORM_SHARE * self._steps)
        network.get_submodule("stride4").eval()
        pictures, targets = zip(*(self._mosaics.sample(rng) for _ in range(_BATCH)), strict=True)
        return losses(network(as_batch(pictures)), targets)


def train_detector(
    objects: OwnObjects, out: Path, length: float, threads: int, progress: Progress
) -> dict[str, dict[str, Any]]:
    """Writes the card `out`, and its model beside it. Returns the card's scores by kind."""
    use_threads(threads)
    steps, rng = max(round(_STEPS * length), 1), np.random.default_rng(0)
    mosaics, roadnet = Mosaics(objects.learnt, objects.kinds), CardedModel("roadnet")
    network = ObjectNet(len(objects.kinds))
    network.start_from(roadnet, as_batch(mosaics.sample(rng)[0] for _ in range(_FIRST_BATCH)))
    card = _card(objects, steps, roadnet.sha256)
    with tempfile.TemporaryDirectory() as work:
        fit(network, _Task(mosaics, steps, progress), steps, _RATE, Path(work, "objects.pt"))
        cards.write(network, card, draft := Path(work, "draft.yaml"))
        frames = scoring.detections(draft, objects.held_out, objects.kinds, threads, progress)
    thresholds = {kind: scoring.best_threshold(frames[kind]) for kind in objects.kinds}
    _move_to_min_score(network, list(thresholds.values()))
    scores = {
        kind: {
            "learnt_from": _box_count(objects.learnt, kind),
            "held_out": _box_count(objects.held_out, kind),
            **scoring.measures(frames[kind], threshold),
        }
        for kind, threshold in thresholds.items()
    }
    cards.write(network, card | {"scores": {"min_score": MIN_SCORE, "kinds": scores}}, out)
    return scores


@torch.no_grad()
def _move_to_min_score(network: ObjectNet, thresholds: list[float]) -> None:
    """Shifts each kind's logits, so that the default `min_score` is its best threshold."""
    assert network.heat.bias is not None
    network.heat.bias.add_(torch.tensor([logit(MIN_SCORE) - logit(t) for t in thresholds]))


def _box_count(examples: list[Example], kind: str) -> int:
    return sum(own == kind for example in examples for own, _ in example.boxes)


def _card(objects: OwnObjects, steps: int, roadnet_sha256: str) -> dict[str, Any]:
    width, height = INPUT_SIZE
    detect = {
        "head": "centre_point",
        "outputs": ["heat", "box"],
        "labels": objects.kinds,
        "elements": {kind: {"shape": "point", "flat": False} for kind in objects.kinds},
    }
    return {
        "description": f"Finds {', '.join(objects.kinds)}.",
        "input": {"name": INPUT, "width": width, "height": height, "multiple": 32},
        "branches": {"detect": detect},
        "training": {
            "fine_tuned_from": roadnet_sha256,
            "steps": steps,
            "pictures": len(objects.learnt),
            "held_out_pictures": len(objects.held_out),
        },
    }
