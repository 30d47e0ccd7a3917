"""The speed limit along each pass. It runs from its sign to whatever may have ended it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..catalogue.measures import labelled_value
from ..catalogue.regions import speed_unit
from ..types import Array, Element, Review
from .drives import Drives, Spots
from .referencing import Referencer

_LIMIT = re.compile(r"regulatory--(maximum-speed-limit-\d+|speed-limit-zone)")
# Each of these ends a limit, or brings one that it doesn't state.
_ENDS = re.compile(
    r"end-of-(maximum-speed-limit|prohibition|speed-limit-zone)|built-up-area|living-street"
    r"|motorway$|limited-access-road|dual-speed-limits|general-speed-limit"
)
_REACH_M = 15.0
_TURN_STEPS = 3  # to each side
_TURNED = 0.57  # It is the cosine of 55 degrees.


class Limit(NamedTuple):
    value: float
    unit: str | None


class Limits:
    def __init__(
        self,
        drives: Drives,
        signs: Sequence[Element],
        referencer: Referencer | None,
        region: str | None,
    ) -> None:
        """Takes all signs that aren't rejected. A doubted one sets no limit, but may end one."""
        has_plate = {one.plate_of for one in signs}
        own = [one for one in signs if one.facing_deg is not None and _bears_on_limit(one)]
        spots = Spots.of_points(drives.chart, own)
        at, step, offset = drives.passings(spots.place, spots.heading, _REACH_M)
        if referencer:
            fits = _is_on_its_road(referencer, referencer.locate(spots)["line"][at], step)
            at, step, offset = at[fits], step[fits], offset[fits]
        events: list[tuple[float, Element | None]] = [
            (from_m, None) for from_m in drives.travelled_m[_breaks(drives, referencer)].tolist()
        ]
        events += [(drives.travelled_m[leg.start] - 2 * _REACH_M, None) for leg in drives.legs]
        passed_m = (drives.travelled_m[step] + offset.real).tolist()
        events += [(from_m, own[number]) for from_m, number in zip(passed_m, at, strict=True)]
        events.sort(key=lambda event: event[0])
        self._from_m = np.array([from_m for from_m, _ in events])
        self._limits: list[Limit | None] = []
        for _, sign in events:
            limit = _stated(sign, region) if sign and sign.id not in has_plate else None
            is_doubted = sign and sign.review is Review.DOUBTED
            self._limits.append(None if is_doubted and limit != self._limits[-1] else limit)

    def at(self, travelled_m: Array) -> list[Limit | None]:
        events = np.searchsorted(self._from_m, travelled_m, "right") - 1
        return [self._limits[event] for event in events.tolist()]


def _bears_on_limit(sign: Element) -> bool:
    label = sign.label or ""
    is_unread = sign.category == "regulatory" and bool(re.search(r"\d", sign.text or ""))
    return bool(_LIMIT.match(label) or _ENDS.search(label) or is_unread)


def _stated(sign: Element, region: str | None) -> Limit | None:
    value = labelled_value(sign.label) or sign.value
    if not (value and _LIMIT.match(sign.label or "")):
        return None
    return Limit(value, sign.unit or speed_unit(f"speed-limit-{value:.0f}", sign.region or region))


def _is_on_its_road(referencer: Referencer, line: Array, step: Array) -> Array:
    """A sign between two roads is for the one that it was seen from."""
    around = np.clip(step[:, None] + np.arange(-2, 3), 0, len(referencer.match) - 1)
    return np.asarray((referencer.match["line"][around] == line[:, None]).any(axis=1))


def _breaks(drives: Drives, referencer: Referencer | None) -> Array:
    """Says where a pass could have missed a sign, or turned into another road."""
    heading, numbers = drives.steps["heading"], np.arange(len(drives.steps))
    before, after = (np.clip(numbers + n, 0, len(numbers) - 1) for n in (-_TURN_STEPS, _TURN_STEPS))
    is_turning = (heading[before] * heading[after].conj()).real < _TURNED
    is_turning &= drives.steps["leg"][before] == drives.steps["leg"][after]
    if referencer:
        line = referencer.match["line"]
        label = np.where(line < 0, -1, referencer.network.label[line])
        is_new = (np.diff(line, prepend=line[:1]) != 0) & (
            np.diff(drives.steps["leg"], prepend=-1) == 0
        )
        is_turning = is_new & (is_turning | (label != np.roll(label, 1)))
    return np.asarray(is_turning | ~drives.is_seeing)
