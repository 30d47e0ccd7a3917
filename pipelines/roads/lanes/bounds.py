"""The lines and edges that cross the normal of each step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.vectors import tangents
from ...types import Array, Element
from ..drives import Drives, Spots

KINDS = ("lane_line", "road_edge")
REACH_M = 12.0
_SAMPLE_M = 2.5
_PARALLEL = 0.9
_ONE_BOUND_M = 0.9  # A kerb this near a line, or a line that was mapped twice, is the same bound.
_CARRIES_ON_M = 0.9
_MOST_BRIDGED = 6  # steps
_TAKES_OVER_M = 1.5
_TIME_SLACK_S = 60.0
CROSSING = np.dtype([("step", int), ("line", int), ("left_m", float), ("is_along", bool)])


@dataclass(eq=False, slots=True)
class Bound:
    left_m: float  # of the track
    line: Element
    is_along: bool  # The line is drawn the way of the track.
    edge_m: float | None  # It is the offset of the road's edge, if that is here too.
    is_seen: bool = True  # or else it bridges a short break in the line
    place: complex = 0j

    @property
    def is_painted(self) -> bool:
        return self.line.kind == "lane_line"

    @property
    def is_dashed(self) -> bool:
        return self.line.style == "dashed"

    @property
    def look(self) -> tuple[object, ...]:
        line = self.line
        return (line.kind, line.style, line.colour, line.double) if self.is_seen else ()


def crossings_of(drives: Drives, lines: Sequence[Element]) -> Array:
    """Returns a CROSSING for each step and each line that runs beside it."""
    samples, line = Spots.of_lines(drives.chart, lines, _SAMPLE_M)
    place, tangent, seen_at = samples.place, tangents(samples.place, line), np.full(len(line), -1)
    if drives.has_levels:  # A merged line's first pass is on its level, though it saw only a part.
        first = np.array([one.pass_fid or 0 for one in lines], int)[line]
        seen_at = drives.abreast(samples._replace(drive=first))
        seen_at[drives.steps["drive"][seen_at] != first] = -1
    parts = [np.empty(0, CROSSING)]
    for step, at, offset in drives.near(place, REACH_M):
        turn = tangent[at] * drives.steps["heading"][step].conj()
        fits = np.flatnonzero(
            (np.abs(offset.real) < 0.8 * _SAMPLE_M) & (abs(turn.real) > _PARALLEL)
        )
        fits = fits[drives.is_level(seen_at[at[fits]], step[fits])]
        fits = fits[np.lexsort((np.abs(offset.real[fits]), line[at[fits]], step[fits]))]
        fits = fits[np.diff([step[fits], line[at[fits]]], prepend=-1).any(axis=0)]
        part, turn = np.zeros(len(fits), CROSSING), turn[fits]
        part["step"], part["line"], part["is_along"] = step[fits], line[at[fits]], turn.real > 0
        part["left_m"] = offset.imag[fits] - offset.real[fits] * turn.imag / turn.real
        parts.append(part)
    return np.concatenate(parts)


def track_shifts_m(
    drives: Drives, lines: Sequence[Element], members: Sequence[tuple[Element, Sequence[str]]]
) -> Array:
    """Returns how far left each step must move, to lie among a map's lines as it did among its own.

    `members` are the passes' own lines, each with the ids of the map's that it went into.
    """
    steps, numbers = drives.steps, {one.id: at for at, one in enumerate(lines)}
    own = crossings_of(drives, [one for one, _ in members])
    facts = [(one.pass_fid, one.first_s, one.last_s) for one, _ in members]
    drive, first_s, last_s = np.array(facts, float).reshape(-1, 3)[own["line"]].T
    time_s = steps["time_s"][own["step"]]
    is_then = (first_s - _TIME_SLACK_S < time_s) & (time_s < last_s + _TIME_SLACK_S)
    own = own[(drive == steps["drive"][own["step"]]) & own["is_along"] & is_then]
    fused = {(step, line): m for step, line, m, _ in crossings_of(drives, lines).tolist()}
    moves: dict[int, list[float]] = {}
    for step, line, left_m, _ in own.tolist():
        for key in members[line][1]:
            if (fused_m := fused.get((step, numbers.get(key, -1)))) is not None:
                moves.setdefault(step, []).append(fused_m - left_m)
    shifts_m = np.zeros(len(steps))
    for leg in drives.legs:
        if known := [step for step in leg if step in moves]:
            medians_m = [sorted(moves[step])[len(moves[step]) // 2] for step in known]
            shifts_m[leg] = np.interp(leg, known, medians_m)
    return shifts_m


def bounds_of(drives: Drives, lines: Sequence[Element]) -> list[list[Bound]]:
    """Returns each step's, from right to left."""
    crossings, found = crossings_of(drives, lines), [list[Bound]() for _ in drives.steps]
    crossings = crossings[drives.is_seeing[crossings["step"]]]
    for step, number, left_m, is_along in np.sort(crossings, order=["step", "left_m"]).tolist():
        line, own = lines[number], found[step]
        bound = Bound(left_m, line, is_along, left_m if line.kind == "road_edge" else None)
        if own and left_m - own[-1].left_m < _ONE_BOUND_M:
            kept, other = sorted([own.pop(), bound], key=_rank, reverse=True)
            bound = replace(kept, edge_m=other.edge_m if kept.edge_m is None else kept.edge_m)
        own.append(bound)
    for leg in drives.legs:
        _bridge(found[leg.start : leg.stop])
    for own, (place, heading) in zip(
        found, drives.steps[["place", "heading"]].tolist(), strict=True
    ):
        for bound in own:
            bound.place = place + 1j * bound.left_m * heading
    return found


def _rank(bound: Bound) -> tuple[bool, float]:
    return bound.is_painted, bound.line.length_m or 0


def _bridge(steps: list[list[Bound]]) -> None:
    """Carries a bound over a short break, as at a driveway, if some paint goes on beside it.

    Within a junction none does, so nothing is drawn across one.
    """
    for first, own in enumerate(steps):
        for bound in own:
            for count, later in enumerate(steps[first + 1 : first + _MOST_BRIDGED + 2]):
                apart_m = [abs(other.left_m - bound.left_m) for other in later]
                if apart_m and min(apart_m) < _TAKES_OVER_M:
                    if count and min(apart_m) < _CARRIES_ON_M:
                        end = later[apart_m.index(min(apart_m))]
                        _fill(steps[first + 1 : first + count + 1], bound, end)
                    break
                if not any(other.is_painted and other.is_seen for other in later):
                    break


def _fill(steps: list[list[Bound]], start: Bound, end: Bound) -> None:
    offsets_m = np.linspace(start.left_m, end.left_m, len(steps) + 2)[1:-1].tolist()
    for own, left_m in zip(steps, offsets_m, strict=True):
        own.append(replace(start, left_m=left_m, edge_m=None, is_seen=False))
        own.sort(key=lambda bound: bound.left_m)
