"""Reads the legends of signs: one model finds the lines of text, and another spells them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from ...engine.system import drop_mapped_files, give_back_memory
from ..types import Array, runs
from . import crops
from .sessions import Configured
from .tensors import Feed, Floats

_TEXT_LEVEL = 0.3  # A pixel of the finder's map is text above this probability.
_LEAST_LINE_SCORE = 0.45
_UNCLIP = 1.45  # The finder marks a line's core, which grows by this times area over perimeter.
_MOST_ENLARGEMENT = 4.0
_MOST_STRETCH = 1.6  # A wide or a tall sign is stretched by up to this, to fill the input.
_MOST_LINES = 12
_STACKED = 1.7  # A line this many times as high as wide is a column of characters.
_STACK_MARGIN = 0.2  # It is a share of one character's height.
_LEAST_LINE_PX = 5.0  # in the camera's picture
_WIDENING = 1.3  # Signs' letters are narrow, and the reader takes a step for every 8 pixels.
_GAP = 0.35  # between two lines on the reader's strip, in heights
_PADDING_LEVEL = 128
_BLANK = 0


class Line(NamedTuple):
    text: str
    score: float  # It is the probability of its least sure character.


class TextReader:
    def __init__(self, finder: Configured, reader: Configured) -> None:
        self._finder, self._reader = _Network(finder), _Network(reader)
        self.sessions = {finder.name: self._finder.session, reader.name: self._reader.session}
        self._characters = ["", *reader.carded.characters(), " "]
        if self._reader.output.shape[-1] != len(self._characters):
            cause = f"the model has {self._reader.output.shape[-1]} scores for each step"
            raise reader.carded.mismatch("branches", cause, "Give the model's own characters.")

    def read(self, pictures: Sequence[Array]) -> list[list[Line]]:
        """Returns each picture's lines, in the order of reading."""
        found = [list(self._lines(picture)) for picture in pictures]
        spelt = self._spelt([line for lines in found for line in lines])
        return [[next(spelt) for _ in lines] for lines in found]

    def _lines(self, picture: Array) -> Iterator[Array]:
        """Yields each line, upright and as high as the reader's strip."""
        size, room = np.array(picture.shape[1::-1]), np.array(self._finder.size)
        fits = np.minimum(room / size, _MOST_ENLARGEMENT)
        width, height = np.rint(size * np.minimum(fits, _MOST_STRETCH * fits.min())).astype(int)
        shown = crops.stretch(crops.resized(picture, (max(width, 1), max(height, 1))))
        self._finder.feed.picture[:] = np.median(shown, axis=(0, 1))
        self._finder.feed.picture[: len(shown), : shown.shape[1]] = shown
        text = self._finder.run().squeeze()[: len(shown), : shown.shape[1]]
        quads = [quad * size / shown.shape[1::-1] for quad in _quadrilaterals(text)]
        quads = [row for quad in quads for row in _unstacked(picture, quad)]
        for quad in _in_reading_order(quads)[:_MOST_LINES]:
            if (line := _rectified(picture, quad, self._reader.size)) is not None:
                yield line

    def _spelt(self, lines: list[Array]) -> Iterator[Line]:
        """Lays as many lines side by side as fit the strip, since each run costs the same."""
        strip, gap = self._reader.feed.picture, round(_GAP * self._reader.size[1])
        while lines:
            strip[:], spans, left = _PADDING_LEVEL, [], 0
            while lines and left + lines[0].shape[1] <= strip.shape[1]:
                line, *lines = lines
                strip[:, left : left + line.shape[1]] = line[..., None]
                spans.append((max(left - gap / 2, 0), left + line.shape[1] + gap / 2))
                left += line.shape[1] + gap
            steps = self._reader.run()[0]
            for span in np.rint(np.multiply(spans, len(steps) / strip.shape[1])).astype(int):
                yield self._decoded(steps[span[0] : span[1]])

    def _decoded(self, steps: Array) -> Line:
        """Greedy CTC: a character counts once for each run of steps that have it."""
        best = steps.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        scores = np.maximum.reduceat(steps[np.arange(len(best)), best], starts)
        written = best[starts] != _BLANK
        text = "".join(self._characters[at] for at in best[starts][written])
        inked = written & (best[starts] != len(self._characters) - 1)
        return Line(" ".join(text.split()), float(scores[inked].min()) if inked.any() else 0.0)


