import sqlite3
from contextlib import closing

import numpy as np
import pytest


@pytest.mark.slow
def test_a_town_drives_signs_and_stop_line_are_found(roadcap, data, tmp_path):
    drive, survey = data / "drives/kitti-0009", tmp_path / "survey.gpkg"
    inputs = (
        drive / "drive.mp4",
        "--gps",
        drive / "drive-1hz.gpx",
        "--camera",
        drive / "camera.yaml",
    )
    roadcap("run", *inputs, "-o", survey)
    signs = roadcap("eval", survey, drive / "truth.geojson")["sign"]
    assert signs["matched"] == signs["named_right"] == 4
    assert signs["mean_error_m"] < 1
    assert signs["extra"] <= 8  # the drive passes some that the truth doesn't list
    with closing(sqlite3.connect(survey)) as db:  # it has one, and many bars of sunlight
        query = "SELECT length_m, last_s FROM lines WHERE kind = 'stop_line'"
        assert db.execute(query).fetchall() == [pytest.approx((4.5, 39.5), abs=1.2)]
        query = "SELECT kind, last_s FROM areas WHERE kind != 'crosswalk' OR last_s < 39"
        assert not db.execute(query).fetchall()  # Its one crossing lies beyond that line.


@pytest.mark.slow
def test_lane_lines_follow_the_lidars(roadcap, data, tmp_path):
    drive, survey = data / "drives/kitti-0001", tmp_path / "survey.gpkg"
    inputs = (drive / "drive.mp4", "--gps", drive / "drive.gpx", "--camera", drive / "camera.yaml")
    roadcap("run", *inputs, "--start", "2011-09-26T13:02:25.961Z", "-o", survey)
    lines = roadcap("eval", survey, drive / "truth.geojson")["lane_line"]
    assert lines["median_error_m"] < 0.25
    assert lines["covered"] > 0.6
    assert lines["styled_right"] > 0.8


@pytest.mark.slow
def test_given_boxes_are_placed(roadcap, data, tmp_path):
    errors = []
    for name in ("boxes-01", "boxes-05", "boxes-09"):
        drive, survey = data / "drives" / name, tmp_path / f"{name}.gpkg"
        inputs = ("--gps", drive / "drive-1hz.gpx", "--camera", drive / "camera.yaml")
        roadcap("run", "--boxes", drive / "boxes.csv", *inputs, "-o", survey)
        signs = roadcap("eval", survey, drive / "truth.geojson")["sign"]
        assert signs["matched"] == signs["true"]
        errors.append(signs["mean_error_m"])
    assert np.mean(errors) < 0.7
