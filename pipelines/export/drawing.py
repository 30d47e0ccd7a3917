"""What the overlay, the live picture and the map's picture draw alike."""

import cv2
import numpy as np

from ..catalogue.names import plain_words, shortened
from ..types import Array, Element, Observation

Colour = tuple[int, int, int]  # BGR
SIGN = (90, 225, 90)
SOLID = (255, 120, 40)
DASHED = (255, 225, 90)
EDGE = (205, 110, 235)
YELLOW = (40, 210, 255)
CROSSING = (90, 90, 255)
OTHER = (60, 150, 255)
INK = (32, 28, 24)
FAINT = (170, 170, 170)
_STYLES = {"solid": SOLID, "dashed": DASHED}
_KINDS = {"road_edge": EDGE} | dict.fromkeys(("stop_line", "give_way_line", "crosswalk"), CROSSING)
_SUBPIXEL_BITS = 4
FONT = cv2.FONT_HERSHEY_SIMPLEX
_TEXT_SCALE = 0.55
_LEAST_NAMED_PX = 18
_MOST_NAME_CHARS = 32


def _colour_of(element: Element) -> Colour:
    if element.kind == "lane_line":
        return YELLOW if element.colour == "yellow" else _STYLES.get(element.style or "", SOLID)
    return _KINDS.get(element.kind, OTHER)


def line(picture: Array, pixels: Array, element: Element) -> None:
    """A double line has a dark middle."""
    polyline(picture, pixels, _colour_of(element), 5 if element.double else 2)
    if element.double:
        polyline(picture, pixels, INK, 1)


def points(picture: Array, observation: Observation, scale: Array) -> None:
    """Its paint and its road edges."""
    for rows, colour in ((observation.paint, SOLID), (observation.edges, EDGE)):
        for x, y in rows[:, :2] * scale:
            cv2.circle(picture, (round(x), round(y)), 2, colour, -1, cv2.LINE_AA)


def box(picture: Array, corners: Array, label: str | None) -> None:
    """Faint if it has no label."""
    x1, y1, x2, y2 = np.round(corners).astype(int).tolist()
    colour, width = (SIGN, 2) if label else (FAINT, 1)
    cv2.rectangle(picture, (x1 - 2, y1 - 2), (x2 + 1, y2 + 1), colour, width)
    if label and y2 - y1 >= _LEAST_NAMED_PX:  # beside it, since signs on a pole are stacked
        side = 1 if x1 < picture.shape[1] / 2 else -1
        at = (x2 + 8 if side > 0 else x1 - 8, (y1 + y2) / 2)
        caption(picture, shortened(plain_words(label), _MOST_NAME_CHARS), at, SIGN, side)


def polyline(picture: Array, pixels: Array, colour: Colour, width: int) -> None:
    points = np.round(np.clip(pixels, -1e5, 1e5) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(picture, [points], False, colour, width, cv2.LINE_AA, _SUBPIXEL_BITS)


def caption_width_px(text: str) -> int:
    return int(cv2.getTextSize(text, FONT, _TEXT_SCALE, 1)[0][0])


def caption(picture: Array, text: str, at: tuple[float, float], colour: Colour, side: int) -> None:
    """Text on a plate, to the left (-1) or the right (1) of the point, and inside the picture."""
    (width, height), below = cv2.getTextSize(text, FONT, _TEXT_SCALE, 1)
    x = int(np.clip(at[0] - width * (side < 0), 3, max(picture.shape[1] - width - 3, 3)))
    y = int(np.clip(at[1] + height / 2 - 1, height + 3, picture.shape[0] - below))
    cv2.rectangle(picture, (x - 3, y - height - 2), (x + width + 3, y + below), INK, -1)
    cv2.putText(picture, text, (x, y), FONT, _TEXT_SCALE, colour, 1, cv2.LINE_AA)
