"""One street, and what is painted and parked along it.

Traffic keeps right, so lanes to the left of the axis run towards its origin. Samples are mirrored.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from .plan import Axis, Plan, Stain, Style, places_of, polygon, resampled
from .practice import Practice
from .sections import Section
from .symbols import add_arrow, add_give_way_triangle, add_road_text
from .transverse import Cut, add_crosswalk, add_give_way_line, add_hatching, add_stop_line

END_M = 42.0  # No patch shows a street further from its origin than this.
_NARROWEST_MARGIN_M = 0.38  # A line any nearer to the road's end can't be told from a kerb.
_SURFACINGS = ((0.8, 0.8, 1.45), (0.9, 1.3, 0.8), (1.35, 1.1, 0.8), (1.2, 1.2, 1.2))


@dataclass
class Street:
    rng: Generator
    plan: Plan
    practice: Practice
    axis: Axis
    section: Section

    def pave(self, from_m: float) -> None:
        edges_m = self.section.edge_m(0), self.section.edge_m(1)
        self.plan.carriageways.append(self.axis.band(from_m, END_M, *edges_m))

    def cut(self, station_m: float, skew: float, inbound: bool = False) -> Cut:
        section = self.section
        right_m = section.borders_m(1)[0] if inbound else section.edge_m(0) + 0.1
        left_m = section.borders_m(1)[-1] if inbound else section.edge_m(1) - 0.1
        return Cut(self.axis, station_m, right_m, left_m, skew)

    def add_mouth(self, station_m: float, gives_way: bool) -> float:
        """Paints what meets traffic at a junction, and returns where the lane lines begin."""
        rng, plan = self.rng, self.plan
        skew = rng.normal(0, 0.04)
        if rng.random() < (0.5 if gives_way else 0.2):
            skew = rng.uniform(-1, 1) * (1.3 if gives_way else 0.5)
        slack_m = abs(skew) * self.section.edge_m(1)
        room_m = 0.0
        if gives_way:
            course = self.cut(station_m, skew, inbound=True).course()
            room_m = self.give_way(course)
            station_m += slack_m * 0.5
        if rng.random() < (0.2 if gives_way else 0.55):
            station_m += slack_m + room_m + gives_way * rng.uniform(1.5, 4)
            station_m += add_crosswalk(
                rng, plan, self.cut(station_m, np.clip(skew, -0.5, 0.5)), self.practice
            )
            station_m += rng.uniform(0.8, 3)
        if not gives_way and rng.random() < (0.8 if self.section.is_marked else 0.2):
            add_stop_line(rng, plan, self.cut(station_m, skew, inbound=True))
        return station_m

    def give_way(self, course: Picture) -> float:
        """Paints a line across the inbound lanes, and often triangles, whose room it returns."""
        add_give_way_line(self.rng, self.plan, course, self.practice)
        if self.rng.random() < 0.5:
            lanes, back_m = self.section.lanes[1], self.rng.uniform(5.5, 7.5)
            middles = course[((np.arange(lanes) + 0.5) / lanes * len(course)).astype(int)]
            for middle in middles:
                axis = Axis(middle, self.axis.heading_rad).branch(back_m, 0, np.pi)
                add_give_way_triangle(self.rng, self.plan, axis, self.practice)
            return back_m
        return 0.0

    def mark(self, from_m: float, to_m: float, open_side: int | None = None) -> None:
        """Paints the lines and the lanes between two stations, but for one side's margin."""
        rng, section = self.rng, self.section
        if to_m - from_m < 3:
            return
        for side in (0, 1):
            if side != open_side:
                self._add_margin(side, from_m, to_m)
        if not section.is_marked:
            return
        if section.median_m:
            self._add_median(from_m, to_m)
        elif section.lanes[0] and rng.random() < 0.92:
            self._add_line(from_m, to_m, 0, self.practice.centre(rng), self.practice.centre(rng))
        usual = self.practice.lane(rng)
        for offset_m in (*section.borders_m(0)[1:-1], *section.borders_m(1)[1:-1]):
            style = usual if rng.random() < 0.75 else self.practice.lane(rng)
            self._add_line(from_m, to_m, offset_m, style, replace(style, strokes=(None,)))
        for side in (0, 1):
            self._add_symbols(side, from_m, to_m)

    def add_traffic(self, from_m: float) -> None:
        rng, section = self.rng, self.section
        for offset_m in (*section.middles_m(0), *section.middles_m(1)):
            if rng.random() < 0.07:
                self.plan.vehicles.append(self.axis.branch(from_m + rng.uniform(0, 40), offset_m))
        for side in (side for side in (0, 1) if section.margins[side] == "parking"):
            offset_m = section.edge_m(side) - (2 * side - 1) * rng.uniform(0, 1.1)
            stations_m = np.arange(
                from_m + rng.uniform(3, 8), END_M, one_of(rng, (2.8, 5, 5.5, 6.5))
            )
            for station_m in stations_m[rng.random(len(stations_m)) < rng.random()]:
                self.plan.vehicles.append(self.axis.branch(station_m, offset_m))

    def _add_line(
        self, from_m: float, to_m: float, offset_m: float, style: Style, first: Style | None = None
    ) -> None:
        """It may begin in another style, or begin or end part of the way."""
        rng, change_m = self.rng, self.rng.uniform(from_m, to_m)
        parts = [(from_m, to_m, style)]
        if (choice := rng.random()) < 0.3 and first:
            parts = [(from_m, change_m, first), (change_m, to_m, style)]
        elif choice > 0.92:
            parts = [one_of(rng, ((from_m, change_m, style), (change_m, to_m, style)))]
        for start_m, end_m, own in (part for part in parts if part[1] - part[0] > 3):
            course = self.axis.course(start_m, end_m, offset_m)
            self.plan.add_line("lane_line", course, own)
            if rng.random() < (0.35 if own.strokes[0] and own.strokes[0][1] > 7 else 0.1):
                # Raised markers stand in the gaps, or beside a solid line.
                beside_m = 0.0 if own.strokes[0] else 0.2
                markers = Style(((0.13, rng.uniform(1, 7)),), 0.12, own.colour)
                self.plan.stroke(self.axis.course(start_m, end_m, offset_m + beside_m), markers)

    def _add_margin(self, side: int, from_m: float, to_m: float) -> None:
        rng, section = self.rng, self.section
        kind, border_m = section.margins[side], section.borders_m(side)[-1]
        if kind == "parking":
            if rng.random() < 0.35:
                self._add_bays(from_m + 4, to_m, border_m, section.edge_m(side))
            elif rng.random() < 0.45:
                self._add_channel(from_m, to_m, border_m)
            if rng.random() < 0.15:
                self._add_zigzag(rng.uniform(from_m, to_m), border_m, section.edge_m(side))
        elif (
            section.is_marked
            and section.margins_m[side] > _NARROWEST_MARGIN_M
            and rng.random() < 0.9
        ):
            self._add_line(from_m, to_m, border_m, self.practice.edge(rng))
        if kind in ("cycle", "parking", "shoulder") and rng.random() < 0.35:
            outline = self.axis.band(from_m, to_m, border_m, section.edge_m(side))
            plain = (log_uniform(rng, 0.7, 1.4),) * 3
            self.plan.stains.append(Stain(outline, one_of(rng, (*_SURFACINGS, *[plain] * 4))))

    def _add_bays(self, from_m: float, to_m: float, border_m: float, edge_m: float) -> None:
        """A parking bay's outline is paint, and is no lane line."""
        rng = self.rng
        colour = one_of(rng, self.practice.edge_colours)
        style, stations_m = Style(width_m=0.1, colour=colour), np.arange(from_m, to_m, 5.5)
        for station_m in stations_m:
            self.plan.stroke(Cut(self.axis, station_m, border_m, edge_m).course(), style)
            self.plan.stroke(self.axis.course(station_m - 0.4, station_m + 0.4, border_m), style)
        if len(stations_m) > 1 and rng.random() < 0.6:
            dashes = (0.6, 0.6) if rng.random() < 0.4 else None
            course = self.axis.course(from_m, stations_m[-1], border_m)
            self.plan.stroke(course, replace(style, strokes=(dashes,)))

    def _add_channel(self, from_m: float, to_m: float, border_m: float) -> None:
        """A row of pale setts drains the road. It is wider and duller than paint, with joints."""
        rng, stains = self.rng, self.plan.stains
        width_m, dirt = rng.uniform(0.2, 0.55), (rng.uniform(0.6, 0.95),) * 3
        outline = self.axis.band(from_m, to_m, border_m, border_m + width_m)
        stains.append(Stain(outline, (rng.uniform(1.08, 1.5),) * 3))
        stains.append(Stain(outline, dirt, 0.05))

    def _add_zigzag(self, from_m: float, border_m: float, edge_m: float) -> None:
        """It forbids parking, and is no lane line."""
        rng = self.rng
        count = int(rng.integers(4, 12))
        stations_m = from_m + np.arange(count) * rng.uniform(0.8, 1.6)
        offsets_m = np.resize([edge_m, edge_m + (border_m - edge_m) * rng.uniform(0.5, 1)], count)
        style = Style(width_m=self.practice.width_m, colour=one_of(rng, self.practice.edge_colours))
        for ends in pairwise(self.axis.at(stations_m, offsets_m)):
            self.plan.stroke(resampled(np.array(ends)), style)

    def _add_median(self, from_m: float, to_m: float) -> None:
        rng, half_m = self.rng, self.section.median_m / 2
        style = Style(
            width_m=self.practice.width_m, colour=one_of(rng, self.practice.centre_colours)
        )
        is_island = rng.random() < 0.5
        if not is_island or rng.random() < 0.4:
            for offset_m in (-half_m, half_m):
                self.plan.add_line("lane_line", self.axis.course(from_m, to_m, offset_m), style)
        if is_island:
            core = polygon(self.axis.band(from_m + half_m, to_m - half_m / 2, -0.01, 0.01))
            self.plan.islands.append(places_of(core.buffer(max(half_m - 0.3, 0.2), quad_segs=3)))
        elif rng.random() < 0.8:
            outline = self.axis.band(from_m, to_m, -half_m, half_m)
            add_hatching(rng, self.plan, outline, self.axis, style.colour)

    def _add_symbols(self, side: int, from_m: float, to_m: float) -> None:
        rng = self.rng
        station_m = from_m + rng.uniform(1, 10)
        while station_m < to_m - 7:
            choice, length_m = rng.random(), log_uniform(rng, 2.4, 7)
            for offset_m in self.section.middles_m(side):
                turn_rad = side * np.pi + rng.normal(0, 0.02)
                axis = self.axis.branch(
                    station_m + side * 7, offset_m + rng.normal(0, 0.2), turn_rad
                )
                if choice < 0.36 and rng.random() < 0.85:
                    add_arrow(rng, self.plan, axis, length_m)
                elif 0.36 < choice < 0.5 and rng.random() < 0.7:
                    add_road_text(rng, self.plan, axis, self.practice)
            station_m += rng.uniform(8, 22)
