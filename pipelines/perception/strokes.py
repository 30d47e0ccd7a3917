"""A model's runs of paint, held against the picture: their true edges, and their colour."""

import cv2
import numpy as np

from ..types import Array, no_points

_SAMPLES, _REACH = 48, 3  # across a run and as much again on each side
_SLACK_PX = 0.002  # of the frame's width: a run may be this far off its paint
_LEAST_CONTRAST, _DARKNESS = 1.1, 8.0  # the second is added to levels, so that noise is no ratio
_YELLOW_GAIN = 0.5  # on concrete, yellow is hardly brighter than the road


def as_strokes(picture: Array, runs: Array) -> Array:
    """An observation's `paint`.

    A run that is no brighter than the road on both its sides, such as a seam or a shadow's edge, is
    dropped. One that covers a double line becomes two.
    """
    if not len(runs):
        return no_points(5)
    step_px = _REACH * (runs[:, 2] + 2 * _SLACK_PX * picture.shape[1]) / _SAMPLES
    x = runs[:, :1] + step_px[:, None] * (np.arange(_SAMPLES, dtype=np.float32) - _SAMPLES / 2)
    y = np.repeat(runs[:, 1:2], _SAMPLES, axis=1)
    sampled = cv2.remap(picture, x - 0.5, y - 0.5, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    blue, green, red = cv2.split(cv2.blur(sampled.astype(np.float32) + _DARKNESS, (3, 1)))
    warm = (red + green) / 2
    light = warm + _YELLOW_GAIN * np.maximum(warm - blue, 0)
    before, own, after = np.split(light, _REACH, axis=1)
    road = np.maximum(*(np.sort(side, axis=1)[:, side.shape[1] // 4] for side in (before, after)))
    peak = own.max(axis=1)
    bright = (2 * light > (road + peak)[:, None]) & (peak > _LEAST_CONTRAST * road)[:, None]

    rows, borders = np.nonzero(np.diff(bright, axis=1, prepend=False, append=False))
    rows, starts, ends = rows[::2], borders[::2], borders[1::2]
    middles = (starts + ends - 1) / 2
    mine = (np.abs(middles - _SAMPLES / 2) <= _SAMPLES / _REACH / 2) & (ends - starts > 1)
    rows, middles, widths = rows[mine], middles[mine], (ends - starts)[mine]

    yellowness = np.log(warm / blue)
    on_it = yellowness[rows, middles.astype(int)]
    beside = (np.sum(yellowness * ~bright, axis=1) / np.maximum((~bright).sum(axis=1), 1))[rows]
    # White under a coloured light is like its road, and white that is burnt out is plain.
    tint = np.median([np.zeros(len(rows)), on_it, on_it - beside], axis=0)
    found = [x[rows, 0] + middles * step_px[rows], runs[rows, 1], widths * step_px[rows]]
    return np.column_stack([*found, runs[rows, 3], 100 * tint]).astype(np.float32)
