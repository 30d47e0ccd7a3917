"""From chessboard pictures to a camera file."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import replacing
from ...geometry.camera import Lens
from ...geometry.distortion import LensModel
from .board import Board, commonest_size
from .solving import LEAST_VIEWS, Solution, solve
from .views import OnProgress, Search, search, spread_out

_LEAST_COVERAGE, _LEAST_TILT_DEG = 0.7, 12.0
_GOOD_ERROR, _MOST_ERROR = 0.0012, 0.005  # of the picture's longer side
_FILM = "Show a flat chessboard at several tilts, near and far, and in every corner."
_TEXT = """\
# From `roadcap calibrate`: {views} views, with a reprojection error of {error_px:.2f} px.
# It holds for this lens setting and shape of picture, at any resolution.
model: {lens.model}
width: {lens.width}
height: {lens.height}
fx: {lens.fx:.2f}
fy: {lens.fy:.2f}
cx: {lens.cx:.2f}
cy: {lens.cy:.2f}
distortion: [{terms}]

# A chessboard can't show these. Measure them on the vehicle, and remove the #.
# above_road_m: 1.3
# antenna_m: {{forward: 0, left: 0, up: 0}}  # from the camera to the GPS antenna
# bonnet: 0.1  # the share of the picture's height that it fills
"""


@dataclass(frozen=True)
class Calibrated:
    file: str
    lens: Lens
    horizontal_fov_deg: float
    board: str
    searched: int
    views: int
    outliers: list[str]
    error_px: float
    coverage: float
    warnings: list[str]
    refused: list[str]


def calibrate(
    inputs: Sequence[Path],
    out: Path,
    board: Board | None = None,
    model: LensModel = "pinhole",
    on_progress: OnProgress = lambda *_: None,
) -> Calibrated:
    found = search(inputs, board, on_progress)
    if len(views := spread_out(found.views)) < LEAST_VIEWS:
        raise _too_few(inputs[0], found, len(views), board)
    solution, other = solve(views, model), "without" if model == "fisheye" else "with"
    retry = f"Try {other} --fisheye, and check that the board is flat and stabilisation is off."
    if solution is None or solution.error_px > _MOST_ERROR * max(views[0].size):
        raise InputError(inputs[0], f"no {model} lens fits these views", retry)
    if solution.tilt_deg < _LEAST_TILT_DEG:
        cause = "the board always faces the same way, which leaves the focal length open"
        raise InputError(inputs[0], cause, _FILM)
    _write(solution, out)
    return Calibrated(
        str(out),
        solution.lens,
        round(_fov_deg(solution.lens), 1),
        "{}x{}".format(*commonest_size(view.grid for view in views)),
        found.searched,
        len(solution.views),
        [view.name for view in views if view not in solution.views],
        round(solution.error_px, 3),
        round(solution.coverage, 2),
        _warnings(solution, retry),
        found.refused,
    )


def _too_few(where: Path, found: Search, different: int, board: Board | None) -> InputError:
    if found.refused and not found.searched:
        return InputError(where, "none of the inputs can be read", f"The first: {found.refused[0]}")
    cause = (
        f"{LEAST_VIEWS} different views of a chessboard are needed, and {found.searched} pictures"
        f" gave {different}"
    )
    if board and len(found.views) < LEAST_VIEWS:
        return InputError(where, cause, "--board counts inner corners: check it, or leave it out.")
    return InputError(where, cause, _FILM)


def _warnings(solution: Solution, retry: str) -> list[str]:
    warnings = []
    if solution.coverage < _LEAST_COVERAGE:
        warnings.append(
            f"The board covered only {solution.coverage:.0%} of the picture, and the lens is a"
            " guess elsewhere. Add views at the edges and in the corners."
        )
    if solution.error_px > _GOOD_ERROR * max(solution.views[0].size):
        warnings.append(f"An error of {solution.error_px:.1f} px is high. {retry}")
    return warnings


def _fov_deg(lens: Lens) -> float:
    ends = lens.rays(np.array([(0, lens.cy), (lens.width, lens.cy)]))
    return math.degrees(np.ptp(np.arctan(ends[:, 0])))


def _write(solution: Solution, out: Path) -> None:
    terms = ", ".join(f"{term:.6f}" for term in solution.lens.distortion)
    text = _TEXT.format(
        lens=solution.lens, terms=terms, views=len(solution.views), error_px=solution.error_px
    )
    with replacing(out) as part:
        part.write_text(text, encoding="utf-8")
