"""Follows the mosaic as it grows: reads it patch by patch, and traces what is final."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.ndimage import binary_dilation

from ...geometry.calibration import Calibration
from ...geometry.mercator import TileGrid
from ...settings import MappingSettings
from ...types import AREA_KINDS, LINE_KINDS, Array, Element
from ..surface.mosaic import NEAREST_M, Mosaic
from ..surface.path import Path
from . import paint
from .areas import areas
from .chains import LONGEST_GAP_M, VERTEX
from .heatmaps import KINDS, Heatmaps, Section
from .lines import TRANSVERSE, Lines
from .model import DIRECTIONS, STYLES, MarkingsModel
from .ridges import ridges

_FIRST_M = 8.0  # The first patch lies this far ahead of the first view.
_AIMED_M = np.array([0.0, -1.0, -9.0])  # A patch is aimed as its ground was seen: from behind.
_TRACED_EVERY_M = 25.0
_FINAL_M = 15.0  # No patch changes much that lies further from its middle.
_FEWEST_CELLS = 3
_NEAR_CELLS = 65  # They reach 8 m to each side.
# Logged points show no other kind.
_DRAWN_KINDS = frozenset({"lane_line", "road_edge", "stop_line", "crosswalk"})


class MarkingsMapper:
    def __init__(
        self,
        model: MarkingsModel,
        grid: TileGrid,
        mosaic: Mosaic,
        path: Path,
        settings: MappingSettings,
        calibration: Calibration,
        start_m: float,
        has_picture: bool,
    ) -> None:
        self._model, self._grid, self._mosaic, self._path = model, grid, mosaic, path
        self._heatmaps = Heatmaps(grid, model)
        kinds = model.kinds if has_picture else model.kinds & _DRAWN_KINDS
        self._lines = {k: Lines(k, grid, settings, calibration) for k in LINE_KINDS if k in kinds}
        self._areas = [kind for kind in AREA_KINDS if kind in kinds]
        self._next_m = self._traced_m = start_m + _FIRST_M
        self._half_m = model.size[1] * model.pixel_m / 2
        self._has_picture = has_picture  # It is False if the views are drawn from logged points.

    @property
    def needed_m(self) -> float:
        """The mosaic must be kept for this far behind the latest view."""
        return self._half_m + self._model.every_m + _TRACED_EVERY_M + _FINAL_M + 5

    def follow(self, viewed_m: float) -> list[Element]:
        """The mosaic holds every view up to this far along the path."""
        done = []
        while self._next_m + self._half_m < viewed_m + NEAREST_M:
            self._read()
            if self._next_m - self._traced_m >= _TRACED_EVERY_M:
                done += self._trace(complex(self._path.at(np.array(self._next_m))[0]))
        return done

    def finish(self, seen_m: float) -> list[Element]:
        """The last view saw the road up to this far along the path."""
        while self._next_m < seen_m:
            self._read()
        return self._trace(None)

    def _read(self) -> None:
        (centre, front, back), (scale, *_) = self._path.at(self._next_m + _AIMED_M)
        if front != back:
            self._heatmaps.read(self._mosaic, centre, scale * (front - back) / abs(front - back))
        self._next_m += self._model.every_m

    def _trace(self, coming: complex | None) -> list[Element]:
        """`coming` is the next patch's middle, or None at the end."""
        done, self._traced_m = list[Element](), self._next_m
        if section := self._heatmaps.section(coming, _FINAL_M):
            directions = section.answers(DIRECTIONS[:2]).view(np.complex64)[..., 0]
            for kind, lines in self._lines.items():
                lines.add(self._pieces(section, directions, kind), self._mosaic)
            beside = partial(self._path.beside, until_m=self._next_m + self._half_m)
            for kind in self._areas:
                done += areas(section, kind, self._model.min_score, self._grid, beside)
            self._heatmaps.keep_taken(section)
        place, reach_m = (0j, -math.inf) if coming is None else (coming, _FINAL_M + LONGEST_GAP_M)
        self._heatmaps.release(place, reach_m)
        done += [e for lines in self._lines.values() for e in lines.passed(place, reach_m)]
        return done if self._has_picture else [replace(e, width_m=None, wear=None) for e in done]

    def _pieces(self, section: Section, directions: Array, kind: str) -> list[Array]:
        heat, taken = section.answers((kind,))[..., 0], section.taken[KINDS.index(kind)]
        if kind == "lane_line":  # One band can't be both a line and a kerb or a give-way line.
            heat = heat * (heat >= section.answers(LINE_KINDS[1:]).max(axis=2))
        pieces = []
        for cells, heats in ridges(
            heat, directions, section.is_final, taken, self._model.min_score
        ):
            if len(cells) < _FEWEST_CELLS:
                continue
            vertices = np.zeros(len(cells), VERTEX)
            vertices["place"], vertices["heat"] = section.places(cells), heats
            nearest = cells.imag.round().astype(int), cells.real.round().astype(int)
            vertices["style"] = section.answers(STYLES, nearest)
            vertices["step"] = self._path.beside(vertices["place"], self._next_m + self._half_m)
            vertices["contrast"] = np.nan
            if kind != "road_edge":
                paint.measure(vertices, self._mosaic.colour, kind in TRANSVERSE)
                vertices["contrast"][~self._mosaic.is_seen(vertices["place"])] = np.nan
            if kind == "lane_line" and not self._has_picture:
                self._forget_hidden(vertices)
            pieces.append(vertices)
        return pieces

    def _forget_hidden(self, vertices: Array) -> None:
        """Logged points draw traffic as a verge, and a line that it hides would pass for dashed."""
        is_hidden = binary_dilation(~self._mosaic.is_road(vertices["place"]), np.ones(_NEAR_CELLS))
        vertices["contrast"][is_hidden] = np.nan
        vertices["style"][is_hidden, :2] = 0.5
