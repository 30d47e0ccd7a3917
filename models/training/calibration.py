"""Makes signnet's odds match how often it is right (Guo et al. 2017)."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import torch
from torch.nn import functional

from ...pipelines.perception import crops
from ...pipelines.types import NOT_A_SIGN
from .augment import Picture, read
from .conditions import CONDITIONS
from .datasets import Scene
from .fitting import as_batch
from .networks import CROP_PX, SignNet
from .vocabulary import LABELS, LIGHT

_MOST_PER_TYPE = 30  # so that GTSRB's commonest types don't decide alone
_DRAWN_LOGIT = 1.0  # at 2, the trial's other types begin to lose
_TEMPERATURES = np.geomspace(0.4, 2.5, 93).tolist()


@torch.no_grad()
def favour_drawn(network: SignNet, real: set[str]) -> None:
    """Raises the odds of the types that were learnt from drawings alone.

    A classifier learns that whatever looks real is one of the `real` types. trial.py measures this.
    """
    assert network.logits.bias is not None
    drawn = [label not in (*real, NOT_A_SIGN, LIGHT) for label in LABELS]
    network.logits.bias.add_(_DRAWN_LOGIT * torch.tensor(drawn))


@torch.no_grad()
def calibrate(network: SignNet, held_out: list[Scene]) -> float:
    """Fits one temperature to real crops, clean and spoilt, and folds it into the last layer."""
    pictures, rows = zip(*_examples(held_out), strict=True)
    batches = as_batch(pictures).split(256)  # type: ignore[no-untyped-call]
    logits = torch.cat([network.eval()(batch)["logits"].flatten(1) for batch in batches])
    temperature = best_temperature(logits, torch.tensor(rows))
    for parameter in network.logits.parameters():
        parameter.div_(temperature)
    return temperature


def best_temperature(logits: torch.Tensor, truth: torch.Tensor) -> float:
    losses = [functional.cross_entropy(logits / each, truth).item() for each in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)])


def _examples(held_out: list[Scene]) -> Iterator[tuple[Picture, int]]:
    by_row = defaultdict(list)
    for scene in held_out:
        for sign in scene.signs:
            if sign.label:
                crop = crops.cut(read(scene.path), sign.corners, crops.NAMER_MARGIN)
                by_row[LABELS.index(sign.label)].append(crop)
    for row, examples in by_row.items():
        for crop in examples[:: -(-len(examples) // _MOST_PER_TYPE)]:
            for spoil in CONDITIONS.values():
                yield crops.stretch(crops.resized(spoil(crop), (CROP_PX, CROP_PX))), row
