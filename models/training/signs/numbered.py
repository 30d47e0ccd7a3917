"""Signs with a number, drawn in many typefaces and designs, where the artwork has one of each."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from ..augment import one_of
from .panel import (
    BLACK,
    BLUE,
    GREY,
    HIGHWAY_FONTS,
    LIGHT_BLUE,
    ORANGE,
    RED,
    WHITE,
    YELLOW,
    Colour,
    Panel,
    Point,
)
from .vocabulary import LABELS

Draw = Callable[[Generator], Panel]
DIAMOND = np.array([(0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5)])
_TRIANGLE = np.array([(0.5, 0), (1, 1), (0, 1)])
_HIGHEST_MPH = 85
_ZONE_WORDS = ("ZONE", "ZONE", "Zone", "ZONA", "zona", "AREA")


def ring(rng: Generator) -> Panel:
    panel, outer = Panel(rng), rng.uniform(0.47, 0.5)
    panel.disc(WHITE)
    _ring_on(panel, outer, field=YELLOW if rng.random() < 0.08 else WHITE)
    return panel


def diamond(rng: Generator, field: Colour = YELLOW) -> Panel:
    panel = Panel(rng)
    for share, colour in ((1, field), (0.96, BLACK), (0.91, field)):
        panel.polygon(colour, 0.5 + share * (DIAMOND - 0.5))
    return panel


def triangle(rng: Generator) -> Panel:
    panel, middle = Panel(rng, 1.13), np.array([0.5, 2 / 3])
    panel.polygon(RED, _TRIANGLE)
    field = YELLOW if rng.random() < 0.15 else WHITE
    panel.polygon(field, middle + rng.uniform(0.66, 0.8) * (_TRIANGLE - middle))
    return panel


def _ring_on(
    panel: Panel,
    radius: float,
    centre: Point = (0.5, 0.5),
    colour: Colour = RED,
    field: Colour = WHITE,
) -> None:
    panel.disc(colour, radius, centre)
    panel.disc(field, radius * panel.rng.uniform(0.72, 0.84), centre)


def _numeral(
    panel: Panel, text: str, colour: Colour, centre: Point = (0.5, 0.5), scale: float = 1.0
) -> None:
    """Fills a ring whose diameter is `scale` times the panel's width."""
    width = min(panel.rng.uniform(0.22, 0.3) * len(text), 0.64)
    height = panel.rng.uniform(0.33, 0.45) * panel.width / panel.height
    panel.write(text, colour, centre, (scale * width, scale * height))


def _speed_limit(value: int, rng: Generator) -> Panel:
    choice = rng.random()
    if choice < 0.32 and value <= _HIGHEST_MPH:
        return _worded_limit(rng, ("SPEED", "LIMIT"), value)
    if choice < 0.37:
        return _worded_limit(rng, ("MAXIMUM",), value)
    if choice < 0.43:  # Australia's is on a plate.
        _ring_on(panel := Panel(rng, 0.75).plate(WHITE), 0.46)
        _numeral(panel, str(value), BLACK, scale=0.92)
    elif choice < 0.47:  # This one is of lamps.
        _ring_on(panel := Panel(rng).plate(BLACK), 0.44, field=BLACK)
        _numeral(panel, str(value), WHITE, scale=0.88)
    elif choice < 0.67:
        _numeral(panel := ring(rng), str(value), BLACK, (0.5, rng.uniform(0.41, 0.46)), 0.88)
        unit = one_of(rng, ("km/h", "km/h", "Km/h", "km"))
        panel.write(unit, BLACK, (0.5, 0.72), (0.42, rng.uniform(0.1, 0.15)))
    else:
        _numeral(panel := ring(rng), str(value), BLACK)
    return panel


def _worded_limit(rng: Generator, words: tuple[str, ...], value: int) -> Panel:
    panel = Panel(rng, 0.8).plate(WHITE, BLACK)
    panel.font = one_of(rng, HIGHWAY_FONTS[2:])
    for at, word in enumerate(words):
        panel.write(word, BLACK, (0.5, 0.17 + 0.2 * at), (0.78, 0.135))
    panel.font = one_of(rng, HIGHWAY_FONTS[1:])
    row, height = (0.72, 0.35) if len(words) > 1 else (0.6, 0.4)
    panel.write(str(value), BLACK, (0.5, row), (0.8, height * rng.uniform(0.92, 1.12)))
    return panel


def _strike_out(panel: Panel, radius: float = 0.5) -> None:
    """Draws the bar, or the thin lines, that end a rule."""
    rng = panel.rng
    reach = radius * np.array([0.66, -0.66])
    strokes = [(0.0, rng.uniform(0.08, 0.17))]
    if rng.random() < 0.6:
        strokes = [(offset, 0.014) for offset in np.linspace(-0.05, 0.05, one_of(rng, (3, 4, 5)))]
    for offset, stroke in strokes:
        panel.line(BLACK, np.array([0.5 + offset - reach, 0.5 + offset + reach]), stroke)


def _end_of_limit(value: int, rng: Generator) -> Panel:
    panel = Panel(rng)
    panel.disc(one_of(rng, (BLACK, WHITE)))
    panel.disc(WHITE, 0.48)
    _numeral(panel, str(value), one_of(rng, (GREY, (100, 100, 100), BLACK)), scale=1.1)
    _strike_out(panel)
    return panel


def _minimum_speed(value: int, rng: Generator) -> Panel:
    panel = Panel(rng)
    panel.disc(WHITE)
    panel.disc(one_of(rng, (BLUE, LIGHT_BLUE)), 0.48)
    _numeral(panel, str(value), WHITE, scale=1.1)
    return panel


