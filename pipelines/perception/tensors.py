"""Pictures into a model's input, and real values out of its outputs, whatever their types."""

from collections.abc import Hashable, Sequence

import cv2
import numpy as np

from ...engine import Session
from ..types import Array
from .cards import Input

_COLOURS = {"rgb": cv2.COLOR_BGR2RGB, "grey": cv2.COLOR_BGR2GRAY}
_LEVELS = np.arange(256)[:, None]


class Feed:
    """Resize into `picture`, then `convert`. For uint8 BGR, `picture` is the input itself."""

    def __init__(self, session: Session, described: Input, filled: tuple[int, int]) -> None:
        self.tensor = session.inputs[described.name]
        whole = self.tensor[0] if described.layout == "nhwc" else self.tensor[0].transpose(1, 2, 0)
        steps = session.quantisation.get(described.name)
        table = described.pixels.table(whole.shape[2], self.tensor.dtype, steps)
        whole[...] = table[described.pad]
        self._target, self._colour = whole[: filled[1], : filled[0]], _COLOURS.get(described.colour)
        # Inputs with the same key hold the same values for a picture.
        self.key: Hashable = (self.tensor.shape, described.colour, described.pad, table.tobytes())
        self._table = None if (table == _LEVELS).all() else table[None].astype(np.float32)
        plain = self._table is None and self._colour is None and self.tensor.dtype == np.uint8
        direct = plain and described.layout == "nhwc"
        self.picture = self._target if direct else np.empty((*filled[::-1], 3), np.uint8)
        self._coloured: Array | None = None
        self._values: Array | None = None

    def convert(self) -> None:
        if (values := self.picture) is self._target:
            return
        if self._colour is not None:
            values = self._coloured = cv2.cvtColor(values, self._colour, self._coloured)
        if self._table is not None:
            values = self._values = cv2.LUT(values, self._table, self._values)
        np.copyto(self._target, values.reshape(self._target.shape), casting="unsafe")


class Floats:
    """Outputs as float32: in the runtime's own memory if they are that, else after `refresh`."""

    def __init__(self, session: Session, names: Sequence[str]) -> None:
        stored = [(session.outputs[name], session.quantisation.get(name)) for name in names]
        self.arrays = [
            a if a.dtype == np.float32 else np.zeros(a.shape, np.float32) for a, _ in stored
        ]
        pairs = zip(self.arrays, stored, strict=True)
        self._copies = [(real, *source) for real, source in pairs if real is not source[0]]

    def refresh(self) -> None:
        for real, stored, steps in self._copies:
            np.copyto(real, stored, casting="unsafe")
            if steps:
                np.subtract(real, int(steps.zero_point[0]), out=real)
                np.multiply(real, steps.scale[0], out=real)
