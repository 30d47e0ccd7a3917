"""The speed limit along each pass. It runs from its sign to whatever may have ended it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..catalogue.measures import labelled_value
from ..catalogue.regions import speed_unit
from ..types import Array, Element
from .contest import contested
from .drives import Drives, Spots
from .referencing import Referencer

_LIMIT = re.compile(r"regulatory--(maximum-speed-limit-\d+|speed-limit-zone)")
# Each of these ends a limit, or brings one that it doesn't state.
_ENDS = re.compile(
    r"end-of-(prohibition|school-zone)|built-up-area|living-street|priority-zone|motorway$"
    r"|limited-access-road|^(?!warning|complementary)(?!.*(truck|night|school)).*speed-limit"
)
_SAME_POST_M = 2.0
_AT_CHANGE_M = 12.0  # A sign this near before a street changes its name is for the new one.
_SURE_M = 15.0
_REACH_M = 25.0
_TURN_STEPS = 3  # to each side
_TURNED = 0.57  # It is the cosine of 55 degrees.
_FORKED = 0.9
_CARRIES_ON_M = 25.0  # A line that is left this far from its end goes on without the pass.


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
        """Takes all signs that aren't rejected.

        One that is doubted, or that may be for other traffic, sets no limit. It ends any other.
        """
        has_plate = {one.plate_of for one in signs}
        own = list(filter(_bears_on_limit, signs))
        stated = [None if one.id in has_plate else _stated(one, region) for one in own]
        spots = Spots.of_points(drives.chart, own)
        is_sure = np.array([one.is_trusted for one in own], bool) & (spots.heading != 0)
        at, step, offset = drives.went_by(spots, _REACH_M)
        if referencer:
            is_sure &= ~contested(referencer, spots)
            fits = _is_on_its_road(referencer, referencer.locate(spots)["line"][at], step)
            at, step, offset = at[fits], step[fits], offset[fits]
        ends_m = _breaks_m(drives, referencer).tolist()
        ends_m += [drives.travelled_m[leg.start] - 2 * _REACH_M for leg in drives.legs]
        events: list[tuple[float, Limit | None, bool]] = [(end_m, None, True) for end_m in ends_m]
        # Of a limit and a town's sign on one post, the limit holds.
        leads_m = np.array([_SAME_POST_M * (not _LIMIT.match(one.label or "")) for one in own])
        passed_m = (drives.travelled_m[step] + offset.real - leads_m[at]).tolist()
        sets = (is_sure[at] & (np.abs(offset.imag) < _SURE_M)).tolist()
        events += zip(passed_m, [stated[number] for number in at], sets, strict=True)
        events.sort(key=lambda event: event[0])
        self._from_m, self._limits = np.array([event[0] for event in events]), list[Limit | None]()
        for _, limit, is_set in events:
            self._limits.append(limit if is_set or limit == self._limits[-1] else None)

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


def _breaks_m(drives: Drives, referencer: Referencer | None) -> Array:
    """Returns where a pass could have missed a sign, turned round, or went into another road."""
    steps, numbers = drives.steps, np.arange(len(drives.steps))
    before, after = (np.clip(numbers + n, 0, len(numbers) - 1) for n in (-_TURN_STEPS, _TURN_STEPS))
    straight = (steps["heading"][before] * steps["heading"][after].conj()).real
    straight[steps["leg"][before] != steps["leg"][after]] = 1
    if not referencer:
        return np.asarray(drives.travelled_m[(straight < _TURNED) | steps["is_blind"]])
    network, now, was = referencer.network, referencer.match, np.roll(referencer.match, 1)
    is_on = (now["line"] >= 0) & (was["line"] >= 0)
    is_other = ~is_on | (straight < np.where(network.label[now["line"]], _TURNED, _FORKED))
    for kind in (network.label, network.grade):
        is_other |= kind[now["line"]] != kind[was["line"]]
    end_m = np.where(was["sense"] > 0, network.last_m[was["line"]], network.first_m[was["line"]])
    is_other |= np.abs(end_m - was["chain_m"]) > _CARRIES_ON_M
    is_round = np.where(is_on, now["sense"] != was["sense"], straight < _TURNED)
    has_left = np.where(now["line"] == was["line"], is_round, is_other)
    has_left &= np.diff(steps["leg"], prepend=-1) == 0
    left_m = drives.travelled_m - _AT_CHANGE_M * (straight > _FORKED)
    return np.append(left_m[has_left], drives.travelled_m[steps["is_blind"]])
