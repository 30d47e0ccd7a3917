"""Follows the ridges of a heat map along a field of directions. Cells are column + 1j * row."""

import cmath
from collections.abc import Iterator

import cv2
import numpy as np

from ...geometry.vectors import as_pairs, unit
from ...types import Array

_LOW_SHARE = 0.5  # A ridge is followed down to this share of the heat that starts one.
_MOST_WEAK_STEPS = 3
_BORDER = 3
_LEAST_RING = 20  # It counts steps.
_TAKEN_WIDTH = 4
_ACROSS = np.arange(-1.5, 1.6, 0.5)


def ridges(
    heat: Array, doubled: Array, allowed: Array, taken: Array, least: float
) -> Iterator[tuple[Array, Array]]:
    """Yields each one's cells and their heat, the strongest first, and marks it in `taken`.

    `doubled` holds each cell's direction, squared.
    """
    allowed = np.pad(allowed[_BORDER:-_BORDER, _BORDER:-_BORDER], _BORDER)
    rows, columns = np.nonzero((heat > least) & allowed & (taken == 0))
    order = np.argsort(-heat[rows, columns], kind="stable")
    for row, column in zip(rows[order].tolist(), columns[order].tolist(), strict=True):
        if taken.item(row, column) or not (square := doubled.item(row, column)):
            continue
        start, way = complex(column, row), cmath.sqrt(square / abs(square))
        fields = heat, doubled, allowed, taken
        ahead = _march(*fields, start, way, _LOW_SHARE * least)
        is_ring = len(ahead) > _LEAST_RING and abs(ahead[-1] - start) < 2
        behind = [] if is_ring else _march(*fields, start, -way, _LOW_SHARE * least)
        cells, heats = _centred(heat, np.array([*behind[::-1], start, *ahead]), way)
        points = as_pairs(cells).round().astype(np.int32)
        cv2.polylines(taken, [np.vstack([points, points[-1:]])], False, (1,), _TAKEN_WIDTH)
        taken[row, column] = 1
        if len(strong := np.flatnonzero(heats > (1 + _LOW_SHARE) / 2 * least)):
            yield cells[strong[0] : strong[-1] + 1], heats[strong[0] : strong[-1] + 1]


def _march(
    heat: Array,
    doubled: Array,
    allowed: Array,
    taken: Array,
    start: complex,
    way: complex,
    low: float,
) -> list[complex]:
    """Steps a cell at a time. The arithmetic is on plain numbers, which is quickest."""
    cells, here, weak = list[complex](), start, 0
    while weak <= _MOST_WEAK_STEPS and len(cells) < heat.size // _TAKEN_WIDTH:
        ahead, left = here + way, 1j * way
        row, column = round(ahead.imag), round(ahead.real)
        is_back = len(cells) > _LEAST_RING and abs(ahead - start) < 1
        if is_back or taken.item(row, column) or not allowed.item(row, column):
            break
        beside = [_between(heat, ahead + side * left) for side in (-1, 0, 1)]
        weak = weak + 1 if max(beside) < low else 0
        if not weak:
            right_weight, own_weight, left_weight = (value**4 for value in beside)
            ahead += left * (left_weight - right_weight) / (right_weight + own_weight + left_weight)
            said = cmath.sqrt(doubled.item(row, column))
            said *= 1 if (said / way).real > 0 else -1
            way = 0.5 * way + 0.4 * said + 0.1 * (ahead - here)
            way /= abs(way)
        cells.append(here := ahead)
    return cells


def _between(heat: Array, cell: complex) -> float:
    """Interpolates bilinearly."""
    (row, down), (column, across) = divmod(cell.imag, 1), divmod(cell.real, 1)
    at, width, item = int(row) * heat.shape[1] + int(column), heat.shape[1], heat.item
    upper = item(at) + across * (item(at + 1) - item(at))
    lower = item(at + width) + across * (item(at + width + 1) - item(at + width))
    return float(upper + down * (lower - upper))


def _centred(heat: Array, cells: Array, way: complex) -> tuple[Array, Array]:
    """Returns the cells moved onto the crest, and its height."""
    steps = np.gradient(cells) if len(cells) > 1 else np.array([way])
    left = 1j * unit(steps)
    across = (cells[:, None] + left[:, None] * _ACROSS).astype(np.complex64)
    points = across.view(np.float32).reshape(*across.shape, 2)
    values = np.asarray(cv2.remap(heat, points, None, cv2.INTER_LINEAR), float)
    weights = values**4 + 1e-12
    return cells + left * (weights @ _ACROSS) / weights.sum(axis=1), values.max(axis=1)
