"""What heads are given, and what they give."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from ...records import Array, Box, no_points


@dataclass(frozen=True)
class View:
    """Which rows of a frame fill which top left part of the model's input. Sizes are (x, y)."""

    frame: tuple[int, int]
    rows: tuple[int, int]
    filled: tuple[int, int]
    input: tuple[int, int]

    @property
    def origin(self) -> Array:
        return np.array([0, self.rows[0]])

    def cell_px(self, output: Array) -> Array:
        """The size in the frame of one cell of an NHWC output."""
        seen = np.array([self.frame[0], self.rows[1] - self.rows[0]])
        return np.asarray(seen / self.filled * self.input / (output.shape[2], output.shape[1]))


@dataclass
class Findings:
    boxes: list[Box] = field(default_factory=list)
    paint: Array = field(default_factory=no_points)
    edges: Array = field(default_factory=no_points)


class Head(Protocol):
    def read(self, into: Findings) -> None:
        """Adds what the outputs now hold, in the frame's pixels."""


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))
