"""Zebra stripes and bars across the road, read from the picture wherever a model saw road.

Models that learn lane lines see these only in patches. No camera is known here, so sizes are
guessed from how far a row is below the horizon, and judged in metres when they are mapped.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from ..types import Array, no_points, runs

_COLUMNS, _FINE_COLUMNS = 480, 960  # rows are kept as fine as the second, since bars are thin
_LOWEST_HORIZON, _CAMERA_M = 0.55, 1.4  # as a share of the frame's height; above the road
_NEAREST_BAND, _BAND_STEP = 0.04, 1.5  # below the horizon, as a share of the frame's width
_STRIPE_WINDOW_M, _STRIPE_ROWS = 1.5, 64
_LEAST_STRIPES, _MOST_STRIPES, _ALIKE, _PAINTED_SHARE = 4, 768, 1.45, (0.25, 0.75)
_LEAST_CONTRAST, _DARKNESS = 1.22, 8.0  # the second is added to levels, so that noise is no ratio
_SHORTEST_BAR_M, _MOST_BARS = 1.4, 4
_MOST_RAGGED, _LEAST_STRAIGHT_SHARE = 0.2, 0.75  # of a bar's thickness; of its length
_SAME_LEVEL, _SAME_WARMTH, _LEAST_LIKE_SHARE = 0.15, 0.08, 0.02  # the first two as logarithms
_MOST_WARMING = 0.2  # sun between two shadows is far redder than they are
_LOGS = np.log(np.arange(256, dtype=np.float32) + _DARKNESS)


@dataclass(frozen=True, eq=False)
class _Road:
    """The rows that hold road, made small."""

    colour: Array
    light: Array
    inside: Array
    top: int  # in the frame
    cell_px: Array
    below: Array  # how far each row is below the horizon, in columns

    @cached_property
    def tones(self) -> tuple[Array, Array]:
        """The logarithms of each cell's level, and of its red over its blue."""
        blue, green, red = (cv2.LUT(one, _LOGS) for one in cv2.split(cv2.blur(self.colour, (7, 3))))
        return green, red - blue

    def bands(self) -> Iterator[tuple[slice, float]]:
        """Rows of much the same scale, and their columns to a metre."""
        upper = _NEAREST_BAND * _COLUMNS
        while upper < self.below[-1]:
            start, stop = np.searchsorted(self.below, (upper, upper * _BAND_STEP)).tolist()
            if stop > start:
                yield slice(start, stop), upper * math.sqrt(_BAND_STEP) / _CAMERA_M
            upper *= _BAND_STEP


def find_crossings(picture: Array, road: Array, rows: tuple[int, int]) -> tuple[Array, Array]:
    """An observation's `stripes` and `bars`. `road` is a mask of any size, over those rows."""
    if (small := _shrunk(picture, road, rows)) is None:
        return no_points(), no_points(6)
    return _stripes(small), _bars(small)


def _shrunk(picture: Array, road: Array, rows: tuple[int, int]) -> _Road | None:
    height, width = picture.shape[:2]
    bands = runs(road.sum(axis=1) > 0)
    first, end = max(bands, key=lambda band: road[slice(*band)].sum(), default=(0, 0))
    if end - first < 4:
        return None
    top, bottom = (rows[0] + round(at * (rows[1] - rows[0]) / len(road)) for at in (first, end))
    count = max(round((bottom - top) * min(_FINE_COLUMNS / width, 1)), 1)
    fine = cv2.resize(picture[top:bottom], (_FINE_COLUMNS, count))
    colour = cv2.resize(fine, (_COLUMNS, count))
    whole = cv2.morphologyEx(road[first:end].view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 9)))
    inside = cv2.resize(whole, (_COLUMNS, count), interpolation=cv2.INTER_NEAREST) > 0
    cell_px = np.array([width / _COLUMNS, (bottom - top) / count])
    y = top + (np.arange(count) + 0.5) * cell_px[1]
    below = (y - min(top, _LOWEST_HORIZON * height)) / cell_px[0]
    light = cv2.blur(cv2.max(colour[..., 1], colour[..., 2]), (3, 1))
    return _Road(colour, light, inside, top, cell_px, below)


