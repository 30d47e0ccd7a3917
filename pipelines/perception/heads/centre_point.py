"""Boxes from a heat map of centres, and each cell's (dx, dy, log width, log height) in cells."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...records import Array, Box
from .base import Findings, View, logit

MOST_BOXES = 48
_MOST_CANDIDATES = 512
_SAME_BOX_IOU = 0.3
_LARGEST_LOG_SIZE = 8.0


class CentrePoint:
    def __init__(
        self, outputs: Sequence[Array], labels: Sequence[str], view: View, min_score: float
    ) -> None:
        shapes = [output.shape for output in outputs]
        if len(shapes) != 2 or len(shapes[0]) != 4 or shapes[1] != (*shapes[0][:3], 4):
            raise ValueError("a 1xHxWxlabels heat map and then 1xHxWx4 boxes")
        self._heat, self._box = (output[0] for output in outputs)
        self._labels, self._view, self._cell_px = labels, view, view.cell_px(outputs[0])
        self._least = logit(min_score)
        self._hot = np.empty(self._heat.shape, bool)

    def read(self, into: Findings) -> None:
        hot = np.flatnonzero(np.greater(self._heat, self._least, out=self._hot))
        hot = hot[np.argsort(-self._heat.flat[hot], kind="stable")[:_MOST_CANDIDATES]]
        if not len(hot):
            return
        rows, columns, kinds = np.unravel_index(hot, self._heat.shape)
        scores, boxes = 1 / (1 + np.exp(-self._heat.flat[hot])), self._box[rows, columns]
        centres = (np.column_stack([columns, rows]) + 0.5 + boxes[:, :2]) * self._cell_px
        sizes = np.exp(np.minimum(boxes[:, 2:], _LARGEST_LOG_SIZE)) * self._cell_px
        starts = np.clip(centres + self._view.origin - sizes / 2, 0, self._view.frame)
        ends = np.clip(centres + self._view.origin + sizes / 2, 0, self._view.frame)
        # Not peak picking, which would lose one of two small signs in neighbouring cells.
        rectangles = np.hstack([starts, ends - starts]).tolist()
        kept = cv2.dnn.NMSBoxesBatched(
            rectangles, scores.tolist(), kinds.tolist(), 0, _SAME_BOX_IOU
        )
        for at in kept[:MOST_BOXES]:
            x1, y1, x2, y2 = (round(float(value), 1) for value in (*starts[at], *ends[at]))
            if x2 - x1 >= 2 and y2 - y1 >= 2:
                score = round(float(scores[at]), 3)
                into.boxes.append(Box((x1, y1, x2, y2), self._labels[kinds[at]], score))