class _Network:
    """It is large and seldom runs, so its weights are resident only while it does."""

    def __init__(self, model: Configured) -> None:
        card = model.carded.card
        self.size = (card.input.width, card.input.height)
        self.session = model.open(self.size)
        self.feed = Feed(self.session, card.input, self.size)
        self._outputs = Floats(self.session, next(iter(card.branches.values())).outputs[:1])
        self.output = self._outputs.arrays[0]
        drop_mapped_files()

    def run(self) -> Array:
        self.feed.convert()
        give_back_memory()
        drop_mapped_files()
        self.session.run()
        drop_mapped_files()
        self._outputs.refresh()
        return self.output


def _quadrilaterals(text: Array) -> Iterator[Array]:
    """Yields each line's corners, clockwise from its top left (Liao et al. 2020)."""
    count, parts = cv2.connectedComponents((text > _TEXT_LEVEL).view(np.uint8))
    for inside in (parts == part for part in range(1, count)):
        if text[inside].mean() < _LEAST_LINE_SCORE:
            continue
        rows, columns = np.nonzero(inside)
        points = np.c_[columns, rows] + 0.5
        # A short line shows no slope of its own.
        is_long = np.ptp(columns) > 2 * np.ptp(rows)
        slope = np.polyfit(columns, rows, 1)[0] if is_long else 0.0
        points[:, 1] -= slope * points[:, 0]
        low, high = points.min(axis=0) - 0.5, points.max(axis=0) + 0.5
        margin = _UNCLIP * np.prod(high - low) / (2 * np.sum(high - low))
        (left, top), (right, bottom) = low - margin, high + margin
        quad = np.array([(left, top), (right, top), (right, bottom), (left, bottom)])
        quad[:, 1] += slope * quad[:, 0]
        yield quad


def _unstacked(picture: Array, quad: Array) -> list[Array]:
    """The finder takes a milepost's column of digits for one line. Blank rows part them."""
    (left, top), (right, bottom) = np.maximum(quad[[0, 2]], 0)
    if bottom - top < _STACKED * (right - left):
        return [quad]
    grey = cv2.cvtColor(crops.cut(picture, (left, top, right, bottom), 0), cv2.COLOR_BGR2GRAY)
    is_light = cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[1].astype(bool)
    ink = is_light ^ (is_light.mean() > 0.5)
    rows = runs(ink[:, ink.mean(axis=0) < 0.9].any(axis=1))  # The sign's rim is left out.
    tallest = max((end - start for start, end in rows), default=0)
    spans = [(start, end) for start, end in rows if end - start > tallest / 2]
    edges = top + np.reshape(spans, (-1, 2)) + _STACK_MARGIN * tallest * np.array([-1, 1])
    parts = [np.array([(left, y1), (right, y1), (right, y2), (left, y2)]) for y1, y2 in edges]
    return parts if len(parts) > 1 else [quad]


def _in_reading_order(quads: list[Array]) -> list[Array]:
    rows: list[list[Array]] = []
    for quad in sorted(quads, key=lambda quad: quad[:, 1].mean()):
        first = rows[-1][0] if rows else None
        if first is not None and (quad - first)[:, 1].mean() < 0.4 * (first[3, 1] - first[0, 1]):
            rows[-1].append(quad)
        else:
            rows.append([quad])
    return [quad for row in rows for quad in sorted(row, key=lambda quad: quad[0, 0])]


def _rectified(picture: Array, quad: Array, strip: tuple[int, int]) -> Array | None:
    """Returns the line in grey, or None if it is too small to read."""
    width, height = np.linalg.norm(quad[[1, 3]] - quad[0], axis=1)
    if height < _LEAST_LINE_PX:
        return None
    across = int(np.clip(_WIDENING * strip[1] * width / height, strip[1] / 2, strip[0]))
    own = np.array([max(round(width), 2), round(height)])
    from_line = np.c_[(quad[[1, 3]] - quad[0]).T / own, quad[0]]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    line = cv2.warpAffine(picture, from_line, own.tolist(), None, flags, cv2.BORDER_REPLICATE)
    grey = cv2.cvtColor(line, cv2.COLOR_BGR2GRAY)
    return crops.stretch(cv2.resize(grey, (across, strip[1]), interpolation=cv2.INTER_CUBIC))
