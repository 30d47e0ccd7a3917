"""Signs that are mostly writing: direction boards, street names, plates and route markers."""

from functools import partial

import numpy as np
from numpy.random import Generator

from ..augment import log_uniform, one_of
from .numbered import Draw, diamond, ring, triangle
from .panel import (
    BLACK,
    BLUE,
    BROWN,
    GREEN,
    HIGHWAY_FONTS,
    LIGHT_BLUE,
    LIME,
    ORANGE,
    RED,
    WHITE,
    YELLOW,
    Colour,
    Panel,
    Point,
)
from .words import legend, place_name

_BOARD_AREA_PX = 190 * 190
_BOARD_COLOURS = (
    *[(BLUE, WHITE), (GREEN, WHITE), (YELLOW, BLACK), (WHITE, BLACK)] * 3,
    *[(LIGHT_BLUE, WHITE), (BROWN, WHITE), (ORANGE, BLACK), (WHITE, BLUE)],
)
_STREET_COLOURS = (*[(GREEN, WHITE), (BLUE, WHITE), (WHITE, BLACK)] * 2, (BROWN, WHITE))
_STREET_ENDINGS = (" St", " Ave", " Rd", " Blvd", " Dr", "strasse", "weg", "straat", " Road")
_PLATE_COLOURS = (
    *[(WHITE, BLACK)] * 7,
    *[(YELLOW, BLACK)] * 3,
    *[(BLUE, WHITE), (ORANGE, BLACK), (LIME, BLACK), (WHITE, RED)],
)
_SHIELD = np.array([(0.05, 0), (0.28, 0.06), (0.5, 0), (0.72, 0.06), (0.95, 0), (1, 0.35)])
_SHIELD = np.vstack([_SHIELD, (0.88, 0.75), (0.5, 1), (0.12, 0.75), (0, 0.35)])
_US_SHIELD = np.array([(0.17, 0.05), (0.33, 0.1), (0.5, 0.04), (0.67, 0.1), (0.83, 0.05)])
_US_SHIELD = np.vstack([_US_SHIELD, (0.96, 0.2), (0.9, 0.35), (0.96, 0.7), (0.82, 0.86)])
_US_SHIELD = np.vstack(
    [_US_SHIELD, (0.5, 0.96), (0.18, 0.86), (0.04, 0.7), (0.1, 0.35), (0.04, 0.2)]
)
# The first code point and the number of some blocks of symbols and of Chinese characters.
_SYMBOLS = ((0x2600, 0x68), (0x2701, 0x4C), (0x2654, 12), (0x5400, 1500))


def direction_board(rng: Generator) -> Panel:
    draw = one_of(rng, (_list_board, _list_board, _junction_board, _gantry_board, _pointer))
    return draw(rng)


def _board(rng: Generator, aspect: float) -> tuple[Panel, Colour]:
    field, ink = one_of(rng, _BOARD_COLOURS)
    return Panel(rng, aspect, _BOARD_AREA_PX).plate(field, ink), ink


def _places(rng: Generator, count: int) -> list[str]:
    latin, capitals = rng.random() < 0.85, rng.random() < 0.25
    names = [place_name(rng, latin or at % 2 == 1) for at in range(count)]
    return [name.upper() if capitals else name for name in names]


def _small_arrow(panel: Panel, ink: Colour, centre: Point, size: float, turn_deg: float) -> None:
    """Its size is a share of the panel's height."""
    turn = np.radians(turn_deg)
    half = size / 2 * np.array([np.sin(turn) * panel.height / panel.width, -np.cos(turn)])
    stroke = 0.2 * size * panel.height / min(panel.width, panel.height)
    panel.arrow(ink, [tuple(centre - half), tuple(centre + half)], stroke)


