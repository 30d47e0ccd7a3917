"""All that a merged map says along its passes: lanes, limits and approaches."""

from functools import cached_property

import numpy as np

from ..catalogue.regions import follows_mutcd
from ..store.survey import Survey
from ..types import REVIEWED, Doubt, Element, Review, Shape
from .approaches import Approach, approaches_of
from .chart import Chart
from .contest import contested
from .drives import Drives, Spots
from .lanes.bounds import KINDS, bounds_of, track_shifts_m
from .lanes.counts import Count, counts_of
from .lanes.directions import Directions
from .lanes.sections import kerb_side_by_edges, sections_of
from .limits import Limits
from .network import Network
from .referencing import Referencer, kerb_side_of


class DrivenRoads:
    """`signs`, `lines` and `areas` are those that are trusted, and have a position."""

    def __init__(self, merged: Survey, network: Network | None, region: str | None) -> None:
        standing = [
            one
            for one in merged.layers.all(REVIEWED)
            if one.lon_lat is not None and one.review is not Review.REJECTED
        ]
        self.signs, self.lines, self.areas = (
            [one for one in standing if one.layer == layer and one.is_trusted] for layer in REVIEWED
        )
        paths = list(merged.layers.all(["tracks", "gaps"]))
        somewhere = np.vstack([one.points for one in paths] or [np.zeros((1, 2))])
        self.drives = drives = Drives(network.chart if network else Chart(somewhere), paths)
        along = [one for one in self.lines if one.kind in KINDS and one.shape is Shape.LINE]
        drives.shift(track_shifts_m(drives, along, merged.estimates.line_members()))
        bounds, kerb_side = bounds_of(drives, along), kerb_side_of(merged, drives, region)
        self.referencer = Referencer(network, drives, kerb_side) if network else None
        self.kerb_side = kerb_side or kerb_side_by_edges(bounds)
        self.sections = sections_of(drives, bounds, self.areas, self.kerb_side)
        regions = {one.region or region for one in merged.passes.all() if one.gps}
        self._find_directions(all(map(follows_mutcd, regions)))
        signs = [one for one in standing if one.kind == "sign" and _may_stand(one)]
        self.limits = Limits(drives, signs, self.referencer, region)

    @cached_property
    def counts(self) -> list[Count]:
        is_one_way = np.zeros(len(self.sections), bool)
        if referencer := self.referencer:
            line, sense = referencer.match["line"], referencer.match["sense"]
            is_one_way = (line >= 0) & (referencer.network.one_way[line] == sense)
        return counts_of(self.drives, self.sections, is_one_way.tolist(), self.kerb_side)

    @cached_property
    def approaches(self) -> list[Approach]:
        return approaches_of(self.drives, self.own_signs, self.lines)

    @cached_property
    def own_signs(self) -> list[Element]:
        """Returns all lights, and the signs that can't be for another road than the one driven."""
        if not self.referencer:
            return self.signs
        may_be_others = contested(self.referencer, Spots.of_points(self.drives.chart, self.signs))
        pairs = zip(self.signs, may_be_others.tolist(), strict=True)
        return [one for one, is_contested in pairs if one.kind != "sign" or not is_contested]

    def _find_directions(self, is_mutcd: bool) -> None:
        directions = Directions(self.drives, self.sections, is_mutcd)
        directions.take_passes()
        directions.take_arrows(self.areas)
        directions.take_stop_lines(self.lines)
        directions.take_paint()
        if self.referencer:
            directions.take_roads(self.referencer, self.kerb_side)
        directions.decide()


def _may_stand(sign: Element) -> bool:
    return sign.is_trusted or sign.doubt not in (Doubt.GONE, Doubt.REJECTED_BEFORE)
