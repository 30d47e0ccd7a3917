"""GPS time, which has no leap seconds and so runs ahead of UTC."""

import numpy as np

from ...types import Array
from .zones import calendar_s

EPOCH_S = calendar_s(1980, 1, 6)
WEEK_S = 7 * 86_400
_AHEAD_IN_1999_S = 13
# A leap second came just before each of these months (IERS Bulletin C).
_LEAPS_S = [
    calendar_s(*month, 1) for month in ((2006, 1), (2009, 1), (2012, 7), (2015, 7), (2017, 1))
]


def to_utc(times_s: Array) -> Array:
    """Takes GPS dates and times that have been counted from 1970 as if they were UTC."""
    return np.asarray(times_s - _AHEAD_IN_1999_S - np.searchsorted(_LEAPS_S, times_s))
