"""Pictures that a classifier takes for each of its types, found by gradient ascent.

They stand in for its training data, which a user doesn't have (Yin et al. 2020).
"""

from collections.abc import Iterator

import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn import functional

from .augment import Picture
from .networks import CROP_PX, SignNet

EACH = 3
_BATCH, _STEPS, _RATE = 128, 30, 0.25


def dreams(network: SignNet, rng: Generator) -> Iterator[Picture]:
    """EACH for every label. The network must be frozen."""
    for rows in torch.arange(network.logits.out_channels).repeat(EACH).split(_BATCH):  # type: ignore[no-untyped-call]
        coarse = (0.3 * torch.randn(len(rows), 3, CROP_PX // 2, CROP_PX // 2)).requires_grad_()
        optimiser = torch.optim.Adam([coarse], _RATE)
        for _ in range(_STEPS):
            shaken = _pictures(coarse).roll(rng.integers(-1, 2, 2).tolist(), (2, 3))
            logits = network(shaken.contiguous(memory_format=torch.channels_last))["logits"]
            optimiser.zero_grad()
            functional.cross_entropy(logits.flatten(1), rows, label_smoothing=0.02).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        yield from (_pictures(coarse) * 255).byte().permute(0, 2, 3, 1).contiguous().numpy()


def _pictures(coarse: Tensor) -> Tensor:
    """Enlarged and shaken, they come to show shapes rather than noise."""
    return functional.interpolate(coarse, size=CROP_PX, mode="bilinear").sigmoid()
