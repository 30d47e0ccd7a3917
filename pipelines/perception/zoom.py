"""A second, closer look at the road far ahead, where signs are too small for the first."""

import math
from dataclasses import replace

import numpy as np

from ..settings import BranchSettings
from ..types import Box
from .heads import View
from .metrics import overlap
from .sessions import Configured

_LEAST_SHRINKING = 1.25  # if the first look shrinks the frame less, there is no detail to gain
_BORDER_PX, _LARGEST_PX = 2, 48  # of the zoomed input. The first look sees larger things well
_SAME_BOX_IOU, _SURER = 0.15, 0.8  # a box of the first look stays unless it scores well below


def zoomed(model: Configured, stills: bool) -> Configured | None:
    """The model's detecting branches again, on its zoom's window."""
    zoom, card = model.own.zoom, model.carded.card
    if not (zoom and zoom.enabled) or (stills and zoom.from_mps):
        return None
    spacing = {"every_m": zoom.every_m, "from_mps": zoom.from_mps, "backend": None}
    branches = {
        name: (
            model.branches[name].model_copy(update=spacing)
            if name in model.branches and branch.head != "segmentation"
            else BranchSettings(enabled=False)
        )
        for name, branch in card.branches.items()
    }
    left, top, right, bottom = zoom.window
    pixels = model.own.pixels or card.input.width * card.input.height
    pixels = round(pixels * (right - left) * (bottom - top) * zoom.times**2)
    own = model.own.model_copy(update={"branches": branches, "pixels": pixels, "place": []})
    return replace(model, name=f"{model.name}-zoom", own=own, window=zoom.window)


def gains_detail(first: View) -> bool:
    return math.sqrt(math.prod(first.input_px)) >= _LEAST_SHRINKING


def joined(known: list[Box], closer: list[Box], view: View) -> list[Box]:
    """With the small boxes that lie wholly in the window, and show nothing that is known."""
    low, high = view.origin + _BORDER_PX * view.input_px, view.end - _BORDER_PX * view.input_px
    boxes = list(known)
    for box in closer:
        start, end = np.reshape(box.corners, (2, 2))
        whole = (start > low).all() and (end < high).all()
        if whole and (end - start < _LARGEST_PX * view.input_px).all():
            same = [b for b in known if overlap(b.corners, box.corners) > _SAME_BOX_IOU]
            if all(b.score < box.score * _SURER for b in same):
                boxes = [*(b for b in boxes if b not in same), box]
    return boxes
