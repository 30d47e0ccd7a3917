"""Scores a survey against the truth, given as GeoJSON with the same properties as an export."""

import json
from collections.abc import Sequence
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
from ..types import Array, Element, Shape

POINT_REACH_M = 5.0
LINE_REACH_M = 0.5
_STEP_M = 0.25
_MOST_MB = 200
_FAULTS = (ValueError, LookupError, TypeError, AttributeError, RecursionError)
Scores = dict[str, float | int | None]


def evaluate_survey(survey: Path, truth: Path) -> dict[str, Scores]:
    with Survey.read(survey) as opened:
        return evaluate([one for one in opened.layers.all() if one.is_trusted], read_truth(truth))


def read_truth(path: Path) -> list[Element]:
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
    for part in shapely.get_parts(shapely.geometry.shape(feature["geometry"])):
        points = shapely.get_coordinates(part)
        if not (np.abs(points) <= (180, 90)).all():
            raise ValueError("coordinates aren't longitude and latitude")
        if len(points):
            place = (Shape.POINT, points[0]) if len(points) == 1 else (Shape.LINE, points)
            parts.append(
                Element(
                    str(said["kind"]), *place, label=label and str(label), style=said.get("style")
                )
            )
    return parts


def evaluate(found: Sequence[Element], truth: Sequence[Element]) -> dict[str, Scores]:
    """Returns scores for each kind that the truth has. An area is scored by its outline."""
    plane, scores = Plane(truth[0].points[0]), {}
    for kind, is_point in {one.kind: one.shape is Shape.POINT for one in truth}.items():
        ours, theirs = (
            [
                (plane.metres(one.lon_lat), one)
                for one in side
                if one.lon_lat is not None
                and (one.kind, one.shape is Shape.POINT) == (kind, is_point)
            ]
            for side in (found, truth)
        )
        scores[kind] = (_point_scores if is_point else _line_scores)(ours, theirs)
    return scores


_Shapes = list[tuple[Array, Element]]


def _point_scores(found: _Shapes, truth: _Shapes) -> Scores:
    """Matched one to one. Of two on one pole, a sign is matched to the one with its name."""
    ours, theirs = (np.reshape([at for at, _ in side], (-1, 2)) for side in (found, truth))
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
    return {
        "true": len(truth),
        "matched": len(pairs),
        "extra": len(found) - len(pairs),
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


def _line_scores(found: _Shapes, truth: _Shapes) -> Scores:
    ours, theirs = ([shapely.LineString(at) for at, _ in side] for side in (found, truth))
    (true_owner, errors, nearest), (_, strays, _) = _nearest(theirs, ours), _nearest(ours, theirs)
    covered = errors <= LINE_REACH_M
    styles = [
        found[one][1].style == truth[true][1].style
        for true, one in zip(true_owner[covered], nearest[covered], strict=True)
        if truth[true][1].style in ("solid", "dashed")
    ]
    return {
        "true_m": round(sum(line.length for line in theirs)),
        "covered": _figure(np.mean, covered.tolist()),
        "extra_m": round(np.count_nonzero(strays > LINE_REACH_M) * _STEP_M),
        "pieces": len(found),
        "median_error_m": _figure(np.median, errors.tolist() if ours else []),
        "styled_right": _figure(np.mean, styles),
    }


def _nearest(lines: list[Any], others: list[Any]) -> tuple[Array, Array, Array]:
    """For points along the lines: their own line, the distance to the nearest other, and which."""
    samples = [line.interpolate(np.arange(0, line.length, _STEP_M)) for line in lines]
    owners = np.repeat(np.arange(len(lines)), [len(points) for points in samples])
    if not lines or not others:
        return owners, np.full(len(owners), np.inf), np.zeros(len(owners), int)
    tree = shapely.STRtree(others)
    (_, nearest), distances = tree.query_nearest(
        np.concatenate(samples), return_distance=True, all_matches=False
    )
    return owners, distances, nearest


def _figure(reduce: Any, values: list[Any]) -> float | None:
    return round(float(reduce(values)), 3) if values else None
