"""Arrows, words and symbols in a lane. Each is drawn on an axis that points the way of traffic."""

import cv2
import numpy as np
import shapely
from numpy.random import Generator

from ..augment import Picture, log_uniform, one_of
from .plan import Area, Axis, Colour, Paint, Plan, Style, places_of, resampled
from .practice import Practice

_TURNS = (
    *[("through",)] * 4,
    *[("left",), ("right",), ("left", "through"), ("through", "right")] * 3,
    ("left", "right"),
    ("left", "through", "right"),
    ("reverse",),
    ("merge_to_left",),
    ("merge_to_right",),
)


def add_arrow(rng: Generator, plan: Plan, axis: Axis, length_m: float) -> None:
    turns, stem_m = one_of(rng, _TURNS), log_uniform(rng, 0.11, 0.28)
    head_m = length_m * rng.uniform(0.26, 0.48)
    half_m = max(rng.uniform(0.22, 0.45), 1.4 * stem_m)
    # A driver sees the road foreshortened, so a stroke is drawn thicker the more it runs across.
    stretch, shapes = np.array([log_uniform(rng, 1, 4.5), 1]), []
    for turn in turns:
        if turn == "through":
            stem = np.array([0, length_m - head_m + 0.1], complex)
            head = length_m + np.array([0, -head_m + 1j * half_m, -head_m - 1j * half_m])
        else:
            share = rng.uniform(0.48, 0.75) if "through" in turns else 1
            stem, head = _bent(rng, turn, length_m * share, half_m)
        squat = shapely.transform(_line(stem), lambda points: points / stretch)
        stroke = squat.buffer(stem_m / 2, cap_style="flat")
        shapes += [
            shapely.transform(stroke, lambda points: points * stretch),
            _line(head).convex_hull,
        ]
    arrow = shapely.union_all(shapes)
    outlines = [_placed(axis, places_of(part.exterior)) for part in shapely.get_parts(arrow)]
    plan.paint.append(Paint(outlines))
    outline = _placed(axis, places_of(arrow.convex_hull.buffer(0.2, quad_segs=1)))
    plan.areas.append(Area("arrow", outline, turns, axis.heading_rad))


def add_road_text(rng: Generator, plan: Plan, axis: Axis, practice: Practice) -> None:
    """Paints a word, a give-way triangle, a diamond, a bicycle or a ringed limit."""
    draw = one_of(rng, (_word, _word, _word, _triangle, _triangle, _diamond, _bicycle, _limit))
    _add_symbol(rng, plan, axis, draw(rng, practice), is_filled=draw is _word)


def add_give_way_triangle(rng: Generator, plan: Plan, axis: Axis, practice: Practice) -> None:
    _add_symbol(rng, plan, axis, _triangle(rng, practice), is_filled=False)


def _add_symbol(
    rng: Generator, plan: Plan, axis: Axis, strokes: list[Picture], is_filled: bool
) -> None:
    colour: Colour = "yellow" if rng.random() < 0.12 else "white"
    if is_filled:
        plan.paint.append(Paint([_placed(axis, ring) for ring in strokes], colour))
    else:
        style = Style(width_m=log_uniform(rng, 0.08, 0.2), colour=colour)
        for stroke in strokes:
            plan.stroke(_placed(axis, resampled(stroke)), style)
    hull = _line(np.concatenate(strokes)).convex_hull.buffer(0.2, quad_segs=1)
    plan.areas.append(Area("road_text", _placed(axis, places_of(hull))))


