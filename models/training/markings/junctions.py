"""Whole layouts: open roads, side roads, crossroads, roundabouts and gores."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ..augment import log_uniform, one_of
from .plan import Axis, Plan, Style, resampled
from .practice import Practice, some_practice
from .sections import Section, some_section
from .streets import END_M, Street
from .transverse import add_crosswalk, add_hatching, add_stop_line
from .wear import add_wear


def some_plan(rng: Generator) -> Plan:
    plan = Plan()
    layouts = (*[_open_road] * 8, *[_side_road] * 3, *[_crossroads] * 5, *[_roundabout] * 5)
    one_of(rng, (*layouts, _gore, _gore))(rng, plan, some_practice(rng))
    swerve_rad = rng.normal(0, 0.03 if rng.random() < 0.8 else 0.15)
    travel = plan.travel.branch(0, rng.normal(0, 0.4), swerve_rad)
    plan.travel = replace(travel, curvature=plan.travel.curvature)
    return plan


def _street(rng: Generator, plan: Plan, practice: Practice, section: Section) -> Street:
    """Returns one that runs through the origin, with the vehicle in one of its lanes."""
    bend = rng.normal(0, one_of(rng, (0.002, 0.002, 0.008, 0.02)))
    street = Street(rng, plan, practice, Axis(0, 0, float(np.clip(bend, -0.04, 0.04))), section)
    street.pave(-END_M)
    add_wear(street, -25)
    _drive(rng, street, rng.uniform(-12, 12))
    return street


def _drive(rng: Generator, street: Street, station_m: float) -> None:
    side = int(not street.section.lanes[0] or rng.random() < 0.6)
    offset_m = one_of(rng, street.section.middles_m(side))
    axis = street.axis.branch(station_m, offset_m, side * np.pi)
    street.plan.travel = replace(axis, curvature=street.axis.curvature * (1 - 2 * side))


def _open_road(rng: Generator, plan: Plan, practice: Practice) -> None:
    street = _street(rng, plan, practice, some_section(rng, one_way=rng.random() < 0.35))
    street.add_traffic(-30)
    if rng.random() < 0.8:
        street.mark(-30, 30)
        return
    skew, gap_m = rng.normal(0, 0.08), rng.uniform(0.5, 3)
    end_m = add_crosswalk(rng, plan, street.cut(0, skew), practice) + gap_m
    if rng.random() < 0.5:
        add_stop_line(rng, plan, street.cut(end_m, skew, inbound=True))
    street.mark(-30, -gap_m)
    street.mark(end_m, 30)


def _side_road(rng: Generator, plan: Plan, practice: Practice) -> None:
    """The main road's lines carry on past it."""
    main, side = _street(rng, plan, practice, some_section(rng)), int(rng.integers(2))
    turn_rad = (2 * side - 1) * (np.pi / 2 + rng.normal(0, 0.25))
    axis = main.axis.branch(0, main.section.edge_m(side), turn_rad)
    section = replace(some_section(rng), lanes=(1, 1), median_m=0)
    minor, plan.corner_m = Street(rng, plan, practice, axis, section), log_uniform(rng, 1.5, 9)
    minor.pave(-2)
    minor.mark(minor.add_mouth(rng.uniform(0.3, 2.5), rng.random() < 0.5) + 0.5, 30)
    main.mark(-30, 30, open_side=side)
    if main.section.is_marked and rng.random() < 0.6:
        border_m, mouth_m = main.section.borders_m(side)[-1], 4 + plan.corner_m / 2
        solid = Style(width_m=practice.width_m * rng.uniform(1, 2))
        dashed = replace(solid, strokes=((rng.uniform(1, 1.6), rng.uniform(1, 1.6)),))
        plan.add_line("lane_line", main.axis.course(-30, -mouth_m, border_m), solid)
        plan.add_line("lane_line", main.axis.course(mouth_m, 30, border_m), solid)
        if rng.random() < 0.6:
            plan.add_line("lane_line", main.axis.course(-mouth_m, mouth_m, border_m), dashed)
    if rng.random() < 0.3:
        _drive(rng, minor, rng.uniform(-2, 14))


