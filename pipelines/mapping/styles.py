"""Solid or dashed, from where along a line there is paint."""

from itertools import groupby, pairwise

import numpy as np

from ..records import Array
from .ground import STATION_M

_WEAK_SHARE = 0.45  # of the line's usual support: less is a dash's end, smeared by the bumps
_WORN_GAP_M = 0.5
_SOLID_RUN_M = 12.0  # longer than any country's lane dashes
_SHORTEST_DASHED_M = 12.0  # between solid parts, less than this was only hidden or worn
_SOLID_SHARE = 0.85


def runs(flags: Array) -> list[tuple[int, int]]:
    """The start and the end of each run of True."""
    borders = np.flatnonzero(np.diff(flags, prepend=False, append=False)).tolist()
    return list(zip(borders[::2], borders[1::2], strict=True))


def styled(support: Array) -> list[tuple[int, int, str]]:
    """Start, end and style of each part of a line, given its support at each station."""
    painted = support > _WEAK_SHARE * np.percentile(support[support > 0], 70)
    for start, end in runs(~painted):
        painted[start:end] = (end - start) * STATION_M <= _WORN_GAP_M
    solid = np.zeros(len(support), bool)
    for start, end in runs(painted):
        solid[start:end] = (end - start) * STATION_M >= _SOLID_RUN_M
    any_solid = solid.any()
    for start, end in runs(~solid):
        short = any_solid and (end - start) * STATION_M < _SHORTEST_DASHED_M
        solid[start:end] = short or painted[start:end].mean() > _SOLID_SHARE
    borders = np.cumsum([0, *(len(list(group)) for _, group in groupby(solid))]).tolist()
    return [(start, end, "solid" if solid[start] else "dashed") for start, end in pairwise(borders)]
