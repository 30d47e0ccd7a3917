from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.jobs.evaluation import evaluate, read_truth
from roadcap.pipelines.types import Element, Review, Shape


def feature(kind, metres, **properties):
    lon_lat = Plane(np.array([5, 52])).lon_lat(np.array(metres, float))
    return Element(kind, Shape.POINT if lon_lat.ndim == 1 else Shape.LINE, lon_lat, **properties)


def test_points_are_matched_one_to_one():
    truth = [feature("sign", (0, 0), label="a--g1"), feature("sign", (50, 0), label="b")]
    found = [feature("sign", (0, 1), label="a", sigma_m=1), feature("sign", (0, 2), label="a")]
    scores = evaluate(found, truth)["sign"]
    assert (scores["matched"], scores["extra"], scores["named_right"]) == (1, 1, 1)
    assert (scores["mean_error_m"], scores["within_2_sigma"]) == (1, 1)


def test_lines_are_scored_by_length():
    truth = [feature("lane_line", [(0, 0), (100, 0)], style="solid")]
    found = [
        feature("lane_line", [(0, 0.2), (60, 0.2)], style="solid"),
        feature("lane_line", [(60, 0.2), (80, 0.2)], style="dashed"),
        feature("lane_line", [(0, 5), (30, 5)], style="solid"),
    ]
    scores = evaluate(found, truth)["lane_line"]
    assert [scores[n] for n in ("covered", "styled_right", "median_error_m")] == pytest.approx(
        [0.8, 0.75, 0.2], abs=0.01
    )
    assert scores["extra_m"] == 30


def test_an_empty_survey_scores_nothing():
    scores = evaluate([], [feature("sign", (0, 0)), feature("road_edge", [(0, 0), (9, 0)])])
    assert (scores["sign"]["matched"], scores["road_edge"]["covered"]) == (0, 0)


@pytest.mark.parametrize("text", ["{", "[]", '{"features": []}', '{"features": [{"geometry": 3}]}'])
def test_a_bad_truth_file_is_refused(tmp_path, text):
    (tmp_path / "truth.geojson").write_text(text)
    with pytest.raises(InputError, match=r"truth\.geojson"):
        read_truth(tmp_path / "truth.geojson")


def test_precision_counts_what_is_false_or_doubled_and_not_what_is_optional_or_unjudged():
    square = [(-1, -9), (100, -9), (100, 9), (-1, 9), (-1, -9)]
    truth = [
        replace(feature("judged", square), shape=Shape.AREA),
        feature("lane_line", [(0, 0), (100, 0)]),
        feature("lane_line", [(0, 3), (100, 3)], review=Review.DOUBTED),
    ]
    spans = {0: 100, 0.3: 10, 3: 50, 6: 15, 20: 100}
    found = [feature("lane_line", [(0, y), (length, y)]) for y, length in spans.items()]
    scores = evaluate(found, truth)
    assert list(scores) == ["lane_line"]
    assert [scores["lane_line"][name] for name in ("true_m", "covered", "precision")] == [
        100,
        1,
        0.8,
    ]


def test_an_arrow_is_matched_only_if_it_turns_the_right_way():
    def arrow(x, turn):
        outline = [(x - 2, 0), (x + 2, 0), (x + 2, 1), (x - 2, 0)]
        return replace(feature("arrow", outline, turn=turn), shape=Shape.AREA)

    truth = [feature("arrow", (0, 0.5), turn="left"), arrow(20, "through")]
    scores = evaluate([arrow(0, "left"), arrow(20, "right")], truth)["arrow"]
    assert [scores[name] for name in ("true", "matched", "extra", "precision")] == [2, 1, 1, 0.5]