def _bent(rng: Generator, turn: str, length_m: float, half_m: float) -> tuple[Picture, Picture]:
    """Returns the stem and the head of an arrow that doesn't go straight on."""
    if turn == "reverse":
        bend = length_m - 0.6 + 0.4j + 0.6 * np.sin(np.linspace(0, np.pi, 7))
        stem = np.array(
            [0, *(bend - 0.4j * np.cos(np.linspace(0, np.pi, 7))), 0.6 * length_m + 0.8j]
        )
        return stem, stem[-1] + np.array([1j * half_m, -1j * half_m, -0.3 * length_m])
    if turn.startswith("merge"):
        shares = np.linspace(0, 1, 8)
        curve = shares * length_m + 1j * shares**2.5 * rng.uniform(0.8, 1.3)
        across = 1j * (curve[7] - curve[5]) / abs(curve[7] - curve[5]) * half_m
        stem, head = curve[:6], np.array([curve[5] + across, curve[5] - across, curve[7]])
    elif rng.random() < 0.7:
        # The head points sideways, and is drawn long so that a driver sees it foreshortened.
        reach_m, aside_m = min(rng.uniform(0.5, 1.3), 0.36 * length_m), rng.uniform(0.3, 0.6)
        neck = length_m - reach_m + 1j * aside_m
        stem = np.array([0, neck.real * rng.uniform(0.55, 0.9), neck + 0.05j])
        head = neck + np.array(
            [reach_m, -reach_m, rng.uniform(0, 0.4) + rng.uniform(0.25, 0.6) * 1j]
        )
    else:
        angles = np.linspace(0, rng.uniform(1, 1.5), 6)
        bend = length_m * (0.4 + 0.42 * np.sin(angles)) + rng.uniform(0.7, 1.2) * 1j * (
            1 - np.cos(angles)
        )
        way = (bend[-1] - bend[-2]) / abs(bend[-1] - bend[-2])
        stem = np.array([0, *bend])
        head = bend[-1] + way * np.array([1.5j * half_m - 0.1, -1.5j * half_m - 0.1, 0.8])
    return (stem, head) if turn.endswith("left") else (stem.conj(), head.conj())


def _word(rng: Generator, practice: Practice) -> list[Picture]:
    """Returns the outlines of the letters and of their holes."""
    word, bold = one_of(rng, practice.words), int(rng.integers(3, 7))
    ink = np.zeros((48, 40 * (len(word) or 3)), np.uint8)
    cv2.putText(ink, word, (4, 42), cv2.FONT_HERSHEY_SIMPLEX, 1.6, (255,), bold)
    for start in range(0, 0 if word else 40 * int(rng.integers(1, 4)), 40):
        for x, y, reach in rng.integers(4, 34, (4, 3)).tolist():
            cv2.line(ink, (start + 4, y), (start + max(reach, 20), y), (255,), 3)
            cv2.line(ink, (start + x, 4), (start + reach, 44), (255,), 3)
    left, top, width, height = cv2.boundingRect(ink)
    length_m = rng.uniform(1.4, 4.5)
    width_m = min(width / 40 * rng.uniform(0.6, 1.1), rng.uniform(2, 2.8))
    contours = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    shares = ((contour[:, 0] - (left, top)) / (width, height) for contour in contours)
    return [(1 - y) * length_m + 1j * (0.5 - x) * width_m for x, y in (one.T for one in shares)]


def _triangle(rng: Generator, _: Practice) -> list[Picture]:
    length_m, half_m = rng.uniform(2, 4.5), rng.uniform(0.5, 1)
    corners = length_m + np.array([1j, -1j]) * half_m
    base = [corners - back_m for back_m in np.arange(0, rng.uniform(0.1, 0.6), 0.08)]
    return [np.array([0, corners[0]]), np.array([0, corners[1]]), *base]


def _diamond(rng: Generator, _: Practice) -> list[Picture]:
    half = rng.uniform(1.5, 2.5) + 1j * rng.uniform(0.4, 0.8)
    return [np.array([0, side, 2 * half.real]) for side in (half, half.conjugate())]


def _bicycle(rng: Generator, _: Practice) -> list[Picture]:
    wheel = 0.3 + 0.22 * np.exp(1j * np.linspace(0, 2 * np.pi, 12))
    frame = np.array([0.3 + 0.35j, 0.7 + 0.15j, 0.3, 0.7 - 0.25j, 0.3 - 0.35j, 0.9 - 0.2j])
    width, length = rng.uniform(0.8, 1.4), rng.uniform(1, 2.2)
    parts = (wheel + 0.35j, wheel - 0.35j, frame)
    return [part.real * length + 1j * part.imag * width for part in parts]


def _limit(rng: Generator, _: Practice) -> list[Picture]:
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 20))
    three = np.array([0.5 + 0.6j, 0.45 + 0.15j, 0.05 + 0.4j, -0.25 + 0.1j, -0.5 + 0.6j])
    parts = (ring, three, 0.5 * ring.real + 0.22j * ring.imag - 0.35j)
    half_length_m, half_width_m = rng.uniform(1, 2.5), rng.uniform(0.75, 1.25)
    return [(part.real + 1) * half_length_m + 1j * part.imag * half_width_m for part in parts]


def _line(places: Picture) -> shapely.LineString:
    return shapely.LineString(np.column_stack([places.real, places.imag]))


def _placed(axis: Axis, places: Picture) -> Picture:
    return axis.at(places.real, places.imag)