def _list_board(rng: Generator) -> Panel:
    """Each row has a place, with an arrow or a distance, and sometimes a colour of its own."""
    rows = int(rng.integers(1, 7))
    panel, ink = _board(rng, np.clip(rng.uniform(3, 6.5) / rows**0.9, 0.55, 6))
    arrows, ruled, pitch = rng.random() < 0.75, rng.random() < 0.5, 0.9 / rows
    for at, name in enumerate(_places(rng, rows)):
        row, own = 0.05 + (at + 0.5) * pitch, ink
        if rows > 1 and rng.random() < 0.2:
            field, own = one_of(rng, _BOARD_COLOURS)
            panel.rectangle(field, (0.5, row), (0.94, pitch * 0.9))
        if ruled and at:
            panel.line(ink, [(0.02, row - pitch / 2), (0.98, row - pitch / 2)], 0.012)
        turn_deg = one_of(rng, (-90, -90, 0, 0, 45, 90, 90))
        end = 0.1 if arrows and turn_deg <= 0 else 0.89
        panel.write(name, own, (0.5 + (0.5 - end) / 4.5, row), (0.68, pitch * 0.58), 0)
        if arrows:
            size = min(pitch * 0.7, 0.14 * panel.width / panel.height)
            _small_arrow(panel, own, (end, row), size, turn_deg)
        else:
            panel.write(str(rng.integers(1, 140)), own, (end, row), (0.14, pitch * 0.5), 1)
    return panel


