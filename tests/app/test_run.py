"""`roadcap run` with the real models, on a rendered drive."""

import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import cv2
import numpy as np
import pytest
from reviewing import decide

from roadcap.pipelines.simulator import ideal
from roadcap.pipelines.simulator.drive import write_gpx
from roadcap.pipelines.sources.times import iso


def query(survey, sql, *values):
    with closing(sqlite3.connect(survey)) as db, db:
        return db.execute(sql, values).fetchall()


def assert_whole(roadcap, survey, drive):
    scores = roadcap("eval", survey, drive.truth)
    signs, lines = scores["sign"], scores["lane_line"]
    assert (signs["true"], signs["named_right"], signs["extra"]) == (3, 3, 0)
    assert signs["mean_error_m"] < 1
    assert (
        lines["true_m"] * 0.8
        < sum(
            m
            for (m,) in query(
                survey, "SELECT length_m FROM lines WHERE kind = 'lane_line' AND doubt IS NULL"
            )
        )
        < lines["true_m"] * 1.2
    )
    assert lines["median_error_m"] < 0.6


def test_a_drive_is_mapped_and_summed_up(roadcap, mapped, drive):
    survey, summary = mapped
    assert_whole(roadcap, survey, drive)
    assert summary["distance_m"] == pytest.approx(80, abs=3)
    assert {"pitch", "yaw"} <= summary["camera"]["estimated"].keys()
    assert list(summary["camera"]["mount_deg"].values()) == pytest.approx([-2, 1.5, 0], abs=1)
    assert (summary["elements"]["sign"], summary["warnings"]) == (3, [])
    assert [path.name for path in survey.parent.iterdir()] == [survey.name]


@pytest.mark.slow
def test_a_renamed_copy_is_skipped_and_another_source_is_added(
    roadcap, survey, drive, short_world, run_args, tmp_path
):
    before = roadcap.elements(survey)
    copy = shutil.copy(drive.video, tmp_path / "copy.mp4")
    assert roadcap("run", copy, *run_args[2:], "-o", survey)["already_mapped"] == [drive.video.name]
    assert roadcap.elements(survey) == before

    rows = [
        ",".join(
            map(str, (iso(short_world.start_s + seen.time_s), *box.corners, "sign", box.label))
        )
        for seen in ideal.observations(short_world)
        for box in seen.boxes
    ]
    (tmp_path / "boxes.csv").write_text("\n".join(["time,x1,y1,x2,y2,kind,label", *rows]))
    summary = roadcap("run", "--boxes", tmp_path / "boxes.csv", *run_args[2:], "-o", survey)
    assert "covers the same time as simulated.mp4" in summary["warnings"][0]
    signs = roadcap("eval", survey, drive.truth)["sign"]
    assert (signs["matched"], signs["extra"]) == (3, 3)


@pytest.mark.slow
def test_redoing_hands_on_ids_and_with_them_decisions(roadcap, survey, run_args):
    rejected, *kept = (sign["properties"]["id"] for sign in roadcap.elements(survey, "sign"))
    decide(survey, rejected, review="rejected")
    changed = (*run_args, "-o", survey, "--set", "models.roadnet.branches.detect.every_m=2")
    assert "--redo" in roadcap(*changed)["warnings"][0]
    roadcap(*changed, "--redo")
    assert {sign["properties"]["id"] for sign in roadcap.elements(survey, "sign")} == set(kept)
    assert rejected in {f["properties"]["id"] for f in roadcap.elements(survey, "sign", "--all")}


@pytest.mark.slow
def test_a_trial_is_carried_on_and_nothing_doubled(roadcap, drive, run_args, tmp_path):
    survey = tmp_path / "survey.gpkg"
    assert roadcap(*run_args, "-o", survey, "--from", "0:03", "--to", "4")[
        "distance_m"
    ] == pytest.approx(11, abs=2)
    roadcap(*run_args, "-o", survey, "--to", "4.5")
    assert "--redo" in roadcap.refusal("run", drive.video, "--no-gps", "-o", survey)
    rest = roadcap(*run_args, "-o", survey, "--set", "engine.threads=2")
    assert rest["processed_s"] == pytest.approx(2.6, abs=0.3)
    assert_whole(roadcap, survey, drive)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
