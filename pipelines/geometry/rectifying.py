"""Resamples the ground in a frame, so that near and far take about the room that they need.

It is a rough view from above, made before the camera is calibrated. It can be undone exactly, so a
wrong guess of the horizon or the height costs detail, and moves nothing.

    u = width / 2 + columns_per_slope · (x - centre_x) / d      d = y - horizon_y
    v = ROWS_PER_E · ln(d / first_d)
"""

from typing import NamedTuple

import numpy as np

from ..types import Array

ROWS_PER_E = 100  # A row then covers a hundredth of its range.


class Rectification(NamedTuple):
    """Pixels count from the top left corner of the frame, and of the view."""

    horizon_y: float
    centre_x: float
    first_d: float  # It is how far the view's top edge lies below the horizon.
    columns_per_slope: float
    width: int
    height: int

    def view_from_frame(self, pixels: Array) -> Array:
        below = np.maximum(pixels[..., 1] - self.horizon_y, 1e-3)
        columns = self.width / 2 + self.columns_per_slope * (pixels[..., 0] - self.centre_x) / below
        return np.stack([columns, ROWS_PER_E * np.log(below / self.first_d)], axis=-1)

    def frame_pixels(self, width: int, height: int) -> Array:
        """Returns where each pixel's centre is in the frame, for the view at this size."""
        rows = (np.arange(height, dtype=np.float32) + 0.5) * (self.height / height)
        columns = (np.arange(width, dtype=np.float32) + 0.5) * (self.width / width)
        below = self.first_d * np.exp(rows / ROWS_PER_E)[:, None]
        pixels = np.empty((height, width, 2), np.float32)
        pixels[..., 0] = self.centre_x + (columns - self.width / 2) / self.columns_per_slope * below
        pixels[..., 1] = self.horizon_y + below
        return pixels
