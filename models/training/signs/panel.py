"""A blank sign to draw and write on. Places and sizes are shares of its width and height."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from ..augment import Picture, one_of
from ..faces import blend

Colour = tuple[int, int, int]
Point = tuple[float, float]

WHITE = (245, 245, 245)
BLACK = (20, 20, 20)
GREY = (150, 150, 150)
RED = (35, 25, 210)
BLUE = (160, 75, 10)
LIGHT_BLUE = (200, 125, 15)
GREEN = (70, 115, 5)
YELLOW = (10, 200, 250)
LIME = (40, 235, 200)
ORANGE = (20, 125, 245)
BROWN = (30, 55, 105)

HIGHWAY_FONTS = ("RG2014B.ttf", "RG2014C.ttf", "RG2014D.ttf", "RG2014E.ttf", "RG2014EM.ttf")
SIGN_FONTS = (
    *HIGHWAY_FONTS[1:],
    "OSP-DIN.ttf",
    "LiberationSans-Bold.ttf",
    "LiberationSans-Regular.ttf",
    "DejaVuSans.ttf",
    "Oxygen-Sans-Bold.ttf",
)
SHOP_FONTS = (
    "LiberationSerif-BoldItalic.ttf",
    "LiberationSans-BoldItalic.ttf",
    "DejaVuSerif-Bold.ttf",
    "DejaVuSans-Bold.ttf",
    "lobster.otf",
    "LeagueSpartan-Black.otf",
    "Comfortaa-Bold.ttf",
)
WORLD_FONT = "DejaVuSans-Bold.ttf"  # It has Cyrillic, Greek, Arabic and many symbols.
CJK_FONT = "wqy-microhei.ttc"
FONTS = (*HIGHWAY_FONTS, *SIGN_FONTS, *SHOP_FONTS, CJK_FONT)
_EM_PX = 56
_SUBPIXEL_BITS = 3


class Panel:
    """It starts transparent. `aspect` is its width over its height."""

    def __init__(self, rng: Generator, aspect: float = 1.0, area_px: int = 128 * 128) -> None:
        self.rng, self.font = rng, one_of(rng, SIGN_FONTS)
        self.height = max(round((area_px / aspect) ** 0.5), 8)
        self.width = round(self.height * aspect)
        self.picture: Picture = np.zeros((self.height, self.width, 4), np.uint8)
        self._boldness = rng.uniform(-0.3, 1.0)

    def plate(self, field: Colour, border: Colour | None = None) -> "Panel":
        """Fills it, and draws a border a little inside its edge."""
        self.picture[:] = (*field, 255)
        if border:
            side = min(self.width, self.height)
            inset = round(side * self.rng.uniform(0, 0.045))
            stroke = max(round(side * self.rng.uniform(0.015, 0.04)), 1)
            far = (self.width - 1 - inset, self.height - 1 - inset)
            cv2.rectangle(self.picture, (inset, inset), far, (*border, 255), stroke)
        return self

    def polygon(self, colour: Colour, corners: Sequence[Point] | Picture) -> None:
        cv2.fillPoly(self.picture, [self._fine(corners)], (*colour, 255), shift=_SUBPIXEL_BITS)

    def rectangle(self, colour: Colour, centre: Point, size: Point) -> None:
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        self.polygon(colour, centre + corners * size / 2)

    def disc(self, colour: Colour, radius: float = 0.5, centre: Point = (0.5, 0.5)) -> None:
        """The radius is a share of the shorter side."""
        turn = np.linspace(0, 2 * np.pi, 40)
        self.polygon(colour, centre + radius * np.c_[np.cos(turn), np.sin(turn)] * self._square)

    def line(self, colour: Colour, points: Sequence[Point] | Picture, stroke: float) -> None:
        stroke_px = max(round(stroke * min(self.width, self.height)), 1)
        path = [self._fine(points)]
        cv2.polylines(self.picture, path, False, (*colour, 255), stroke_px, shift=_SUBPIXEL_BITS)

    def arrow(self, colour: Colour, points: Sequence[Point], stroke: float) -> None:
        """Its tip is the last point."""
        path = np.array(points) / self._square
        along = (path[-1] - path[-2]) / max(np.linalg.norm(path[-1] - path[-2]), 1e-6)
        neck, across = path[-1] - 2.4 * stroke * along, 1.5 * stroke * along[::-1] * (1, -1)
        self.line(colour, np.vstack([path[:-1], neck]) * self._square, stroke)
        self.polygon(colour, np.array([path[-1], neck + across, neck - across]) * self._square)

    def write(
        self, text: str, colour: Colour, centre: Point, size: Point, anchor: float = 0.5
    ) -> None:
        """The text is as tall as `size`, and squeezed if it would be wider.

        With an `anchor` of 0 it keeps to the left of its room, and with 1 to the right.
        """
        ink = _ink(text, self.font if text.isascii() else _font_for(text))
        height = max(round(size[1] * self.height), 2)
        width = max(round(min(size[0] * self.width, ink.shape[1] * height / len(ink))), 2)
        other = (cv2.dilate if self._boldness > 0 else cv2.erode)(ink, np.ones((3, 3), np.uint8))
        ink = cv2.addWeighted(ink, 1 - abs(self._boldness), other, abs(self._boldness), 0)
        letters = np.full((height, width, 4), (*colour, 0), np.uint8)
        letters[..., 3] = cv2.resize(ink, (width, height), interpolation=cv2.INTER_AREA)
        left = (centre[0] - size[0] / 2) * self.width + anchor * (size[0] * self.width - width)
        blend(
            self.picture[..., :3], letters, round(left), round(centre[1] * self.height - height / 2)
        )

    def lines(self, lines: Sequence[str], colour: Colour, room: Point = (0.85, 0.8)) -> None:
        """Writes them centred, one below the other."""
        pitch, height = room[1] / len(lines), self.rng.uniform(0.55, 0.78)
        for at, text in enumerate(lines):
            row = 0.5 + (at - (len(lines) - 1) / 2) * pitch
            self.write(text, colour, (0.5, row), (room[0], pitch * height))

    def inset(self, face: Picture, centre: Point, side: float) -> None:
        """Lays a smaller BGRA face on it."""
        scale = side * min(self.width, self.height) / max(face.shape[:2])
        size = (max(round(face.shape[1] * scale), 2), max(round(len(face) * scale), 2))
        left, top = (np.multiply(centre, (self.width, self.height)) - np.divide(size, 2)).astype(
            int
        )
        small = cv2.resize(face, size, interpolation=cv2.INTER_AREA)
        blend(self.picture[..., :3], small, left, top)

    @property
    def _square(self) -> Picture:
        """The shorter side, as shares of the width and of the height."""
        return np.asarray(min(self.width, self.height) / np.array([self.width, self.height]))

    def _fine(self, points: Sequence[Point] | Picture) -> Picture:
        pixels = np.multiply(points, (self.width, self.height)) - 0.5
        return np.asarray(np.rint(pixels * 2**_SUBPIXEL_BITS), np.int32)


def absent_fonts() -> list[str]:
    absent = []
    for name in sorted(set(FONTS)):
        try:
            _font(name)
        except OSError:
            absent.append(name)
    return absent


def _font_for(text: str) -> str:
    return CJK_FONT if max(text) >= "\u3000" else WORLD_FONT


@cache
def _font(name: str) -> ImageFont.FreeTypeFont:
    """Pillow looks for it among the system's fonts."""
    return ImageFont.truetype(name, _EM_PX, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=20_000)
def _ink(text: str, font: str) -> Picture:
    """Returns the text's cover, trimmed but for a pixel on each side."""
    sheet = Image.new("L", (round(_font(font).getlength(text)) + 2 * _EM_PX, 2 * _EM_PX))
    ImageDraw.Draw(sheet).text((_EM_PX, _EM_PX // 3), text, 255, _font(font))
    return np.pad(np.array(sheet.crop(sheet.getbbox())), 1)
