"""GPS inside a video, and how its clock is tied to the video's."""

from dataclasses import dataclass
from datetime import tzinfo
from pathlib import Path

import numpy as np

from ...types import Array
from ..times import iso
from .log import GpsLog, is_placed

LEAST_LAPSE = 1.5  # real seconds to a video second
_LEAST_PAIRS = 4
_MOST_STRAY_S = 3.0
_LEAST_JUMP_S = 5.0
_MOST_NAMED_PARTS = 6


@dataclass(frozen=True)
class Embedded:
    log: GpsLog
    start_s: float  # of the first frame, on the log's clock
    rate: float = 1.0  # real seconds to a video second
    zone: tzinfo | None = None  # the camera's, where this clip shows it: good for its others too
    has_gps_time: bool = True  # If it hasn't, its fixes are timed by the camera's clock.


def tied(path: Path, rows: Array, video_s: Array, warnings: list[str], name: str) -> Embedded:
    """From fixes, valid or not, and each one's time in the video."""
    log = GpsLog.cleaned(path, rows, warnings, name)
    valid = is_placed(rows) & (rows[:, 0] >= log.start_s) & (rows[:, 0] <= log.end_s)
    times_s, first = np.unique(rows[valid, 0], return_index=True)
    video_s = video_s[valid][first]
    parts = _unbroken(video_s, times_s)
    longest = max(parts, key=len)
    start_s, rate = fit(video_s[longest], times_s[longest])
    if len(parts) > 1:
        log.warnings.append(_joined(path, video_s, times_s, parts, rate))
    strays_s = np.abs(start_s + rate * video_s - times_s)[longest]
    if (stray_s := np.quantile(strays_s, 0.8)) > _MOST_STRAY_S:
        log.warnings.append(
            f"{path.name}: its GPS and its pictures drift {stray_s:.0f} s apart, so places will be "
            "off. Record at a steady frame rate."
        )
    return Embedded(log, start_s, rate)


def fit(video_s: Array, times_s: Array) -> tuple[float, float]:
    """The first frame's time, and the rate. By medians, since the first times can be stale."""
    half, rate = len(video_s) // 2, 1.0
    spans_s, real_s = (v[len(v) - half :] - v[:half] for v in (video_s, times_s))
    if len(video_s) >= _LEAST_PAIRS and (moved := spans_s > 0).any():
        slopes = real_s[moved] / spans_s[moved]
        if np.quantile(slopes, 0.25, method="lower") > LEAST_LAPSE:
            rate = float(np.median(slopes))
    return float(np.median(times_s - rate * video_s)), rate


def _unbroken(video_s: Array, times_s: Array) -> list[Array]:
    """Splits the fixes' numbers where their time leaps and the video's doesn't.

    A few fixes by themselves are stale times, and no recording.
    """
    every, spans_s, real_s = np.arange(len(times_s)), np.diff(video_s), np.diff(times_s)
    if not (moved := spans_s > 0).any():
        return [every]
    usual_s = np.median(real_s[moved] / spans_s[moved]) * spans_s
    leaps = np.abs(real_s - usual_s) > _LEAST_JUMP_S + np.median(real_s)
    parts = np.split(every, np.flatnonzero(leaps) + 1)
    return [part for part in parts if np.ptp(times_s[part]) >= _LEAST_JUMP_S] or [every]


def _joined(path: Path, video_s: Array, times_s: Array, parts: list[Array], rate: float) -> str:
    ways = (
        f"--from {rate * video_s[part].min():.0f} --to {rate * video_s[part].max():.0f}"
        f" --start {iso(float(np.median((times_s - rate * video_s)[part])), 'seconds')}"
        for part in parts[:_MOST_NAMED_PARTS]
    )
    return (
        f"{path.name}: its GPS time leaps, as where recordings were joined, so only its longest"
        f" part is placed right. Map each into a survey of its own: {'; '.join(ways)}."
    )