@pytest.mark.slow
def test_a_stopped_run_keeps_its_work_and_is_resumed(roadcap, drive, run_args, tmp_path, stop):
    survey = tmp_path / "survey.gpkg"
    command = [
        roadcap.path,
        *map(str, run_args),
        "-o",
        survey,
        "--set",
        "models.roadnet.pixels=900000",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        logged = 0
        while not logged and process.poll() is None:
            if survey.exists():  # A fast machine would finish the drive before its first commit.
                process.send_signal(signal.SIGSTOP)
                time.sleep(0.2)
                process.send_signal(signal.SIGCONT)
            time.sleep(0.05)
            with suppress(sqlite3.OperationalError):
                logged = (
                    survey.exists() and query(survey, "SELECT count(*) FROM observations")[0][0]
                )
        process.send_signal(getattr(signal, stop))
        said = process.communicate()[0]
    if stop == "SIGINT":
        assert (process.returncode, said[:7]) == (1, "Stopped")
        assert roadcap.elements(survey, "track")
    assert 0 < roadcap(*command[1:])["processed_s"] < 7
    assert_whole(roadcap, survey, drive)


@pytest.mark.slow
def test_a_bare_video_gives_each_sign_once_and_an_overlay(roadcap, drive, short_world, tmp_path):
    survey, overlay = tmp_path / "survey.gpkg", tmp_path / "overlay.mp4"
    summary = roadcap("run", drive.video, "--no-gps", "-o", survey, "--overlay", overlay)
    assert "No GPS" in summary["warnings"][0]
    signs = roadcap.elements(survey)
    assert sorted(f["properties"]["label"] for f in signs) == sorted(
        s.label for s in short_world.signs
    )
    assert all(
        f["geometry"] is None and f["properties"]["time"].startswith("2023-11") for f in signs
    )
    again = roadcap.attempt("run", drive.video, "--no-gps", "-o", survey, "--overlay", overlay)
    assert (again.returncode, "already in the survey" in again.stdout) == (0, True)
    videos = [cv2.VideoCapture(str(path)) for path in (overlay, drive.video)]
    assert videos[0].get(cv2.CAP_PROP_FRAME_COUNT) == videos[1].get(cv2.CAP_PROP_FRAME_COUNT)
    assert np.count_nonzero(cv2.absdiff(*(video.read()[1] for video in videos)) > 80) > 500


def test_one_bad_clip_among_good_ones_is_skipped(roadcap, survey, run_args, tmp_path):
    (tmp_path / "bad.mp4").write_text("no video")
    done = roadcap.attempt(*run_args, tmp_path / "bad.mp4", "-o", survey)
    assert done.returncode == 3
    assert "bad.mp4" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["missing", "empty", "corrupt"])
@pytest.mark.parametrize("option", ["video", "--gps", "--camera", "--config"])
def test_a_bad_file_gets_one_line_and_no_survey(roadcap, drive, tmp_path, option, damage):
    bad = tmp_path / "bad.mp4"
    if damage != "missing":
        bad.write_bytes(drive.video.read_bytes()[: 600 if damage == "corrupt" else 0])
    inputs = [bad] if option == "video" else [drive.video, option, bad]
    assert "bad.mp4" in roadcap.refusal("run", *inputs, "-o", tmp_path / "survey.gpkg")
    assert not (tmp_path / "survey.gpkg").exists()


def test_a_log_from_another_time_is_refused_with_both_ranges(roadcap, drive, short_world, tmp_path):
    log = tmp_path / "other.gpx"
    write_gpx([fix._replace(time_s=fix.time_s - 2 * 86400) for fix in short_world.fixes()], log)
    refusal = roadcap.refusal("run", drive.video, "--gps", log, "-o", tmp_path / "s.gpkg")
    assert all(day in refusal for day in ("2023-11-12", "2023-11-14"))


def test_users_files_are_never_written_over(roadcap, drive, run_args, tmp_path):
    thesis = tmp_path / "thesis.gpkg"
    thesis.write_text("three years")
    assert "isn't a roadcap survey" in roadcap.refusal(*run_args, "-o", thesis)
    assert thesis.read_text() == "three years"
    assert "replace this video" in roadcap.refusal(
        *run_args, "-o", tmp_path / "s.gpkg", "--overlay", drive.video
    )
