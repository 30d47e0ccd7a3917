"""Paint across a road: crosswalks, stop lines, give-way lines and hatching."""

from dataclasses import dataclass

import numpy as np
import shapely
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from .plan import Area, Axis, Colour, Line, Paint, Plan, Stain, Style, places_of, polygon, resampled
from .practice import Practice


@dataclass(frozen=True)
class Cut:
    """A cut across a road, between two offsets. Its station grows by `skew` with the offset."""

    axis: Axis
    station_m: float
    right_m: float
    left_m: float
    skew: float = 0.0

    def at(self, along_m: Picture | float, offsets_m: Picture) -> Picture:
        return self.axis.at(self.station_m + along_m + self.skew * offsets_m, offsets_m)

    def course(self, along_m: float = 0.0) -> Picture:
        return resampled(self.at(along_m, np.linspace(self.right_m, self.left_m, 6)))

    def box(self, depth_m: float, right_m: float, left_m: float) -> Picture:
        return self.at(np.array([0, depth_m, depth_m, 0]), np.repeat([right_m, left_m], 2))


def add_crosswalk(rng: Generator, plan: Plan, cut: Cut, practice: Practice) -> float:
    """Returns its depth along the road."""
    pattern, depth_m = one_of(rng, practice.crosswalks), log_uniform(rng, 2.2, 6)
    colour: Colour = "yellow" if rng.random() < 0.12 else "white"
    if pattern in ("two-bar", "dashed"):
        depth_m = min(depth_m, rng.uniform(3, 4.5))
    outline = cut.box(depth_m, cut.right_m, cut.left_m)
    if rng.random() < 0.12:
        plan.stains.append(Stain(outline, one_of(rng, ((0.8, 0.8, 1.4), (0.75, 0.75, 0.75)))))
    if pattern in ("zebra", "ladder", "paired"):
        stripe_m = rng.uniform(0.3, 0.65)
        period_m = stripe_m * rng.uniform(1.8, 2.4 if rng.random() < 0.8 else 3.5)
        parts = [(0.0, stripe_m)]
        if pattern == "paired":
            parts = [(0, 0.33 * stripe_m), (0.72 * stripe_m, 1.05 * stripe_m)]
        starts_m = np.arange(cut.right_m + 0.1, cut.left_m - stripe_m, period_m)
        stripes = [
            cut.box(depth_m, at + start, at + end) for at in starts_m for start, end in parts
        ]
        plan.paint.append(Paint(stripes, colour))
    if pattern != "zebra" and pattern != "paired":
        dashes = (rng.uniform(0.2, 0.6), rng.uniform(0.2, 0.5)) if pattern == "dashed" else None
        style = Style((dashes,), log_uniform(rng, 0.12, 0.4), colour)
        for along_m in (0, depth_m):
            plan.stroke(cut.course(along_m), style)
    plan.areas.append(Area("crosswalk", outline))
    return depth_m


def add_stop_line(rng: Generator, plan: Plan, cut: Cut) -> None:
    plan.add_line("stop_line", cut.course(), Style(width_m=log_uniform(rng, 0.25, 0.9)))


def add_give_way_line(rng: Generator, plan: Plan, course: Picture, practice: Practice) -> None:
    """Traffic comes from the right of the course."""
    pattern = one_of(rng, practice.give_ways)
    if pattern == "teeth":
        step = int(rng.integers(6, 11))
        starts, ends = course[:-step:step], course[step - 2 : -2 : step]
        back = -1j * (ends - starts) / np.abs(ends - starts) * rng.uniform(0.5, 0.9)
        teeth = np.column_stack([starts, ends, (starts + ends) / 2 + back]) - back[:, None] / 2
        plan.paint.append(Paint(list(teeth)))
        plan.lines.append(Line("give_way_line", course))
    elif pattern == "double":
        plan.add_line("give_way_line", course, Style(((0.6, 0.3),) * 2, 0.2, "white", 0.3))
    else:
        dashes = rng.uniform(0.45, 1.2), rng.uniform(0.25, 0.9)
        plan.add_line("give_way_line", course, Style((dashes,), rng.uniform(0.28, 0.55)))


def add_hatching(
    rng: Generator, plan: Plan, outline: Picture, axis: Axis, colour: Colour, crossed: bool = False
) -> None:
    """Fills an outline with stripes or chevrons that slant from the axis."""
    area, slant = polygon(outline), rng.uniform(0.5, 1.8) * rng.choice([-1, 1])
    stripe_m = log_uniform(rng, 0.12, 0.25 if crossed else 0.9)
    period_m = stripe_m + log_uniform(rng, 0.8, 3.5)
    offsets_m = np.array([-9, 0, 9, 9, 0, -9.0])
    shifts_m = [slant * (np.abs(offsets_m) if rng.random() < 0.35 else offsets_m)]
    if crossed:
        shifts_m, period_m = [offsets_m, -offsets_m], rng.uniform(1.5, 3)
    stations_m = np.arange(-45, 50, period_m)[:, None] + np.repeat([0, stripe_m], 3)
    for shift_m in shifts_m:
        corners = axis.at(stations_m + shift_m, offsets_m)
        stripes = shapely.make_valid(shapely.polygons(np.stack([corners.real, corners.imag], -1)))
        parts = shapely.get_parts(shapely.intersection(stripes, area))
        plan.paint.append(Paint([places_of(part) for part in parts if part.area], colour))
    plan.areas.append(Area("hatching", outline))
