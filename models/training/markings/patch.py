"""What markingnet takes and gives: a patch of road from above, with the way of travel upwards.

A place on it is a complex number in metres from its middle: real ahead, and imaginary to the left.
"""

import numpy as np

from ..augment import Picture

PIXEL_M = 0.0625
WIDTH = 320
HEIGHT = 448
STRIDE = 4

# Colour is logarithmic, so that paint in deep shade has the contrast that it has in the sun.
# Disagreement is the standard deviation of the views' log brightness, with 255 for 0.5.
CHANNELS = ("blue", "green", "red", "road", "kerb", "paint", "disagreement", "seen")
LINES = ("lane_line", "road_edge", "stop_line", "give_way_line")
AREAS = ("crosswalk", "hatching", "arrow", "road_text")
STYLES = ("left_dashed", "right_dashed", "double", "yellow", "blue")
TURNS = ("left", "through", "right", "reverse", "merge_to_left", "merge_to_right")
# A line has no sense, so its angle is doubled. An arrow's is not.
DIRECTIONS = ("line_cos_2", "line_sin_2", "arrow_cos", "arrow_sin")
OUTPUTS = {"lines": LINES, "areas": AREAS, "style": STYLES, "turn": TURNS, "direction": DIRECTIONS}

DARKNESS = 12.0  # It is added to a level before its logarithm, so that noise is no contrast.
LOG_RANGE = float(np.log1p(255 / DARKNESS))
LOG_LEVELS = (np.log1p(np.arange(256) / DARKNESS) * 255 / LOG_RANGE).round().astype(np.uint8)


def pixels(places: Picture, scale: float = 1.0) -> Picture:
    """Returns x and y on the patch, enlarged by `scale`, counted from the first pixel's centre."""
    on_patch = np.stack([WIDTH / 2 - places.imag / PIXEL_M, HEIGHT / 2 - places.real / PIXEL_M], -1)
    return np.asarray(on_patch * scale - 0.5)
