"""Whole cards and folders of photos, with the real models."""

import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import datetime, timedelta, timezone

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from roadcap.pipelines.simulator.drive import FPS, write_gpx
from roadcap.pipelines.simulator.render import Renderer
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.sources.video.clip import Decoder
from roadcap.pipelines.sources.video.mp4 import set_creation_time
from roadcap.pipelines.sources.video.writing import video_writer


def cut(drive, world, folder, *spans_s):
    """As a dashcam on local time would store it."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, (from_s, to_s) in enumerate(spans_s):
        path = folder / f"FILE{number:04}.MP4"
        with Decoder(drive.video) as decoder, video_writer(path, FPS, (960, 540)) as write:
            for _ in decoder.times(from_s, to_s - 0.01):
                write(decoder.picture())
        set_creation_time(path, world.start_s + 3600 + from_s)


def signs_of(roadcap, survey):
    features = roadcap.elements(survey, "sign")
    return {
        f["properties"]["label"]: (f["geometry"]["coordinates"], f["properties"]) for f in features
    }


@pytest.mark.slow
def test_a_card_gives_the_whole_drives_map_once(roadcap, drive, short_world, mapped, tmp_path):
    card, survey = tmp_path / "card", tmp_path / "survey.gpkg"
    cut(drive, short_world, card / "DCIM", (0, 2.5), (2.5, 5.2), (4.6, 8))
    shutil.copy(drive.gps, card)
    (card / "DCIM/FILE0003.MP4").write_bytes(drive.video.read_bytes()[:600])
    command = ("run", card, "--camera", drive.camera, "-o", survey)

    checked = roadcap.attempt(*command, "--check")
    assert checked.returncode == 3
    assert all(part in checked.stdout for part in ("FILE0002", "UTC+1", "simulated.gpx", "100%"))
    assert not survey.exists()

    done = roadcap.attempt(*command)
    assert (done.returncode, "FILE0003" in done.stderr) == (3, True)
    whole, joined = signs_of(roadcap, mapped[0]), signs_of(roadcap, survey)
    assert len(roadcap.elements(survey, "sign")) == len(whole)
    for label, (place, has) in joined.items():
        apart_m = np.subtract(*map(short_world.plane.metres, (place, whole[label][0])))
        assert np.linalg.norm(apart_m) < 2 * has["sigma_geometry_m"]
        assert has["source_s"] < 3.5
    assert {has["source"] for _, has in joined.values()} >= {"FILE0002.MP4"}
    for kind in ("lane_line", "track"):
        assert len(roadcap.elements(survey, kind)) == len(roadcap.elements(mapped[0], kind))

    before = roadcap.elements(survey)
    (card / "DCIM/FILE0003.MP4").unlink()
    assert roadcap(*command)["already_mapped"] == ["FILE0000.MP4 and 2 more"]
    (card / "DCIM/FILE0000.MP4").unlink()  # recorded over
    assert "already in the survey" in roadcap.attempt(*command).stdout
    assert "Give them all" in roadcap.refusal(*command, "--redo")
    assert roadcap.elements(survey) == before


@pytest.mark.slow
def test_drives_that_are_mapped_at_once_give_the_same_map(roadcap, drive, short_world, tmp_path):
    cut(drive, short_world, tmp_path / "card", (0, 3.4), (3.6, 8))
    log = list(read_gps(drive.gps).between(0, np.inf))
    days = [fix._replace(time_s=fix.time_s + day) for day in (0, 86400) for fix in log]
    write_gpx(days, tmp_path / "card/days.gpx")
    set_creation_time(tmp_path / "card/FILE0001.MP4", short_world.start_s + 3603.6 + 86400)
    maps = []
    for jobs in (1, 2):
        survey = tmp_path / f"{jobs}.gpkg"
        said = roadcap(
            "run", tmp_path / "card", "--camera", drive.camera, "--jobs", jobs, "-o", survey
        )
        assert [one["source"] for one in said["drives"]] == ["FILE0000.MP4", "FILE0001.MP4"]
        maps.append(
            sorted(
                str((f["geometry"], f["properties"] | {"id": 0, "support": 0}))
                for f in roadcap.elements(survey)
            )
        )
    assert maps[0] == maps[1] != []


def photograph(world, folder, tagged, compass_deg=0):
    """Every 6 m, stored on its side, and named out of order."""
    renderer, lens = Renderer(world), world.camera.lens
    folder.mkdir()
    for number, time_s in enumerate(np.arange(0, world.duration_s, 0.55).tolist()):
        exif, (position, turn) = Image.Exif(), world.vehicle_at(time_s)
        local = datetime.fromtimestamp(world.start_s + time_s, timezone(timedelta(hours=1)))
        exif[ExifTags.Base.Orientation] = 6
        exif.get_ifd(ExifTags.IFD.Exif).update(
            {
                ExifTags.Base.DateTimeOriginal: f"{local:%Y:%m:%d %H:%M:%S}",
                ExifTags.Base.SubsecTimeOriginal: f"{local.microsecond // 10_000:02}",
                ExifTags.Base.FocalLengthIn35mmFilm: round(43.27 * lens.fx / np.hypot(960, 540)),
            }
        )
        if tagged:
            lon, lat = (
                (int(v), int(v % 1 * 60), v * 3600 % 60)
                for v in world.plane.lon_lat(position[:2]).tolist()
            )
            heading_deg = float(np.degrees(np.arctan2(*turn[:2, 0])) + compass_deg)
            exif.get_ifd(ExifTags.IFD.GPSInfo).update(
                {1: "N", 2: lat, 3: "E", 4: lon, 17: heading_deg}
            )
        picture = cv2.cvtColor(np.rot90(renderer.frame(time_s)), cv2.COLOR_BGR2RGB)
        Image.fromarray(picture).save(folder / f"{number * 7 % 20}.jpg", exif=exif, quality=90)


@pytest.mark.slow
@pytest.mark.parametrize("tagged", [True, False])
def test_photos_are_placed_by_their_tags_or_by_a_log(roadcap, drive, short_world, tmp_path, tagged):
    photograph(short_world, tmp_path / "photos", tagged)
    command = ("run", tmp_path / "photos", "-o", tmp_path / "survey.gpkg")
    if not tagged:
        assert "--gps" in roadcap.refusal(*command)
        shutil.copy(drive.gps, tmp_path / "photos")
    assert roadcap(*command)["warnings"] == []
    signs = roadcap("eval", tmp_path / "survey.gpkg", drive.truth)["sign"]
    assert (signs["named_right"], signs["extra"]) == (3, 0)


@pytest.mark.slow
def test_a_compass_that_the_pictures_contradict_is_left_aside(
    roadcap, drive, short_world, tmp_path
):
    photograph(short_world, tmp_path / "photos", True, compass_deg=35)
    (warning,) = roadcap("run", tmp_path / "photos", "-o", survey := tmp_path / "a.gpkg")[
        "warnings"
    ]
    assert "compass was left aside" in warning
    signs = roadcap("eval", survey, drive.truth)["sign"]
    assert (signs["named_right"], signs["extra"]) == (3, 0)


def test_heic_photos_are_one_sequence(roadcap, data):
    (only,) = roadcap("run", *sorted((data / "cases/heic").iterdir()), "--check")["drives"]
    assert (len(only["files"]), only["gps"]) == (4, "the photos' own tags")


@pytest.mark.slow
def test_a_real_walks_signs_are_mapped(roadcap, data, tmp_path):
    roadcap("run", data / "drives/lund-photos", "-o", tmp_path / "survey.gpkg")
    assert "regulatory--stop" in signs_of(roadcap, tmp_path / "survey.gpkg")
    assert "360-degree" in roadcap.refusal("run", data / "formats/exif/adobe_coords.jpg", "--check")


@pytest.mark.slow
@pytest.mark.parametrize("filters", ["scale=620:186", "fps=30"])
def test_motion_settles_the_zone_and_the_seconds_of_a_real_drive(
    roadcap, data, program, tmp_path, filters
):
    """Its camera is 2 h 4 s ahead, and the log has other driving at the time that it states."""
    drive, video, survey = data / "drives/kitti-0009", tmp_path / "a.mp4", tmp_path / "s.gpkg"
    options = ["-vf", filters, "-crf", "17", "-preset", "ultrafast"]
    subprocess.run(
        [program("ffmpeg"), "-v", "error", "-i", drive / "drive.mp4", *options, video], check=True
    )
    log = read_gps(drive / "drive-1hz.gpx")
    fixes, start_s = (
        list(log.between(0, np.inf)),
        datetime(2011, 9, 26, 12, tzinfo=timezone.utc).timestamp(),
    )
    back = (b._replace(time_s=a.time_s + 7204) for a, b in zip(fixes, fixes[::-1], strict=True))
    write_gpx([*fixes, *back], tmp_path / "day.gpx")
    set_creation_time(video, start_s + 7204)
    (found,) = roadcap("run", video, "--camera", drive / "camera.yaml", "-o", survey)["drives"]
    assert ("UTC+2" in found["clock"], found["clock_offset_s"]) == (
        True,
        pytest.approx(-4, abs=0.2),
    )
    signs = roadcap("eval", survey, drive / "truth.geojson")["sign"]
    assert (signs["matched"], signs["within_2_sigma"]) == (4, 1)
    with closing(sqlite3.connect(survey)) as db:
        assert db.execute("SELECT max(time) FROM signs").fetchone()[0] < "2011-09-26T12:01"
