"""Paint and road-edge points, row by row, from a map of class logits."""

from collections.abc import Sequence

import cv2
import numpy as np

from ...records import Array
from .base import Findings, View, logit

CLASSES = ("other", "road", "kerb", "paint")  # by their value in a mask
MOST_POINTS = 256
_LEAST_ROAD_SHARE = 0.08  # of a row; less is a stray patch, or too far off to use


class Segmentation:
    def __init__(
        self, outputs: Sequence[Array], labels: Sequence[str], view: View, min_score: float
    ) -> None:
        if len(outputs) != 1 or outputs[0].ndim != 4 or len(labels) < 2:
            raise ValueError("one 1xHxWxlabels map of logits, with two labels or more")
        self._view, self._cell_px, self._least = view, view.cell_px(outputs[0]), logit(min_score)
        columns, rows = np.round(np.divide(view.filled, view.input) * outputs[0].shape[2:0:-1])
        self._logits = outputs[0][0, : int(rows), : int(columns)]
        self._labels = list(labels)
        self._margin, self._rival = np.empty((2, *self._logits.shape[:2]), np.float32)
        self._inside = np.zeros((int(rows), int(columns) + 2), bool)  # with a blank border
        self._changes = np.empty((int(rows), int(columns) + 1), bool)

    def read(self, into: Findings) -> None:
        if "paint" in self._labels:
            rows, starts, ends = self._runs({"paint"})
            whole = (starts > 0) & (ends < self._margin.shape[1])
            points = self._points(rows, (starts + ends) / 2, (ends - starts) * self._cell_px[0])
            into.paint = np.vstack([into.paint, points[whole][-MOST_POINTS:]])
        if "road" in self._labels:
            into.edges = np.vstack([into.edges, self._edges()[-MOST_POINTS:]])

    def mask(self) -> Array:
        """The likeliest of CLASSES for each pixel of the frame."""
        (width, height), (top, bottom) = self._view.frame, self._view.rows
        mask, best = (
            np.zeros((height, width), np.uint8),
            np.full((bottom - top, width), -np.inf, np.float32),
        )
        for channel, label in enumerate(self._labels):
            logits = cv2.resize(self._logits[..., channel], (width, bottom - top))
            mask[top:bottom][logits > best] = CLASSES.index(label) if label in CLASSES else 0
            np.maximum(best, logits, out=best)
        return mask

    def _edges(self) -> Array:
        """Each row's outermost ends of road. Inner ones are where traffic hides it."""
        rows, starts, ends = self._runs({"road", "paint"})
        width = self._margin.shape[1]
        wide = ends - starts >= _LEAST_ROAD_SHARE * width
        rows, starts, ends = rows[wide], starts[wide], ends[wide]
        left = (np.diff(rows, prepend=-1) != 0) & (starts > 1)
        right = (np.diff(rows, append=-1) != 0) & (ends < width - 1)
        sides = [
            self._points(rows[left], starts[left], -1),
            self._points(rows[right], ends[right], 1),
        ]
        return np.vstack(sides)

    def _runs(self, wanted: set[str]) -> tuple[Array, Array, Array]:
        """Row, start and end of each run of the wanted classes, to a fraction of a cell."""
        self._margin.fill(-np.inf)
        self._rival.fill(-1e4)
        for channel, label in enumerate(self._labels):
            best = self._margin if label in wanted else self._rival
            np.maximum(best, self._logits[..., channel], out=best)
        self._margin -= self._rival
        np.greater(self._margin, self._least, out=self._inside[:, 1:-1])
        np.not_equal(self._inside[:, 1:], self._inside[:, :-1], out=self._changes)
        rows, borders = np.nonzero(self._changes)
        last = self._margin.shape[1] - 1
        before = self._margin[rows, np.maximum(borders - 1, 0)] - self._least
        after = self._margin[rows, np.minimum(borders, last)] - self._least
        crossing = np.divide(
            before, before - after, out=np.full(len(rows), 0.5), where=before != after
        )
        places = borders - 0.5 + crossing
        return rows[::2], places[::2], places[1::2]

    def _points(self, rows: Array, columns: Array, third: Array | int) -> Array:
        points = np.empty((len(rows), 4), np.float32)
        points[:, :2] = np.column_stack([columns, rows + 0.5]) * self._cell_px + self._view.origin
        points[:, 2], points[:, 3] = third, self._cell_px[1]
        return points
