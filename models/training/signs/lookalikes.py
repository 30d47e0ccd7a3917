"""Things that only look like signs: advertisements, shop signs, logos, clocks and signs' backs."""

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, colour, log_uniform, one_of
from ..faces import Props
from .boards import direction_board
from .panel import BLACK, RED, SHOP_FONTS, WHITE, YELLOW, Panel
from .words import place_name


def lookalike(rng: Generator, props: Props, scenery: Picture) -> Picture:
    """Returns BGRA. `scenery` is any photograph."""
    choice = rng.random()
    if choice < 0.05:
        return one_of(rng, props.logos)
    if choice < 0.3:
        return _shop_sign(rng)
    if choice < 0.5:
        return _poster(rng, scenery)
    if choice < 0.57:
        return _clock(rng)
    if choice < 0.62:
        return _number_plate(rng)
    face = direction_board(rng).picture if rng.random() < 0.15 else one_of(rng, props.faces).picture
    shape, (height, width) = face.copy(), face.shape[:2]
    if choice < 0.85:
        shape[..., :3] = rng.integers(30, 190) + rng.integers(-8, 9, 3)
        cv2.line(shape, (width // 2, 0), (width // 2, height), (70, 70, 70, 255), 6)
    else:
        shape[..., :3] = cv2.resize(scenery, (width, height))
    return shape


def _shop_sign(rng: Generator) -> Picture:
    panel = Panel(rng, log_uniform(rng, 0.8, 5))
    field, ink = (one_of(rng, (colour(rng), colour(rng), WHITE, RED, YELLOW, BLACK)) for _ in "ab")
    if rng.random() < 0.2:
        panel.disc(field)
    else:
        panel.plate(field, colour(rng) if rng.random() < 0.3 else None)
    if rng.random() < 0.4:
        panel.disc(colour(rng), rng.uniform(0.25, 0.48), (one_of(rng, (0.15, 0.5, 0.5)), 0.5))
    panel.font, name = one_of(rng, SHOP_FONTS), place_name(rng)
    name = one_of(rng, (name, name.upper(), name[: rng.integers(1, 5)].upper()))
    panel.write(name, ink, (0.5, rng.uniform(0.35, 0.55)), (0.9, rng.uniform(0.25, 0.7)))
    if rng.random() < 0.4:
        panel.write(place_name(rng), colour(rng), (0.5, 0.85), (0.8, 0.13))
    return panel.picture


def _poster(rng: Generator, scenery: Picture) -> Picture:
    panel = Panel(rng, one_of(rng, (0.7, 0.7, 1.4, 2.2))).plate(one_of(rng, (colour(rng), WHITE)))
    photo = cv2.cvtColor(scenery[..., rng.permutation(3)], cv2.COLOR_BGR2BGRA)
    panel.inset(photo, (rng.uniform(0.2, 0.8), rng.uniform(0.3, 0.7)), rng.uniform(0.6, 1.6))
    for _ in range(rng.integers(1, 5)):
        panel.font = one_of(rng, SHOP_FONTS)
        text = one_of(rng, (place_name(rng), place_name(rng).upper(), f"{rng.integers(99)}.99"))
        centre = (rng.uniform(0.35, 0.65), rng.uniform(0.1, 0.9))
        panel.write(text, colour(rng), centre, (0.7, log_uniform(rng, 0.06, 0.25)))
    return panel.picture


def _clock(rng: Generator) -> Picture:
    panel, rim = Panel(rng), one_of(rng, (BLACK, (120, 120, 120), colour(rng)))
    if rng.random() < 0.3:
        panel.plate(rim)
    panel.disc(rim)
    panel.disc(WHITE, rng.uniform(0.42, 0.48))
    strokes = [(hour / 12, 0.33, 0.41) for hour in range(12)]
    for turn, near, far in [*strokes, (rng.random(), 0, 0.24), (rng.random(), 0, 0.37)]:
        way = np.array([np.sin(2 * np.pi * turn), -np.cos(2 * np.pi * turn)])
        panel.line(BLACK, 0.5 + np.outer((near, far), way), 0.035)
    return panel.picture


def _number_plate(rng: Generator) -> Picture:
    panel = Panel(rng, 4.7).plate(one_of(rng, (WHITE, WHITE, YELLOW)), BLACK)
    panel.rectangle((160, 60, 10), (0.05, 0.5), (0.09, 0.95))
    text = f"{place_name(rng)[:2]} {place_name(rng)[:2]} {rng.integers(100, 9999)}".upper()
    panel.write(text, BLACK, (0.54, 0.5), (0.84, 0.7))
    return panel.picture
