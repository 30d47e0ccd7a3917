"""The truth of a simulated drive, and what flawless perception would see of its open road."""

from collections.abc import Iterator

import numpy as np
import shapely

from ..types import Array, Box, Element, Observation, Shape, no_points
from .layout import Layout, Mark
from .road import LANE_M, PAINT_M, Marking
from .world import World

_ROW_PX = 4
_TINTS = {"white": 0, "yellow": 80}
_SMALLEST_SIGN_PX = 10
_SIGHT_M = 30.0
_MOST_SLANT_RAD = 1.0
_FLOW_POINTS = 60
_SEEN_ASIDE_M = 9.0
_SEEN_AHEAD_M = (6.0, 12.0)  # where lines start after the drive's start, and end after its end


def truth(world: World) -> list[Element]:
    found = []
    for sign in world.signs:
        place = world.plane.lon_lat(world.place(sign.along_m, sign.left_m))
        height_m = round(sign.height_m, 2)
        found.append(Element("sign", Shape.POINT, place, label=sign.label, height_m=height_m))
    first_m, last_m = _SEEN_AHEAD_M[0], world.along_m(world.duration_s) + _SEEN_AHEAD_M[1]
    layout = Layout(world)
    swath = layout.line([first_m, last_m], -LANE_M / 2).buffer(_SEEN_ASIDE_M, cap_style="flat")
    cleared = shapely.union_all(layout.cleared)
    marks = [*layout.marks, Mark("road_edge", layout.asphalt.boundary)]
    for marking in (marking for marking in world.markings if marking.style):
        course = layout.line([marking.from_m, marking.to_m], marking.left_m)
        marks.append(Mark(marking.kind, course.difference(cleared), marking.style))
    for kind, shape, style, turn in marks:
        for part in shapely.get_parts(shape & swath):
            is_area, is_along = bool(part.area), kind in ("lane_line", "road_edge")
            form = Shape.AREA if is_area else Shape.LINE if is_along else Shape.TRANSVERSE
            if not part.is_empty:
                lon_lat = world.plane.lon_lat(shapely.get_coordinates(part.simplify(0.002)))
                area_m2 = part.area or None
                found.append(Element(kind, form, lon_lat, style=style, turn=turn, area_m2=area_m2))
    return found


def observations(world: World, every_s: float = 0.1) -> Iterator[Observation]:
    rng = world.random("flow")
    for number, time_s in enumerate(np.arange(0, world.duration_s, every_s).round(3).tolist()):
        rows: dict[str, list[Array]] = {kind: [no_points(5)] for kind in ("lane_line", "road_edge")}
        for stroke in (stroke for marking in world.markings for stroke in marking.strokes):
            rows[stroke.kind].append(_rows(world, stroke, time_s))
        paint, edges = (np.vstack(rows[kind]).astype(np.float32) for kind in rows)
        flow = _flow(world, rng, time_s - every_s, time_s) if number else no_points()
        boxes = tuple(_boxes(world, time_s))
        yield Observation(time_s, ("ideal",), boxes, paint, edges[:, :4], flow)


def _boxes(world: World, time_s: float) -> Iterator[Box]:
    lens, here_m = world.camera.lens, world.along_m(time_s)
    for sign in world.signs:
        if not 0 < sign.along_m - here_m < 100 or _is_turned_away(world, sign.along_m, here_m):
            continue
        board = world.board(sign.along_m, sign.left_m, sign.height_m, (sign.size_m, sign.size_m))
        if lens.sees(corners := world.in_camera(board, time_s)).all():
            pixels = lens.pixels((corners + np.roll(corners, 1, axis=0)) / 2)
            pixels = np.clip(pixels, 0, (lens.width, lens.height))
            if np.ptp(pixels, axis=0).min() >= _SMALLEST_SIGN_PX:
                x1, y1, x2, y2 = np.round([*pixels.min(axis=0), *pixels.max(axis=0)], 1).tolist()
                yield Box((x1, y1, x2, y2), "sign", 0.95, ((sign.label, 0.99),))


def _is_turned_away(world: World, sign_m: float, here_m: float) -> bool:
    return bool(abs(world.heading_rad(sign_m) - world.heading_rad(here_m)) > _MOST_SLANT_RAD)


def _rows(world: World, marking: Marking, time_s: float) -> Array:
    """Where the marking crosses each row, as the segmentation head would give it."""
    lens, along_m = world.camera.lens, world.along_m(time_s) + np.arange(_SIGHT_M, 1, -0.25)
    if marking.to_m < along_m[-1] or marking.from_m > along_m[0]:
        return np.empty((0, 5))
    points = world.in_camera(world.surface(along_m, marking.left_m), time_s)
    if (seen := lens.sees(points)).sum() < 2:
        return np.empty((0, 5))
    columns, rows = lens.pixels(points[seen]).T
    in_sight = rows <= np.minimum.accumulate(rows[::-1])[::-1]  # not over a brow or round a corner
    seen[seen.copy()], columns, rows = in_sight, columns[in_sight], rows[in_sight]
    y = np.arange(_ROW_PX / 2, lens.height, _ROW_PX)
    y = y[(rows[0] <= y) & (y <= rows[-1])]
    x, at_m, depth_m = (np.interp(y, rows, v) for v in (columns, along_m[seen], points[seen, 2]))
    side = np.full_like(y, -np.sign(marking.left_m))
    third = PAINT_M * lens.fx / depth_m if marking.style else side
    keep = world.painted(marking, at_m) & (x > 0) & (x < lens.width)
    fixed = np.tile((_ROW_PX, _TINTS[marking.colour]), (len(y), 1))
    return np.column_stack([x, y, third, fixed]).compress(keep, axis=0)


def _flow(world: World, rng: np.random.Generator, before_s: float, now_s: float) -> Array:
    """Of points on the road, and of others at any distance."""
    lens, count = world.camera.lens, _FLOW_POINTS // 4
    position, turn = world.camera_at(now_s)
    rays = lens.rays(rng.uniform(0, (lens.width, lens.height), (_FLOW_POINTS, 2))) @ turn.T
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    around = position + rays * rng.uniform(8, 60, (len(rays), 1))
    along_m = world.along_m(now_s) + rng.uniform(5, 20, count)
    road = world.surface(along_m, rng.uniform(-1.1, 1.1, count) * LANE_M)
    points = np.vstack([around[around[:, 2] > road[:, 2].min()], road])
    before, now = world.in_camera(points, before_s), world.in_camera(points, now_s)
    seen = lens.sees(before) & lens.sees(now)
    flow = np.hstack([lens.pixels(before[seen]), lens.pixels(now[seen])])
    inside = ((flow > 0) & (flow < (lens.width, lens.height) * 2)).all(axis=1)
    return np.asarray(flow[inside], np.float32)
