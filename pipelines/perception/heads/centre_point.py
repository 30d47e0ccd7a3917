"""Boxes from a heat map of centres, and each cell's (dx, dy, log width, log height) in cells."""

import numpy as np

from ...types import Array
from .base import Findings, HeadSetup, from_centres, logit, strongest

_SAME_BOX_IOU = 0.3
_VOTER_IOU = 0.5
_LARGEST_LOG_SIZE = 8.0


class CentrePoint:
    def __init__(self, setup: HeadSetup) -> None:
        outputs = [setup.channels_last(output) for output in setup.outputs]
        shapes = [output.shape for output in outputs]
        if len(shapes) != 2 or len(shapes[0]) != 4 or shapes[1] != (*shapes[0][:3], 4):
            raise ValueError("a 1xHxWxlabels heat map and then 1xHxWx4 boxes")
        setup.allow()
        setup.require_classes(shapes[0][3])
        self._setup, (self._heat, self._box) = setup, (output[0] for output in outputs)
        self._stride = np.divide(setup.view.input, shapes[0][2:0:-1])
        self._least = logit(setup.min_score)
        self._hot = np.empty(self._heat.shape, bool)

    def read(self, into: Findings) -> None:
        hot = strongest(self._heat, np.greater(self._heat, self._least, out=self._hot))
        if not len(hot):
            return
        rows, columns, kinds = np.unravel_index(hot, self._heat.shape)
        scores, boxes = 1 / (1 + np.exp(-self._heat.flat[hot])), self._box[rows, columns]
        centres = (np.column_stack([columns, rows]) + 0.5 + boxes[:, :2]) * self._stride
        sizes = np.exp(np.minimum(boxes[:, 2:], _LARGEST_LOG_SIZE)) * self._stride
        # Not peak picking, which would lose one of two small signs in neighbouring cells.
        corners = _voted(from_centres(centres, sizes), scores, kinds)
        into.boxes += self._setup.boxes(corners, scores, kinds, _SAME_BOX_IOU)


def _voted(corners: Array, scores: Array, kinds: Array) -> Array:
    """Each box becomes the mean of those that show the same thing (Gidaris and Komodakis 2015)."""
    near, far = corners[:, None, :2], corners[:, None, 2:]
    sides = np.minimum(far, corners[:, 2:]) - np.maximum(near, corners[:, :2])
    shared, areas = sides.clip(min=0).prod(axis=2), (far - near).prod(axis=2)
    is_same = (shared >= _VOTER_IOU * (areas + areas.T - shared)) & (kinds[:, None] == kinds)
    weights = is_same * scores
    return np.asarray(weights @ corners / weights.sum(axis=1, keepdims=True).clip(min=1e-9))
