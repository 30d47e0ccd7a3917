"""What is edited in a GIS lasts as a decision does."""

import subprocess

import numpy as np
import pytest
from reviewing import decide, execute, held, signs, undo

from roadcap.app import api
from roadcap.pipelines.store.geometry import encode


def edit(survey, key, cells, layer="signs"):
    execute(survey, f"UPDATE {layer} SET {cells} WHERE id = '{key}'")


def said(survey, key):
    return [held(survey)[key].get(name) for name in ("review", "note", "label")]


@pytest.mark.slow
def test_it_outlasts_remap_and_merge_and_can_be_undone(roadcap, survey, tmp_path):
    before, (first, second, third) = held(survey), signs(survey)
    decide(survey, second, review="rejected", note="old")
    edit(survey, first, "review = 'Rejected', note = 'in QGIS'")
    edit(survey, second, "review = 'unreviewed', note = NULL, label = 'warning--dip'")
    edit(survey, third, f"geom = x'{encode(np.array([7.501, 47.0])).hex()}'")
    wanted = [["rejected", "in QGIS", before[first]["label"]], ["unreviewed", None, "warning--dip"]]
    content = survey.read_bytes()
    api.merge(survey, merged := tmp_path / "map.gpkg")
    assert survey.read_bytes() == content
    roadcap("remap", survey)
    api.merge(survey, merged)
    for path in (survey, merged):
        assert [said(path, key) for key in (first, second)] == wanted
        assert held(path)[third]["at"] == [7.501, 47.0]
        assert execute(path, "SELECT count(*) FROM decisions") == [(4,)]
    assert held(survey)[second]["machine_label"] == before[second]["label"]
    assert [undo(survey) for _ in range(3)] == [[third], [second], [first]]
    assert said(survey, second) == ["rejected", "old", before[second]["label"]]


def test_one_that_is_taken_back_in_the_gis_is_taken_back_on_the_map(survey, tmp_path):
    first = signs(survey)[0]
    for state in ("rejected", "unreviewed", "rejected"):
        edit(survey, first, f"review = '{state}'")
        api.merge(survey, merged := tmp_path / "map.gpkg")
        assert held(merged)[first]["review"] == state
    edit(merged, first, "note = 'on the map'")
    api.merge(survey, merged, redo=True)
    assert held(merged)[first]["note"] == "on the map"


@pytest.mark.slow
def test_one_in_a_file_of_the_first_format_is_taken_in_too(stored, roadcap, tmp_path):
    survey = stored(1) / "survey.gpkg"
    key = next(iter(held(survey, review="unreviewed", kind="sign")))
    edit(survey, key, "review = 'rejected', note = 'gone'")
    api.merge(survey, merged := tmp_path / "map.gpkg")
    roadcap("remap", survey)
    assert said(survey, key)[:2] == said(merged, key)[:2] == ["rejected", "gone"]
    assert execute(survey, "SELECT count(*) FROM decisions") == [(2,)]


def test_an_edit_means_what_it_would_in_the_viewer(survey):
    (limit,), other = held(survey, label="*limit-50"), signs(survey)[-1]
    line = next(key for key, one in held(survey).items() if one.get("style") == "dashed")
    edit(survey, limit, """value = 40, review = 'ok', fields = '{"post": "wood"}'""")
    edit(survey, other, "kind = 'Traffic Light'")
    edit(survey, line, "double = 'solid_solid'", "lines")
    decide(survey, other, note="Any write takes them in.")
    now = held(survey)
    assert said(survey, limit) == ["unreviewed", "review: ok", "regulatory--maximum-speed-limit-40"]
    assert (now[limit]["post"], now[other]["kind"]) == ("wood", "traffic_light")
    assert (now[line]["style"], now[line]["double"]) == ("solid", "solid_solid")


def test_merge_says_that_a_lines_shape_from_a_gis_may_be_lost(survey, tmp_path):
    key, line = next(iter(held(survey, kind="lane_line").items()))
    edit(survey, key, f"geom = x'{encode(np.array(line['at'][:3])).hex()}'", "lines")
    assert "may not keep those shapes" in api.merge(survey, tmp_path / "map.gpkg")["warnings"][0]


@pytest.mark.slow
def test_gdal_rewrites_a_whole_row_and_only_what_changed_is_a_decision(program, survey):
    program("ogrinfo")
    script = """import sys; from osgeo import ogr
source = ogr.Open(sys.argv[1], 1); layer = source.GetLayer("lines"); row = layer.GetNextFeature()
row.SetField("note", "worn"); assert layer.SetFeature(row) == 0"""
    subprocess.run(["/usr/bin/python3", "-c", script, survey], check=True)
    decide(survey, signs(survey)[0], review="accepted")
    assert execute(survey, "SELECT changes FROM decisions")[0] == ('{"note": "worn"}',)
