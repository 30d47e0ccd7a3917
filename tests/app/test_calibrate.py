"""`roadcap calibrate`, on rendered boards of a known lens, on real ones, and on a survey."""

from functools import cache

import cv2
import numpy as np
import pytest

from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.geometry.camera import Lens, rotation
from roadcap.pipelines.sources.video.writing import video_writer

PINHOLE = Lens(640, 480, 520, 520, 325, 235, (-0.22, 0.06, 0, 0))
FISHEYE = Lens(640, 480, 250, 250, 315, 245, (0.03, -0.01, 0, 0), "fisheye")  # 175 deg diagonally
SQUARES, SQUARE_PX = np.array([8, 6]), 24
AIMS = [(x, y) for x in (0.24, 0.41, 0.59, 0.76) for y in (0.26, 0.5, 0.74)]


@cache
def boards(lens, tilt_rad=0.4):
    squares = np.pad(np.indices(SQUARES[::-1]).sum(axis=0) % 2, 1, constant_values=1)
    paper = np.kron(30 + 200 * squares, np.ones((SQUARE_PX, SQUARE_PX))).astype(np.uint8)
    paper, size = cv2.GaussianBlur(paper, (0, 0), 1), (lens.width, lens.height)
    rays = lens.rays(np.indices(size).T + 0.5).reshape(*size[::-1], 3)
    rng, pictures = np.random.default_rng(1), []
    for aim in lens.rays(np.multiply(AIMS, size)):
        towards = aim / np.linalg.norm(aim)
        facing = rotation(np.cross((0, 0, 1), towards) * bool(tilt_rad))
        axes = facing @ rotation(rng.uniform(-tilt_rad, tilt_rad, 3))
        local, centre = rays @ axes, lens.fx / 26 * towards @ axes
        places = local[..., :2] * centre[2] / np.maximum(local[..., 2:], 1e-3) - centre[:2]
        where = ((places + SQUARES / 2 + 1) * SQUARE_PX - 0.5).astype(np.float32)
        grey = cv2.remap(paper, where, None, cv2.INTER_LINEAR, borderValue=128)
        pictures.append(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    return pictures


@pytest.fixture
def saved(tmp_path):
    def folder_of(pictures):
        for number, picture in enumerate(pictures):
            cv2.imwrite(str(tmp_path / f"{number:02}.png"), picture)
        return tmp_path

    return folder_of


@pytest.fixture
def out(tmp_path):
    return tmp_path / "camera.yaml"


def assert_is(lens, out, within_px=2):
    pixels = np.multiply([*AIMS, (0.1, 0.1), (0.9, 0.9)], (lens.width, lens.height))
    found = CameraFile.read(out).camera(lens.width, lens.height).lens
    assert found.model == lens.model
    assert found.pixels(lens.rays(pixels)) == pytest.approx(pixels, abs=within_px)


@pytest.mark.slow
@pytest.mark.parametrize(("lens", "flags"), [(PINHOLE, []), (FISHEYE, ["--fisheye"])])
def test_a_known_lens_is_found(roadcap, saved, out, lens, flags):
    done = roadcap("calibrate", saved(boards(lens)), "-o", out, *flags)
    assert (done["board"], done["warnings"]) == ("7x5", [])
    assert done["error_px"] < 0.2
    assert_is(lens, out)


def test_a_video_gives_its_sharp_frames_once_each(roadcap, tmp_path, out):
    with video_writer(video := tmp_path / "board.mp4", 10, (640, 480)) as write:
        for picture in boards(PINHOLE):
            blurred = cv2.blur(picture, (15, 3))
            for frame in (blurred, picture, blurred) * 2:
                write(frame)
    done = roadcap("calibrate", video, "-o", out, "--board", "5x7")
    assert len(AIMS) - 2 <= done["views"] <= len(AIMS)
    assert_is(PINHOLE, out, within_px=3)


def test_odd_pictures_are_left_out_and_named(roadcap, saved, out):
    first, second, *rest = boards(PINHOLE)
    bent = np.vstack([first[:130], np.roll(first[130:], 4, axis=1)])
    folder = saved([bent, np.pad(second, ((0, 1), (0, 1), (0, 0))), *rest, first[:400]])
    (folder / "broken.jpg").write_text("no picture")
    done = roadcap.attempt("calibrate", folder, "-o", out)
    assert done.returncode == 3
    assert ["broken.jpg" in done.stderr, "12.png: it is 640x400" in done.stderr] == [True, True]
    assert ["00.png" in done.stdout, "11 of 13" in done.stdout] == [True, True]
    assert_is(PINHOLE, out)


def test_a_board_kept_to_one_side_is_warned_of(roadcap, saved, out):
    done = roadcap("calibrate", saved(boards(PINHOLE)[:6]), "-o", out)
    assert "covered only" in done["warnings"][0]


@pytest.mark.slow
def test_views_that_cant_give_a_lens_are_refused(roadcap, saved, out):
    repeats = saved(boards(PINHOLE)[:2] * 4)
    assert "8 pictures gave 2" in roadcap.refusal("calibrate", repeats, "-o", out)
    assert "inner corners" in roadcap.refusal("calibrate", repeats, "-o", out, "--board", "8x6")
    assert "same way" in roadcap.refusal("calibrate", saved(boards(PINHOLE, 0)), "-o", out)
    assert not out.exists()


def test_a_file_is_replaced_only_when_asked(roadcap, saved, out):
    out.write_text("fx: 900")
    args = ("calibrate", saved(boards(PINHOLE)), "-o", out)
    assert "--overwrite" in roadcap.refusal(*args)
    assert out.read_text() == "fx: 900"
    roadcap(*args, "--overwrite")
    assert_is(PINHOLE, out)


@pytest.mark.slow
def test_real_chessboards_fit_to_about_a_pixel(roadcap, data, out):
    done = roadcap("calibrate", data / "chessboards", "-o", out)
    assert (done["board"], done["views"] >= 17, done["error_px"] < 1.1) == ("9x6", True, True)
    assert done["lens"]["fx"] == pytest.approx(1157, rel=0.015)


def test_a_survey_gives_the_camera_that_its_drive_showed(roadcap, survey, drive, tmp_path):
    summary = roadcap("calibrate", survey, "-o", out := tmp_path / "camera.yaml")
    saved, given = (CameraFile.read(path).camera(960, 540) for path in (out, drive.camera))
    assert (summary["source"], saved.antenna_m) == (drive.video.name, given.antenna_m)
    assert (saved.lens.fx, saved.above_road_m) == (given.lens.fx, given.above_road_m)
    assert np.degrees(saved.mount.pitch_rad) == pytest.approx(-2, abs=0.3)
    assert {"pitch", "yaw"} <= dict(saved.sigmas).keys() - {*saved.assumed}
    assert "used alone" in roadcap.refusal(
        "calibrate", survey, "--fisheye", "-o", tmp_path / "b.yaml"
    )
