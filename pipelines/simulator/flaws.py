"""What real perception gets wrong, done to ideal observations."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.camera import Lens
from ..types import Array, Box, Observation


@dataclass(frozen=True)
class Flaws:
    """Shares of the picture's width, unless they say otherwise."""

    box: float = 0.04  # of the box's own size
    flow: float = 0.0004
    paint: float = 0.001
    moving: float = 0.15  # the share of flow points that lie on traffic
    hidden: float = 0.08  # the share of boxes that something partly hides
    overtaken_s: float = 9.0  # this often, a long lorry hides the far line for two seconds


NO_FLAWS = Flaws(0, 0, 0, 0, 0, np.inf)


def flawed(
    observations: Iterable[Observation], lens: Lens, flaws: Flaws, rng: np.random.Generator
) -> Iterator[Observation]:
    for seen in observations:
        flow = seen.flow + rng.normal(0, flaws.flow * lens.width / 2**0.5, seen.flow.shape)
        moving = rng.random(len(flow)) < flaws.moving
        flow[moving, :2] += rng.normal(0, 0.01 * lens.width, (moving.sum(), 2))
        paint, edges = (
            _runs(runs.copy(), flaws.paint * lens.width, rng) for runs in (seen.paint, seen.edges)
        )
        if seen.time_s % flaws.overtaken_s > flaws.overtaken_s - 2:
            paint, edges = _overtaken(paint, edges)
        boxes = tuple(_box(box, lens, flaws, rng) for box in seen.boxes)
        yield replace(seen, boxes=boxes, paint=paint, edges=edges, flow=flow.astype(np.float32))


def _overtaken(paint: Array, edges: Array) -> tuple[Array, Array]:
    """The road that shows ends at the car, two thirds of the way across from its right edge."""
    left, right = edges[:, 2] < 0, edges[edges[:, 2] > 0]
    if not (left.any() and len(right)):
        return paint, edges
    edges[left, 0] = (2 * edges[left, 0] + np.interp(edges[left, 1], right[:, 1], right[:, 0])) / 3
    edge_x = np.interp(paint[:, 1], edges[left, 1], edges[left, 0], right=0)
    return paint[paint[:, 0] > edge_x], edges


def _runs(runs: Array, sigma_px: float, rng: np.random.Generator) -> Array:
    runs[:, 0] += rng.normal(0, sigma_px, len(runs))
    return runs


def _box(box: Box, lens: Lens, flaws: Flaws, rng: np.random.Generator) -> Box:
    corners = np.array(box.corners)
    size = np.tile(corners[2:] - corners[:2], 2)
    corners += rng.normal(0, flaws.box, 4) * size
    if rng.random() < flaws.hidden:
        side = rng.integers(4)
        corners[side] += size[side] * rng.uniform(0.15, 0.45) * (1 if side < 2 else -1)
    x1, y1, x2, y2 = np.clip(corners, 0, (lens.width, lens.height) * 2).tolist()
    return replace(box, corners=(x1, y1, x2, y2))
