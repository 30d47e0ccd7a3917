"""BGRA pictures of what stands by the road."""

import cv2
import numpy as np
from numpy.random import Generator

from ..types import Array

_SIDE = 192
_RED = (40, 35, 195, 255)
_BLUE = (165, 85, 15, 255)
_YELLOW = (30, 195, 240, 255)
_WHITE = (235, 235, 235, 255)
_BLACK = (25, 25, 25, 255)
_GREY = (125, 125, 120, 255)
_ORANGE = (20, 110, 235, 255)
_UP = np.array([(0, -1), (1, 1), (-1, 1)]) * 1.0
_Colour = tuple[int, ...]


def noise(rng: Generator, shape: tuple[int, ...], cell_px: float) -> Array:
    """Smooth, with a deviation of about 1."""
    coarse = rng.standard_normal([int(side / cell_px) + 2 for side in shape[:2]], np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def face(label: str) -> Array:
    """The Vienna Convention's face for one of the world's labels."""
    picture, name = np.full((_SIDE, _SIDE, 4), (*_GREY[:3], 0), np.uint8), label.split("--")[1]
    disc = _regular(48)
    if name.startswith("maximum-speed-limit"):
        _fill(picture, (disc, _RED), (0.76 * disc, _WHITE))
        _letter(picture, name.rpartition("-")[2], _BLACK, (0.54, 0.42))
    elif name == "stop":
        _fill(picture, (1.08 * _regular(8), _WHITE), (1.01 * _regular(8), _RED))
        _letter(picture, "STOP", _WHITE, (0.8, 0.33))
    elif name == "no-entry":
        _fill(picture, (disc, _RED), (_regular(4) * (1.1, 0.24), _WHITE))
    elif name == "keep-right":
        arrow = [
            (-0.6, -0.42),
            (-0.42, -0.6),
            (0.27, 0.09),
            (0.5, -0.14),
            (0.52, 0.52),
            (-0.14, 0.5),
            (0.09, 0.27),
        ]
        _fill(picture, (disc, _BLUE), (np.array(arrow), _WHITE))
    elif name == "priority-road":
        diamond = np.array([(0, -1), (1, 0), (0, 1), (-1, 0)])
        _fill(picture, (diamond, _BLACK), (0.96 * diamond, _WHITE), (0.6 * diamond, _YELLOW))
    elif name == "yield":
        _fill(picture, (-_UP, _RED), (-0.64 * _UP - (0, 0.13), _WHITE))
    else:
        stroke, dot = _regular(4) * (0.1, 0.36) + (0, 0.1), 0.09 * disc + (0, 0.56)
        _fill(
            picture, (_UP, _RED), (0.64 * _UP + (0, 0.13), _WHITE), (stroke, _BLACK), (dot, _BLACK)
        )
    return picture


def sign_back() -> Array:
    picture = np.full((_SIDE, _SIDE, 4), (*_GREY[:3], 0), np.uint8)
    _fill(picture, (_regular(48), _GREY), (_regular(4) * (0.12, 1.4), (90, 90, 90, 255)))
    return picture


def pole() -> Array:
    return np.tile(
        np.array([(95, 95, 92, 255), _GREY, (160, 160, 156, 255), _GREY], np.uint8), (16, 1, 1)
    )


def hydrant() -> Array:
    picture, square = np.full((_SIDE, _SIDE, 4), (*_ORANGE[:3], 0), np.uint8), _regular(4) * 2**0.5
    body = square * (0.52, 0.75) + (0, 0.25), _regular(24) * (0.52, 0.45) - (0, 0.5)
    arms, foot = square * (1, 0.13) - (0, 0.1), square * (0.8, 0.08) + (0, 0.92)
    _fill(picture, (arms, _GREY), *((part, _ORANGE) for part in body), (foot, _BLACK))
    _fill(picture, (_regular(16) * (0.28, 0.17) - (0, 0.1), _BLACK))
    return picture


def advert(rng: Generator) -> Array:
    picture = np.full((_SIDE // 2, _SIDE, 4), (*rng.integers(30, 170, 3).tolist(), 255), np.uint8)
    _letter(picture, str(rng.choice(["Bakery", "Motel", "Tyres", "Garden"])), _WHITE, (0.8, 0.4))
    return picture


def house(rng: Generator) -> Array:
    wall = (*(rng.integers(150, 200) + rng.integers(-14, 15, 3)).tolist(), 255)
    picture = np.full((_SIDE, _SIDE, 4), (*wall[:3], 0), np.uint8)
    roof = np.array([(-1, -0.35), (-0.7, -1), (0.7, -1), (1, -0.35)])
    _fill(picture, (_regular(4) * (1.3, 0.97) + (0, 0.32), wall), (roof, (55, 70, 125, 255)))
    for x in (-0.6, -0.2, 0.2, 0.6):
        for y in (0, 0.55):
            _fill(picture, (_regular(4) * (0.15, 0.2) + (x, y), (80, 66, 55, 255)))
    return _weathered(rng, picture, 4)


def car(rng: Generator) -> tuple[Array, Array]:
    """Returns its back, and its left side with the back at the picture's left."""
    body, glass = (*rng.integers(30, 190, 3).tolist(), 255), (60, 50, 42, 255)
    back = np.full((_SIDE, _SIDE, 4), (*body[:3], 0), np.uint8)
    side = np.full((_SIDE, 3 * _SIDE, 4), (*body[:3], 0), np.uint8)
    square = _regular(4) * 2**0.5
    shell = np.array([(-1, 0.7), (-1, -0.2), (-0.72, -1), (0.72, -1), (1, -0.2), (1, 0.7)])
    _fill(back, (square * (0.95, 0.2) + (0, 0.8), _BLACK), (shell, body))
    _fill(back, (shell[1:5] * 0.8 - (0, 0.1), glass), (square * (0.28, 0.08) + (0, 0.3), _WHITE))
    shell = np.array(
        [(-1, 0.7), (-1, -0.2), (-0.8, -1), (0.2, -1), (0.5, -0.3), (1, -0.1), (1, 0.7)]
    )
    _fill(side, (shell, body), (shell[1:5] * (0.85, 0.8) - (0.04, 0.1), glass))
    for way in (-1, 1):
        _fill(back, (square * (0.17, 0.1) + (0.78 * way, 0), _RED))
        wheel = _regular(24) * (0.155, 0.45)
        _fill(
            side,
            *(
                (wheel * size + (0.6 * way, 0.55), ink)
                for size, ink in ((1, _BLACK), (0.55, _GREY))
            ),
        )
    return _weathered(rng, back, 3), _weathered(rng, side, 3)


def tree(rng: Generator) -> Array:
    leaves = (int(rng.integers(30, 55)), int(rng.integers(75, 110)), int(rng.integers(45, 80)))
    picture = np.full((2 * _SIDE, 2 * _SIDE, 4), (*leaves, 0), np.uint8)
    _fill(picture, (_regular(4) * (0.08, 0.8) + (0, 0.45), (40, 52, 66, 255)))
    for x, y in (rng.normal(0, 0.3, (260, 2)).clip(-0.75, 0.7) - (0, 0.15)).tolist():
        shade = rng.uniform(0.6, 1.25) - 0.3 * y
        _fill(
            picture,
            (
                rng.uniform(0.04, 0.1) * _regular(7) + (x, y),
                (*(int(c * shade) for c in leaves), 255),
            ),
        )
    return _weathered(rng, picture, 12)


def _regular(corners: int) -> Array:
    """A regular polygon on the unit circle, with a flat top."""
    angles = (np.arange(corners) + 0.5) * 2 * np.pi / corners
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _fill(picture: Array, *shapes: tuple[Array, _Colour]) -> None:
    """Shapes run from -1 to 1 across the picture."""
    for points, colour in shapes:
        last = picture.shape[1] - 1, picture.shape[0] - 1
        pixels = np.round((points + 1) / 2 * last).astype(np.int32)
        cv2.fillPoly(picture, [pixels], colour)


def _letter(picture: Array, text: str, colour: _Colour, share: tuple[float, float]) -> None:
    """Centred, and stretched to this share of the picture, whatever the font's own measures."""
    ink = np.zeros((200, 800), np.uint8)
    cv2.putText(ink, text, (20, 140), cv2.FONT_HERSHEY_SIMPLEX, 4, (255,), 12)
    x, y, width, height = cv2.boundingRect(ink)
    size = (round(share[0] * picture.shape[1]), round(share[1] * picture.shape[0]))
    left, top = (picture.shape[1] - size[0]) // 2, (picture.shape[0] - size[1]) // 2
    inked = cv2.resize(ink[y : y + height, x : x + width], size) > 127
    picture[top : top + size[1], left : left + size[0]][inked] = colour


def _weathered(rng: Generator, picture: Array, strength: float) -> Array:
    stains = strength * noise(rng, picture.shape, 3)[..., None]
    picture[..., :3] = np.clip(picture[..., :3] + stains, 0, 255)
    return picture
