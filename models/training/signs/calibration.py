"""Makes signnet's probabilities match how often it is right abroad (Guo et al. 2017)."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from ....pipelines.perception import crops
from ..augment import Picture, read
from ..conditions import CONDITIONS
from ..datasets import Scene
from ..fitting import as_batch
from ..networks import CROP_PX, SignNet
from .vocabulary import LABELS, RARE

_MOST_PER_TYPE = 30  # so that the commonest types don't decide alone
_RARE_LOGIT = -1.0
_TEMPERATURES = np.geomspace(0.4, 2.5, 93).tolist()


@torch.no_grad()
def calibrate(network: SignNet, unlearnt: list[Scene]) -> float:
    """Folds priors, and a temperature that suits the unlearnt signs, into the last layer.

    Returns the temperature.
    """
    assert network.logits.bias is not None
    network.logits.bias.add_(_RARE_LOGIT * torch.tensor([label in RARE for label in LABELS]))
    pictures, rows = zip(*_examples(unlearnt), strict=True)
    batches = as_batch(pictures).split(256)  # type: ignore[no-untyped-call]
    logits = torch.cat([network.eval()(batch)["logits"].flatten(1) for batch in batches])
    temperature = best_temperature(logits, torch.tensor(rows))
    for parameter in network.logits.parameters():
        parameter.div_(temperature)
    return round(temperature, 2)


def best_temperature(logits: torch.Tensor, truth: torch.Tensor) -> float:
    losses = [functional.cross_entropy(logits / each, truth).item() for each in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)])


def _examples(scenes: list[Scene]) -> Iterator[tuple[Picture, int]]:
    """Yields each real crop, clean and spoilt, with its row."""
    by_row = defaultdict(list)
    for scene in scenes:
        for sign in scene.signs:
            if sign.label:
                crop = crops.cut(read(scene.path), sign.corners, crops.NAMER_MARGIN)
                by_row[LABELS.index(sign.label)].append(crop)
    for row, examples in by_row.items():
        for crop in examples[:: -(-len(examples) // _MOST_PER_TYPE)]:
            for spoil in CONDITIONS.values():
                yield crops.stretch(crops.resized(spoil(crop), (CROP_PX, CROP_PX))), row
