"""Scores a survey against the truth, given as GeoJSON with the same properties as an export."""

import json
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from ..catalogue.names import without_design
from ..errors import InputError
from ..geometry.earth import Plane
from ..sources.text import read_text
from ..store.survey import Survey
from ..types import MARKINGS, Array, Element, Review, Shape

POINT_REACH_M = 5.0
LINE_REACH_M = 0.5
OBJECT_REACH_M = 1.5
JUDGED = "judged"  # Where the truth has areas of this kind, nothing outside them counts.
_COUNTED = MARKINGS - {"lane_line", "road_edge"}
_STEP_M = 0.25
_MOST_MB = 200
_FAULTS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
Scores = dict[str, float | int | None]


def evaluate_survey(survey: Path, truth: Path, kinds: Iterable[str] = ()) -> dict[str, Scores]:
    with Survey.read(survey) as opened:
        found = [one for one in opened.layers.all() if one.is_trusted]
    return evaluate(found, read_truth(truth), kinds)


def read_truth(path: Path) -> list[Element]:
    """An optional element is a doubted one."""
    remedy = "Give a GeoJSON FeatureCollection of points and lines in WGS 84, each with a 'kind'."
    try:
        records = json.loads(read_text(path, "truth file", _MOST_MB))["features"]
        truth = [part for record in records if record["geometry"] for part in _parts(record)]
    except (*_FAULTS, shapely.errors.ShapelyError) as error:
        cause = f"this truth can't be read ({type(error).__name__}: {error})"
        raise InputError(path, cause, remedy) from error
    if not truth:
        raise InputError(path, "it holds no points or lines", remedy)
    return truth


def _parts(feature: Any) -> list[Element]:
    """A label that ends in * stands for any that starts so."""
    said, parts = feature["properties"], []
    label = said.get("label") or (said.get("label_starts") and f"{said['label_starts']}*")
    known: Any = {name: said.get(name) for name in ("style", "turn")} | {
        "label": label and str(label)
    }
    review = Review.DOUBTED if said.get("optional") else Review.UNREVIEWED
    for part in shapely.get_parts(shapely.geometry.shape(feature["geometry"])):
        points = shapely.get_coordinates(getattr(part, "exterior", part))
        if not (np.abs(points) <= (180, 90)).all():
            raise ValueError("coordinates aren't longitude and latitude")
        if len(points):
            shape = (Shape.POINT, Shape.LINE, Shape.AREA)[shapely.get_dimensions(part)]
            lon_lat = points[0] if shape is Shape.POINT else points
            parts.append(Element(str(said["kind"]), shape, lon_lat, review=review, **known))
    return parts


def evaluate(
    found: Sequence[Element], truth: Sequence[Element], kinds: Iterable[str] = ()
) -> dict[str, Scores]:
    """Returns scores for each kind that the truth has, and for these markings too."""
    plane, scores = Plane(truth[0].points[0]), {}
    areas = [_shape(plane, one).buffer(0) for one in truth if one.kind == JUDGED]
    is_judged = partial(_is_within, shapely.union_all(areas) if areas else None)
    are_points = dict.fromkeys(kinds, False) | {one.kind: one.shape is Shape.POINT for one in truth}
    are_points.pop(JUDGED, None)
    for kind, is_point in are_points.items():
        ours, theirs = (
            [
                (_shape(plane, one), one)
                for one in side
                if one.lon_lat is not None
                and one.kind == kind
                and (kind in MARKINGS or (one.shape is Shape.POINT) == is_point)
            ]
            for side in (found, truth)
        )
        scores[kind] = {} if is_point else _line_scores(ours, theirs, is_judged)
        if kind in _COUNTED:
            scores[kind] |= _counts(ours, theirs, is_judged)
        elif is_point:
            ours = [pair for pair in ours if is_judged(pair[0])]
            scores[kind] = _point_scores(ours, theirs)
    return scores


_Shapes = list[tuple[Any, Element]]
_Test = Callable[[Any], Array]


def _shape(plane: Plane, element: Element) -> Any:
    metres = plane.metres(element.points)
    if element.shape is Shape.AREA:
        return shapely.Polygon(metres)
    return shapely.Point(metres) if len(metres) == 1 else shapely.LineString(metres)


def _is_within(area: Any, points: Any) -> Array:
    return np.ones(np.shape(points), bool) if area is None else shapely.contains(area, points)


def _counts(found: _Shapes, truth: _Shapes, is_judged: _Test) -> Scores:
    """Two are the same if each one's middle is near the other, and an arrow turns the same way."""
    left, matched = list(found), 0
    for shape, true in (pair for pair in truth if pair[1].is_trusted):
        for own, one in left:
            apart_m = max(shape.distance(own.centroid), own.distance(shape.centroid))
            if apart_m <= OBJECT_REACH_M and true.turn in (None, one.turn):
                left.remove((own, one))
                matched += 1
                break
    optional = [shape for shape, true in truth if not true.is_trusted]
    extra = sum(
        bool(
            is_judged(own.centroid)
            and (shapely.distance(optional, own.centroid) > OBJECT_REACH_M).all()
        )
        for own, _ in left
    )
    counts: Scores = {"true": len(truth) - len(optional), "matched": matched, "extra": extra}
    return counts | {"precision": _share(matched, matched + extra)}


