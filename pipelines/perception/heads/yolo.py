"""Detectors that give a row for every cell of every stride: a box, then a score for each class."""

import numpy as np

from ...types import Array
from .base import Findings, HeadSetup, from_centres, strongest

_SAME_BOX_IOU = 0.45
_LARGEST_LOG_SIZE = 8.0
_LARGEST_SHARE = 3.0  # A box may reach beyond the picture.
_FINAL_COLUMNS = 6
_CLASS_TOLERANCE = 0.05  # A quantised class number is only nearly whole.
_STRIDE_SETS = ((8, 16, 32), (8, 16, 32, 64), (4, 8, 16, 32), (16, 32))


class YoloV8:
    """Centre, size and the classes' scores. The rows may lie along either axis."""

    _FIRST_CLASS = 4
    _HAS_END_TO_END = True
    _BOXES: tuple[str | None, ...] = (None, "pixels", "shares")

    def __init__(self, setup: HeadSetup) -> None:
        table = setup.outputs[0].squeeze()
        if len(setup.outputs) != 1 or table.ndim != 2 or min(table.shape) <= self._FIRST_CLASS:
            raise ValueError(
                f"one output, with {self._FIRST_CLASS} values and the classes in a row"
            )
        counts = _cell_counts(setup.view.input)
        across = table.shape[1] in counts or (
            table.shape[0] not in counts and table.shape[0] < table.shape[1]
        )
        self._setup, self._rows = setup, table.T if across else table
        setup.allow("boxes")
        self._units, self._classes = setup.option("boxes", *self._BOXES), np.array([*setup.labels])
        is_short = self._rows.shape[1] == _FINAL_COLUMNS and len(self._rows) not in counts
        self._may_be_final = self._HAS_END_TO_END and is_short
        self._has_its_classes = True
        try:
            setup.require_classes(self._rows.shape[1] - self._FIRST_CLASS)
        except ValueError:
            if not self._may_be_final:
                raise
            self._has_its_classes = False

    def read(self, into: Findings) -> None:
        if self._is_final():
            rows = self._rows[self._rows[:, 4] >= self._setup.min_score]
            corners = rows[:, :4] * np.tile(self._scale(), 2)
            into.boxes += self._setup.boxes(corners, rows[:, 4], rows[:, 5].round())
            return
        scores = self._scores()
        best = strongest(scores, scores >= self._setup.min_score)
        cells, classes = np.unravel_index(best, scores.shape)
        into.boxes += self._setup.boxes(
            from_centres(*self._decoded(cells)),
            scores.flat[best],
            self._classes[classes],
            _SAME_BOX_IOU,
        )

    def _is_final(self) -> bool:
        """An end-to-end export gives corners, a score and a class. Two classes are as wide."""
        if not (self._may_be_final and self._has_its_classes):
            return self._may_be_final
        rows = self._rows[(self._rows[:, 2:4] > 0).all(axis=1)]
        has_classes = np.allclose(rows[:, 5], rows[:, 5].round(), atol=_CLASS_TOLERANCE)
        return has_classes and 2 * (rows[:, 2:4] > rows[:, :2]).all(axis=1).sum() > len(rows)

    def _scale(self) -> tuple[int, int]:
        """Ultralytics's .tflite gives shares of the input, and its other exports pixels."""
        is_shares = self._units == "shares" or (
            self._units is None and self._rows[:, :4].max() <= _LARGEST_SHARE
        )
        return self._setup.view.input if is_shares else (1, 1)

    def _scores(self) -> Array:
        return np.asarray(self._rows[:, self._FIRST_CLASS + self._classes])

    def _decoded(self, cells: Array) -> tuple[Array, Array]:
        scale = self._scale()
        return self._rows[cells, :2] * scale, self._rows[cells, 2:4] * scale


class YoloX(YoloV8):
    """A score for any object comes before the classes. Boxes are exported in cells, undecoded."""

    _FIRST_CLASS = 5
    _HAS_END_TO_END = False
    _BOXES = ("cells", "pixels", "shares")

    def __init__(self, setup: HeadSetup) -> None:
        super().__init__(setup)
        (width, height), counts = setup.view.input, _cell_counts(setup.view.input)
        if self._units == "cells" and len(self._rows) not in counts:
            raise ValueError(f"a row for each cell of strides 8, 16 and 32 at {width}x{height}")
        strides = counts.get(len(self._rows), ())
        cells = [(x, y, s) for s in strides for y in range(height // s) for x in range(width // s)]
        self._cells = np.array(cells, np.float32)

    def _scores(self) -> Array:
        return np.asarray(super()._scores() * self._rows[:, 4:5])

    def _decoded(self, cells: Array) -> tuple[Array, Array]:
        if self._units != "cells":
            return super()._decoded(cells)
        boxes = self._rows[cells, :4]
        places = self._cells[cells, :2]
        strides = self._cells[cells, 2:]
        sizes = np.exp(np.minimum(boxes[:, 2:], _LARGEST_LOG_SIZE))
        return (boxes[:, :2] + places) * strides, sizes * strides


def _cell_counts(size: tuple[int, int]) -> dict[int, tuple[int, ...]]:
    return {sum((size[0] // s) * (size[1] // s) for s in each): each for each in _STRIDE_SETS}
