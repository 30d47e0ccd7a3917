"""A log's valid fixes, in order."""

import hashlib
import math
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...geometry.earth import ecef_from_lon_lat
from ...motion.fixes import SIGMA_PER_HDOP_M
from ...types import Array, Fix
from .velocity import with_checked_velocity

FIELDS = len(Fix._fields)
_SPEED_SPAN_S = 1.0  # on each side: over less, the receiver's jitter passes for speed
_LONGEST_PAUSE_S = 60.0  # in a longer one, another receiver's fixes may stand in
_LEAST_SIGMA_M = 0.03  # RTKLIB's own deviations are often a few millimetres, which flatters.
_LATEST_S = 7_258_118_400  # the year 2200


class NoFixError(InputError):
    """A log, or a video's GPS track, that holds no usable fixes."""


class UnreadableError(InputError):
    def __init__(self, path: Path) -> None:
        cause = "its GPS is scrambled, or in a layout that can't be read"
        remedy = "Export a GPX log with the camera's own player, and give it with --gps."
        if not shutil.which("exiftool"):
            remedy += " Or install ExifTool, which reads more cameras."
        super().__init__(path, cause, remedy)


@dataclass(frozen=True, eq=False)
class GpsLog:
    path: Path
    columns: Array  # a row for each of Fix's fields
    warnings: list[str]
    format: str = "GPS log"
    # The time of each clip's first frame, by its lower-case stem. A sidecar's own clip is "".
    clip_starts: dict[str, float] = field(default_factory=dict)
    files: int = 1  # that it was joined from

    @classmethod
    def cleaned(
        cls, path: Path, fixes: Iterable[Fix] | Array, warnings: list[str], name: str = "GPS log"
    ) -> "GpsLog":
        """Drops fixes that are off the globe or at 0, 0, and all but the first at each time."""
        raw = fixes if isinstance(fixes, np.ndarray) else as_rows(fixes)
        placed = is_placed(raw)
        valid = raw[placed & (raw[:, 0] >= 0) & (raw[:, 0] < _LATEST_S)]
        kept = valid[np.unique(valid[:, 0], return_index=True)[1]]
        if len(kept) < 2:
            remedy = "Give a recorded track, with a time on each point."
            if placed.sum() >= 2:
                raise NoFixError(path, "the GPS log's points have no usable times", remedy)
            if len(raw) >= 2:
                remedy = "Give a log from a receiver that had a lock."
                cause = f"its GPS has a fix in {len(kept)} of {len(raw)} reports"
                raise NoFixError(path, cause, remedy)
            raise NoFixError(path, "the GPS log has no fixes, or only one", remedy)
        if dropped := len(raw) - len(valid):
            warnings.append(f"{path.name}: dropped {dropped} fixes with no valid time or place.")
        if repeated := len(valid) - len(kept):
            warnings.append(f"{path.name}: dropped {repeated} fixes that repeat a time.")
        kept[~np.isfinite(kept)] = np.nan
        return cls(path, np.ascontiguousarray(with_checked_velocity(kept).T), warnings, name)

    @classmethod
    def joined(cls, logs: Sequence["GpsLog"]) -> "GpsLog":
        """Where logs overlap the first given is used: two receivers' fixes would zigzag."""
        if len(logs) == 1:
            return logs[0]
        parts, starts, ends = [], np.empty(0), np.empty(0)
        for log in logs:
            times = log.columns[0]
            covered = np.searchsorted(starts, times, "right") > np.searchsorted(ends, times)
            parts.append(log.columns[:, ~covered])
            pauses = np.diff(times) > _LONGEST_PAUSE_S
            starts = np.sort(np.append(starts, times[np.append(True, pauses)]), kind="stable")
            ends = np.sort(np.append(ends, times[np.append(pauses, True)]), kind="stable")
        columns = np.concatenate(parts, axis=1)
        return cls(
            logs[0].path,
            np.ascontiguousarray(columns[:, np.argsort(columns[0], kind="stable")]),
            list(dict.fromkeys(warning for log in logs for warning in log.warnings)),
            ", ".join(dict.fromkeys(log.format for log in logs)),
            {
                stem or log.path.stem.lower(): start_s
                for log in reversed(logs)
                for stem, start_s in log.clip_starts.items()
            },
            sum(log.files for log in logs),
        )

    @property
    def start_s(self) -> float:
        return float(self.columns[0, 0])

    @property
    def end_s(self) -> float:
        return float(self.columns[0, -1])

    def between(self, start_s: float, end_s: float) -> Iterator[Fix]:
        first = int(np.searchsorted(self.columns[0], start_s, "right"))
        last = int(np.searchsorted(self.columns[0], end_s, "right"))
        return (Fix(*column.tolist()) for column in self.columns[:, first:last].T)

    def fingerprint(self, start_s: float, duration_s: float) -> str:
        """Of one stretch, so that a log may grow or change its format."""
        own = slice(*np.searchsorted(self.columns[0], (start_s, start_s + duration_s)))
        return hashlib.sha256(self.columns[:3, own].round(7).tobytes()).hexdigest()

    def speed_mps(self, time_s: float, longest_gap_s: float) -> float | None:
        """From the raw fixes on either side, or None where there are none near."""
        times = self.columns[0]
        before, after = np.searchsorted(times, [time_s - _SPEED_SPAN_S, time_s + _SPEED_SPAN_S])
        pair = self.columns[:, [max(before - 1, 0), min(after, len(times) - 1)]]
        span_s = pair[0, 1] - pair[0, 0]
        if not 0 < span_s <= longest_gap_s + 2 * _SPEED_SPAN_S:
            return None
        return _apart_m(*pair[[2, 1]].T.ravel().tolist()) / float(span_s)


@lru_cache(1)  # many frames lie between the same two fixes
def _apart_m(*lon_lats: float) -> float:
    return math.dist(*ecef_from_lon_lat(np.reshape(lon_lats, (2, 2))))


def hdop_of(sigma_m: float) -> float:
    """A fix that states its own radial error carries it as the HDOP that implies as much."""
    return max(sigma_m, _LEAST_SIGMA_M) / SIGMA_PER_HDOP_M if sigma_m > 0 else math.nan


def as_rows(fixes: Iterable[Sequence[float]], width: int = FIELDS) -> Array:
    return np.fromiter(fixes, np.dtype((np.float64, width)))


def is_placed(rows: Array) -> Array:
    lat, lon = rows[:, 1], rows[:, 2]
    placed: Array = (np.abs(lat) <= 90) & (np.abs(lon) <= 180) & ((lat != 0) | (lon != 0))
    return placed
