"""Finds what travels with the camera, such as the bonnet and burnt-in text.

The road slides by, so only such a thing keeps an edge across the view in one place.
"""

import cv2
import numpy as np

from ..geometry.rectifying import Rectification
from ..mapping.surface.mosaic import LOGS
from ..mapping.surface.views import FIXTURE_VIEWS
from ..types import Array

_PLAIN_EDGE = 0.1  # It is a step in log brightness, over two rows.
_REMEMBERED_VIEWS = 25
_LEAST_PERSISTENCE = 0.62
_MOST_SLANT = 1.0  # An edge that runs more along the road than across it may be a line.
_MARGIN = np.ones((5, 7), np.uint8)
_OWN_LANE = 0.04  # It is the share of the view's width, on each side of its middle.
HIGHEST_BONNET = 0.7  # It is a share of the frame's height.


class Fixtures:
    def __init__(self, frame_height: int) -> None:
        self._frame_height, self._count = frame_height, 0
        self._rectification: Rectification | None = None
        self._edges: Array = np.empty((0, 0, 2))  # They are the means of clipped gradients.

    def add(self, view: Array, rectification: Rectification, pixels: Array) -> None:
        """Takes a view from a vehicle that is moving. `pixels` are its own, at half the size."""
        grey = cv2.cvtColor(cv2.resize(view, pixels.shape[1::-1]), cv2.COLOR_BGR2GRAY)
        light = cv2.LUT(grey, LOGS)
        steps = [cv2.Sobel(light, -1, *way, scale=0.25 / _PLAIN_EDGE) for way in ((1, 0), (0, 1))]
        length = np.maximum(cv2.magnitude(*steps), 1)
        edges = cv2.merge([step / length for step in steps])
        self._count = min(self._count + 1, _REMEMBERED_VIEWS)
        share, earlier = 1 / self._count, self._edges_at(rectification, pixels)
        self._edges = cv2.addWeighted(edges, share, earlier, 1 - share, 0)
        self._rectification = rectification

    def cover(self, rectification: Rectification, pixels: Array) -> Array:
        """Returns which of a view's pixels are on one."""
        along, across = cv2.split(np.abs(self._edges_at(rectification, pixels)))
        is_fixed = (across > _LEAST_PERSISTENCE) & (along < _MOST_SLANT * across)
        fixed = cv2.dilate((is_fixed & (self._count >= FIXTURE_VIEWS)).view(np.uint8), _MARGIN)
        return np.asarray(fixed.view(bool) | self._below_bonnet(fixed, pixels[:, 0, 1])[:, None])

    def _edges_at(self, rectification: Rectification, pixels: Array) -> Array:
        if not self._rectification:
            return np.zeros_like(pixels)
        if rectification == self._rectification:
            return self._edges
        places = (self._rectification.view_from_frame(pixels) / 2 - 0.5).astype(np.float32)
        return cv2.remap(self._edges, places, None, cv2.INTER_LINEAR)

    def _below_bonnet(self, fixed: Array, rows: Array) -> Array:
        """The bonnet's edge lies low in the frame, right across the vehicle's own lane."""
        middle, reach = fixed.shape[1] // 2, round(_OWN_LANE * fixed.shape[1])
        is_edge = fixed[:, middle - reach : middle + reach].mean(axis=1) > 0.5
        return np.logical_or.accumulate(is_edge & (rows > HIGHEST_BONNET * self._frame_height))
