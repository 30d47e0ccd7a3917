"""GPS counts weeks only up to 1024, so an old receiver's dates can be 19.6 years early."""

from pathlib import Path

import numpy as np

from ...types import Array
from .. import times

ERA_S = 1024 * 7 * 86_400
_NEAR_S = 2 * 86_400
_EARLIEST_S = 946_684_800  # the year 2000: no drive with video is older


def undone(path: Path, times_s: Array, written_s: float, warnings: list[str]) -> Array:
    """Corrects the dates where the log or the time it was written shows it, and else warns."""
    latest_s = float(times_s.max())
    early = np.abs(times_s + ERA_S - latest_s) < _NEAR_S
    if latest_s < _EARLIEST_S or abs(latest_s + ERA_S - written_s) < _NEAR_S:
        early[:] = True
    if early.any():
        warnings.append(
            f"{path.name}: moved {early.sum()} fixes on by 1024 weeks, from "
            f"{_day(times_s[early][0])}: the receiver's week number had rolled over."
        )
    elif latest_s + ERA_S < written_s:
        warnings.append(
            f"{path.name}: it is dated {_day(latest_s)}. If it was made on "
            f"{_day(latest_s + ERA_S)}, the receiver's week number has rolled over: "
            "give --start on the log's own date."
        )
    corrected: Array = times_s + early * ERA_S
    return corrected


def _day(time_s: float) -> str:
    return times.iso(time_s)[:10]
