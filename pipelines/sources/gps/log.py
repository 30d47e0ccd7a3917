"""A log's valid fixes, in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...geometry.earth import ecef_from_lon_lat
from ...records import Array, Fix

_SPEED_SPAN_S = 1.0  # on each side: over less, the receiver's jitter passes for speed


@dataclass(frozen=True, eq=False)
class GpsLog:
    path: Path
    columns: Array  # a row for each of Fix's fields
    warnings: list[str]

    @classmethod
    def cleaned(cls, path: Path, fixes: Iterable[Fix], warnings: list[str]) -> "GpsLog":
        """Drops fixes that are off the globe or at 0, 0, and all but the first at each time."""
        raw = np.fromiter(fixes, np.dtype((np.float64, len(Fix._fields))))
        time_s, lat, lon = raw.T[:3]
        placed = (np.abs(lat) <= 90) & (np.abs(lon) <= 180) & ((lat != 0) | (lon != 0))
        valid = raw[placed & np.isfinite(time_s)]
        kept = valid[np.unique(valid[:, 0], return_index=True)[1]]
        if len(kept) < 2:
            remedy = "Give a recorded track, with a time on each point."
            if placed.sum() >= 2:
                raise InputError(path, "the GPS log's points have no usable times", remedy)
            raise InputError(path, "the GPS log has no fixes, or only one", remedy)
        if dropped := len(raw) - len(valid):
            warnings.append(f"{path.name}: dropped {dropped} fixes with no valid time or place.")
        return cls(path, np.ascontiguousarray(kept.T), warnings)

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

    def speed_mps(self, time_s: float, longest_gap_s: float) -> float | None:
        """From the raw fixes on either side, or None where there are none near."""
        times = self.columns[0]
        before, after = np.searchsorted(times, [time_s - _SPEED_SPAN_S, time_s + _SPEED_SPAN_S])
        pair = self.columns[:, [max(before - 1, 0), min(after, len(times) - 1)]]
        span_s = pair[0, 1] - pair[0, 0]
        if not 0 < span_s <= longest_gap_s + 2 * _SPEED_SPAN_S:
            return None
        start, end = ecef_from_lon_lat(pair[[2, 1]].T)
        return float(np.linalg.norm(end - start) / span_s)
