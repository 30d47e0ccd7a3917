"""Corrected legends, strokes and shapes, and the organisation's own fields."""

import csv
import json

import numpy as np
import pytest
from reviewing import NASTY, decide, execute, held, signs, undo, viewing

from roadcap.app import api
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.store.survey import Survey


def measure(survey, key):
    return [held(survey)[key].get(name) for name in ("name", "value", "unit")]


def dashed(survey):
    return next(key for key, one in held(survey).items() if one.get("style") == "dashed")


def test_a_value_follows_the_legend_and_the_label_until_a_person_gives_it(survey):
    (key,), before = held(survey, label="*limit-50"), held(survey)
    decide(survey, key, value=60, unit="mph")
    assert measure(survey, key) == ["Speed limit 60 mph", 60, "mph"]
    with pytest.raises(InputError, match="whole number"):
        decide(survey, key, value=60.5)
    decide(survey, key, label="regulatory--weight-limit")
    assert measure(survey, key) == ["Weight limit", None, None]
    decide(survey, key, text="7,5 t")
    assert measure(survey, key) == ["Weight limit 7.5 t", 7.5, "t"]
    decide(survey, key, value=12)
    assert measure(survey, key) == ["Weight limit 12 t", 12, "t"]
    for _ in range(4):
        undo(survey)
    assert held(survey) == before


def test_a_double_lines_sides_stay_with_the_road_if_the_line_is_turned_round(survey):
    decide(survey, key := dashed(survey), double="solid_dashed")
    line = held(survey)[key]
    assert (line["style"], line["double"]) == ("solid", "solid_dashed")
    decide(survey, key, lon_lat=line["at"][::-1])
    assert held(survey)[key]["double"] == "dashed_solid"
    decide(survey, key, style="dashed")
    assert held(survey)[key]["double"] == "dashed_dashed"


@pytest.mark.slow
def test_a_cut_line_keeps_its_shapes_through_remap_and_merge(roadcap, survey, tmp_path):
    decide(survey, key := dashed(survey), note="worn", fields={"paint": "epoxy"})
    points = held(survey)[key]["at"]
    with Survey.edit(survey) as db:
        parts = db.decisions.redraw([key], [points[:3], points[3:]], "a step of sixteen letters")
    roadcap("remap", survey)
    api.merge(survey, merged := tmp_path / "map.gpkg")
    for path in (survey, merged):
        lines = {k: one for k, one in held(path, review=()).items() if one.get("style") == "dashed"}
        assert lines.keys() == set(parts)
        assert np.allclose(lines[parts[0]]["at"], points[:3], rtol=0, atol=1e-8)
        assert {(one["note"], one["paint"]) for one in lines.values()} == {("worn", "epoxy")}
    with Survey.edit(survey) as db, pytest.raises(InputError, match="lines of one kind"):
        db.decisions.redraw([parts[0], signs(survey)[0]], [points], "another step of letters")


def test_own_fields_are_merged_one_by_one_and_are_columns_of_every_export(survey, tmp_path):
    first, second, _ = signs(survey)
    decide(survey, first, fields={"post_type": NASTY, "bolts": 2, "label": "ours", "gone": "x"})
    decide(survey, first, fields={"bolts": 4, "gone": None})
    decide(survey, second, fields={"bolts": 1.5})
    api.merge(survey, merged := tmp_path / "map.gpkg")
    own = {"post_type": NASTY, "bolts": 4, "own_label": "ours"}
    assert held(merged)[first].items() >= own.items()
    assert {"gone", "fields"}.isdisjoint(held(merged)[first])
    for suffix in (".csv", ".gpkg", ".shp", ".kml", ".gpx", ".html", ".xlsx"):
        api.export(merged, tmp_path / f"out{suffix}")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0])[-3:] == ["bolts", "own_label", "post_type"]
    assert f"'{NASTY}" in [row["post_type"] for row in rows]
    assert execute(tmp_path / "out.gpkg", "SELECT total(bolts) FROM signs") == [(5.5,)]
    for name in ("out.dbf", "out.kml", "out.gpx", "out.html"):
        assert b"post_type" in (content := (tmp_path / name).read_bytes())
        assert name == "out.dbf" or b"<script>" not in content


def test_the_viewer_takes_only_declared_fields_and_each_step_once(roadcap, survey, tmp_path):
    (config := tmp_path / "ours.yaml").write_text(
        "review:\n  fields:\n    lit: [yes, no]\n    put_up: {type: date}\n    owner:\n"
    )
    key = signs(survey)[0]

    def steps(**fields):
        decisions = [{"id": key, "changes": {"fields": fields}}]
        return {"steps": [{"step": "0123456789abcdef", "decisions": decisions}]}

    with viewing(roadcap, survey, "--config", config) as viewer:
        for wrong in ({"lit": "maybe"}, {"put_up": "2020-13-01"}, {"other": "x"}):
            reply = viewer.ask("/api/steps", steps(**wrong))
            assert (reply.status, json.loads(reply.body)["error"].split(":")[0]) == (400, *wrong)
        for _ in range(2):
            viewer("/api/steps", steps(lit="no", put_up="2020-02-29", owner="county"))
    assert execute(survey, "SELECT count(*) FROM decisions") == [(1,)]
    config.write_text("review:\n  fields:\n    Post Type: [wood]\n")
    assert "such as post_type" in roadcap.refusal("view", survey, "--config", config)