def _point_scores(found: _Shapes, truth: _Shapes) -> Scores:
    """Matched one to one. Of two on one pole, a sign is matched to the one with its name."""
    ours, theirs = (shapely.get_coordinates([at for at, _ in side]) for side in (found, truth))
    apart = np.linalg.norm(theirs[:, None] - ours, axis=2)
    wrong = np.zeros(apart.shape, bool)
    for true, one in np.argwhere(apart <= POINT_REACH_M):
        wrong[true, one] = _named_right(found[one][1], truth[true][1]) is False
    costs = np.where(apart <= POINT_REACH_M, apart + 0.5 * wrong, 1e3)
    rows, columns = linear_sum_assignment(costs)
    pairs = [
        (true, one)
        for true, one in zip(rows, columns, strict=True)
        if apart[true, one] <= POINT_REACH_M
    ]
    errors = [apart[pair] for pair in pairs]
    names = [_named_right(found[one][1], truth[true][1]) for true, one in pairs]
    matched = sum(truth[true][1].is_trusted for true, _ in pairs)
    return {
        "true": sum(true.is_trusted for _, true in truth),
        "matched": matched,
        "extra": len(found) - len(pairs),
        "precision": _share(len(pairs), len(found)),
        "named_right": sum(map(bool, names)) if any(name is not None for name in names) else None,
        "median_error_m": _figure(np.median, errors),
        "mean_error_m": _figure(np.mean, errors),
        "within_2_sigma": _figure(
            np.mean, [apart[t, f] <= 2 * (found[f][1].sigma_m or 0) for t, f in pairs]
        ),
    }


def _named_right(found: Element, true: Element) -> bool | None:
    if not true.label:
        return None
    if true.label.endswith("*"):
        return (found.label or "").startswith(true.label[:-1])
    return without_design(found.label or "") == without_design(true.label)


def _line_scores(found: _Shapes, truth: _Shapes, is_judged: _Test) -> Scores:
    """An area is scored by its outline."""
    needed = [pair for pair in truth if pair[1].is_trusted]
    ours, theirs, allowed = (
        [getattr(shape, "exterior", shape) for shape, _ in side if shape.length]
        for side in (found, needed, truth)
    )
    true_points, true_owner = _sampled(theirs, is_judged)
    mapped_points, _ = _sampled(ours, is_judged)
    errors, nearest = _nearest(true_points, ours)
    extra = np.count_nonzero(_nearest(mapped_points, allowed)[0] > LINE_REACH_M)
    covered = errors <= LINE_REACH_M
    styles = [
        found[one][1].style == needed[true][1].style
        for true, one in zip(true_owner[covered], nearest[covered], strict=True)
        if needed[true][1].style in ("solid", "dashed")
    ]
    # A line that is mapped twice counts once as true.
    real = np.count_nonzero(_nearest(mapped_points, theirs)[0] <= LINE_REACH_M)
    return {
        "true_m": round(len(errors) * _STEP_M),
        "covered": _figure(np.mean, covered.tolist()),
        "precision": _share(int(min(real, covered.sum())), int(real + extra)),
        "extra_m": round(extra * _STEP_M),
        "pieces": len(found),
        "median_error_m": _figure(np.median, errors.tolist() if ours else []),
        "styled_right": _figure(np.mean, styles),
    }


def _sampled(lines: list[Any], is_judged: _Test) -> tuple[Array, Array]:
    """Returns points along the lines, where they are judged, and the line that each is on."""
    samples = [line.interpolate(np.arange(_STEP_M / 2, line.length, _STEP_M)) for line in lines]
    samples = [points[is_judged(points)] for points in samples]
    owners = np.repeat(np.arange(len(lines)), [len(points) for points in samples])
    return np.concatenate([np.empty(0, object), *samples]), owners


def _nearest(points: Array, lines: list[Any]) -> tuple[Array, Array]:
    """Returns each point's distance to the nearest line, and which that is."""
    if not len(points) or not lines:
        return np.full(len(points), np.inf), np.zeros(len(points), int)
    tree = shapely.STRtree(lines)
    (_, nearest), distances = tree.query_nearest(points, return_distance=True, all_matches=False)
    return distances, nearest


def _share(part: float, whole: float) -> float | None:
    return round(float(part / whole), 3) if whole else None


def _figure(reduce: Any, values: list[Any]) -> float | None:
    return round(float(reduce(values)), 3) if values else None
