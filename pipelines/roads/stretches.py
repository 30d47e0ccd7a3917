"""Cuts each road into stretches that are alike."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..sources.tables.centrelines import Road
from ..types import Array
from .driven import DrivenRoads
from .lanes.counts import Count
from .lanes.sections import Section
from .limits import Limit
from .matching import Run
from .referencing import Referencer, rounded_milepost

_BIN_M = 1.0
_SLIVER_M = 5.0


class Facts(NamedTuple):
    """Forward is as the line is drawn. What isn't known is None."""

    driven_forward: bool = False
    driven_backward: bool = False
    lanes: int | None = None
    lanes_forward: int | None = None
    lanes_backward: int | None = None
    turn_lanes_forward: str | None = None
    turn_lanes_backward: str | None = None
    limit_forward: Limit | None = None
    limit_backward: Limit | None = None

    @property
    def limits(self) -> tuple[Limit | None, Limit | None]:
        return self.limit_forward, self.limit_backward

    @property
    def driven(self) -> bool:
        return self.driven_forward or self.driven_backward


# It is a chainage at each end, the facts, and the widths of a lane and of the road.
_Span = tuple[float, float, Facts, tuple[float | None, float | None]]


class Stretch(NamedTuple):
    road: Road
    from_m: float
    to_m: float
    mileposts: tuple[float | None, ...]  # at its two ends
    lon_lat: Array
    facts: Facts = Facts()
    lane_width_m: float | None = None
    road_width_m: float | None = None

    @property
    def length_m(self) -> float:
        return self.to_m - self.from_m


def stretches_of(roads: DrivenRoads, referencer: Referencer) -> Iterator[Stretch]:
    """Yields those of every road, driven or not, in the order of the user's file."""
    network, runs = referencer.network, defaultdict[int, list[Run]](list)
    for run in referencer.runs:
        runs[run.line].append(run)
    widths_m = np.array([_widths_m(section) for section in roads.sections]).reshape(-1, 2)
    for line, span_m in enumerate(zip(network.first_m, network.last_m, strict=True)):
        spans: Iterable[_Span] = [(*span_m, Facts(), (None, None))]
        if line in runs:
            spans = _spans(roads, runs[line], span_m, widths_m)
        for from_m, to_m, facts, own_m in spans:
            ends_m, road = np.array([from_m, to_m]), network.road_of(line)
            first_m, last_m = network.station_m(ends_m).round(2).tolist()
            mileposts = tuple(map(rounded_milepost, network.milepost(ends_m).tolist()))
            shape = network.lon_lat(from_m, to_m)
            yield Stretch(road, first_m, last_m, mileposts, shape, facts, *own_m)


def _widths_m(section: Section) -> tuple[float, float]:
    lanes_m = [c.width_m for c in section.cells if c.near.is_painted or c.far.is_painted]
    return sum(lanes_m) / len(lanes_m) if lanes_m else math.nan, section.road_width_m


def _spans(
    roads: DrivenRoads,
    runs: Sequence[Run],
    span_m: tuple[float, float],
    widths_m: Array,
) -> Iterator[_Span]:
    edges_m = np.linspace(*span_m, max(round((span_m[1] - span_m[0]) / _BIN_M), 1) + 1)
    middles_m = (edges_m[:-1] + edges_m[1:]) / 2
    said, steps = [list[Facts]() for _ in middles_m], [list[int]() for _ in middles_m]
    for run in runs:
        bins = np.arange(*np.searchsorted(middles_m, (run.from_m, run.to_m)))
        for at, (step, facts) in zip(bins, _along(roads, run, middles_m[bins]), strict=True):
            if roads.drives.is_seeing[step]:
                said[at].append(facts)
                steps[at].append(step)
    agreed = ((_agreed(own), len(list(alike))) for own, alike in groupby(said))
    first = 0
    for facts, count in _without_slivers(agreed):
        seen_m = widths_m[sorted({step for own in steps[first : first + count] for step in own})]
        lane_m, road_m = (_usual(column) if facts.driven else None for column in seen_m.T)
        yield edges_m[first], edges_m[first + count], facts, (lane_m, road_m)
        first += count


def _along(roads: DrivenRoads, run: Run, chain_m: Array) -> Iterator[tuple[int, Facts]]:
    """Yields the nearest step to each chainage, and what that pass says there."""
    own_m = np.maximum.accumulate(run.chain_m * run.sense)
    numbers = np.interp(chain_m * run.sense, own_m, np.arange(len(own_m)))
    steps = run.steps.start + numbers.round().astype(int)
    passed_m = np.interp(numbers, np.arange(len(own_m)), roads.drives.travelled_m[run.steps])
    for step, limit in zip(steps.tolist(), roads.limits.at(passed_m), strict=True):
        yield step, _facts(roads.counts[step], limit, run.sense)


@cache
def _facts(count: Count, limit: Limit | None, sense: int) -> Facts:
    pairs = (True, False), count[:2], count[-2:], (limit, None)
    driven, lanes, turns, limits = (pair[::sense] for pair in pairs)
    return Facts._make([*driven, count.total, *lanes, *turns, *limits])


def _agreed(said: Sequence[Facts]) -> Facts:
    """Each value is what over half of the passes that know it say."""
    if len(said) < 2:
        return said[0] if said else Facts()
    forward, backward, *others = zip(*said, strict=True)
    facts = Facts(any(forward), any(backward), *map(_majority, others))
    if facts.lanes_forward is None or facts.lanes_backward is None:
        return facts
    return facts._replace(lanes=max(facts.lanes or 0, facts.lanes_forward + facts.lanes_backward))


def _majority(values: Sequence[Any]) -> Any:
    counts = Counter(value for value in values if value is not None)
    return next((value for value, count in counts.items() if 2 * count > counts.total()), None)


def _without_slivers(runs: Iterator[tuple[Facts, int]]) -> list[tuple[Facts, int]]:
    """Passes place one change a few metres apart. What lies between joins a neighbour.

    That is the one with the same limits, so that a limit begins at its sign.
    """
    kept, carried = list[tuple[Facts, int]](), 0
    spans = [(f, sum(count for _, count in own)) for f, own in groupby(runs, lambda run: run[0])]
    for at, (facts, count) in enumerate(spans):
        is_sliver = (count + carried) * _BIN_M < _SLIVER_M
        joins_last = bool(kept) and (kept[-1][0].limits == facts.limits or at + 1 == len(spans))
        if kept and (kept[-1][0] == facts or (is_sliver and joins_last)):
            kept[-1], carried = (kept[-1][0], kept[-1][1] + count + carried), 0
        elif is_sliver and at + 1 < len(spans):
            carried += count
        else:
            kept.append((facts, count + carried))
            carried = 0
    return kept


def _usual(widths_m: Array) -> float | None:
    """It must have been measured along a third of the stretch."""
    known_m = widths_m[np.isfinite(widths_m)]
    is_enough = len(known_m) and 3 * len(known_m) >= len(widths_m)
    return round(float(np.median(known_m)), 2) if is_enough else None