def _crossroads(rng: Generator, plan: Plan, practice: Practice) -> None:
    """It has three arms or four, and their lines stop short of it."""
    sections, plan.corner_m = [some_section(rng), some_section(rng)], log_uniform(rng, 2, 11)
    skew_rad, missing = rng.normal(0, 0.22), one_of(rng, (None, None, 1, 2, 3))
    streets = []
    for arm in (arm for arm in range(4) if arm != missing):
        heading_rad = arm * np.pi / 2 + arm % 2 * skew_rad + rng.normal(0, 0.04)
        section, crossing = sections[arm % 2], sections[1 - arm % 2]
        streets.append(street := Street(rng, plan, practice, Axis(0, heading_rad), section))
        clear_m = max(-crossing.edge_m(0), crossing.edge_m(1))
        street.pave(-clear_m / 2)
        add_wear(street, 0)
        mouth_m = clear_m + plan.corner_m * rng.uniform(0.1, 0.7) + 4 * abs(skew_rad)
        start_m = street.add_mouth(mouth_m, rng.random() < 0.3)
        street.mark(start_m, END_M)
        street.add_traffic(start_m)
    if (choice := rng.random()) < 0.1:
        half_m = min(section.edge_m(1) for section in sections) * 0.8
        box = Axis(0, 0).band(-half_m, half_m, -half_m, half_m)
        plan.stroke(resampled(np.append(box, box[0])), Style(width_m=0.2, colour="yellow"))
        add_hatching(rng, plan, box, Axis(0, 0), "yellow", crossed=True)
    elif choice < 0.3:  # A line of short dashes guides turning traffic.
        radius_m, dash_m = rng.uniform(7, 12), rng.uniform(0.6, 1.5)
        guide = Axis(radius_m, np.pi, 1 / radius_m).course(0, radius_m * np.pi / 2, 0)
        plan.add_line("lane_line", guide, Style(((dash_m, dash_m * 1.3),), practice.width_m))
    _drive(rng, streets[0], rng.uniform(2, 24))
    if rng.random() < 0.2:
        turn_rad = rng.uniform(-1.1, 1.1)
        plan.travel = Axis(complex(*rng.normal(0, 3, 2)), np.pi + turn_rad, turn_rad / 15)


def _roundabout(rng: Generator, plan: Plan, practice: Practice) -> None:
    lanes, lane_m = one_of(rng, (1, 2, 2, 3)), rng.uniform(3.8, 5.2)
    inner_m = log_uniform(rng, 3 + 3 * lanes, 25)
    outer_m, plan.corner_m = inner_m + lanes * lane_m + rng.uniform(0, 1.5), rng.uniform(3, 12)
    # The ring's centre lies behind the origin, so that the first arm starts there.
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 80))
    plan.carriageways.append(outer_m * (ring - 1))
    plan.islands.append(inner_m * ring - outer_m)
    for radius_m in inner_m + 0.4 + lane_m * np.arange(rng.random() < 0.6, lanes):
        dash_m = rng.uniform(1, 3)
        dashes = (dash_m, dash_m * rng.uniform(0.7, 2.6)) if radius_m > inner_m + 1 else None
        course = resampled(radius_m * -ring - outer_m)
        plan.add_line("lane_line", course, Style((dashes,), practice.width_m))
    streets = []
    for angle_rad in (0, rng.uniform(1.3, 2), -rng.uniform(1.3, 2)):
        place = outer_m * (np.exp(1j * angle_rad) - 1)
        axis = Axis(place, angle_rad + rng.uniform(-0.7, 0.7))
        counts = one_of(rng, ((1, 1), (1, lanes), (0, lanes)))
        section = replace(some_section(rng), lanes=counts, margins_m=(0.4, 0.4), is_marked=True)
        section = replace(
            section, margins=("gutter", "gutter"), median_m=section.median_m * counts[0]
        )
        streets.append(street := Street(rng, plan, practice, axis, section))
        street.pave(-min(outer_m, 9))
        street.mark(_add_entry(street, outer_m), END_M)
    add_wear(streets[0], -5)
    _drive(rng, streets[0], rng.uniform(-6, 16))
    if rng.random() < 0.4:
        radius_m, angle_rad = rng.uniform(inner_m + 1.5, outer_m - 1.5), rng.uniform(-2, 2)
        place = radius_m * np.exp(1j * angle_rad) - outer_m
        plan.travel = Axis(place, angle_rad + np.pi / 2, rng.uniform(0, 1) / max(radius_m, 12))


