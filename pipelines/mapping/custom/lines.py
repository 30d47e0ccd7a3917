"""Peaks linked from station to station into lines."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.polyline import length_m, simplified_lon_lat
from ...geometry.smoothing import smoothed
from ...settings import MappingSettings
from ...types import Array, Element, Shape, runs
from .stations import STATION_M, Peak, Station

_GAP = Peak()
_GAP_WEIGHT = 0.02
_TOLERANCE_M = 0.04
_SHORTEST_MARK_M = 1.0  # A line may not begin or end with less.
_LONGEST_PIECE_M = 500.0  # A longer line is stored in pieces that meet.
_CONTEXT_M = 50.0
_AIM_M = 8.0  # A line's direction is taken from this far back.
_GATE_M = 0.4
_LONGEST_GAP_M = 6.0
_LEAST_SHARE = 0.55  # So much of its length must have been seen.
_SPACING_M = 1.0  # Two lines are never closer.
_SMOOTHING_M = 3.0
_SIGMA_M = 0.05
_SIGMA_PER_M_ASIDE = 0.025  # The road's camber is unknown.


@dataclass(eq=False)
class _Line:
    stations: list[Station] = field(default_factory=list)
    peaks: list[Peak] = field(default_factory=list)  # with no support in a gap
    marks: list[int] = field(default_factory=list)  # the stations that aren't in one
    continues: Array | None = None  # the last point of the piece before

    def add(self, station: Station, peak: Peak = _GAP) -> None:
        if peak.support:
            self.marks.append(len(self.stations))
        self.stations.append(station)
        self.peaks.append(peak)

    @property
    def gap_m(self) -> float:
        return (len(self.stations) - 1 - self.marks[-1]) * STATION_M

    def expected(self, station: Station) -> tuple[float, float]:
        """Between following the vehicle (a bend) and running straight on (a lane change)."""
        recent = self.marks[-3:]
        level = sum(self.peaks[at].offset_m for at in recent) / len(recent)
        older = [at for at in self.marks[-40:] if (self.marks[-1] - at) * STATION_M >= _AIM_M][-3:]
        if not older or not self.gap_m:
            return level, level
        start, end = (np.mean([self._point(at) for at in some], axis=0) for some in (older, recent))
        reach = (len(self.stations) - np.mean(recent)) / (np.mean(recent) - np.mean(older))
        straight = float((end + reach * (end - start) - station.centre) @ station.left)
        return min(level, straight), max(level, straight)

    def _point(self, at: int) -> Array:
        return self.stations[at].centre + self.peaks[at].offset_m * self.stations[at].left


class LineMapper:
    def __init__(self, settings: MappingSettings, calibration: Calibration, kind: str) -> None:
        self._settings, self._calibration, self._kind = settings, calibration, kind
        self._lines: list[_Line] = []

    def through(self, stations: list[Station]) -> list[Element]:
        return [element for station in stations for element in self._add(station)]

    def finish(self) -> list[Element]:
        lines, self._lines = self._lines, []
        return [element for line in lines for element in self._elements(line)]

    def _add(self, station: Station) -> list[Element]:
        done = []
        _extend(self._lines, station)
        for line in list(self._lines):
            is_young = len(line.marks) * STATION_M < _SHORTEST_MARK_M
            if line.gap_m > (STATION_M if is_young else _LONGEST_GAP_M):
                self._lines.remove(line)
                done += self._elements(line)
            elif len(line.stations) * STATION_M > _LONGEST_PIECE_M + _CONTEXT_M:
                done += self._first_piece(line)
        return done

    def _first_piece(self, line: _Line) -> list[Element]:
        cut = next(at for at in line.marks if at * STATION_M >= _LONGEST_PIECE_M)
        done, line.continues = self._elements(line, cut), _smoothed(line)[cut]
        del line.stations[:cut], line.peaks[:cut]
        line.marks = [at - cut for at in line.marks if at >= cut]
        return done

    def _elements(self, line: _Line, until: int | None = None) -> list[Element]:
        is_seen = np.array([peak.support > 0 for peak in line.peaks])
        marks = [(a, b) for a, b in runs(is_seen) if (b - a) * STATION_M >= _SHORTEST_MARK_M]
        if not marks:
            return []
        first, end = marks[0][0] if line.continues is None else 0, marks[-1][1]
        is_short = (end - first) * STATION_M < self._settings.shortest_line_m
        part = slice(first, min(end, (until or end) + 1))
        if is_short or is_seen[first:end].mean() < _LEAST_SHARE or part.stop - first < 2:
            return []
        return [_element(line, part, _smoothed(line)[part], self._kind, self._calibration)]


def _extend(lines: list[_Line], station: Station) -> None:
    """The best established lines choose first, and a peak too near to one of them starts none."""
    free, taken = list(station.peaks), list[float]()
    for line in sorted(lines, key=lambda line: -min(len(line.marks), 20) + line.gap_m / 2):
        low, high = line.expected(station)
        gate_m = _GATE_M + 0.02 * line.gap_m + 0.015 * abs(low)
        misses = {peak: max(low - peak.offset_m, peak.offset_m - high, 0) for peak in free}
        clear = (p for p in free if all(abs(p.offset_m - m) > _SPACING_M for m in taken))
        gated = (p for p in clear if misses[p] < gate_m)
        if peak := min(gated, key=misses.__getitem__, default=None):
            free.remove(peak)
            taken.append(peak.offset_m)
        line.add(station, peak or _GAP)
    for peak in free:
        if all(abs(peak.offset_m - other) > _SPACING_M for other in taken):
            taken.append(peak.offset_m)
            lines.append(_Line())
            lines[-1].add(station, peak)


def _smoothed(line: _Line) -> Array:
    """The line at every station. Its offset is what is smoothed, so that it follows bends."""
    seen, support = np.array(line.peaks).T
    straight = np.interp(np.arange(len(seen)), line.marks, seen[line.marks])
    stiffness = (_SMOOTHING_M / STATION_M) ** 4 / 2
    offsets = smoothed(straight, support + _GAP_WEIGHT, stiffness, order=2)
    centres, lefts = np.array([(s.centre, s.left) for s in line.stations]).swapaxes(0, 1)
    points = np.asarray(centres + offsets[:, None] * lefts)
    if line.continues is not None:
        points[0] = line.continues
    return points


def _element(
    line: _Line, part: slice, points: Array, kind: str, calibration: Calibration
) -> Element:
    stations, support = line.stations[part], np.array([peak.support for peak in line.peaks[part]])
    offsets = np.sum((points - [s.centre for s in stations]) * [s.left for s in stations], axis=1)
    aside_m = float(np.mean(np.abs(offsets)))
    own_m = _SIGMA_M + _SIGMA_PER_M_ASIDE * aside_m
    path_m = np.mean([s.sigma_path_m for s in stations])
    return Element(
        kind,
        Shape.LINE,
        simplified_lon_lat(points, _TOLERANCE_M),
        first_s=stations[0].time_s,
        last_s=stations[-1].time_s,
        confidence=min(support.sum() / max(np.count_nonzero(support), 1), 1.0),
        sigma_gps_m=float(np.mean([station.sigma_gps_m for station in stations])),
        sigma_geometry_m=math.hypot(own_m, calibration.across_sigma_m(aside_m), path_m),
        length_m=length_m(points),
        aside_m=float(np.mean(offsets)),
    )
