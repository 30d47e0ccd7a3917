"""Where traffic has to stop or give way: once for each approach, however many signs or lamps."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..geometry.vectors import as_pairs, places, tree
from ..types import Array, Element
from .drives import SAME_WAY, Drives, Spots

SIGNALS = "traffic_signals"
_CONTROLS = {"regulatory--stop": "stop", "regulatory--yield": "give_way"}
_LINES = ("stop_line", "give_way_line")
_ASIDE_M = 12.0
_CROSSED_M = 1.0  # A line that ends this near a track still lies across its lane.
_LONGEST_M = 15.0


class _Reach(NamedTuple):
    group_m: float  # of one approach's signs or lamps
    line_m: tuple[float, float]  # of its line, ahead of the first of them


_OF_LAMPS = _Reach(45.0, (-40.0, 6.0))
_OF_SIGNS = _Reach(25.0, (-8.0, 20.0))


class Approach(NamedTuple):
    control: str  # It is the value of OSM's highway key.
    signs: list[Element]
    line: Element | None
    place: complex  # It is on the track: at the line, or else abreast of the first sign.
    heading: complex
    step: int  # from which its first sign was seen


def approaches_of(
    drives: Drives, signs: Sequence[Element], lines: Sequence[Element]
) -> list[Approach]:
    own = [one for one in signs if _control(one) and one.facing_deg is not None]
    spots = Spots.of_points(drives.chart, own)
    if not len(passed := np.flatnonzero((step := drives.abreast(spots)) >= 0)):
        return []
    steps, own = drives.steps[step[passed]], [own[at] for at in passed]
    heading = steps["heading"]
    offset = (spots.place[passed] - steps["place"]) * heading.conj()
    feet = steps["place"] + offset.real * heading
    is_free = (np.abs(offset.imag) < _ASIDE_M) & ((heading * spots.heading[passed].conj()).real > 0)
    bars = [one for one in lines if one.kind in _LINES]
    bar, crossing, way = crossings(drives, bars)
    trees, found = (tree(as_pairs(feet)), tree(as_pairs(crossing))), []
    for seed in np.flatnonzero(is_free).tolist():
        if not is_free[seed]:
            continue
        control, ahead = _control(own[seed]) or "", heading[seed]
        reach = _OF_LAMPS if control == SIGNALS else _OF_SIGNS
        near = _in_line(trees[0], feet, heading, feet[seed], ahead, reach.group_m)
        group = [at for at in near.tolist() if is_free[at] and _control(own[at]) == control]
        is_free[group] = False
        place = feet[min(group, key=lambda at: (feet[at] * ahead.conjugate()).real)]
        near = _in_line(trees[1], crossing, way, place, ahead, max(map(abs, reach.line_m)))
        ahead_m = ((crossing[near] - place) * ahead.conjugate()).real
        fits = (reach.line_m[0] < ahead_m) & (ahead_m < reach.line_m[1])
        line = None
        if fits.any():
            best = near[fits][np.abs(ahead_m[fits]).argmin()]
            line, place = bars[bar[best]], crossing[best]
        found.append(
            Approach(
                control, [own[at] for at in group], line, place, ahead, int(step[passed[seed]])
            )
        )
    return found


def crossings(drives: Drives, shapes: Sequence[Element]) -> tuple[Array, Array, Array]:
    """Returns each time that a pass drove over one: its number, the place, and the heading."""
    at, step, offset = drives.went_by(Spots.of_points(drives.chart, shapes), _LONGEST_M)
    steps, is_over = drives.steps[step], np.zeros(len(at), bool)
    for number, (shape, own) in enumerate(zip(at.tolist(), steps, strict=True)):
        corners = (places(drives.chart, shapes[shape].points) - own["place"]) * own[
            "heading"
        ].conj()
        is_across = np.ptp(corners.imag) > np.ptp(corners.real) / 2
        is_over[number] = is_across and max(corners.imag.min(), -corners.imag.max()) < _CROSSED_M
    place = steps["place"] + offset.real * steps["heading"]
    return at[is_over], place[is_over], steps["heading"][is_over]


def _control(sign: Element) -> str | None:
    return SIGNALS if sign.kind == "traffic_light" else _CONTROLS.get(sign.label or "")


def _in_line(
    index: Any, place: Array, heading: Array, start: complex, ahead: complex, reach_m: float
) -> Array:
    """Returns those within reach that are for the same traffic."""
    near = np.array(index.query_ball_point((start.real, start.imag), reach_m), int)
    aside_m = np.abs(((place[near] - start) * ahead.conjugate()).imag)
    return np.sort(
        near[((heading[near] * ahead.conjugate()).real > SAME_WAY) & (aside_m < _ASIDE_M)]
    )
