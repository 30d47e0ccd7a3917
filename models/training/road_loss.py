"""roadnet's targets and losses."""

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ...pipelines.types import Corners
from .augment import Picture
from .fitting import as_batch
from .networks import DETECT_STRIDE, KINDS, SEGMENT_STRIDE, SURFACES
from .road_crops import HEIGHT, WIDTH, Crop

SMALLEST_PX = 7
# Thin paint is easily given up. A heavier kerb or obstacle eats road.
SURFACE_WEIGHTS = (1.0, 1.2, 1.0, 2.0, 0.8)
_LOOKALIKE_WEIGHT = 1.5
_ROWS, _COLUMNS = np.mgrid[: HEIGHT // DETECT_STRIDE, : WIDTH // DETECT_STRIDE] + 0.5


def detection_targets(crop: Crop) -> Picture:
    """Per cell: each kind's heat, each kind's weight as background, the box and its weight.

    A box is (dx, dy, log w, log h). Each kind is a lookalike for the other.
    """
    targets = np.zeros((2 * len(KINDS) + 5, *_ROWS.shape), np.float32)
    heats, backgrounds, box = np.split(targets, [len(KINDS), 2 * len(KINDS)])
    kinds = (
        (crop.signs, crop.lookalikes + crop.lights, crop.doubtful),
        (crop.lights, crop.false_lights + crop.signs, crop.doubtful_lights),
    )
    for kind, (true, lookalikes, doubtful) in enumerate(kinds):
        backgrounds[kind] = crop.background[kind]
        for boxes, weight in ((lookalikes, _LOOKALIKE_WEIGHT), (doubtful, 0.0)):
            for corners in boxes:
                backgrounds[kind][_cells(corners)] = weight
        for corners in true:
            backgrounds[kind][_cells(corners)] = usable = _usable(corners)
            if usable:
                _add_centre(corners, heats, kind, box)
    return targets


def _usable(corners: Corners) -> bool:
    x1, y1, x2, y2 = corners
    inside = 0 <= (x1 + x2) / 2 < WIDTH and 0 <= (y1 + y2) / 2 < HEIGHT
    return inside and SMALLEST_PX < max(x2 - x1, y2 - y1) < 1.2 * WIDTH


def _add_centre(corners: Corners, heats: Picture, kind: int, box: Picture) -> None:
    x1, y1, x2, y2 = np.divide(corners, DETECT_STRIDE)
    x, y, width, height = (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1
    dx, dy = x - _COLUMNS, y - _ROWS
    spread_x, spread_y = max(width / 6, 0.45), max(height / 6, 0.45)
    heat = 0.999 * np.exp(-((dx / spread_x) ** 2 + (dy / spread_y) ** 2) / 2)
    heat[int(y), int(x)] = 1
    mine = (heat > heats.max(axis=0)) & (heat > 0.05)
    sizes = [np.full_like(dx, np.log(max(side, 0.1))) for side in (width, height)]
    box[:, mine] = np.stack([dx, dy, *sizes, heat / max(heat[mine].sum(), 1)])[:, mine]
    heats[kind] = np.maximum(heats[kind], heat)


def _cells(corners: Corners) -> tuple[slice, slice]:
    x1, y1, x2, y2 = np.divide(corners, DETECT_STRIDE)
    return (
        slice(max(int(y1), 0), max(int(np.ceil(y2)), 0)),
        slice(max(int(x1), 0), max(int(np.ceil(x2)), 0)),
    )


def detection_loss(outputs: dict[str, Tensor], crops: list[Crop]) -> dict[str, Tensor]:
    """The penalty-reduced focal loss of CenterNet (Zhou et al. 2019), and L1 on the box."""
    targets = torch.from_numpy(np.stack([detection_targets(crop) for crop in crops]))
    heat, background, box, box_weight = targets.split([len(KINDS), len(KINDS), 4, 1], dim=1)  # type: ignore[no-untyped-call]
    logits, centres = outputs["heat"], heat == 1
    score, count = logits.sigmoid(), centres.sum().clamp(min=len(crops) / 2)
    missed = -functional.logsigmoid(logits) * (1 - score) ** 2 * centres
    false = -functional.logsigmoid(-logits) * score**2 * (1 - heat) ** 4 * background
    size = box[:, 2:].exp().clamp(min=1)  # a shift matters in proportion to the box
    error = (outputs["box"] - box).abs() / torch.cat([size / 2, torch.ones_like(size)], dim=1)
    return {"heat": (missed + false).sum() / count, "box": (error * box_weight).sum() / count}


def surface_loss(logits: Tensor, crops: list[Crop]) -> Tensor:
    """Cross-entropy against each cell's shares, plus a Dice term that keeps thin paint."""
    size = (WIDTH // SEGMENT_STRIDE, HEIGHT // SEGMENT_STRIDE)
    known = {
        at: cv2.resize(np.dstack([crop.surface, crop.hidden]), size, interpolation=cv2.INTER_AREA)
        for at, crop in enumerate(crops)
        if crop.surface is not None
    }
    if not known:
        return logits.sum() * 0
    ground, hidden = as_batch(known.values()).split([3, 1], dim=1)  # type: ignore[no-untyped-call]
    rest = (1 - ground.sum(dim=1, keepdim=True)).clamp(min=0)
    obstacle = torch.minimum(hidden, rest)
    shares, logits = torch.cat([rest - obstacle, ground, obstacle], dim=1), logits[list(known)]
    entropy = functional.cross_entropy(logits, shares, weight=torch.tensor(SURFACE_WEIGHTS))
    paint = SURFACES.index("paint")
    found, true = logits.softmax(dim=1)[:, paint], shares[:, paint]
    dice = 1 - (2 * (found * true).sum() + 1) / ((found**2).sum() + (true**2).sum() + 1)
    return 4 * entropy + 0.5 * dice
