"""A picture of a small survey's map over its road, north up."""

from pathlib import Path

import cv2
import numpy as np

from ..catalogue.measures import labelled_value
from ..catalogue.names import measure_words, plain_words, shortened
from ..files import replacing
from ..perception.crops import resized
from ..store.survey import Survey
from ..types import Array, Element
from . import drawing
from .backdrop import backdrop
from .report_map import Layout, scale_bar_m

_SIZE = (1600, 560)
_MARGIN_PX = 80
_LEAST_SPAN_M = 1.0
_CROP_PX = 48
_CROP_OUT_PX = 50
_CALLOUT_ROW_PX = 52
_GAP_PX = 8
_MOST_NAME_CHARS = 28
_PAPER = (48, 42, 38)
_WHITE = (240, 240, 240)
_KEY = {
    "solid line": drawing.SOLID,
    "dashed line": drawing.DASHED,
    "yellow line": drawing.YELLOW,
    "crossing": drawing.CROSSING,
    "symbol": drawing.OTHER,
    "road edge": drawing.EDGE,
    "track": drawing.FAINT,
}


def draw_map(survey: Path, out: Path) -> None:
    picture = np.full((_SIZE[1], _SIZE[0], 3), _PAPER, np.uint8)
    with Survey.read(survey) as opened:
        placed = {e: e.points for e in opened.layers.all() if e.is_trusted and e.points.size}
        crops = {element: opened.layers.crop(element.id) for element in placed}
        if placed:
            framed, (width, height) = np.vstack(list(placed.values())), _SIZE
            layout = Layout(framed, width, (height, height), _MARGIN_PX, _LEAST_SPAN_M)
            if (road := backdrop(opened.picture, _SIZE, layout.lon_lat)) is not None:
                is_seen = road[..., 3] > 200
                picture[is_seen] = road[is_seen, :3]
            _draw_elements(picture, {e: layout.pixels(at) for e, at in placed.items()}, crops)
            _draw_key(picture, layout.px_per_m)
    with replacing(out) as part:
        part.write_bytes(cv2.imencode(".png", picture)[1].tobytes())


def _draw_elements(
    picture: Array, shapes: dict[Element, Array], crops: dict[Element, bytes | None]
) -> None:
    lines = {element: at for element, at in shapes.items() if len(at) > 1}
    for element, at in lines.items():
        if element.kind == "track":
            drawing.polyline(picture, at, drawing.FAINT, 1)
        else:
            drawing.line(picture, at, element)
    road, taken = np.vstack(list((lines or shapes).values())), list[tuple[int, int, float]]()
    for sign, (at,) in ((element, at) for element, at in shapes.items() if element not in lines):
        nearest = road[np.argmin(np.linalg.norm(road - at, axis=1))]
        away = np.array([0, np.sign(at[1] - nearest[1]) or 1])
        spot = at + _CROP_OUT_PX * away
        name = _caption(sign)
        width = _CROP_PX + drawing.caption_width_px(name) + 2 * _GAP_PX
        spot[0] = left = int(min(spot[0], _SIZE[0] - width))
        beside = [y for start, end, y in taken if start < left + width and left < end]
        while any(abs(spot[1] - y) < _CALLOUT_ROW_PX for y in beside):
            spot = spot + 4 * away
        taken.append((left, left + width, spot[1]))
        _draw_sign(picture, name, crops[sign], at, spot)


def _caption(sign: Element) -> str:
    """It has no legend, since OpenCV's fonts have only ASCII."""
    name = shortened(plain_words(sign.label or sign.kind), _MOST_NAME_CHARS)
    if sign.value is None or labelled_value(sign.label) is not None:
        return name
    return f"{name} {measure_words(sign.value, sign.unit)}"


def _draw_sign(picture: Array, name: str, crop: bytes | None, at: Array, spot: Array) -> None:
    """A dot where it stands, and a line to a spot with its picture and name."""
    x, y = map(int, np.clip(spot - (0, _CROP_PX / 2), 0, np.subtract(_SIZE, _CROP_PX + 1)))
    drawing.polyline(picture, np.array([at, spot]), drawing.SIGN, 1)
    cv2.circle(picture, np.round(at).astype(int).tolist(), 4, drawing.SIGN, -1, cv2.LINE_AA)
    photo = cv2.imdecode(np.frombuffer(crop, np.uint8), cv2.IMREAD_COLOR) if crop else None
    if photo is not None:
        picture[y : y + _CROP_PX, x + 1 : x + 1 + _CROP_PX] = resized(photo, (_CROP_PX, _CROP_PX))
    drawing.caption(picture, name, (x + _CROP_PX + _GAP_PX, spot[1]), _WHITE, 1)


def _draw_key(picture: Array, px_per_m: float) -> None:
    bar_m = scale_bar_m(px_per_m, 200)
    x, y = 24.0, _SIZE[1] - 22
    for name, colour in {**_KEY, f"{bar_m:g} m": _WHITE}.items():
        length = 36 if name in _KEY else bar_m * px_per_m
        drawing.polyline(picture, np.array([(x, y), (x + length, y)]), colour, 2)
        corner = round(x + length + 8), y + 5
        cv2.putText(picture, name, corner, drawing.FONT, 0.55, _WHITE, 1, cv2.LINE_AA)
        x += 170