def _add_entry(street: Street, outer_m: float) -> float:
    """Lays the give-way line along the ring, and returns where the lane lines begin."""
    rng, borders_m = street.rng, street.section.borders_m(1)
    cut = street.axis.at(
        np.arange(-12, 8, 0.1)[:, None], np.linspace(borders_m[0], borders_m[-1], 8)
    )
    nearest = np.abs(np.abs(cut + outer_m) - outer_m - 0.3).argmin(axis=0)
    course = resampled(cut[nearest, np.arange(8)])
    room_m = street.give_way(course)
    start_m = max(float(nearest.max() / 10 - 11.5), -3)
    if rng.random() < 0.55:
        return start_m
    crossing_m = start_m + max(rng.uniform(2, 8), room_m)
    street.mark(start_m, crossing_m - 0.5)
    return (
        crossing_m + add_crosswalk(rng, street.plan, street.cut(crossing_m, 0), street.practice) + 1
    )


def _gore(rng: Generator, plan: Plan, practice: Practice) -> None:
    """A slip road leaves or joins. Its line splits in two at the gore's tip."""
    section = some_section(rng, one_way=True)
    main = _street(rng, plan, practice, section)
    main.mark(-30, 30, open_side=1)
    border_m, tip_m = section.borders_m(1)[-1], rng.uniform(-25, 5)
    stations_m, spread = np.linspace(-END_M, END_M, 85), rng.uniform(0.05, 0.25)
    beyond_m = np.maximum(stations_m - tip_m, 0)
    inner_m = border_m + spread * beyond_m * (1 + beyond_m / 80)
    near, far, kerb, straight = (
        main.axis.at(stations_m, offsets_m)
        for offsets_m in (
            inner_m,
            inner_m + section.lane_m,
            inner_m + section.lane_m + 0.6,
            border_m,
        )
    )
    plan.carriageways.append(np.concatenate([straight - 0.1j, kerb[::-1]]))
    tip, solid = int(np.argmax(beyond_m > 0)) - 1, Style(width_m=rng.uniform(0.12, 0.3))
    plan.add_line("lane_line", resampled(straight[: tip + 1]), practice.lane(rng), rng.random())
    for course in (straight[tip:], near[tip:], far):
        plan.add_line("lane_line", resampled(course), solid)
    nose = int(np.searchsorted(inner_m[:-3], border_m + rng.uniform(2.5, 5)))
    if rng.random() < 0.75:
        outline = np.concatenate([straight[tip:nose], near[tip:nose][::-1]])
        add_hatching(rng, plan, outline, main.axis.branch(tip_m, border_m, spread / 2), "white")
    sides = main.axis.at(stations_m, border_m + 0.5), main.axis.at(stations_m, inner_m - 0.5)
    plan.islands.append(np.concatenate([sides[0][nose:], sides[1][nose:][::-1]]))
    if rng.random() < 0.5:
        plan.travel = replace(plan.travel.branch(0, 0, np.pi), curvature=-plan.travel.curvature)
