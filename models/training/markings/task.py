"""markingnet's batches and losses."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional

from ....pipelines.mapping.markings.model import OUTPUTS
from ....pipelines.types import AREA_KINDS, LINE_KINDS
from ..fitting import as_batch
from .samples import Sample, varied

_ECHOES = 3  # Drawing a sample costs half as much as learning from it, so each is used again.
_POOL = 600
_LINE_WEIGHTS = (1.5, 1.0, 3.0, 3.5)  # Lines across the road are short and rare.
_AREA_WEIGHTS = (0.5, 0.5, 1.2, 1.0)


class MarkingTask:
    def __init__(self, draw: Callable[[Generator], Sample], workers: Executor, batch: int) -> None:
        self._draw, self._workers = draw, workers
        self._batch, self._fresh = batch, math.ceil(batch / _ECHOES)
        self._pool: deque[Sample] = deque(maxlen=_POOL)
        self._coming: Iterator[Sample] | None = None

    def __call__(self, network: nn.Module, rng: Generator) -> dict[str, Tensor]:
        samples, device = self.samples(rng), next(network.parameters()).device
        outputs = network(as_batch((sample.channels for sample in samples), device))
        stacks = {name: np.stack([sample.targets[name] for sample in samples]) for name in OUTPUTS}
        return losses(outputs, {name: torch.from_numpy(s).to(device) for name, s in stacks.items()})

    def samples(self, rng: Generator) -> list[Sample]:
        """The workers draw the next ones while the network learns from these."""
        fresh = list(self._coming or self._workers.map(self._draw, rng.spawn(8 * self._batch)))
        self._coming = self._workers.map(self._draw, rng.spawn(self._fresh))
        self._pool += fresh
        earlier = rng.integers(len(self._pool), size=self._batch - self._fresh)
        chosen = [*fresh[: self._fresh], *(self._pool[at] for at in earlier)]
        return [varied(rng, sample) for sample in chosen]


def losses(outputs: dict[str, Tensor], targets: dict[str, Tensor]) -> dict[str, Tensor]:
    """Attributes count only on what they describe."""
    lines, arrows = targets["lines"], targets["areas"][:, [AREA_KINDS.index("arrow")]]
    lanes, any_line = (
        lines[:, [LINE_KINDS.index("lane_line")]] ** 2,
        lines.amax(1, keepdim=True) ** 2,
    )
    entropy = {
        name: functional.binary_cross_entropy_with_logits(outputs[name], true, reduction="none")
        for name, true in targets.items()
        if name != "direction"
    }
    error = functional.smooth_l1_loss(
        outputs["direction"], targets["direction"], reduction="none", beta=0.1
    )
    return {
        "lines": 10 * _weighted(entropy["lines"], _LINE_WEIGHTS) + _dice(outputs["lines"], lines),
        "areas": 12 * _weighted(entropy["areas"], _AREA_WEIGHTS)
        + 0.6 * _dice(outputs["areas"], targets["areas"]),
        "style": 0.5 * _mean_over(entropy["style"], lanes),
        "turn": 0.35 * _mean_over(entropy["turn"], arrows),
        "direction": 0.3 * _mean_over(error[:, :2], any_line)
        + 0.25 * _mean_over(error[:, 2:], arrows),
    }


def _weighted(entropy: Tensor, weights: tuple[float, ...]) -> Tensor:
    return entropy.mean(dim=(0, 2, 3)) @ entropy.new_tensor(weights)


def _dice(logits: Tensor, true: Tensor) -> Tensor:
    found, cells = logits.sigmoid(), (0, 2, 3)
    return (
        1 - ((2 * (found * true).sum(cells) + 20) / ((found**2 + true**2).sum(cells) + 20)).mean()
    )


def _mean_over(loss: Tensor, weights: Tensor) -> Tensor:
    """A batch with only a few such cells doesn't count as much as any other."""
    return (loss * weights).sum() / (weights.sum() + 20 * len(weights))
