"""The sizes that a country's signs are made in."""

import math
from functools import cache
from typing import NamedTuple

from ..types import Element, category_of

_MOST_MISS = 0.2  # It is the logarithm of the ratio, for the width and for the height.
_INCH_M = 0.0254
_TRIANGLE = math.sqrt(3) / 2
_ROUNDED_CORNERS = 0.93  # They leave so much of a triangle's side, or of a diamond's diagonal.
# Each shape's sizes are a side or a diameter, or a width by a height.
_SIZES = {
    "US": {
        "octagon": "18 24 30 36 48",
        "triangle": "18 30 36 48 60",
        "diamond": "18 24 30 36 48",
        "other": "12x12 18x18 24x24 30x30 36x36 48x48 12x18 18x24 24x30 30x36 36x48 48x60 12x24"
        " 12x36 18x12 24x12 24x18 30x24 36x12 36x24 42x30 48x24 48x30 48x36 54x18",
    },
    "DE": {
        "octagon": "900 1050",
        "triangle": "630 900 1260",
        "diamond": "420 600 840",
        "round": "420 600 750",
        "plate": "420x231 600x330 750x412 420x315 600x450 750x562 420x420 600x600 750x750",
        "other": "420x420 600x600 840x840 420x630 600x900 840x1260 630x420 900x600 1260x840",
    },
    "FR": {
        "octagon": "400 600 800 1000 1200",
        "triangle": "500 700 1000 1250 1500",
        "diamond": "350 500 700 900 1050",
        "round": "450 650 850 1050 1250",
        "other": "350x350 500x500 700x700 900x900 1050x1050",
    },
}
_BY_LEGEND = ("general-directions", "street-name", "texts")  # These are cut to fit their words.


class Size(NamedTuple):
    name: str
    width_m: float  # This and the next are of the box round it.
    height_m: float


def standard_size(sign: Element) -> str | None:
    """Returns the nearest, as `30x30 in` or `600 mm`, if the sign's region has one near enough."""
    width_m, height_m, label = sign.face_width_m, sign.face_height_m, sign.label or ""
    if not (width_m and height_m and min(width_m, height_m) > 0 and category_of(label)):
        return None

    def miss(size: Size) -> float:
        return max(abs(math.log(width_m / size.width_m)), abs(math.log(height_m / size.height_m)))

    nearest = min(_sizes(sign.region or "", label), key=miss, default=None)
    return nearest.name if nearest and miss(nearest) < _MOST_MISS else None


@cache
def _sizes(region: str, label: str) -> list[Size]:
    if region not in _SIZES or any(word in label for word in _BY_LEGEND):
        return []
    is_us, sizes = region == "US", []
    unit, unit_m = ("in", _INCH_M) if is_us else ("mm", 0.001)
    for shape in _shapes(label, is_us):
        for text in _SIZES[region].get(shape, "").split():
            width, _, height = text.partition("x")
            width_m, height_m = unit_m * int(width), unit_m * int(height or width)
            if shape == "diamond":
                width_m = height_m = width_m * math.sqrt(2) * _ROUNDED_CORNERS
            elif shape == "triangle":
                width_m, height_m = (width_m * _ROUNDED_CORNERS * k for k in (1, _TRIANGLE))
            is_square = is_us and shape in ("octagon", "diamond")
            sizes.append(Size(f"{text}{f'x{text}' * is_square} {unit}", width_m, height_m))
    return sizes


def _shapes(label: str, is_us: bool) -> tuple[str, ...]:
    """A type's label tells its likeliest shape. Its box's proportions tell it from an oblong."""
    category = category_of(label)
    if label == "regulatory--stop":
        return ("octagon",)
    if label == "regulatory--yield" or (category == "warning" and not is_us):
        return ("triangle",)
    if is_us:
        return ("diamond",) if category == "warning" else ("other",)
    if label.endswith("priority-road"):
        return ("diamond",)
    if category == "regulatory" and "zone" not in label:
        return ("round",)
    return ("plate",) if category == "complementary" else ("other",)
