"""Measures a line's paint on the mosaic: its contrast, its width and how worn it is."""

import numpy as np
from scipy.ndimage import binary_closing, binary_erosion, maximum_filter

from ...geometry.raster import Raster
from ...geometry.smoothing import smoothed
from ...geometry.vectors import as_pairs, unit
from ...types import Array
from ..surface.mosaic import DARKNESS

_STEP_M = 0.02
_ACROSS_M = np.arange(-0.5, 0.51, _STEP_M)
_ON_THE_LINE = np.abs(_ACROSS_M) < 0.33
_COLOUR_GAIN = 0.5  # Yellow on concrete, and blue anywhere, is hardly brighter than the road.
_SOUND_RATIO = 1.8  # Sound paint is at least so many times as bright as its road.
_WHITE = 245.0  # On a pale road it can't be, since the picture burns out at about this level.
_LEAST_RATIO = 1.15
_LEAST_CONTRAST = 0.2
_WIDER_ACROSS = 2.0  # A line across the road is thicker, and more blurred.
_PAINTED_SHARE = 0.4  # It is a share of the line's best contrast.
_MOST_ASIDE_M = 6.5  # Further off, the picture is too blurred to measure.
_FEWEST_VERTICES = 4
_NEARBY_VERTICES = 64  # They span 16 m, and so a dash.
_CLEAR_CONTRAST = 0.6
_COURSE_STEP_M = 0.5
_COURSE_SMOOTHING_M = 3.0  # It smooths away what repeats every 12 m or less.


def measure(vertices: Array, colour: Raster, is_across: bool) -> None:
    """Fills in each one's contrast, the width of its paint at half of that, and its strokes.

    The contrast is a share of sound paint's, in logarithms.
    """
    scale = _WIDER_ACROSS if is_across else 1.0
    left = 1j * scale * unit(np.gradient(vertices["place"]))
    levels = colour.sample(vertices["place"][:, None] + left[:, None] * _ACROSS_M) + DARKNESS
    warm = levels[..., 1:].mean(axis=2)
    light = np.maximum(warm, levels[..., 0]) + _COLOUR_GAIN * np.abs(warm - levels[..., 0])
    sides = [np.median(light[:, ~_ON_THE_LINE & (way * _ACROSS_M > 0)], axis=1) for way in (-1, 1)]
    road, own = (np.minimum if is_across else np.maximum)(*sides), light[:, _ON_THE_LINE]
    peak = own.max(axis=1)
    is_paint = own > (road + peak)[:, None] / 2
    sound = np.clip(_WHITE / road, _LEAST_RATIO, _SOUND_RATIO)
    vertices["contrast"] = np.clip(np.log(peak / road) / np.log(sound), 0, 1)
    vertices["width_m"] = is_paint.sum(axis=1) * _STEP_M * scale
    vertices["strokes"] = np.diff(is_paint, prepend=False, append=False).sum(axis=1) / 2
    middles_m = is_paint @ _ACROSS_M[_ON_THE_LINE] / np.maximum(is_paint.sum(axis=1), 1)
    vertices["middle"] = vertices["place"] + left * middles_m


def sway_m(vertices: Array, along_m: Array) -> Array:
    """Returns how far the middle of the paint lies to the left of the line's steady course.

    The traced line is no reference, since it swerves towards each dash beside a solid stroke.
    """
    middles = np.where(presence(vertices) == 1, vertices["middle"], vertices["place"])
    middles = middles - middles[0]
    even_m = np.linspace(0, along_m[-1], round(along_m[-1] / _COURSE_STEP_M) + 4)
    pairs = as_pairs(np.interp(even_m, along_m, middles))
    # A penalty on third differences leaves a steady bend alone, right up to its ends.
    stiffness = (_COURSE_SMOOTHING_M / _COURSE_STEP_M) ** 6
    course = smoothed(pairs, np.ones(len(pairs)), stiffness, 3) @ (1, 1j)
    forward = unit(np.interp(along_m, even_m, np.gradient(course)))
    return np.asarray(((middles - np.interp(along_m, even_m, course)) * forward.conj()).imag)


def _is_painted(contrast: Array) -> Array:
    least = max(_PAINTED_SHARE * float(np.nanpercentile(contrast, 90)), _LEAST_CONTRAST)
    return np.asarray(contrast > least)


def presence(vertices: Array) -> Array:
    """Returns 1 where there is paint and 0 where not, or NaN where it is too faint to tell."""
    contrast = vertices["contrast"]
    best = maximum_filter(np.nan_to_num(contrast), _NEARBY_VERTICES)
    is_clear = np.isfinite(contrast) & (best > _CLEAR_CONTRAST)
    return np.where(is_clear, contrast > _PAINTED_SHARE * best, np.nan)


def to_last_paint(vertices: Array, most_m: float) -> Array:
    """Drops the last ones if the road there is bare: a model carries a dashed line on too far."""
    contrast, places = vertices["contrast"], vertices["place"]
    kept = np.flatnonzero(~(contrast <= _LEAST_CONTRAST))  # What wasn't measured is kept.
    if not len(kept) or kept[-1] < 2 or abs(places[-1] - places[kept[-1]]) > most_m:
        return vertices
    return vertices[: kept[-1] + 1]


def width_and_wear(
    vertices: Array, aside_m: Array, is_dashed: bool, strokes: int
) -> tuple[float | None, float | None]:
    """Returns the width of one stroke, and the share of sound paint's contrast that it lacks."""
    vertices = vertices[np.isfinite(vertices["contrast"]) & (np.abs(aside_m) < _MOST_ASIDE_M)]
    if len(vertices) < _FEWEST_VERTICES:
        return None, None
    contrast, painted = vertices["contrast"], _is_painted(vertices["contrast"])
    expected = np.ones(len(vertices), bool)
    if is_dashed:  # A dash's blurred ends are no wear, and a hole in it is.
        expected = binary_erosion(binary_closing(painted, np.ones(3)))
    if np.count_nonzero(expected) < _FEWEST_VERTICES:
        return None, None
    wear = 1 - float(contrast[expected].mean())
    widths_m = vertices["width_m"][expected & painted & (vertices["strokes"] == strokes)] / strokes
    if len(widths_m) < _FEWEST_VERTICES:
        return None, round(wear, 2)
    return round(float(np.median(widths_m)), 2), round(wear, 2)