def _bright(light: Array, window: tuple[int, int]) -> Array:
    """What is narrower than the window, and nearer to its brightest than to the ground."""
    kernel = np.ones((window[0] | 1, window[1] | 1), np.uint8)
    ground = cv2.morphologyEx(light, cv2.MORPH_OPEN, kernel)
    ratio = (light + np.float32(_DARKNESS)) / (ground + np.float32(_DARKNESS))
    best = cv2.dilate(ratio, np.ones((window[0] // 2 | 1, window[1] // 2 | 1), np.uint8))
    return np.asarray((best > _LEAST_CONTRAST) & (2 * ratio > best + 1))


def _stripes(road: _Road) -> Array:
    """Runs that follow one another along a row, alike in width and spacing."""
    every = max(len(road.light) // _STRIPE_ROWS, 1)
    light = cv2.blur(road.light, (1, every | 1))[every // 2 :: every]
    marked = np.zeros((len(light), _COLUMNS + 2), bool)
    for band, per_m in road.bands():
        part = slice(band.start // every, band.stop // every)
        if len(light[part]):
            marked[part, 1:-1] = _bright(light[part], (1, int(_STRIPE_WINDOW_M * per_m)))
    marked[:, 1:-1] &= road.inside[every // 2 :: every]
    rows, borders = np.nonzero(marked[:, 1:] != marked[:, :-1])
    rows, middles, widths = rows[::2], (borders[::2] + borders[1::2]) / 2, np.diff(borders)[::2]
    y = (rows * every + every // 2 + 0.5) * road.cell_px[1] + road.top
    wide = widths >= np.maximum(0.12 * road.below[rows * every] / _CAMERA_M, 2)
    points = np.column_stack([middles * road.cell_px[0], y, widths * road.cell_px[0], y])[wide]
    points[:, 3] = every * road.cell_px[1]
    return np.asarray(points[_in_combs(points)][-_MOST_STRIPES:], np.float32)


def _in_combs(points: Array) -> Array:
    chosen = np.zeros(len(points), bool)
    if len(points) >= _LEAST_STRIPES:
        x, y, width, _ = np.lib.stride_tricks.sliding_window_view(points.T, _LEAST_STRIPES, axis=1)
        steps = np.diff(x, axis=1)
        even = (y[:, 0] == y[:, -1]) & (steps.max(axis=1) < _ALIKE * steps.min(axis=1))
        even &= width.max(axis=1) < _ALIKE**2 * width.min(axis=1)
        painted, step = width.mean(axis=1), steps.mean(axis=1)
        even &= (painted > _PAINTED_SHARE[0] * step) & (painted < _PAINTED_SHARE[1] * step)
        chosen[np.add.outer(np.flatnonzero(even), np.arange(_LEAST_STRIPES))] = True
    return chosen


def _bars(road: _Road) -> Array:
    light, marked = cv2.blur(road.light, (5, 1)), np.zeros(road.light.shape, np.uint8)
    for band, per_m in road.bands():
        rows_per_m = 1.4 * per_m**2 / _COLUMNS * _CAMERA_M * road.cell_px[0] / road.cell_px[1]
        window = int(1.2 * rows_per_m) + 4
        start = max(band.start - window, 0)
        bright = _bright(light[start : band.stop + window], (window, 1))
        own = (bright[band.start - start : band.stop - start] & road.inside[band]).view(np.uint8)
        marked[band] = cv2.morphologyEx(own, cv2.MORPH_OPEN, np.ones((1, int(0.35 * per_m) | 1)))
    _, labels, sizes, middles = cv2.connectedComponentsWithStats(marked)
    per_m = road.below[middles[1:, 1].astype(int)] / _CAMERA_M
    long = np.flatnonzero(sizes[1:, 2] > np.maximum(_SHORTEST_BAR_M * per_m, 20)) + 1
    bars = []
    for label in long:
        x, y, width, height, _ = sizes[label]
        if (bar := _bar(road, labels[y : y + height, x : x + width] == label, x, y)) is not None:
            bars.append(bar)
    return np.array(bars[-_MOST_BARS:], np.float32).reshape(-1, 6)


def _bar(road: _Road, inside: Array, left: int, top: int) -> list[float] | None:
    """The x, y and thickness of each end, if it is straight, even and not a strip of sunlight."""
    columns, thickness = np.arange(inside.shape[1]) + 0.5, inside.sum(axis=0)
    middles = (np.arange(len(inside)) + 0.5) @ inside / thickness
    usual = float(np.median(thickness))
    slack, even = max(_MOST_RAGGED * usual, 0.75), np.ones(len(columns), bool)
    degree = 2 if len(columns) > _COLUMNS / 2 else 1  # a wide lens bends what is long
    powers = np.vander(columns, 3)
    for widening in (3, 1.5, 1):
        if even.mean() < _LEAST_STRAIGHT_SHARE:
            return None
        line = _fitted(powers[even, -degree - 1 :], middles[even])
        taper = _fitted(powers[even, -2:], thickness[even])
        off = np.abs(middles - np.polyval(line, columns))
        ragged = np.abs(thickness - np.polyval(taper, columns)) / 2
        even = np.maximum(off, ragged) < widening * slack
    if even.mean() < _LEAST_STRAIGHT_SHARE:
        return None
    rows = top + np.polyval(line, columns[even]) + np.array([[0], [-usual - 1], [usual + 1]])
    rows = np.clip(rows.astype(int), 0, len(road.colour) - 1)
    levels = road.colour[rows, left + np.flatnonzero(even)] + _DARKNESS
    warmth = np.log(levels[..., 2] / levels[..., 0])
    if np.median(warmth[0] - warmth[1:].max(axis=0)) > _MOST_WARMING:
        return None
    if _is_like_road(road, np.median(levels[0], axis=0), int(rows[0, 0]), usual):
        return None
    ends = np.array([0, len(columns)])
    x, y = (left + ends) * road.cell_px[0], (top + np.polyval(line, ends)) * road.cell_px[1]
    tall = np.maximum(np.polyval(taper, ends), 1) * road.cell_px[1]
    return list(np.column_stack([x, y + road.top, tall]).ravel())


def _fitted(powers: Array, values: Array) -> Array:
    """As np.polyfit, in a fifth of its time."""
    return np.asarray(np.linalg.solve(powers.T @ powers, values @ powers))


def _is_like_road(road: _Road, colour: Array, row: int, thickness: float) -> bool:
    """A gap between shadows has the very colour of some broad, sunlit part of the road."""
    (levels, warmths), (blue, green, red) = road.tones, np.log(colour).tolist()
    like = (np.abs(levels - green) < _SAME_LEVEL) & road.inside
    like &= np.abs(warmths - (red - blue)) < _SAME_WARMTH
    if np.count_nonzero(like) <= (least := _LEAST_LIKE_SHARE * np.count_nonzero(road.inside)):
        return False
    window = np.ones((int(1.5 * thickness) + 2, int(road.below[row] / _CAMERA_M) + 1), np.uint8)
    broad = cv2.morphologyEx(like.view(np.uint8), cv2.MORPH_OPEN, window, borderValue=0)
    return bool(np.count_nonzero(broad) > least)
