"""From a map of classes: points along paint, road edges and other lines, and outlines of areas."""

from collections.abc import Iterator

import cv2
import numpy as np

from ...types import Array, Box, Surface, no_points
from .base import MOST_BOXES, Findings, HeadSetup, logit
from .class_map import ClassMap

CLASSES = ("other", "road", "kerb", "paint")  # by their value in a mask
MOST_POINTS = 256
_LEAST_ROAD_SHARE = 0.08  # of a row; less is a stray patch, or too far off to use
_ENOUGH_ROWS = 128  # a map with twice as many is read at every second row
_LEAST_CELLS, _OUTLINE_CELLS = 4, 0.7


class Segmentation:
    def __init__(self, setup: HeadSetup) -> None:
        self._map, self._setup, self._least = ClassMap(setup), setup, logit(setup.min_score)
        self.labels = self._map.labels  # by the values of `winners`
        self._every = max(self._map.height // _ENOUGH_ROWS, 1)
        self._cell_px = self._map.cell_px * (1, self._every)
        middle = (self._every // 2 + 0.5) / self._every - 0.5  # of a row that is read, in its cell
        self._origin = setup.view.origin + self._cell_px * (0, middle)
        self._logits = self._map.logits(self._every)
        rows, columns = self._logits.shape[:2]
        self._margin, self._rival = np.empty((2, rows, columns), np.float32)
        self._inside = np.zeros((rows, columns + 2), bool)  # with a blank border
        self._changes = np.empty((rows, columns + 1), bool)

    def read(self, into: Findings) -> None:
        self._logits = self._map.logits(self._every)
        if "paint" in self.labels:
            into.paint = np.vstack([into.paint, self._middles("paint")])
        if "road" in self.labels:
            into.edges = np.vstack([into.edges, self._edges()[-MOST_POINTS:]])
            into.road = self._inside[:, 1:-1].copy(), self._setup.view.rows
        for label, form in self._setup.forms.items():
            if form.shape != "line":
                into.boxes += self._patches(label)
            elif len(points := self._middles(label) if form.flat else self._feet(label)):
                into.traces[label] = np.vstack([into.traces.get(label, no_points()), points])

    def classes_at(self, pixels: Array) -> Array:
        """Returns the likeliest `Surface` at pixels of the frame, whose last axis is x and y."""
        view, logits = self._setup.view, self._map.logits()
        cell_px = self._map.cell_px
        cells = cv2.transform(pixels, np.c_[np.diag(1 / cell_px), -view.origin / cell_px - 0.5])
        best = np.full(pixels.shape[:2], -np.inf, np.float32)
        classes = np.zeros(pixels.shape[:2], np.uint8)
        for channel, label in enumerate(self.labels):
            plane = cv2.remap(
                logits[..., channel], cells, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
            classes[plane > best] = Surface.__members__.get(label.upper(), Surface.OTHER)
            np.maximum(best, plane, out=best)
        classes[pixels[..., 1] > view.rows[1]] = Surface.OBSTACLE
        return classes

    def mask(self) -> Array:
        """The likeliest of CLASSES for each pixel of the frame."""
        values = [CLASSES.index(label) if label in CLASSES else 0 for label in self.labels]
        return self.winners(values)

    def winners(self, values: list[int] | None = None) -> Array:
        """For each pixel of the frame, its likeliest channel's number, or that channel's value."""
        (width, height), (top, bottom) = self._setup.view.frame, self._setup.view.rows
        mask, logits = np.zeros((height, width), np.uint8), self._map.logits()
        best = np.full((bottom - top, width), -np.inf, np.float32)
        for channel in range(logits.shape[2]):
            plane = cv2.resize(logits[..., channel], (width, bottom - top))
            mask[top:bottom][plane > best] = values[channel] if values else channel
            np.maximum(best, plane, out=best)
        return mask

    def _middles(self, label: str) -> Array:
        rows, starts, ends = self._runs({label})
        whole = (starts > 0) & (ends < self._margin.shape[1])
        points = self._points(rows, (starts + ends) / 2, (ends - starts) * self._cell_px[0])
        return np.asarray(points[whole][-MOST_POINTS:])

    def _feet(self, label: str) -> Array:
        """What stands along the road meets the ground at the inner end of each of its rows."""
        rows, starts, ends = self._runs({label})
        on_left = starts + ends < self._margin.shape[1]
        return self._points(rows, np.where(on_left, ends, starts), 0)[-MOST_POINTS:]

    def _edges(self) -> Array:
        """Each row's outermost ends of road. Inner ones are where traffic hides it."""
        lying = (label for label, f in self._setup.forms.items() if f.flat or f.shape == "area")
        rows, starts, ends = self._runs({"road", "paint", *lying})
        width = self._margin.shape[1]
        wide = ends - starts >= _LEAST_ROAD_SHARE * width
        rows, starts, ends = rows[wide], starts[wide], ends[wide]
        left = (np.diff(rows, prepend=-1) != 0) & (starts > 1)
        right = (np.diff(rows, append=-1) != 0) & (ends < width - 1)
        sides = [
            self._points(rows[left], starts[left], -1),
            self._points(rows[right], ends[right], 1),
        ]
        return np.vstack(sides)

    def _patches(self, label: str) -> Iterator[Box]:
        """A box, with its outline, for each of the largest."""
        inside = self._marked({label})
        # Doubled, so that an outline through the cells' centres is near their edges.
        doubled = cv2.resize(
            inside.view(np.uint8), None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST
        )
        outlines = cv2.findContours(doubled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:MOST_BOXES]:
            x, y, width, height = (side // 2 for side in cv2.boundingRect(outline))
            part = np.s_[y : y + height, x : x + width]
            if len(margins := self._margin[part][inside[part]]) >= _LEAST_CELLS:
                cells = (cv2.approxPolyDP(outline, 2 * _OUTLINE_CELLS, True)[:, 0] + 0.5) / 2
                corners = np.array([(x, y), (x + width, y + height)])
                x1, y1, x2, y2 = self._pixels(corners).ravel().tolist()
                score = round(float(np.mean(1 / (1 + np.exp(-margins)))), 3)
                points = tuple(map(tuple, self._pixels(cells).tolist())) if len(cells) > 2 else ()
                yield Box((x1, y1, x2, y2), label, score, outline=points)

    def _marked(self, wanted: set[str]) -> Array:
        """Where the wanted classes beat the others. `_margin` then holds by how much."""
        self._margin.fill(-np.inf)
        self._rival.fill(-1e4)
        for channel, label in enumerate(self.labels):
            best = self._margin if label in wanted else self._rival
            np.maximum(best, self._logits[..., channel], out=best)
        self._margin -= self._rival
        return np.asarray(np.greater(self._margin, self._least, out=self._inside[:, 1:-1]))

    def _runs(self, wanted: set[str]) -> tuple[Array, Array, Array]:
        """Row, start and end of each run of the wanted classes, to a fraction of a cell."""
        self._marked(wanted)
        np.not_equal(self._inside[:, 1:], self._inside[:, :-1], out=self._changes)
        rows, borders = np.nonzero(self._changes)
        last = self._margin.shape[1] - 1
        before = self._margin[rows, np.maximum(borders - 1, 0)] - self._least
        after = self._margin[rows, np.minimum(borders, last)] - self._least
        halfway = np.full(len(rows), 0.5)
        crossing = np.divide(before, before - after, out=halfway, where=before != after)
        places = borders - 0.5 + crossing
        return rows[::2], places[::2], places[1::2]

    def _pixels(self, cells: Array) -> Array:
        return np.asarray((cells * self._cell_px + self._origin).round(1))

    def _points(self, rows: Array, columns: Array, third: Array | int) -> Array:
        points = np.empty((len(rows), 4), np.float32)
        points[:, :2] = np.column_stack([columns, rows + 0.5]) * self._cell_px + self._origin
        points[:, 2], points[:, 3] = third, self._cell_px[1]
        return points
