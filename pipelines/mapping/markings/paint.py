"""Measures a line's paint on the mosaic: its contrast, its width and how worn it is."""

import numpy as np
from scipy.ndimage import binary_closing, binary_erosion

from ...geometry.raster import Raster
from ...geometry.vectors import unit
from ...types import Array
from ..surface.mosaic import DARKNESS

_STEP_M = 0.02
_ACROSS_M = np.arange(-0.5, 0.51, _STEP_M)
_ON_THE_LINE = np.abs(_ACROSS_M) < 0.33
_YELLOW_GAIN = 0.5  # On concrete, yellow is hardly brighter than the road.
_FRESH_CONTRAST = float(np.log(1.6))  # Sound paint is at least so much brighter than its road.
_LEAST_CONTRAST = float(np.log(1.1))
_PAINTED_SHARE = 0.4  # It is a share of the line's best contrast.
_MOST_ASIDE_M = 6.5  # Further off, the picture is too blurred to measure.
_FEWEST_VERTICES = 4


def measure(vertices: Array, colour: Raster) -> None:
    """Fills in each one's contrast, the width of its paint at half of that, and its strokes."""
    left = 1j * unit(np.gradient(vertices["place"]))
    levels = colour.sample(vertices["place"][:, None] + left[:, None] * _ACROSS_M) + DARKNESS
    warm = levels[..., 1:].mean(axis=2)
    light = warm + _YELLOW_GAIN * np.maximum(warm - levels[..., 0], 0)
    sides = [np.median(light[:, ~_ON_THE_LINE & (way * _ACROSS_M > 0)], axis=1) for way in (-1, 1)]
    road, own = np.maximum(*sides), light[:, _ON_THE_LINE]
    peak = own.max(axis=1)
    is_paint = own > (road + peak)[:, None] / 2
    vertices["contrast"] = np.log(peak / road)
    vertices["width_m"] = is_paint.sum(axis=1) * _STEP_M
    vertices["strokes"] = np.diff(is_paint, prepend=False, append=False).sum(axis=1) / 2


def is_painted(contrast: Array) -> Array:
    least = max(_PAINTED_SHARE * float(np.nanpercentile(contrast, 90)), _LEAST_CONTRAST)
    return np.asarray(contrast > least)


def to_last_paint(vertices: Array) -> Array:
    """Drops the last ones if the road there is bare: a model carries a dashed line on too far."""
    contrast = vertices["contrast"]
    if not np.isfinite(contrast[-1]):
        return vertices
    kept = np.flatnonzero(is_painted(contrast) | np.isnan(contrast))
    return vertices[: kept[-1] + 1] if len(kept) and kept[-1] > 1 else vertices


def width_and_wear(
    vertices: Array, aside_m: Array, is_dashed: bool, strokes: int
) -> tuple[float | None, float | None]:
    """Returns the width of one stroke, and the share of sound paint's contrast that it lacks."""
    vertices = vertices[np.isfinite(vertices["contrast"]) & (np.abs(aside_m) < _MOST_ASIDE_M)]
    if len(vertices) < _FEWEST_VERTICES:
        return None, None
    contrast, painted = vertices["contrast"], is_painted(vertices["contrast"])
    expected = np.ones(len(vertices), bool)
    if is_dashed:  # A dash's blurred ends are no wear, and a hole in it is.
        expected = binary_erosion(binary_closing(painted, np.ones(3)))
    if np.count_nonzero(expected) < _FEWEST_VERTICES:
        return None, None
    sound = max(float(np.percentile(contrast[expected], 75)), _FRESH_CONTRAST)
    wear = 1 - float(np.clip(contrast[expected] / sound, 0, 1).mean())
    widths_m = vertices["width_m"][expected & painted & (vertices["strokes"] == strokes)] / strokes
    if len(widths_m) < _FEWEST_VERTICES:
        return None, round(wear, 2)
    return round(float(np.median(widths_m)), 2), round(wear, 2)
