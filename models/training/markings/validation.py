"""markingnet's scores on drawn roads over held-out surfaces, as the engine runs it."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ....engine import Model
from ....pipelines.mapping.markings.model import OUTPUTS
from ....pipelines.mapping.surface.mosaic import CHANNELS
from ....pipelines.types import AREA_KINDS, LINE_KINDS
from ..augment import Picture
from ..export import INPUT
from .samples import CLASSES, drawn, drawn_from_classes
from .targets import Targets
from .textures import Textures

_CONDITIONS = ("as its card has it", "without classes", "drawn from the classes")
_WITHIN = np.ones((3, 3), np.uint8)  # It is one cell each way.


def scores(model: Path, textures: Textures, patches: int) -> dict[str, Any]:
    """Each score is a share of cells, with one figure for each of the conditions."""
    counts: dict[str, Picture] = defaultdict(lambda: np.zeros((len(_CONDITIONS), 2)))
    with Model.load(model).session() as session:
        for seed in range(patches):
            channels, targets = drawn(np.random.default_rng(seed), textures)
            usual, bare = channels.copy(), channels.copy()
            usual[..., CHANNELS.index("paint")] = 0
            bare[..., CLASSES] = 0
            for at, patch in enumerate((usual, bare, drawn_from_classes(channels))):
                session.inputs[INPUT][0] = patch
                session.run()
                found = {name: np.moveaxis(session.outputs[name][0], -1, 0) > 0 for name in OUTPUTS}
                for name, is_right in judged(found, targets).items():
                    counts[name][at] += is_right.sum(), len(is_right)
    shares = {name: (n[:, 0] / n[:, 1].clip(1)).round(2).tolist() for name, n in counts.items()}
    return {"conditions": list(_CONDITIONS), "drawn_patches": patches, **shares}


def judged(found: dict[str, Picture], targets: Targets) -> dict[str, Picture]:
    """Returns for each score whether each cell that it counts is right."""
    true, verdicts = {name: target > 0.5 for name, target in targets.items()}, {}
    for output, kinds in (("lines", LINE_KINDS), ("areas", AREA_KINDS)):
        for kind, ours, theirs in zip(kinds, found[output], true[output], strict=True):
            verdicts[f"{kind}_recall"] = _near(ours)[theirs]
            verdicts[f"{kind}_precision"] = _near(theirs)[ours]
    described = {
        "style": true["lines"][LINE_KINDS.index("lane_line")],
        "turn": true["areas"][AREA_KINDS.index("arrow")],
    }
    for name, cells in described.items():
        verdicts[f"{name}_accuracy"] = (found[name] == true[name]).all(axis=0)[cells]
    return verdicts


def _near(cells: Picture) -> Picture:
    return np.asarray(cv2.dilate(cells.astype(np.uint8), _WITHIN) > 0)
