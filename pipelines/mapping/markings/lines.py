"""Peaks linked from station to station into lines."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from ...geometry.calibration import Calibration
from ...geometry.polyline import length_m, simplified_lon_lat
from ...geometry.smoothing import smoothed
from ...settings import MappingSettings
from ...types import Array, Doubt, Element, Shape, runs
from ..surface.ground import LEFT_EDGE, PAINT, RIGHT_EDGE, STATION_M, Peak, Station
from .styles import Look, styled, without_symbols

_TOLERANCE_M, _GAP, _GAP_WEIGHT = 0.04, Peak(), 0.02
_SHORTEST_MARK_M = 1.0  # a line may not begin or end with less
_LONGEST_PIECE_M, _CONTEXT_M = 500.0, 50.0  # a longer line is stored in pieces that meet
_LONGEST_HIDDEN_M, _COVERED_M, _ESTABLISHED_M = 45.0, 0.4, 6.0
_AIM_M = 8.0  # how far back a line's direction is taken from
_SIGMA_M, _SIGMA_PER_M_ASIDE = 0.05, 0.025  # what is left of the road's camber


@dataclass(frozen=True)
class _Rules:
    kind: str
    gate_m: float
    longest_gap_m: float
    least_share: float  # of its length that must have been seen
    spacing_m: float  # two lines are never closer
    smoothing_m: float


_EDGE = _Rules("road_edge", 0.4, 6.0, 0.55, 1.0, 3.0)
_RULES = {
    PAINT: _Rules("lane_line", 0.3, 14.0, 0.17, 0.7, 2.5),
    LEFT_EDGE: _EDGE,
    RIGHT_EDGE: _EDGE,
}


@dataclass(eq=False)
class _Line:
    stations: list[Station] = field(default_factory=list)
    peaks: list[Peak] = field(default_factory=list)  # with no support in a gap
    marks: list[int] = field(default_factory=list)  # the stations that aren't in one
    hidden: list[bool] = field(default_factory=list)  # at each station, as by a passing car
    open_gap_m: float = 0.0  # since its last mark, where it would have been seen
    continues: Array | None = None  # the last point of the piece before

    def add(self, station: Station, peak: Peak = _GAP, hidden: bool = False) -> None:
        self.open_gap_m = 0.0 if peak.support else self.open_gap_m + STATION_M * (not hidden)
        self.hidden.append(hidden)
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
    """Of lane lines and road edges; or, given a kind, of that alone, in place of paint."""

    def __init__(
        self, settings: MappingSettings, calibration: Calibration, kind: str | None = None
    ) -> None:
        self._settings, self._calibration = settings, calibration
        self._rules = {PAINT: replace(_EDGE, kind=kind)} if kind else _RULES
        self._lines: dict[int, list[_Line]] = {kind: [] for kind in self._rules}

    def through(self, stations: list[Station]) -> list[Element]:
        return [element for station in stations for element in self._add(station)]

    def finish(self) -> list[Element]:
        lines, self._lines = self._lines, {kind: [] for kind in self._rules}
        ended = ((line, rules) for kind, rules in self._rules.items() for line in lines[kind])
        return [element for line, rules in ended for element in self._elements(line, rules)]

    def _add(self, station: Station) -> list[Element]:
        done = []
        for kind, rules in self._rules.items():
            lines = self._lines[kind]
            _extend(lines, station, station.peaks[kind], rules)
            for line in list(lines):
                young = len(line.marks) * STATION_M < _SHORTEST_MARK_M
                lost = line.open_gap_m > rules.longest_gap_m or line.gap_m > _LONGEST_HIDDEN_M
                if lost or (young and line.gap_m > STATION_M):
                    lines.remove(line)
                    done += self._elements(line, rules)
                elif len(line.stations) * STATION_M > _LONGEST_PIECE_M + _CONTEXT_M:
                    done += self._first_piece(line, rules)
        return done

    def _first_piece(self, line: _Line, rules: _Rules) -> list[Element]:
        cut = next(at for at in line.marks if at * STATION_M >= _LONGEST_PIECE_M)
        done, line.continues = self._elements(line, rules, cut), _smoothed(line, rules)[cut]
        del line.stations[:cut], line.peaks[:cut], line.hidden[:cut]
        line.marks = [at - cut for at in line.marks if at >= cut]
        return done

    def _elements(self, line: _Line, rules: _Rules, until: int | None = None) -> list[Element]:
        peaks = without_symbols(line.peaks) if rules.kind == "lane_line" else line.peaks
        support = np.array([peak.support for peak in peaks])
        marks = [(a, b) for a, b in runs(support > 0) if (b - a) * STATION_M >= _SHORTEST_MARK_M]
        if not marks:
            return []
        first, end = marks[0][0] if line.continues is None else 0, marks[-1][1]
        long_enough = (end - first) * STATION_M >= self._settings.shortest_line_m
        shown = first + np.flatnonzero(~np.array(line.hidden[first:end]))
        if not long_enough or np.mean(support[shown] > 0) < rules.least_share:
            return []
        points, elements = _smoothed(line, rules), []
        parts = (
            styled([peaks[at] for at in shown])
            if rules.kind == "lane_line"
            else [(0, len(shown), Look())]
        )
        borders = [*shown.tolist(), end]
        for start, stop, look in parts:
            part = slice(borders[start], min(borders[stop] + 1, end, (until or end) + 1))
            if len(points[part]) > 1:
                piece = _element(line, part, points[part], rules.kind, look, self._calibration)
                elements.append(piece)
        least = self._settings.min_line_confidence if rules.kind == "lane_line" else 0
        return [
            replace(e, doubt=Doubt.WEAK_PAINT) if (e.confidence or 0) < least else e
            for e in elements
        ]


def _extend(lines: list[_Line], station: Station, peaks: list[Peak], rules: _Rules) -> None:
    """The best established lines choose first, and a peak too near to one of them starts none."""
    free, taken = list(peaks), list[float]()
    for line in sorted(lines, key=lambda line: -min(len(line.marks), 20) + line.gap_m / 2):
        low, high = line.expected(station)
        gate_m = rules.gate_m + 0.02 * line.gap_m + 0.015 * abs(low)
        misses = {peak: max(low - peak.offset_m, peak.offset_m - high, 0) for peak in free}
        clear = (p for p in free if all(abs(p.offset_m - m) > rules.spacing_m for m in taken))
        gated = (p for p in clear if misses[p] < gate_m)
        if peak := min(gated, key=misses.__getitem__, default=None):
            free.remove(peak)
            taken.append(peak.offset_m)
            line.add(station, peak)
        else:
            right_m, left_m = station.in_sight_m
            covered = low > left_m + _COVERED_M or high < right_m - _COVERED_M
            known = len(line.marks) * STATION_M >= _ESTABLISHED_M
            line.add(station, hidden=covered and known and rules.kind == "lane_line")
    for peak in free:
        if all(abs(peak.offset_m - other) > rules.spacing_m for other in taken):
            taken.append(peak.offset_m)
            lines.append(_Line())
            lines[-1].add(station, peak)


def _smoothed(line: _Line, rules: _Rules) -> Array:
    """The line at every station. Its offset is what is smoothed, so that it follows bends."""
    seen, support = np.array(line.peaks).T[:2]
    straight = np.interp(np.arange(len(seen)), line.marks, seen[line.marks])
    stiffness = (rules.smoothing_m / STATION_M) ** 4 / 2
    offsets = smoothed(straight, support + _GAP_WEIGHT, stiffness, order=2)
    centres, lefts = np.array([(s.centre, s.left) for s in line.stations]).swapaxes(0, 1)
    points = np.asarray(centres + offsets[:, None] * lefts)
    if line.continues is not None:
        points[0] = line.continues
    return points


def _element(
    line: _Line, part: slice, points: Array, kind: str, look: Look, calibration: Calibration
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
        style=look.style,
        colour=look.colour,
        double=look.double,
        confidence=min(support.sum() / max(np.count_nonzero(support), 1), 1.0),
        sigma_gps_m=float(np.mean([station.sigma_gps_m for station in stations])),
        sigma_geometry_m=math.hypot(own_m, calibration.across_sigma_m(aside_m), path_m),
        length_m=length_m(points),
        aside_m=float(np.mean(offsets)),
    )
