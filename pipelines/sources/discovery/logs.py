"""The GPS logs of a run: those that were given, and those that lie with the footage."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from functools import cached_property
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...geometry.earth import ecef_from_lon_lat, lon_lat_from_ecef
from ...types import Array, Fix
from ..gps import GpsLog, read_gps
from ..gps.rollover import ERA_S
from .card import sidecar_key

_LONGEST_HOP_M, _LONGEST_STOP_S, _DAY_S = 60.0, 1800.0, 86400
_UNIQUE_DIGITS = 8
_FILL_EVERY_S, _BRAKING_S, _FILLED_HDOP = 2.0, 3.0, 4.0


class Logs:
    """A log that was found is read only when it is needed, and if it is bad that is a warning."""

    def __init__(
        self,
        given: Sequence[Path],
        found: Sequence[Path],
        clips: Sequence[Path],
        zone: tzinfo | None,
        is_refused: bool = False,
    ) -> None:
        self.is_wanted = not (given or is_refused)  # The clips' own GPS is then all that there is.
        self.warnings, self._zone = list[str](), zone
        self.given = GpsLog.joined([read_gps(path, zone) for path in given]) if given else None
        self._sidecars: dict[str, list[Path]] = {sidecar_key(clip): [] for clip in clips}
        self._found, self._logs = [] if given else found, dict[Path, GpsLog | None]()
        for path in self._found:
            self._sidecars.get(sidecar_key(path), []).append(path)

    @cached_property
    def loose(self) -> GpsLog | None:
        """All that were found, for a drive that has none of its own."""
        return self._read(self._found)

    def of_clip(self, clip: Path) -> tuple[GpsLog | None, float | None]:
        """Its sidecar, and its start if a log is tied to it."""
        paths = self._sidecars.get(sidecar_key(clip), [])
        unique = sum(map(str.isdigit, clip.stem)) >= _UNIQUE_DIGITS  # It may then lie elsewhere.
        sidecar = self._read([p for p in paths if p.parent == clip.parent] or paths * unique)
        starts = log.clip_starts if (log := sidecar or self.given or self.loose) else {}
        is_own = log and sidecar_key(log.path) == sidecar_key(clip)
        return sidecar, starts.get(clip.stem.lower(), starts.get("") if is_own else None)

    def _read(self, paths: Sequence[Path]) -> GpsLog | None:
        for path in (path for path in paths if path not in self._logs):
            try:
                self._logs[path] = read_gps(path, self._zone)
            except InputError as error:
                self._logs[path] = None
                self.warnings.append(str(error))
        logs = [log for path in paths if (log := self._logs[path])]
        return GpsLog.joined(logs) if logs else None


def covered_share(log: GpsLog, start_s: float, duration_s: float, longest_gap_s: float) -> float:
    times = log.columns[0]
    first, last = np.searchsorted(times, (start_s, start_s + duration_s))
    near = times[max(first - 1, 0) : last + 1]
    inside = np.diff(np.clip(near, start_s, start_s + duration_s))
    return float(inside[np.diff(near) <= longest_gap_s].sum() / max(duration_s, 1e-3))


def rolled_over(log: GpsLog, filmed_s: float) -> GpsLog:
    """Moved on, if it is just 1024 weeks older than the video: its receiver has lost count."""
    if not log.start_s - _DAY_S < filmed_s - ERA_S < log.end_s + _DAY_S:
        return log
    said = f"{log.path.name}: its dates were 1024 weeks behind the video's, and were moved on."
    others = [warning for warning in log.warnings if "1024" not in warning]
    columns = np.vstack([log.columns[0] + ERA_S, log.columns[1:]])
    return replace(log, columns=columns, warnings=[*others, said])


def bridged(log: GpsLog, longest_gap_s: float) -> GpsLog:
    """Some apps log only every so many metres. A long gap over a short way is a wait or a walk."""
    times, gaps_s = log.columns[0], np.diff(log.columns[0])
    filled = [log.columns]
    for at in np.flatnonzero((gaps_s > longest_gap_s) & (gaps_s < _LONGEST_STOP_S)).tolist():
        around = [max(at - 1, 0), at, at + 1, min(at + 2, len(times) - 1)]
        places = ecef_from_lon_lat(log.columns[[2, 1]][:, around].T)
        steps_m = np.linalg.norm(np.diff(places, axis=0), axis=1)
        if steps_m[1] < _LONGEST_HOP_M:
            speeds = steps_m / np.maximum(np.diff(times[around]), 1e-3)
            waits = speeds[1] < speeds[[0, 2]].max() / 2
            filled.append(_between(times[at : at + 2], places[1:3], waits))
    if len(filled) == 1:
        return log
    columns = np.hstack(filled)
    return replace(log, columns=columns[:, np.argsort(columns[0], kind="stable")])


def _between(ends_s: Array, places: Array, waits: bool) -> Array:
    margin_s = _BRAKING_S if waits else _FILL_EVERY_S
    times = np.arange(ends_s[0] + margin_s, ends_s[1] - margin_s / 2, _FILL_EVERY_S)
    shares = (times - ends_s[0]) / np.ptp(ends_s)
    if waits:  # it creeps, or it would pass for a frozen receiver
        shares = 0.5 + (shares - 0.5) / 1000
    lon, lat = lon_lat_from_ecef(places[0] + shares[:, None] * (places[1] - places[0])).T
    return np.array(np.broadcast_arrays(*Fix(times, lat, lon, hdop=_FILLED_HDOP)))  # type: ignore[arg-type]
