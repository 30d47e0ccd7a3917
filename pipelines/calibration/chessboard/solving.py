"""The lens that best explains the views."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from ...geometry.camera import Lens, rotation
from ...geometry.distortion import LensModel
from ...types import Array
from .views import View

LEAST_VIEWS = 6
_OUTLIER, _HARMLESS_PX = 3.0, 0.5  # times the median error; under the second, no view is dropped
_FISHEYE_STARTS_DEG = (120, 160, 90)  # across the picture. Its solver needs a start that is near
_SOLVE_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 60, 1e-8)
_MORE_TERMS_COST = 1.1
_CELLS = (8, 6)


@dataclass(frozen=True, eq=False)
class Solution:
    lens: Lens
    views: Sequence[View]
    errors_px: Array  # each view's RMS
    normals: Array  # of each view's board

    @property
    def error_px(self) -> float:
        corners = [view.grid.size for view in self.views]
        return math.sqrt(np.average(self.errors_px**2, weights=corners))

    @property
    def tilt_deg(self) -> float:
        """The most that two boards differ by. Parallel ones leave the focal length open."""
        return math.degrees(math.acos(min(np.abs(self.normals @ self.normals.T).min(), 1)))

    @property
    def coverage(self) -> float:
        """The share of the picture in which corners were seen."""
        corners = np.vstack([view.grid.reshape(-1, 2) for view in self.views])
        limits = [(0, self.lens.width), (0, self.lens.height)]
        return float((np.histogramdd(corners, _CELLS, limits)[0] > 0).mean())


def solve(views: Sequence[View], model: LensModel) -> Solution | None:
    """Without the views that fit far worse than the rest. None if no lens fits."""
    best = _fit(views, model)
    while best and len(best.views) > LEAST_VIEWS:
        worst = int(np.argmax(best.errors_px))
        if best.errors_px[worst] < max(_OUTLIER * np.median(best.errors_px), _HARMLESS_PX):
            break
        best = _fit([view for at, view in enumerate(best.views) if at != worst], model)
    return best


def _fit(views: Sequence[View], model: LensModel) -> Solution | None:
    """The highest terms run wild beyond the corners that were seen, so they must earn a place."""
    fits = []
    starts_deg = _FISHEYE_STARTS_DEG if model == "fisheye" else (None,)
    for start_deg, few_terms in product(starts_deg, (True, False)):
        with suppress(cv2.error):  # how its solvers say that they diverged
            fit = _fit_from(views, start_deg, few_terms)
            if math.isfinite(fit.error_px) and min(fit.lens.fx, fit.lens.fy) > 0:
                fits.append((fit.error_px * (1 if few_terms else _MORE_TERMS_COST), fit))
    return min(fits, key=lambda pair: pair[0])[1] if fits else None


def _fit_from(views: Sequence[View], start_deg: float | None, few_terms: bool) -> Solution:
    """A fisheye if there is a field of view to start from."""
    size, boards = views[0].size, [_board_points(view.grid) for view in views]
    corners = [view.grid.reshape(1, -1, 2) for view in views]
    flags = cv2.CALIB_FIX_K3 if few_terms else 0
    matrix, terms, turns, places = (
        _fisheye(boards, corners, size, start_deg, few_terms)
        if start_deg
        else cv2.calibrateCamera(boards, corners, size, np.eye(3), np.zeros(5), flags=flags)[1:]
    )
    fx, fy, cx, cy = np.asarray(matrix)[[0, 1, 0, 1], [0, 1, 2, 2]].tolist()
    model: LensModel = "fisheye" if start_deg else "pinhole"
    lens = Lens(*size, fx, fy, cx, cy, tuple(np.ravel(terms).tolist()), model)
    axes = np.array([rotation(np.ravel(turn)) for turn in turns])
    misses = (
        lens.pixels(board[0] @ turned.T + np.ravel(place)) - 0.5 - seen[0]
        for board, seen, turned, place in zip(boards, corners, axes, places, strict=True)
    )
    errors_px = np.sqrt([(miss**2).sum(axis=1).mean() for miss in misses])
    return Solution(lens, views, errors_px, axes[:, :, 2])


def _fisheye(
    boards: list[Array],
    corners: list[Array],
    size: tuple[int, int],
    start_deg: float,
    few_terms: bool,
) -> tuple[Array, Array, Sequence[Array], Sequence[Array]]:
    names = ["USE_INTRINSIC_GUESS", "RECOMPUTE_EXTRINSIC", "FIX_SKEW"]
    names += ["FIX_K3", "FIX_K4"] if few_terms else []
    flags = sum(getattr(cv2.fisheye, f"CALIB_{name}") for name in names)
    focal_px = max(size) / math.radians(start_deg)
    start = np.array([(focal_px, 0, size[0] / 2), (0, focal_px, size[1] / 2), (0, 0, 1)])
    return cv2.fisheye.calibrate(
        boards, corners, size, start, np.zeros(4), flags=flags, criteria=_SOLVE_UNTIL
    )[1:]


def _board_points(grid: Array) -> Array:
    """1xNx3, in squares. Their size doesn't matter to the lens."""
    rows, columns = np.indices(grid.shape[:2])
    return np.dstack([columns, rows, 0 * rows]).reshape(1, -1, 3).astype(np.float32)
