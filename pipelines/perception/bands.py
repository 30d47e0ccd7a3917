"""A frame model at a few lesser heights, for the frames that show much sky or bonnet."""

from contextlib import suppress
from dataclasses import replace

from ...engine import ModelError, Stage
from ..types import Rows
from .frame_model import FrameModel, Inputs
from .sessions import Configured

_SHARES = (0.58, 0.72)  # of the model's rows. Each is one more session, and one more compilation.


class Bands:
    def __init__(self, model: Configured, whole: FrameModel) -> None:
        self._whole, frame = whole, whole.view.frame
        bands = [replace(model, band=share) for share in _SHARES]
        spans = {band.view(frame).rows: band for band in bands}
        spans.pop(whole.view.rows, None)  # A model of a fixed size has no others.
        self._by_height = {bottom - top: band for (top, bottom), band in spans.items()}
        self._opened: dict[int, FrameModel | None] = {}

    def covering(self, rows: Rows | None, may_open: bool) -> FrameModel:
        """Returns the smallest that holds these rows of the frame. Its spare rows lie above."""
        if rows is None:
            return self._whole
        first, last = self._whole.view.rows
        top, bottom = max(round(rows[0]), first), min(round(rows[1]), last)
        for height in self._by_height:
            is_ready = may_open or height in self._opened
            if height >= bottom - top and is_ready and (band := self._open(height)):
                band.move_to(max(bottom - height, first))
                return band
        return self._whole

    def open_all(self) -> None:
        for height in self._by_height:
            self._open(height)

    def _open(self, height: int) -> FrameModel | None:
        """Returns None if the whole model's backend can't run it, as with no library for it."""
        if height not in self._opened:
            self._opened[height] = None
            with suppress(ModelError):
                band = FrameModel(self._by_height[height], self._whole.view.frame, Inputs())
                if Stage.places(band.session.stages) == Stage.places(self._whole.session.stages):
                    self._opened[height] = band
        return self._opened[height]
