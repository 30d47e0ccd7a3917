"""Times that state no zone. Until one is applied, they count in seconds as if they were UTC."""

import math
import re
from datetime import datetime, timedelta, timezone, tzinfo
from pathlib import Path

import numpy as np

from ...types import Array

USED_H = (*range(-12, 15), -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 9.5, 10.5)
_STEP_S = 900  # every zone's offset, and every change of the clocks, is a multiple of this
_MOST_OFFSET_S = 14 * 3600
_NAMED_TIME = re.compile(r"(20\d\d)[_-]?(\d\d)[_-]?(\d\d)[_-]?(\d\d)(\d\d)(\d\d)")


def to_utc(path: Path, local_s: Array, zone: tzinfo | None, warnings: list[str]) -> Array:
    """The times come in the order they were written, which tells a repeated hour's two passes."""
    known = np.isfinite(local_s)
    if not known.any():
        return local_s
    if zone is None:
        warnings.append(
            f"{path.name}: its times state no zone, and were read as UTC. "
            "If they are local, give --timezone."
        )
        return local_s
    steps, step = np.unique(local_s[known] // _STEP_S * _STEP_S, return_inverse=True)
    first, second = (np.array([_offset_s(s, zone, fold) for s in steps])[step] for fold in (0, 1))
    twice = first > second
    set_back = twice & (np.diff(local_s[known], prepend=-math.inf) < -_STEP_S)
    ran_on = twice.any() and not twice[-1] and twice[0]  # began in the second pass
    if twice.all() and not set_back.any():
        warnings.append(
            f"{path.name}: its times fall in the hour that repeats when the clocks go back, and "
            "were read as the first. Give --timezone as an offset, such as +01:00, to choose."
        )
    later = np.cumsum(set_back) > 0 if set_back.any() else ran_on
    utc_s = local_s.copy()
    utc_s[known] -= np.where(twice & later, second, first)
    return utc_s


def _offset_s(local_s: float, zone: tzinfo, fold: int) -> float:
    moment = datetime(1970, 1, 1, tzinfo=zone) + timedelta(seconds=local_s)
    return (moment.replace(fold=fold).utcoffset() or timedelta()).total_seconds()


def whole_offset_s(difference_s: float, within_s: float = _STEP_S / 2) -> float | None:
    """The zone's offset that two clocks differ by, if they differ by one."""
    if not abs(difference_s) <= _MOST_OFFSET_S + within_s:
        return None
    offset_s = float(round(difference_s / _STEP_S) * _STEP_S)
    return offset_s if abs(difference_s - offset_s) <= within_s else None


def named_s(name: str) -> float:
    """The time in a dashcam clip's name, or NaN."""
    found = _NAMED_TIME.search(name)
    return calendar_s(*map(int, found.groups())) if found else math.nan


def calendar_s(
    year: int, month: int, day: int, hour: int = 0, minute: int = 0, second: int = 0
) -> float:
    """NaN if there is no such moment."""
    try:
        moment = datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc)
    except (ValueError, OverflowError):
        return math.nan
    return moment.timestamp() if 1970 <= year < 2200 else math.nan
