"""Finds a chessboard's inner corners in a picture."""

from collections import Counter
from collections.abc import Iterable

import cv2
import numpy as np

from ...types import Array

Board = tuple[int, int]  # inner corners, the longer side first
_LEAST_CORNERS = 20  # of a board of unknown size; fewer may be tiles or a window
_SEARCHED_PX = 960  # the longer side. Corners are then refined at full size
_WINDOW = 0.3  # of the distance between corners
_MOST_WINDOW = 0.005  # of the picture's longer side
_REFINE_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.01)


def find_corners(grey: Array, board: Board | None) -> Array | None:
    """Rows x columns x 2. With no size given, as much of a board as shows."""
    scale = min(_SEARCHED_PX / max(grey.shape), 1)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grid = _whole(small, board) if board else _any(small)
    return None if grid is None else _refined(grey, (grid + 0.5) / scale - 0.5)


def size_of(grid: Array) -> Board:
    return max(grid.shape[:2]), min(grid.shape[:2])


def commonest_size(grids: Iterable[Array]) -> Board:
    """By corners, so that the whole board outweighs a part that shows as often."""
    counts = Counter(map(size_of, grids))
    return max(counts, key=lambda size: counts[size] * size[0] * size[1])


def _any(grey: Array) -> Array | None:
    found, corners, cells = cv2.findChessboardCornersSBWithMeta(grey, (4, 3), cv2.CALIB_CB_LARGER)
    if not found or cells.size < _LEAST_CORNERS:
        return None
    return np.reshape(corners, (*cells.shape, 2))


def _whole(grey: Array, board: Board) -> Array | None:
    """OpenCV's two finders miss different boards."""
    flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_FAST_CHECK
    found, corners = cv2.findChessboardCorners(grey, board, flags=flags)
    if found:
        return np.reshape(corners, (board[1], board[0], 2))
    grid = _any(grey)
    return grid if grid is not None and size_of(grid) == board else None


def _refined(grey: Array, grid: Array) -> Array:
    apart_px = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
    half = max(round(min(_WINDOW * apart_px, _MOST_WINDOW * max(grey.shape))), 2)
    corners = np.clip(grid, 0, np.subtract(grey.shape[::-1], 1)).astype(np.float32)
    refined = cv2.cornerSubPix(
        grey, corners.reshape(-1, 1, 2), (half, half), (-1, -1), _REFINE_UNTIL
    )
    return np.reshape(refined, grid.shape)