def _advisory_speed(value: int, rng: Generator) -> Panel:
    panel = Panel(rng, rng.uniform(0.9, 1.3)).plate(one_of(rng, (YELLOW,) * 4 + (ORANGE,)), BLACK)
    panel.font = one_of(rng, HIGHWAY_FONTS[1:])
    panel.write(str(value), BLACK, (0.5, 0.37), (0.75, 0.44))
    panel.write(one_of(rng, ("MPH", "M.P.H.", "km/h")), BLACK, (0.5, 0.78), (0.7, 0.17))
    return panel


def _zone(ends: bool, rng: Generator) -> Panel:
    panel = Panel(rng, one_of(rng, (1, 1, 0.75, 0.67))).plate(WHITE, one_of(rng, (BLACK, None)))
    row, word_row = one_of(rng, ((0.4, 0.84), (0.56, 0.14)))
    radius = rng.uniform(0.3, 0.33) * (panel.height / panel.width) ** 0.8
    _ring_on(panel, radius, (0.5, row), GREY if ends else RED)
    value, ink = one_of(rng, ("30", "30", "30", "20", "40", "50")), GREY if ends else BLACK
    _numeral(panel, value, ink, (0.5, row), 2 * radius)
    panel.write(one_of(rng, _ZONE_WORDS), ink, (0.5, word_row), (0.7, 0.13))
    if ends:
        _strike_out(panel, 0.7)
    return panel


def _decimal(rng: Generator, low: float, high: float) -> str:
    text = f"{rng.uniform(low, high):.{one_of(rng, (0, 1, 1, 1, 2))}f}"
    return text.replace(".", one_of(rng, ".,"))


def _measure(panel: Panel, number: str, unit: str, room: Point, row: float = 0.5) -> None:
    """Writes a number with a smaller unit after it, on the same base line."""
    width = min(room[0], 0.2 * len(number) + 0.16)
    share = len(number) / (len(number) + (1.1 if unit == "m" else 0.6))
    small = room[1] * panel.rng.uniform(0.5, 0.95 if unit != "m" else 0.7)
    left = 0.5 - width / 2
    panel.write(number, BLACK, (left + width * share / 2, row), (width * share, room[1]), 1)
    centre = (left + width * (1 + share) / 2 + 0.015, row + (room[1] - small) / 2)
    panel.write(unit, BLACK, centre, (width * (1 - share), small), 0)


def _weight_limit(rng: Generator) -> Panel:
    tonnes = one_of(rng, ("3.5", "3,5", "7.5", "7,5", "5,5", "2,8", *map(str, range(2, 56, 1))))
    tonnes = one_of(rng, (tonnes, tonnes, "3.5", "3,5", "7,5", "5", "10", "20", "30", "40"))
    if rng.random() < 0.12:
        panel = Panel(rng, 0.8).plate(WHITE, BLACK)
        panel.lines(("WEIGHT", "LIMIT", tonnes.partition(",")[0], "TONS"), BLACK)
        return panel
    if rng.random() < 0.15:  # Belgium sets the unit over the decimal.
        (panel := ring(rng)).write(tonnes[0], BLACK, (0.38, 0.5), (0.27, 0.42))
        panel.write("t", BLACK, (0.63, 0.36), (0.12, 0.17))
        panel.write("5", BLACK, (0.65, 0.6), (0.17, 0.23))
        return panel
    _measure(panel := ring(rng), tonnes, one_of(rng, "tttT"), (0.64, rng.uniform(0.26, 0.4)))
    return panel


def _clearance(shape: Draw, upright: bool, rng: Generator) -> Panel:
    """A height, or a width, between two wedges."""
    panel = shape(rng)
    row, scale = (0.66, 0.62) if shape is triangle else (0.5, 1.0 if shape is ring else 0.9)
    room = (scale * (0.62 if upright else 0.5), scale * rng.uniform(0.2, 0.3))
    if rng.random() < 0.15:
        feet = f"{rng.integers(6, 17)}'-{rng.integers(10)}\""
        panel.write(feet, BLACK, (0.5, row), room)
    else:
        _measure(panel, _decimal(rng, 1.8, 5.5 if upright else 3.5), "m", room, row)
    tip, half = rng.uniform(0.22, 0.28) + 0.04 * (not upright), rng.uniform(0.06, 0.12)
    for side in (-1, 1):
        wedge = scale * np.array([(0, side * tip), (-half, side * 0.37), (half, side * 0.37)])
        panel.polygon(BLACK, (wedge if upright else wedge[:, ::-1]) + np.array([0.5, row]))
    return panel


def _warned_clearance(upright: bool, rng: Generator) -> Panel:
    return _clearance(one_of(rng, (diamond, triangle)), upright, rng)


def _by_value(prefix: str, draw: Callable[[int, Generator], Panel]) -> dict[str, Draw]:
    values = {label: label.removeprefix(f"{prefix}-") for label in LABELS}
    return {label: partial(draw, int(value)) for label, value in values.items() if value.isdigit()}


DRAWN: dict[str, Draw] = {
    **_by_value("regulatory--maximum-speed-limit", _speed_limit),
    **_by_value("regulatory--end-of-maximum-speed-limit", _end_of_limit),
    **_by_value("information--minimum-speed", _minimum_speed),
    **_by_value("complementary--maximum-speed-limit", _advisory_speed),
    "regulatory--speed-limit-zone": partial(_zone, False),
    "regulatory--end-of-speed-limit-zone": partial(_zone, True),
    "regulatory--weight-limit": _weight_limit,
    "regulatory--height-limit": partial(_clearance, ring, True),
    "regulatory--width-limit": partial(_clearance, ring, False),
    "warning--height-restriction": partial(_warned_clearance, True),
    "warning--width-restriction": partial(_warned_clearance, False),
}
