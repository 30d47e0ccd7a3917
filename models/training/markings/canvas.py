"""Drawing on a patch, and the noise that makes a drawing uneven."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.random import Generator

from ..augment import Picture, log_uniform
from .patch import HEIGHT, PIXEL_M, WIDTH, pixels

SHIFT = 4  # OpenCV takes positions as integers with this many bits of fraction.
_WHITE_NOISE = np.random.default_rng(0).standard_normal((2 * HEIGHT, 2 * WIDTH), np.float32)
_NEAR_PX = 20_000


def fixed(places: Picture, scale: float = 1.0) -> Picture:
    return np.asarray(pixels(places, scale).clip(-_NEAR_PX, _NEAR_PX) * 2**SHIFT, np.int32)


def cover(shapes: Iterable[list[Picture]]) -> Picture:
    """Returns the share of each pixel that shapes cover. A shape's rings may be holes in it."""
    doubled = np.zeros((2 * HEIGHT, 2 * WIDTH), np.uint8)
    for rings in filter(None, shapes):
        ends = np.cumsum([len(ring) for ring in rings])[:-1]
        cv2.fillPoly(doubled, np.split(fixed(np.concatenate(rings), 2), ends), (255,), shift=SHIFT)
    return cv2.resize(doubled, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) * np.float32(1 / 255)


def noise(rng: Generator, across_m: float, along_m: float | None = None) -> Picture:
    """Returns smooth noise with blotches of that size, and a deviation of about 1."""
    columns = int(np.clip(WIDTH * PIXEL_M / across_m, 2, WIDTH))
    rows = int(np.clip(HEIGHT * PIXEL_M / (along_m or across_m), 2, HEIGHT))
    top, left = rng.integers(HEIGHT), rng.integers(WIDTH)
    coarse = _WHITE_NOISE[top : top + rows, left : left + columns]
    return np.asarray(cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC))


def blotches(
    rng: Generator, share: float, across_m: float, along_m: float | None = None
) -> Picture:
    """Returns from 0 to 1, with soft edges, and 1 on about that share of the patch."""
    threshold = float(np.log(1 / share - 1)) / 1.9
    return np.clip((noise(rng, across_m, along_m) - threshold) * 2.5 + 0.5, 0, 1)


def tiled(rng: Generator, tile: Picture) -> Picture:
    """Returns a real tile repeated over the patch."""
    scale, stretch = log_uniform(rng, 0.7, 2), log_uniform(rng, 1, 3)
    sized = cv2.resize(tile, None, fx=scale, fy=scale * stretch)
    top, left = int(rng.integers(HEIGHT - len(sized))), int(rng.integers(WIDTH - sized.shape[1]))
    bottom, right = HEIGHT - top - len(sized), WIDTH - left - sized.shape[1]
    return np.asarray(cv2.copyMakeBorder(sized, top, bottom, left, right, cv2.BORDER_REFLECT))


def mixed(under: Picture, over: Picture, share: Picture) -> Picture:
    return np.asarray(cv2.blendLinear(over, under, share, 1 - share))


def flat(colour: Picture) -> Picture:
    return np.asarray(cv2.merge([np.full((HEIGHT, WIDTH), level, np.float32) for level in colour]))


def times(picture: Picture, gain: Picture) -> Picture:
    return np.asarray(cv2.multiply(picture, cv2.merge([gain] * 3)))
