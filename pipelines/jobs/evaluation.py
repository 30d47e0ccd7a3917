"""Scores a survey against the truth, given as GeoJSON with the same properties as an export."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from scipy.optimize import linear_sum_assignment

from ..errors import InputError
from ..geometry.earth import Plane
from ..sources.text import read_text
from ..store.layers import Feature, features
from ..store.survey import open_survey
from ..types import Array

POINT_REACH_M, LINE_REACH_M = 5.0, 0.5
_STEP_M, _MOST_MB = 0.25, 200
Scores = dict[str, float | int | None]


def evaluate_survey(survey: Path, truth: Path) -> dict[str, Scores]:
    with open_survey(survey) as db:
        return evaluate([feature for feature in features(db) if feature.trusted], read_truth(truth))


def read_truth(path: Path) -> list[Feature]:
    remedy = "Give a GeoJSON FeatureCollection of points and lines in WGS 84, each with a 'kind'."
    try:
        records = json.loads(read_text(path, "truth file", _MOST_MB))["features"]
        truth = [part for record in records if record["geometry"] for part in _parts(record)]
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        shapely.errors.ShapelyError,
    ) as error:
        raise InputError(
            path, f"this truth can't be read ({type(error).__name__}: {error})", remedy
        ) from error
    if not truth:
        raise InputError(path, "it holds no points or lines", remedy)
    return truth


def _parts(record: dict[str, Any]) -> list[Feature]:
    properties = {**record["properties"], "kind": str(record["properties"]["kind"])}
    parts = []
    for part in shapely.get_parts(shapely.geometry.shape(record["geometry"])):
        points = shapely.get_coordinates(part)
        if not (np.abs(points) <= (180, 90)).all():
            raise ValueError("coordinates aren't longitude and latitude")
        if len(points):
            parts.append(Feature(points[0] if len(points) == 1 else points, properties))
    return parts


def evaluate(found: Sequence[Feature], truth: Sequence[Feature]) -> dict[str, Scores]:
    """Scores for each kind that the truth has."""
    plane = Plane(np.reshape(np.asarray(truth[0].lon_lat), (-1, 2))[0])
    scores = {}
    for kind, dimensions in {
        f.properties["kind"]: np.ndim(np.asarray(f.lon_lat)) for f in truth
    }.items():
        ours, theirs = (
            [
                (plane.metres(f.lon_lat), f.properties)
                for f in side
                if f.properties["kind"] == kind
                and f.lon_lat is not None
                and f.lon_lat.ndim == dimensions
            ]
            for side in (found, truth)
        )
        scores[kind] = (_point_scores if dimensions == 1 else _line_scores)(ours, theirs)
    return scores


_Shapes = list[tuple[Array, dict[str, Any]]]


def _point_scores(found: _Shapes, truth: _Shapes) -> Scores:
    """Matched one to one. Of two on one pole, a sign is matched to the one with its name."""
    ours, theirs = (np.reshape([at for at, _ in side], (-1, 2)) for side in (found, truth))
    apart = np.linalg.norm(theirs[:, None] - ours, axis=2)
    wrong = np.zeros(apart.shape, bool)
    for true, one in np.argwhere(apart <= POINT_REACH_M):
        wrong[true, one] = _named_right(found[one][1], truth[true][1]) is False
    rows, columns = linear_sum_assignment(
        np.where(apart <= POINT_REACH_M, apart + 0.5 * wrong, 1e3)
    )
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
            np.mean, [apart[t, f] <= 2 * found[f][1].get("sigma_m", 0) for t, f in pairs]
        ),
    }


def _named_right(found: dict[str, Any], true: dict[str, Any]) -> bool | None:
    label = str(found.get("label", ""))
    if true.get("label"):
        return len({re.sub(r"--g\d+$", "", name) for name in (label, str(true["label"]))}) == 1
    return label.startswith(str(true["label_starts"])) if true.get("label_starts") else None


def _line_scores(found: _Shapes, truth: _Shapes) -> Scores:
    ours, theirs = ([shapely.LineString(at) for at, _ in side] for side in (found, truth))
    (true_owner, errors, nearest), (_, strays, _) = _nearest(theirs, ours), _nearest(ours, theirs)
    covered = errors <= LINE_REACH_M
    styles = [
        found[one][1].get("style") == truth[true][1]["style"]
        for true, one in zip(true_owner[covered], nearest[covered], strict=True)
        if truth[true][1].get("style") in ("solid", "dashed")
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
    samples = [
        shapely.line_interpolate_point(line, np.arange(0, line.length, _STEP_M)) for line in lines
    ]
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
