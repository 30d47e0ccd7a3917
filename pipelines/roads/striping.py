"""Totals of paint, by road, type and colour."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..sources.tables.centrelines import Road
from ..types import Element, Shape
from .drives import Spots
from .referencing import Referencer

WORN = 0.5


class Paint(NamedTuple):
    kind: str
    style: str | None
    double: str | None
    colour: str | None


@dataclass
class Total:
    elements: set[str] = field(default_factory=set)
    length_m: float = 0.0
    area_m2: float = 0.0
    measured_m: float = 0.0  # whose wear is known
    worn_m: float = 0.0
    wear_m: float = 0.0  # It is the sum of each length times its wear.

    @property
    def wear(self) -> float | None:
        return self.wear_m / self.measured_m if self.measured_m else None

    def add(self, element: Element, share: float) -> None:
        length_m = share * (element.length_m or 0)
        self.elements.add(element.id)
        self.length_m += length_m
        self.area_m2 += share * (element.area_m2 or 0)
        if element.wear is not None:
            self.measured_m += length_m
            self.wear_m += length_m * element.wear
            self.worn_m += length_m * (element.wear >= WORN)


Striping = dict[Road | None, dict[Paint, Total]]  # What is off the network is under None.


def striping_of(referencer: Referencer, markings: Sequence[Element]) -> Striping:
    """A line is shared among the roads that it runs along. A road's edge is no paint."""
    painted, chart = [one for one in markings if one.kind != "road_edge"], referencer.network.chart
    whole = [one for one in painted if one.shape is not Shape.LINE]
    lines = [one for one in painted if one.shape is Shape.LINE]
    samples, number = Spots.of_lines(chart, lines)
    is_end = (np.diff(number, prepend=-1) != 0) | (np.diff(number, append=-1) != 0)
    shares = np.where(is_end, 0.5, 1) / (np.bincount(number)[number] - 1)
    parts = [(one, 1.0) for one in whole]
    parts += [
        (lines[at], share) for at, share in zip(number.tolist(), shares.tolist(), strict=True)
    ]
    on = np.concatenate(
        [referencer.locate(own)["line"] for own in (Spots.of_points(chart, whole), samples)]
    )
    totals: Striping = defaultdict(lambda: defaultdict(Total))
    for at in np.argsort(np.where(on < 0, np.inf, on), kind="stable").tolist():
        one, share = parts[at]
        road = referencer.network.road_of(on[at]) if on[at] >= 0 else None
        double = one.double and "_".join(sorted(one.double.split("_"), reverse=True))
        totals[road][Paint(one.kind, one.style, double, one.colour)].add(one, share)
    return dict(totals)
