"""The report's map, as SVG. Each numbered point links to its row."""

import base64
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from ..catalogue.names import name_of
from ..geometry.earth import Plane
from ..geometry.webp import as_webp
from ..store.picture import Picture
from ..types import ON_POSTS, REVIEWED, Array, Element
from .backdrop import backdrop
from .extract import Feature
from .markup import Markup, tag
from .palette import COLOURS, colour_name
from .units import Units

_WIDTH = 1000
_HEIGHTS = (280, 700)
_MARGIN = 60
_LEAST_SPAN_M = 20.0
_MOST_NUMBERED = 200
_PIN_PX = 12
_DIGIT_PX = 8.5
_BAR_PX = 160
_SHARPNESS = 3  # The road's picture has this many pixels to each of the map's, for zooming in.
_QUALITY = 70


class Layout:
    """Fits places into a picture, north up. Its height is what they need, within `heights`."""

    def __init__(
        self, lon_lat: Array, width: int, heights: tuple[int, int], margin: int, least_span_m: float
    ) -> None:
        self._plane = Plane(lon_lat[len(lon_lat) // 2])
        metres = self._plane.metres(lon_lat)
        span_m = np.maximum(np.ptp(metres, axis=0), least_span_m)
        self.px_per_m = float(min(np.subtract((width, heights[1]), 2 * margin) / span_m))
        self.height: int = round(max(span_m[1] * self.px_per_m + 2 * margin, heights[0]))
        self._middle_m = (metres.min(axis=0) + metres.max(axis=0)) / 2
        self._middle_px = np.array([width, self.height]) / 2

    def pixels(self, lon_lat: Array) -> Array:
        offsets_m = (self._plane.metres(lon_lat) - self._middle_m) * (1, -1)
        return np.asarray(offsets_m * self.px_per_m + self._middle_px)

    def lon_lat(self, pixels: Array) -> Array:
        offsets_m = (pixels - self._middle_px) / self.px_per_m
        return self._plane.lon_lat(offsets_m * (1, -1) + self._middle_m)


def map_of(
    listed: Sequence[tuple[int, Feature]],
    tracks: Sequence[Element],
    picture: Picture | None,
    units: Units,
    name: str = "Track",
) -> Markup:
    """Takes features with their numbers. `name` is what the tracks are."""
    numbered = [*((0, Feature(track, name)) for track in tracks), *listed]
    placed = [(n, f, f.element.points) for n, f in numbered if f.element.lon_lat is not None]
    if not placed:
        return tag("p", "Nothing here has a position.")
    framed = np.vstack([at for n, _, at in placed if n] or [at for *_, at in placed])
    layout = Layout(framed, _WIDTH, _HEIGHTS, _MARGIN, _LEAST_SPAN_M)
    height = layout.height
    drawn = [(number, feature, layout.pixels(at)) for number, feature, at in placed]
    lines = (_line(feature, at) for _, feature, at in drawn if len(at) > 1)
    points = [(number, feature, at[0]) for number, feature, at in drawn if len(at) == 1]
    pins = _pins(points, height)
    scale = _scale(layout.px_per_m, height, units)
    size = _SHARPNESS * _WIDTH, _SHARPNESS * height
    road = picture and _image(backdrop(picture, size, lambda at: layout.lon_lat(at / _SHARPNESS)))
    svg = tag(
        "svg", road, *lines, *pins, *scale, viewBox=f"0 0 {_WIDTH} {height}", aria_label="Map"
    )
    legend = _legend([feature for _, feature, _ in drawn])
    return tag("figure", tag("div", svg, class_="wide"), tag("figcaption", *legend))


def _legend(features: Sequence[Feature]) -> Iterator[Markup]:
    """It has each look that is on the map, once."""
    points = sum(len(one.element.points) == 1 for one in features)
    for meaning, look in sorted({(_meaning(one), _look(one.element)) for one in features}):
        classes, colour = look
        mark = tag(
            "polyline", points="4,5 26,5 26,11 4,11 4,5" if "areas" in classes else "3,8 27,8"
        )
        if "signs" in classes:
            mark = tag("circle", cx=15, cy=8, r=4, fill=colour)
        key = tag("svg", tag("g", mark, color=colour, class_=classes), viewBox="0 0 30 16")
        yield tag("span", key, meaning)
    if points > _MOST_NUMBERED:
        yield tag("span", f"Over {_MOST_NUMBERED} points aren't numbered. Each links to its row.")
    elif points:
        yield tag("span", "A number is that of a row in the inventory.")


def _look(element: Element) -> tuple[str, str]:
    """Returns its CSS classes and its colour."""
    return f"{element.layer} {'dashed' * (element.style == 'dashed')}", COLOURS[
        colour_name(element)
    ]


def _meaning(feature: Feature) -> str:
    element, colour = feature.element, colour_name(feature.element)
    if element.layer not in REVIEWED:
        return feature.name
    plain = Element(element.kind, element.shape, style=element.style, colour=element.colour)
    name = "Sign or light" if element.kind in ON_POSTS else name_of(plain)
    return f"{name}: {element.change}" if element.change and colour != "other" else name


def _image(bgra: Array | None) -> Markup | None:
    if bgra is None:
        return None
    data = base64.b64encode(as_webp(bgra, _QUALITY)).decode()
    return tag("image", href=f"data:image/webp;base64,{data}", width=_WIDTH)


def _line(feature: Feature, pixels: Array) -> Markup:
    (classes, colour), simple = _look(feature.element), shapely.LineString(pixels).simplify(0.3)
    return tag(
        "polyline",
        tag("title", feature.name),
        points=" ".join(f"{x:.1f},{y:.1f}" for x, y in simple.coords),
        color=colour,
        class_=classes,
    )


def _pins(points: list[tuple[int, Feature, Array]], height: int) -> Iterator[Markup]:
    """Numbers are set aside from their points until they are clear of each other."""
    taken = [at for *_, at in points] if len(points) <= _MOST_NUMBERED else []
    digits = max((len(str(number)) for number, *_ in points), default=1)
    radius_px = max(_PIN_PX, _DIGIT_PX * digits / 2 + 2)
    for number, feature, at in points:
        (x, y), title = at.round(1), tag("title", f"{number}: {feature.name}")
        parts = [tag("circle", cx=x, cy=y, r=3, fill=COLOURS[colour_name(feature.element)])]
        if len(points) <= _MOST_NUMBERED:
            taken.append(spot := _clear_spot(at, np.reshape(taken, (-1, 2)), radius_px, height))
            left, top = spot.round(1)
            parts.insert(0, tag("line", x1=x, y1=y, x2=left, y2=top))
            parts.append(tag("circle", cx=left, cy=top, r=radius_px, class_="pin"))
            parts.append(tag("text", number, x=left, y=round(top + 5, 1), class_="number"))
        yield tag("a", title, *parts, href=f"#n{number}")


def _clear_spot(at: Array, taken: Array, radius_px: float, height: int) -> Array:
    turn = np.arange(600)
    spots = at + np.sqrt(5 + turn[:, None]) * radius_px * np.c_[np.sin(turn), -np.cos(turn)]
    is_clear = (np.linalg.norm(spots[:, None] - taken, axis=2) > 2.1 * radius_px).all(axis=1)
    is_clear &= ((spots > radius_px) & (spots < np.subtract((_WIDTH, height), radius_px))).all(
        axis=1
    )
    return np.asarray(spots[np.argmax(is_clear)])


def scale_bar_m(px_per_m: float, most_px: float) -> float:
    power = 10.0 ** math.floor(math.log10(most_px / px_per_m))
    return max(n * power for n in (1, 2, 5) if n == 1 or n * power * px_per_m <= most_px)


def _scale(px_per_m: float, height: int, units: Units) -> list[Markup]:
    (small_m, small), (large_m, large) = units.scales
    unit_m, unit = (large_m, large) if large_m * px_per_m <= _BAR_PX else (small_m, small)
    bar = scale_bar_m(px_per_m * unit_m, _BAR_PX)
    end, text = 20 + round(bar * unit_m * px_per_m), f"{bar:g} {unit}"
    return [
        tag("line", x1=20, x2=end, y1=height - 20, y2=height - 20, class_="bar"),
        tag("text", text, x=end + 8, y=height - 16),
        tag("text", "↑ N", x=_WIDTH - 44, y=28),
    ]
