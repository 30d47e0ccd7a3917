"""What a markings model takes and gives. docs/own-models.md describes it."""

from collections.abc import Callable
from typing import Protocol

from ...types import AREA_KINDS, LINE_KINDS, Array

STYLES = ("left_dashed", "right_dashed", "double", "yellow", "blue")
TURNS = ("left", "through", "right", "reverse", "merge_to_left", "merge_to_right")
# A line has no sense, so its angle is doubled. An arrow's is not.
DIRECTIONS = ("line_cos_2", "line_sin_2", "arrow_cos", "arrow_sin")
OUTPUTS = {
    "lines": LINE_KINDS,
    "areas": AREA_KINDS,
    "style": STYLES,
    "turn": TURNS,
    "direction": DIRECTIONS,
}
ANSWERS = tuple(label for labels in OUTPUTS.values() for label in labels)


def channels_of(labels: tuple[str, ...]) -> slice:
    first = ANSWERS.index(labels[0])
    return slice(first, first + len(labels))


class MarkingsModel(Protocol):
    """It reads a patch of the mosaic that has the way of travel upwards."""

    size: tuple[int, int]  # It is the patch's width and height.
    pixel_m: float
    every_m: float
    min_score: float
    kinds: frozenset[str]

    def start(self, patch: Array) -> Callable[[], Array]:
        """Returns a call for the ANSWERS of each cell, which it may work out meanwhile.

        They are probabilities, and then angles anticlockwise from up.
        """
