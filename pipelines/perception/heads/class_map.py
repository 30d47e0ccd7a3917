"""A segmentation model's output as logits, in whichever form it comes."""

import numpy as np

from ...types import Array
from .base import HeadSetup

_SURE = 4.0  # the logit that stands for a class that was simply given
_LEAST_ODDS = 1e-6


class ClassMap:
    """Only the part that the frame fills. `labels` has one for each channel of `logits`."""

    def __init__(self, setup: HeadSetup) -> None:
        setup.allow("scores")
        self._form = setup.option("scores", "logits", "probabilities", "classes")
        output = setup.outputs[0]
        if len(setup.outputs) != 1 or output.ndim not in (3, 4) or len(output) != 1:
            raise ValueError("one map, of 1xHxWxlabels or 1xHxW")
        output = setup.channels_last(output) if output.ndim == 4 else output[..., None]
        self.cell_px, view = setup.view.cell_px(output), setup.view
        columns, rows = np.round(np.divide(view.filled, view.input) * output.shape[2:0:-1])
        self._map = output[0, : max(int(rows), 1), : max(int(columns), 1)]
        self._numbers = list(setup.labels)
        if self._form == "classes":
            if output.shape[3] != 1:
                raise ValueError("one class number for each pixel, as options.scores says")
            self.labels = ["", *setup.labels.values()]
        else:
            setup.require_classes(count := output.shape[3])
            self.labels = [""] * (count == 1) + [setup.labels.get(n, "") for n in range(count)]
        self._as_it_is = self._form == "logits" and len(self.labels) == output.shape[3]
        self._scratch: dict[int, Array] = {}

    @property
    def height(self) -> int:
        return len(self._map)

    def logits(self, every: int = 1) -> Array:
        """HxWxlabels, of the middle row of every so many."""
        values = self._map[every // 2 :: every]
        if self._as_it_is:
            return values
        if every not in self._scratch:
            planes = np.zeros((len(self.labels), *values.shape[:2]), np.float32)
            self._scratch[every] = np.moveaxis(planes, 0, -1)
        logits = self._scratch[every]
        if self._form == "classes":
            logits[..., 1:] = np.where(values == self._numbers, _SURE, -_SURE)
        elif self._form == "logits":
            logits[..., 1:] = values
        else:
            logits[..., -values.shape[2] :] = values
            if values.shape[2] == 1:
                np.subtract(1, values, out=logits[..., :1])
            np.log(np.maximum(logits, _LEAST_ODDS, out=logits), out=logits)
        return logits
