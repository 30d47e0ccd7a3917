"""What heads are given, and what they give."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import cv2
import numpy as np

from ...settings import Section
from ...types import Array, Box, no_points

MOST_BOXES = 48
MOST_CANDIDATES = 512


class Form(Section):
    """What a class of a card's own becomes on the map."""

    shape: Literal["point", "line", "area"] = "point"
    flat: bool = False  # it lies on the road, as an area always does


@dataclass(frozen=True)
class View:
    """Which rows of a frame fill which top left part of the model's input. Sizes are (x, y)."""

    frame: tuple[int, int]
    rows: tuple[int, int]
    filled: tuple[int, int]
    input: tuple[int, int]
    columns: tuple[int, int] | None = None  # all, but for a zoom, which only detectors get

    @property
    def part(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom."""
        (left, right), (top, bottom) = self.columns or (0, self.frame[0]), self.rows
        return left, top, right, bottom

    @property
    def end(self) -> Array:
        return np.array(self.part[2:])

    @property
    def origin(self) -> Array:
        return np.array(self.part[:2])

    @property
    def input_px(self) -> Array:
        """The size in the frame of one pixel of the input."""
        return np.asarray((self.end - self.origin) / self.filled)

    def cell_px(self, output: Array) -> Array:
        """The size in the frame of one cell of an NHWC output."""
        return np.asarray(self.input_px * self.input / (output.shape[2], output.shape[1]))


@dataclass(frozen=True)
class HeadSetup:
    """A head is made from this once, and raises ValueError with what it needs and lacks."""

    outputs: Sequence[Array]  # float32, and filled anew by each run
    labels: Mapping[int, str]  # by class number; other classes aren't wanted
    view: View
    min_score: float
    classes: int | None = None  # how many the model has, if the card says
    channels_first: bool = False
    forms: Mapping[str, Form] = field(default_factory=dict)  # by label
    options: Mapping[str, Any] = field(default_factory=dict)

    def channels_last(self, output: Array) -> Array:
        return np.moveaxis(output, 1, -1) if self.channels_first and output.ndim == 4 else output

    def option(self, name: str, *choices: Any) -> Any:
        """The first choice is the default."""
        if (value := self.options.get(name, choices[0])) not in choices:
            raise ValueError(f"options.{name} to be one of {list(choices)}")
        return value

    def allow(self, *options: str) -> None:
        if unknown := set(self.options).difference(options):
            raise ValueError(f"no option '{min(unknown)}'; it has {list(options) or 'none'}")

    def require_classes(self, count: int) -> None:
        if self.classes not in (None, count) or max(self.labels) >= count:
            given = f"{self.classes} labels" if self.classes else f"class {max(self.labels)}"
            raise ValueError(f"labels for the model's {count} classes, and the card has {given}")

    def boxes(
        self, corners: Array, scores: Array, classes: Array, same_iou: float = 1
    ) -> list[Box]:
        """From Nx4 corners in the input's pixels. Of two that overlap more, the best is kept."""
        view = self.view
        pixels = corners.reshape(-1, 2, 2) * view.input_px + view.origin
        starts, ends = np.clip(np.nan_to_num(pixels), 0, view.frame).transpose(1, 0, 2)
        rectangles = np.hstack([starts, ends - starts]).tolist()
        classes = classes.astype(int)
        boxes = []
        best = cv2.dnn.NMSBoxesBatched(rectangles, scores.tolist(), classes.tolist(), 0, same_iou)
        for at in best:
            x1, y1, x2, y2 = (round(float(value), 1) for value in (*starts[at], *ends[at]))
            if x2 - x1 >= 2 and y2 - y1 >= 2 and classes[at] in self.labels:
                score = round(min(float(scores[at]), 1.0), 3)
                boxes.append(Box((x1, y1, x2, y2), self.labels[classes[at]], score))
        return boxes[:MOST_BOXES]


@dataclass
class Findings:
    """In the frame's pixels. `types.Observation` describes the points."""

    boxes: list[Box] = field(default_factory=list)
    paint: Array = field(default_factory=no_points)
    edges: Array = field(default_factory=no_points)
    traces: dict[str, Array] = field(default_factory=dict)
    road: tuple[Array, tuple[int, int]] | None = None  # a mask, and the rows that it spans


class Head(Protocol):
    def read(self, into: Findings) -> None:
        """Adds what the outputs now hold."""


def logit(probability: float) -> float:
    return math.log(probability / (1 - probability))


def strongest(scores: Array, hot: Array) -> Array:
    """The flat indices of the best of the scores that are marked."""
    found = np.flatnonzero(hot)
    return np.asarray(found[np.argsort(-scores.flat[found], kind="stable")[:MOST_CANDIDATES]])


def from_centres(centres: Array, sizes: Array) -> Array:
    return np.hstack([centres - sizes / 2, centres + sizes / 2])
