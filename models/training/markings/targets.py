"""What markingnet should answer for a plan, in cells of 25 cm."""

import cv2
import numpy as np

from ....pipelines.mapping.markings.model import OUTPUTS, STYLES, TURNS
from ....pipelines.types import AREA_KINDS, LINE_KINDS
from ..augment import Picture
from . import canvas
from .mosaic import Mosaic
from .patch import HEIGHT, PIXEL_M, STRIDE, WIDTH, pixels
from .plan import STEP_M, Line, Plan

SHAPE = (HEIGHT // STRIDE, WIDTH // STRIDE)
RIDGE_SIGMA_M = 0.22
_LONGEST_HIDDEN_M = 8.0  # A line is carried past a parked car, and not past a row of them.
_REACH = np.stack(np.meshgrid(*[np.arange(-2, 3)] * 2), axis=-1).reshape(-1, 2)

Targets = dict[str, Picture]  # They are by output, with their channels first.


def targets_of(plan: Plan, edges: list[Line], mosaic: Mosaic) -> Targets:
    """`edges` are on the patch already."""
    targets = {
        name: np.zeros((len(labels), *SHAPE), np.float32) for name, labels in OUTPUTS.items()
    }
    lines = [line._replace(course=plan.on_patch(line.course)) for line in plan.lines]
    for line in (*edges, *lines):
        _add_line(targets, line, _shown(line.course, mosaic))
    visible = cv2.blur(mosaic.clear.astype(np.float32), (9, 9))[
        STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE
    ]
    for area in plan.areas:
        inside = np.zeros(SHAPE, np.uint8)
        outline = canvas.fixed(plan.on_patch(area.outline), 1 / STRIDE)
        cells = cv2.fillPoly(inside, [outline], (1,), shift=canvas.SHIFT) > 0
        shown = cells & (visible > 0.1)
        if area.kind == "arrow":
            heading_rad = area.heading_rad - plan.travel.heading_rad
            targets["direction"][2:, shown] = [[np.cos(heading_rad)], [np.sin(heading_rad)]]
            targets["turn"][:, shown] = np.isin(TURNS, area.turns)[:, None]
        targets["areas"][AREA_KINDS.index(area.kind), shown] = 1
    return targets


def mirrored(targets: Targets) -> Targets:
    """Returns the targets of the patch's mirror image, in which left and right change places."""
    flipped = {}
    for name, labels in OUTPUTS.items():
        others = [labels.index(_mirrored(label)) for label in labels]
        signs = np.array([-1 if "sin" in label else 1 for label in labels], np.float32)
        flipped[name] = targets[name][others, :, ::-1] * signs[:, None, None]
    return flipped


def _mirrored(label: str) -> str:
    return label.replace("left", "right") if "left" in label else label.replace("right", "left")


def _add_line(targets: Targets, line: Line, shown: Picture) -> None:
    """A line is a ridge, which runs on through the gaps between its dashes."""
    if not shown.any():
        return
    steps = np.gradient(line.course)
    places, steps = pixels(line.course[shown], 1 / STRIDE), steps[shown] / np.abs(steps[shown])
    cells = places.round().astype(int)[:, None] + _REACH
    x, y = cells.transpose(2, 0, 1)
    distances_m = np.hypot(x - places[:, :1], y - places[:, 1:]) * STRIDE * PIXEL_M
    inside = (x >= 0) & (x < SHAPE[1]) & (y >= 0) & (y < SHAPE[0])
    points, near = np.nonzero(inside & (distances_m < 2.6 * RIDGE_SIGMA_M))
    # The nearest point is written last, and so stands.
    order = np.argsort(-distances_m[points, near])
    points, near = points[order], near[order]
    (columns, rows), ridge = cells[points, near].T, targets["lines"][LINE_KINDS.index(line.kind)]
    heights = np.exp(-((distances_m[points, near] / RIDGE_SIGMA_M) ** 2) / 2)
    is_nearest = heights > targets["lines"][:, rows, columns].max(axis=0)
    is_higher = heights > ridge[rows, columns]
    doubled = steps[points[is_nearest]] ** 2
    targets["direction"][:2, rows[is_nearest], columns[is_nearest]] = doubled.real, doubled.imag
    rows, columns, points = rows[is_higher], columns[is_higher], points[is_higher]
    ridge[rows, columns] = heights[is_higher]
    if line.kind == "lane_line" and (style := line.style):
        # Left and right are as the vehicle sees them, whichever way the line was drawn.
        dashed = np.array([style.strokes[0] is not None, style.strokes[-1] is not None])
        targets["style"][:2, rows, columns] = np.where(
            steps[points].real > 0, dashed[:, None], dashed[::-1, None]
        )
        rest = [len(style.strokes) == 2, *(style.colour == colour for colour in STYLES[3:])]
        targets["style"][2:, rows, columns] = np.array(rest)[:, None]


def _shown(course: Picture, mosaic: Mosaic) -> Picture:
    """Returns which places are in sight, or in a short hidden stretch between two that are."""
    columns, rows = pixels(course).round().astype(int).T
    on_patch = (columns >= 0) & (columns < WIDTH) & (rows >= 0) & (rows < HEIGHT)
    nearest = rows.clip(0, HEIGHT - 1), columns.clip(0, WIDTH - 1)
    in_swath = on_patch & mosaic.swath[nearest]
    seen = np.flatnonzero(in_swath & mosaic.clear[nearest])
    if len(seen) < 2:
        return np.zeros(len(course), bool)
    after = np.searchsorted(seen, every := np.arange(len(course))).clip(1, len(seen) - 1)
    is_short = (seen[after] - seen[after - 1]) * STEP_M < _LONGEST_HIDDEN_M
    return np.asarray(in_swath & is_short & (every >= seen[0]) & (every <= seen[-1]))
