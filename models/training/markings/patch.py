"""A patch of road from above, with the way of travel upwards.

A place on it is a complex number in metres from its middle: real ahead, and imaginary to the left.
"""

import numpy as np

from ..augment import Picture

PIXEL_M = 0.0625
WIDTH = 320
HEIGHT = 448
STRIDE = 4


def pixels(places: Picture, scale: float = 1.0) -> Picture:
    """Returns x and y on the patch, enlarged by `scale`, counted from the first pixel's centre."""
    on_patch = np.stack([WIDTH / 2 - places.imag / PIXEL_M, HEIGHT / 2 - places.real / PIXEL_M], -1)
    return np.asarray(on_patch * scale - 0.5)
