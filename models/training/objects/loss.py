"""The detector's targets and losses.

It is CenterNet's loss (Zhou et al. 2019) with two changes. Every cell near an object's centre is a
positive, since a large object has no one cell that stands out. And a cross-entropy parts the kinds,
which the focal loss is slow to do.
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ..augment import Picture
from ..networks import DETECT_STRIDE
from .mosaic import SIDE_PX, Target

_POSITIVE_HEAT = 0.7
_BOXED_HEAT = 0.05
_BOX_WEIGHT = 1.5
_ROWS, _COLUMNS = np.mgrid[: SIDE_PX // DETECT_STRIDE, : SIDE_PX // DETECT_STRIDE] + 0.5


def losses(outputs: dict[str, Tensor], targets: Sequence[list[Target]]) -> dict[str, Tensor]:
    logits = outputs["heat"]
    maps = zip(*(target_maps(own, logits.shape[1]) for own in targets), strict=True)
    positive, negative, box, box_weight = (torch.from_numpy(np.stack(each)) for each in maps)
    score, count = logits.sigmoid(), positive.sum().clamp(min=2 * len(targets))
    missed = -functional.logsigmoid(logits) * (1 - score) ** 2 * positive
    false = -functional.logsigmoid(-logits) * score**2 * negative
    confused = -logits.log_softmax(dim=1) * positive
    size = box[:, 2:].exp().clamp(min=1)  # A shift matters in proportion to the box.
    error = (outputs["box"] - box).abs() / torch.cat([size / 2, torch.ones_like(size)], dim=1)
    return {
        "heat": (missed + false).sum() / count,
        "kind": confused.sum() / count,
        "box": _BOX_WEIGHT * (error * box_weight).sum() / count,
    }


def target_maps(targets: list[Target], kinds: int) -> tuple[Picture, Picture, Picture, Picture]:
    """Returns each cell's weights as a positive and as a negative, its box, and the box's weight.

    A box is (dx, dy, log width, log height), in cells.
    """
    positive, negative, box, box_weight = (
        np.zeros((channels, *_ROWS.shape), np.float32) for channels in (kinds, kinds, 4, 1)
    )
    negative += 1
    nearest = np.full(_ROWS.shape, _BOXED_HEAT)
    for target in targets:
        x1, y1, x2, y2 = target.corners / DETECT_STRIDE
        if target.is_ignored:
            negative[target.kind, int(y1) : math.ceil(y2), int(x1) : math.ceil(x2)] = 0
            continue
        x, y, width, height = (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1
        dx, dy = x - _COLUMNS, y - _ROWS
        heat = np.exp(-((dx / max(width / 6, 0.45)) ** 2 + (dy / max(height / 6, 0.45)) ** 2) / 2)
        heat[int(y), int(x)] = 1
        core = heat > _POSITIVE_HEAT
        weight = 1 + math.log(core.sum()) / 2  # A large object has more negatives round it.
        positive[target.kind, core] = weight / core.sum()
        negative[target.kind] *= np.where(core, 0, (1 - heat) ** 4)
        mine = heat > nearest
        nearest[mine] = heat[mine]
        box[:2, mine] = dx[mine], dy[mine]
        box[2:, mine] = np.log(np.maximum([[width], [height]], 0.1))
        box_weight[0, mine] = weight * heat[mine] / max(heat[mine].sum(), 1)
    return positive, negative, box, box_weight