def _junction_board(rng: Generator) -> Panel:
    """It has a diagram of the junction, with places beside its arms."""
    panel, ink = _board(rng, rng.uniform(0.75, 1.7))
    stem, stroke = one_of(rng, (0.16, 0.25, 0.5)), rng.uniform(0.04, 0.07)
    fork, names = rng.uniform(0.55, 0.8), _places(rng, 6)
    panel.arrow(ink, [(stem, 0.94), (stem, rng.uniform(0.1, 0.35))], stroke)
    for side in (-1, 1) if stem == 0.5 else (1,):
        tip = (stem + side * rng.uniform(0.2, 0.35), fork - one_of(rng, (0, 0.15)))
        panel.arrow(ink, [(stem, fork + 0.1), (stem + side * 0.03, fork), tip], stroke)
    if rng.random() < 0.25:
        panel.disc(ink, 0.13, (stem, fork))
        panel.disc(
            tuple(panel.picture[len(panel.picture) // 2, 10, :3].tolist()), 0.07, (stem, fork)
        )
    height = rng.uniform(0.07, 0.12)
    rooms = [(0.76, 0.12), (0.76, 0.26), (0.76, fork - 0.22), (0.74, fork + 0.13)]
    rooms += [(0.24, 0.3), (0.24, fork + 0.13)] if stem == 0.5 else []
    for name, (x, y) in zip(names, rooms, strict=False):
        if rng.random() < 0.85:
            wide = stem < 0.5
            panel.write(name, ink, (x - 0.12 * wide, y), (0.4 + 0.2 * wide, height), 0)
    if rng.random() < 0.6:
        panel.inset(route_marker(rng).picture, (rng.uniform(0.1, 0.5), 0.13), 0.2)
    return panel


def _gantry_board(rng: Generator) -> Panel:
    """It has routes on top, places in the middle and an arrow for each lane."""
    lanes = int(rng.integers(1, 5))
    panel, ink = _board(rng, rng.uniform(0.8, 1.3) * lanes**0.8)
    columns, rows = 1 + (lanes > 2), int(rng.integers(1, 4))
    for column in (np.arange(columns) + 0.5) / columns:
        if rng.random() < 0.8:
            panel.inset(route_marker(rng).picture, (column, 0.17), 0.26)
        for at, name in enumerate(_places(rng, rows)):
            centre = (column, 0.32 + 0.42 * (at + 0.5) / rows)
            panel.write(name, ink, centre, (0.82 / columns, min(0.3 / rows, 0.17)))
    if rng.random() < 0.2:
        panel.rectangle(YELLOW, (0.5, 0.87), (0.97, 0.21))
        ink = BLACK
    if rng.random() < 0.3:
        panel.write(one_of(rng, ("1 MILE", "500 m", "1000 m")), ink, (0.5, 0.87), (0.5, 0.11))
        return panel
    turn_deg = one_of(rng, (180, 180, 0, 45))
    for lane in (np.arange(lanes) + 0.5) / lanes:
        _small_arrow(panel, ink, (lane, 0.86), 0.18, turn_deg)
    return panel


def _pointer(rng: Generator) -> Panel:
    """The board itself ends in a point."""
    rows, (field, ink) = int(rng.integers(1, 4)), one_of(rng, _BOARD_COLOURS)
    panel = Panel(rng, rng.uniform(3.2, 6) / rows**0.6, _BOARD_AREA_PX)
    neck, leftwards = 1 - 0.45 * panel.height / panel.width, rng.random() < 0.5
    outline = np.array([(0, 0), (neck, 0), (1, 0.5), (neck, 1), (0, 1), (0, 0)])
    outline[:, 0] = abs(leftwards - outline[:, 0])
    panel.polygon(field, outline)
    panel.line(ink, 0.5 + (outline - 0.5) * (0.97, 0.88), 0.04)
    for at, name in enumerate(_places(rng, rows)):
        text = f"{name} {rng.integers(1, 40)}" if rng.random() < 0.5 else name
        centre = (abs(leftwards - neck / 2), 0.1 + 0.8 * (at + 0.5) / rows)
        panel.write(text, ink, centre, (0.88 * neck, 0.55 / rows))
    return panel


def street_name(rng: Generator) -> Panel:
    field, ink = one_of(rng, _STREET_COLOURS)
    panel = Panel(rng, log_uniform(rng, 2.8, 6.5)).plate(field, one_of(rng, (ink, ink, None)))
    name = one_of(rng, ("", "", "", "N ", "W ", "Rue ", "Via ")) + place_name(rng)
    name += one_of(rng, _STREET_ENDINGS)
    name = name.upper() if rng.random() < 0.3 else name
    panel.write(name, ink, (0.5, 0.5), (0.88, rng.uniform(0.45, 0.68)))
    return panel


def _town(ends: bool, rng: Generator) -> Panel:
    """A town's name, as Germany has it on yellow, and France within a red border."""
    field, border = one_of(rng, ((YELLOW, BLACK), (YELLOW, BLACK), (WHITE, RED)))
    panel = Panel(rng, 1.5 if field == YELLOW else rng.uniform(2, 3.5)).plate(field, border)
    panel.lines(
        [place_name(rng) for _ in range(rng.integers(2, 4) if field == YELLOW else 1)], BLACK
    )
    if ends:
        panel.line(RED, [(0.06, 0.92), (0.94, 0.5 if field == YELLOW else 0.08)], 0.08)
    return panel


def text_plate(rng: Generator) -> Panel:
    rows, (field, ink) = int(rng.integers(1, 4)), one_of(rng, _PLATE_COLOURS)
    panel = Panel(rng, rng.uniform(2, 3.4) / rows**0.55).plate(field, one_of(rng, (ink, ink, None)))
    if field in (WHITE, BLUE) and rng.random() < 0.7:
        panel.lines([name.lower() for name in _places(rng, rows)], ink)
    else:
        panel.lines(legend(rng, rows), ink)
    return panel


def _plate_of(rng: Generator, lines: list[str]) -> Panel:
    field, ink = one_of(rng, _PLATE_COLOURS[:-1])
    panel = Panel(rng, rng.uniform(1.8, 3) / len(lines) ** 0.6).plate(field, ink)
    panel.lines(lines, ink, (0.72, 0.8))
    return panel


def _distance(extent: bool, rng: Generator) -> Panel:
    number, unit = one_of(
        rng,
        [(50 * rng.integers(1, 19), unit) for unit in ("m", "m", "m", "FT", "FEET", "yds")]
        + [(rng.integers(1, 12), unit) for unit in ("km", "km", "MILES")],
    )
    if extent and unit.isupper():
        return _plate_of(rng, ["NEXT", f"{number} {unit}"])
    panel = _plate_of(rng, [str(number), unit] if len(unit) > 3 else [f"{number} {unit}"])
    for end in (0.09, 0.91) if extent else ():
        _small_arrow(panel, BLACK, (end, 0.5), 0.42, 0)
    return panel


def _times(rng: Generator) -> Panel:
    form = one_of(rng, ("{}-{} h", "{}.00-{}.30", "{} - {}", "{}AM-{}PM"))
    lines = [form.format(rng.integers(6, 12), rng.integers(12, 23)) for _ in range(2)]
    days = [one_of(rng, ("Mo-Fr", "MON-FRI", "Mo-Sa"))] * (rng.random() < 0.4)
    return _plate_of(rng, days + lines[: rng.integers(1, 3)])


def _worded_rule(rng: Generator) -> Panel:
    field, ink = (RED, WHITE) if rng.random() < 0.06 else (WHITE, BLACK)
    panel = Panel(rng, one_of(rng, (0.67, 0.8, 0.8, 0.8, 1))).plate(field, ink)
    panel.font = one_of(rng, HIGHWAY_FONTS)
    panel.lines(legend(rng, int(rng.integers(2, 6)), one_of(rng, (1, 1, 2))), ink)
    return panel


def _worded_warning(rng: Generator) -> Panel:
    panel, rows = diamond(rng, one_of(rng, (YELLOW, YELLOW, ORANGE))), int(rng.integers(1, 4))
    panel.font = one_of(rng, HIGHWAY_FONTS[:4])
    panel.lines(legend(rng, rows, 1), BLACK, (0.72 - 0.07 * rows, 0.12 + 0.14 * rows))
    return panel


def _milepost(rng: Generator) -> Panel:
    digits = list(str(int(log_uniform(rng, 1, 400))))
    field = one_of(rng, (GREEN, GREEN, BLUE))
    panel = Panel(rng, 1 / (0.9 + 0.9 * len(digits))).plate(field, WHITE)
    panel.font = one_of(rng, HIGHWAY_FONTS[1:4])
    pitch = 0.92 / (len(digits) + 0.7)
    panel.write(one_of(rng, ("MILE", "MILE", "km")), WHITE, (0.5, 0.4 * pitch), (0.75, 0.4 * pitch))
    for at, digit in enumerate(digits):
        panel.write(digit, WHITE, (0.5, (at + 1.3) * pitch), (0.6, 0.7 * pitch))
    return panel


def _route(label: str, rng: Generator) -> Panel:
    number = str(int(log_uniform(rng, 2, 900)))
    panel = Panel(rng, 1.25 if len(number) > 2 else 1)
    panel.font, ink = one_of(rng, HIGHWAY_FONTS[1:4]), BLACK
    if label == "information--interstate-route":
        panel.polygon(ink := WHITE, _SHIELD)
        panel.polygon(BLUE, 0.5 + 0.93 * (_SHIELD - 0.5))
        panel.polygon(RED, 0.5 + 0.93 * (np.vstack([_SHIELD[:5], (1, 0.24), (0, 0.24)]) - 0.5))
        panel.write("INTERSTATE", WHITE, (0.5, 0.17), (0.75, 0.1))
    elif label == "information--us-route":
        panel.plate(BLACK).polygon(WHITE, _US_SHIELD)
    elif label == "regulatory--state-route":
        panel.plate(BLACK).disc(WHITE, 0.48)
    else:
        field, ink = one_of(rng, (*_BOARD_COLOURS[:4], (RED, WHITE)))
        number = one_of(rng, ("A", "E ", "N", "D ", "B", "M", "")) + number
        panel = Panel(rng, 0.9 + 0.3 * len(number)).plate(field, ink)
    panel.write(number, ink, (0.5, 0.53), (0.74, 0.42 if panel.width < 1.3 * panel.height else 0.6))
    return panel


_ROUTES = (
    "information--interstate-route",
    "information--us-route",
    "regulatory--state-route",
    "information--route-number",
)


def route_marker(rng: Generator) -> Panel:
    return _route(one_of(rng, (*_ROUTES, _ROUTES[-1], _ROUTES[-1])), rng)


def _chevrons(side: int, rng: Generator) -> Panel:
    count, pairs = one_of(rng, (1, 1, 2, 3, 4)), ((WHITE, RED), (YELLOW, BLACK), (BLUE, WHITE))
    field, ink = one_of(rng, (*pairs, (WHITE, BLACK), (YELLOW, RED)))[:: one_of(rng, (1, 1, -1))]
    panel = Panel(rng, rng.uniform(0.75, 1.05) * count).plate(field)
    chevron = np.array([(0.05, 0), (0.5, 0), (0.95, 0.5), (0.5, 1), (0.05, 1), (0.5, 0.5)])
    chevron[:, 0] = chevron[:, 0] if side > 0 else 1 - chevron[:, 0]
    for at in range(count):
        panel.polygon(ink, (chevron + np.array([at, 0])) / (count, 1))
    return panel


def _striped(rng: Generator) -> Panel:
    """Europe's marker of an obstacle or of works, whichever way its stripes fall."""
    panel = Panel(rng, rng.uniform(0.22, 0.4)).plate(WHITE)
    pitch, fall = 1 / rng.uniform(2.4, 4), one_of(rng, (-1, 1)) * panel.width / panel.height
    for top in np.arange(-1, 2, pitch) + rng.random() * pitch:
        rows = (top, top + fall, top + fall + pitch / 2, top + pitch / 2)
        panel.polygon(RED, np.c_[(0, 1, 1, 0), rows])
    return panel


def _strange(category: str, rng: Generator) -> Panel:
    """A sign's frame round a symbol that is no sign's, so that a new type is `unknown`."""
    centre, size, ink = (0.5, 0.5), rng.uniform(0.36, 0.52), BLACK
    if category == "warning":
        panel = one_of(rng, (diamond, triangle))(rng)
        centre, size = ((0.5, 0.66), 0.7 * size) if panel.width > panel.height else (centre, size)
    elif category == "complementary":
        panel = Panel(rng, rng.uniform(1.1, 1.9)).plate(WHITE, BLACK)
    elif category == "information":
        panel = Panel(rng, one_of(rng, (1, 0.7))).plate(one_of(rng, (BLUE, BLUE, BROWN)), WHITE)
        if rng.random() < 0.5:
            panel.rectangle(WHITE, centre, (0.7, 0.7 * panel.width / panel.height))
        else:
            ink = WHITE
    elif rng.random() < 0.3:
        (panel := Panel(rng)).disc(BLUE)
        ink = WHITE
    else:
        panel = ring(rng)
    first, count = one_of(rng, _SYMBOLS)
    panel.write(chr(first + rng.integers(count)), ink, centre, (1.15 * size, size))
    if category == "regulatory" and ink == BLACK and rng.random() < 0.5:
        panel.line(RED, [(0.22, 0.22), (0.78, 0.78)], 0.08)
    return panel


DRAWN: dict[str, Draw] = {
    "information--general-directions": direction_board,
    "information--street-name-one-line": street_name,
    "information--built-up-area": partial(_town, False),
    "information--end-of-built-up-area": partial(_town, True),
    "information--highway-reference-location": _milepost,
    "complementary--texts": text_plate,
    "complementary--distance": partial(_distance, False),
    "complementary--distance/extent": partial(_distance, True),
    "complementary--time-restrictions": _times,
    "complementary--chevron-left": partial(_chevrons, -1),
    "complementary--chevron-right": partial(_chevrons, 1),
    "complementary--obstacle-delineator": _striped,
    "regulatory--texts": _worded_rule,
    "warning--texts": _worded_warning,
    **{label: partial(_route, label) for label in _ROUTES},
    **{
        f"{category}--unknown": partial(_strange, category)
        for category in ("regulatory", "warning", "information", "complementary")
    },
}
