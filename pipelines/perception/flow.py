"""Sparse optical flow from one sampled frame to the next."""

import math

import cv2
import numpy as np

from ..types import Array, no_points, on_paint

_WORKING_PIXELS = 120_000
_GRID = (11, 6)  # the strongest corner of each cell is followed, so that they are spread out
_LEAST_CONTRAST = 10
_LEAST_ROUNDNESS = 0.15  # a point on a plain line slides along it, and fakes a turn in every bend
_LEAST_ROUNDNESS_ON_PAINT = 0.035  # a far dash's end is flat, but nothing else tells its range
_ROUND_TRIP_PX = 0.7
_WINDOW_PX, _LEVELS = (11, 11), 3


class Flow:
    def __init__(self, frame: tuple[int, int]) -> None:
        scale = min(math.sqrt(_WORKING_PIXELS / math.prod(frame)), 1)
        self._size = width, height = (
            max(round(frame[0] * scale), 16),
            max(round(frame[1] * scale), 16),
        )
        for times in (2, 4):  # Halving is the fastest way to shrink a picture.
            if abs(times * scale - 1) < 0.1:
                self._size = width, height = frame[0] // times, frame[1] // times
        self._to_frame = np.tile(np.divide(frame, self._size), 2)
        self._double = np.empty((2 * height, 2 * width, 3), np.uint8)
        self._double_grey = np.empty((2 * height, 2 * width), np.uint8)
        self._before, self._now = np.zeros((2, height, width), np.uint8)
        self._scratch = np.empty((4, height, width), np.float32)
        self._detector = cv2.FastFeatureDetector.create(_LEAST_CONTRAST)

    def follow(self, picture: Array, paint: Array) -> Array:
        """Nx4: where points were in the last picture, and where they are in this one."""
        self._before, self._now = self._now, self._before
        # In two steps: one would alias, and INTER_AREA from full size costs as much as decoding.
        if picture.shape != self._double.shape:
            picture = cv2.resize(picture, self._double.shape[1::-1], dst=self._double)
        cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY, dst=self._double_grey)
        cv2.resize(self._double_grey, self._size, dst=self._now, interpolation=cv2.INTER_AREA)
        if not len(now := self._corners(paint)):
            return no_points()
        before, found = _track(self._now, self._before, now)  # backwards, points stay in view
        again, found_again = _track(self._before, self._now, before)
        good = found & found_again & (np.linalg.norm(again - now, axis=1) < _ROUND_TRIP_PX)
        return np.asarray((np.hstack([before, now])[good] + 0.5) * self._to_frame, np.float32)

    def _corners(self, paint: Array) -> Array:
        """The best of each cell, and the best on its paint."""
        if not (found := self._detector.detect(self._now)):
            return np.empty((0, 2), np.float32)
        corners = np.asarray(cv2.KeyPoint.convert(found), np.float32)
        weak, strong = self._gradients(corners.astype(int))
        pixels = (corners + 0.5) * self._to_frame[:2].astype(np.float32)
        painted = pixels[:, 1] >= paint[:, 1].min(initial=np.inf)
        painted[painted] = on_paint(pixels[painted], paint)
        usable = weak > strong * np.where(painted, _LEAST_ROUNDNESS_ON_PAINT, _LEAST_ROUNDNESS)
        order = np.flatnonzero(usable)[np.argsort(-weak[usable])]
        cells = 2 * ((corners / self._size * _GRID).astype(int) @ (1, _GRID[0])) + painted
        firsts = np.unique(cells[order].astype(np.uint8), return_index=True)[1]
        return np.asarray(corners[order[firsts]])

    def _gradients(self, points: Array) -> tuple[Array, Array]:
        """Each window's texture along its weakest and its strongest direction."""
        dx, dy, product, summed = self._scratch
        cv2.Sobel(self._now, cv2.CV_32F, 1, 0, dst=dx)
        cv2.Sobel(self._now, cv2.CV_32F, 0, 1, dst=dy)
        xx, xy, yy = (
            cv2.blur(np.multiply(a, b, out=product), _WINDOW_PX, dst=summed)[
                points[:, 1], points[:, 0]
            ]
            for a, b in ((dx, dx), (dx, dy), (dy, dy))
        )
        spread = np.hypot(xx - yy, 2 * xy)
        return xx + yy - spread, xx + yy + spread


def _track(source: Array, target: Array, points: Array) -> tuple[Array, Array]:
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        source, target, points, points.copy(), winSize=_WINDOW_PX, maxLevel=_LEVELS
    )
    return moved.reshape(-1, 2), found.ravel() > 0
