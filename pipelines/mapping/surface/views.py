"""A frame's view of the ground, from the log's picture or drawn from its points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...geometry.camera import Camera
from ...geometry.mercator import PIXEL_M
from ...geometry.rectifying import ROWS_PER_E, Rectification
from ...types import Array, GroundView, Observation, Surface

VERGE = (60, 85, 70)
ASPHALT = (100, 100, 100)
WHITE_PAINT = (215, 215, 215)
_NEAREST_M = 3.5
FARTHEST_M = 20.0
_WIDTH_PX = 544  # It is whole blocks, which cover nearly 11 m on each side.
_ROAD_END_M = 35.0  # The farthest points of road lie about so far ahead.
_BLOCK_PX = 16  # WebP codes blocks of this size.
_LEAST_TINT = 22  # It is in hundredths of log(red and green over blue).
_PAINTS = ((210, 130, 70), WHITE_PAINT, (60, 185, 220))  # The others are blue and yellow.
_SUBPIXEL_BITS = 3
FIXTURE_VIEWS = 4  # It takes this many to tell what travels with the camera.


class View(NamedTuple):
    rectification: Rectification
    picture: Array
    classes: Array  # It has half the size.


def horizon_of(seen: Observation, camera: Camera) -> float | None:
    """Guesses its row from where the road ends, since the camera's pitch may be unknown."""
    if not len(rows := np.append(seen.edges[:, 1], seen.paint[:, 1])):
        return None
    return float(rows.min()) - camera.lens.fy * camera.above_road_m / _ROAD_END_M


def rectification_for(camera: Camera, horizon_y: float, bottom_y: float) -> Rectification | None:
    """Returns None if no near ground shows above the bottom row."""
    lens, height_m = camera.lens, camera.above_road_m
    first_d = lens.fy * height_m / FARTHEST_M
    last_d = min(bottom_y - horizon_y, lens.fy * height_m / _NEAREST_M)
    blocks = math.ceil(ROWS_PER_E * math.log(max(last_d, first_d) / first_d) / _BLOCK_PX)
    per_slope = height_m * lens.fy / lens.fx / PIXEL_M
    numbers = (round(float(value), 2) for value in (horizon_y, lens.cx, first_d, per_slope))
    size = _WIDTH_PX, blocks * _BLOCK_PX
    return Rectification._make((*numbers, *size)) if blocks else None


def decoded(logged: GroundView) -> View | None:
    """Returns None if it is damaged."""
    rectification = Rectification(*logged.rectification)
    picture = cv2.imdecode(np.frombuffer(logged.webp, np.uint8), cv2.IMREAD_COLOR)
    classes = cv2.imdecode(np.frombuffer(logged.classes, np.uint8), cv2.IMREAD_GRAYSCALE)
    return None if picture is None or classes is None else View(rectification, picture, classes)


def without_fixtures(view: View, later: Sequence[View]) -> View:
    """Hides what is hidden at the same place in all the later views, which knew the bonnet."""
    pixels, is_fixed = view.rectification.frame_pixels(*view.classes.shape[::-1]), []
    for other in later:
        cells = (other.rectification.view_from_frame(pixels) / 2 - 0.5).astype(np.float32)
        classes = cv2.remap(
            other.classes, cells, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE
        )
        is_fixed.append(classes == Surface.OBSTACLE)
    classes = np.where(np.all(is_fixed, axis=0), np.uint8(Surface.OBSTACLE), view.classes)
    return view._replace(classes=classes)


def drawn(seen: Observation, camera: Camera) -> View | None:
    """Makes one from the paint and the edges, for a log that has no pictures."""
    lens, ahead = camera.lens, camera.mount.vehicle_from_camera[:1]
    horizon_y = float(lens.pixels(ahead)[0, 1])
    if not (rectification := rectification_for(camera, horizon_y, lens.height)):
        return None
    classes = classes_of_points(seen, rectification, (lens.width, lens.height))
    size = rectification.width, rectification.height
    is_verge = cv2.resize(classes, size, interpolation=cv2.INTER_NEAREST) == Surface.OTHER
    picture = np.array([ASPHALT, VERGE], np.uint8).take(is_verge.view(np.uint8), axis=0)
    for outline, colour in _paint(seen, rectification):
        _fill(picture, outline, colour)
    return View(rectification, picture, classes)


def classes_of_points(
    seen: Observation, rectification: Rectification, frame: tuple[int, int]
) -> Array:
    """The road lies between each row's edges. A row with no edge on a side runs out of view."""
    pixels = rectification.frame_pixels(rectification.width // 2, rectification.height // 2)
    classes = np.full(pixels.shape[:2], Surface.ROAD, np.uint8)
    for side in (-1, 1):
        own = seen.edges[seen.edges[:, 2] == side]
        if len(own := own[np.argsort(own[:, 1])]):
            rows = pixels[:, 0, 1]
            has_edge = np.abs(rows[:, None] - own[:, 1]).min(axis=1) < 2 * own[0, 3]
            ends = np.where(has_edge, np.interp(rows, own[:, 1], own[:, 0]), side * np.inf)
            classes[side * (pixels[..., 0] - ends[:, None]) > 0] = Surface.OTHER
    for outline, _ in _paint(seen, rectification):
        _fill(classes, outline / 2, (Surface.PAINT.value,))
    classes[outside(pixels, frame)] = Surface.OBSTACLE
    return classes


def outside(pixels: Array, size: tuple[float, float]) -> Array:
    x, y = pixels[..., 0], pixels[..., 1]
    return np.asarray((x < 0) | (x > size[0]) | (y < 0) | (y > size[1]))


def _paint(seen: Observation, into: Rectification) -> list[tuple[Array, tuple[int, ...]]]:
    """Returns outlines in the view, with their colours. A row's run lies along the road."""
    runs = np.vstack([seen.paint, np.pad(seen.stripes, ((0, 0), (0, 1)))])
    runs = runs[runs[:, 1] > into.horizon_y + into.first_d / 2]
    left, right, top, bottom = (
        into.view_from_frame(runs[:, :2] + runs[:, 2:4] * np.divide(way, 2))
        for way in ((-1, 0), (1, 0), (0, -1), (0, 1))
    )
    columns = np.column_stack([left[:, 0], right[:, 0], right[:, 0], left[:, 0]])
    rows = np.column_stack([top[:, 1], top[:, 1], bottom[:, 1], bottom[:, 1]])
    colours = [_PAINTS[at] for at in np.digitize(runs[:, 4], (-_LEAST_TINT, _LEAST_TINT))]
    ends = seen.bars.reshape(-1, 2, 3)[:, [0, 1, 1, 0]]
    bars = ends[..., :2] + ends[..., 2:] * [(0, -0.5), (0, -0.5), (0, 0.5), (0, 0.5)]
    outlines = [*np.dstack([columns, rows]), *into.view_from_frame(bars)]
    return list(zip(outlines, colours + [WHITE_PAINT] * len(bars), strict=True))


def _fill(picture: Array, outline: Array, colour: tuple[int, ...]) -> None:
    """OpenCV also fills the pixels on an outline, so it is first shrunk by half a pixel."""
    middle = outline.mean(axis=0)
    shrunk = outline - np.clip(outline - middle, -0.5, 0.5) - 0.5
    corners = np.round(shrunk.clip(-1e4, 1e4) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.fillConvexPoly(picture, corners, colour, cv2.LINE_8, _SUBPIXEL_BITS)
