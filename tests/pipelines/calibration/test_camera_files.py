import contextlib
import json
import math
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.calibration.camera_file.layers import presets
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.store.passes import Origin, Pass, Setup
from roadcap.pipelines.store.survey import Survey

MATRIX = [900.0, 0, 650, 0, 905, 350, 0, 0, 1]
LENS = Lens(1280, 720, 900, 905, 650, 350, (-0.25, 0.08, 1e-05, 0, 0.01))


def opencv(kind=cv2.FILE_STORAGE_FORMAT_YAML, terms=LENS.distortion, **more):
    storage = cv2.FileStorage("", cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY | kind)
    storage.writeComment("flags: +fix_aspect")
    values = {"image_width": 1280, "image_height": 720, "camera_matrix": np.reshape(MATRIX, (3, 3))}
    for key, value in {**values, "distortion_coefficients": np.array([terms]), **more}.items():
        storage.write(key, value)
    return storage.releaseAndGetString()


def ros(model="plumb_bob", terms=LENS.distortion):
    matrices = {"camera_matrix": {"data": MATRIX}, "distortion_coefficients": {"data": list(terms)}}
    return yaml.dump(
        {"image_width": 1280, "image_height": 720, "distortion_model": model, **matrices}
    )


CALIBRATIONS = {
    "yaml": opencv(),
    "old yaml": "# front\n%YAML:1.0\n" + opencv().partition("---\n")[2],
    "xml": opencv(cv2.FILE_STORAGE_FORMAT_XML),
    "json": opencv(cv2.FILE_STORAGE_FORMAT_JSON),
    "ros": ros(),
    "topic": f"height: 720\nwidth: 1280\nd: {list(LENS.distortion)}\nk: {MATRIX}\n---\n",
    "lists": json.dumps(
        {"mtx": np.reshape(MATRIX, (3, 3)).tolist(), "dist": [LENS.distortion]}, indent="\t"
    ),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cameras")

    def saved_and_read(text, calibration=""):
        (folder / "camera").write_text(text, encoding="utf-8")
        (folder / "lens").write_text(calibration, encoding="utf-8")
        return CameraFile.read(folder / "camera")

    return saved_and_read


@pytest.mark.parametrize("text", CALIBRATIONS.values(), ids=CALIBRATIONS)
def test_calibrations_are_told_by_their_content(read, text):
    assert read(text).camera(1280, 720).lens == LENS


@pytest.mark.parametrize(
    ("text", "model", "count"),
    [
        (ros("equidistant", [0.1] * 4), "fisheye", 4),
        (ros("rational_polynomial", [0.1] * 8), "pinhole", 8),
        (opencv(cv2.FILE_STORAGE_FORMAT_XML, [0.1] * 4, fisheye_model=1), "fisheye", 4),
    ],
    ids=["equidistant", "rational", "flag"],
)
def test_a_calibration_names_its_model(read, text, model, count):
    lens = read(text).camera(1280, 720).lens
    assert (lens.model, len(lens.distortion)) == (model, count)


def test_a_camera_file_adds_the_mount_to_a_calibration_and_scales_it(read):
    file = read("calibration: lens\nmodel: fisheye\nabove_road_m: 2", opencv(terms=[0.1] * 4))
    camera = file.camera(640, 360)
    assert (camera.lens.fx, camera.lens.model, camera.above_road_m) == (450, "fisheye", 2)
    assert file.description == "lens: fisheye, focal length 900 px at 1280x720"
    assert read(ros() + "above_road_m: 2\n").camera(640, 360).above_road_m == 2


@pytest.mark.parametrize(("key", "end"), [("horizontal", (0, 360)), ("diagonal", (0, 0))])
@pytest.mark.parametrize(
    ("fov_deg", "more"),
    [(70, ""), (80, "distortion: [-0.2, 0.05, 0, 0]"), (170, "model: Fisheye")],
)
def test_a_field_of_view_is_what_the_lens_then_sees(read, key, end, fov_deg, more):
    lens = read(f"{key}_fov_deg: {fov_deg}\n{more}").camera(1280, 720).lens
    x, y, _ = lens.rays(np.array([end]))[0]
    assert 2 * math.degrees(math.atan(math.hypot(x, y))) == pytest.approx(fov_deg, abs=0.01)


@pytest.mark.parametrize("name", presets())
def test_a_preset_is_approximate_and_documented(root, name):
    file = CameraFile.read(Path(name))
    assumed = file.camera(1920, 1080).assumed
    assert ("exact lens" in assumed, "focal length" in assumed) == (True, False)
    assert "approximate" in file.description
    assert f"`{name}`" in (root / "docs/cameras.md").read_text(encoding="utf-8")


def test_other_keys_override_a_preset(read):
    camera = read("preset: GoPro-Wide\nfx: 800").camera(1920, 1080)
    assert (camera.lens.fx, camera.lens.model) == (800, "fisheye")
    assert "exact lens" not in camera.assumed
    with pytest.raises(InputError, match="Did you mean 'gopro-wide'"):
        CameraFile.read(Path("gopro-wid"))


def test_the_pictures_own_focal_length_is_used_if_the_file_has_none(read):
    camera = read("above_road_m: 2").camera(1280, 720, focal_px=1000)
    assert (camera.lens.fx, "focal length" in camera.assumed) == (1000, False)
    for text in ("fx: 640", "horizontal_fov_deg: 90"):
        assert read(text).camera(1280, 720, focal_px=1000).lens.fx == pytest.approx(640)


@pytest.mark.parametrize("bonnet", ["0.25", "25%", "540"])
@pytest.mark.parametrize("shape", ["[0, 0, 640, 72]", "[[0, 0], [0.5, 0], [0.5, 0.1], [0, 0.1]]"])
def test_the_mask_scales_with_the_picture(read, bonnet, shape):
    assert read(f"width: 1280\nbonnet: {bonnet}\nmask: [{shape}]").camera(640, 360).mask == (
        ((0, 270), (640, 270), (640, 360), (0, 360)),
        ((0, 0), (320, 0), (320, 36), (0, 36)),
    )


def test_a_camera_comes_back_from_the_survey_as_it_went_in(read, settings, tmp_path):
    camera = read("preset: gopro-wide\nbonnet: 0.1\nmask: [[0, 0, 9, 9]]").camera(1280, 720)
    camera.lens.rays(np.zeros((1, 2)))
    setup = Setup(camera, settings, {})
    new = Pass(origin=Origin.VIDEO, kinds=frozenset(), fingerprint="a", source="a", setup=setup)
    with Survey.write(tmp_path / "survey.gpkg") as survey:
        assert survey.passes.add(new).setup.camera == camera != replace(camera, mask=())


BAD = {
    "two ways": "fx: 900\ndiagonal_fov_deg: 90",
    "line 1.*model named": "diagonal_fov_deg: 140",
    "no pinhole": "model: pinhole\ndiagonal_fov_deg: 180",
    "line 2.*four distortion": "model: fisheye\ndistortion: [0, 0, 0, 0, 0]",
    "Did you mean 'phone'": "preset: iphone",
    "both a preset": "preset: phone\ncalibration: lens",
    "no such calibration": "calibration: gone.yaml",
    "no camera matrix": "calibration: camera",
    "row 15 of": "bonnet: 15",
    "line 1.*list of shapes": "mask: [0, 0, 9, 9]",
    "corners, not sizes": "mask: [[100, 500, 300, 40]]",
    "mask lies outside": "mask: [[0, 1000, 500, 1080]]",
    "a pinhole's or a fisheye's": opencv(terms=[0.1] * 4),
    "'omni'": ros("omni"),
    "1280x960": ros().replace("720", "960"),
    "seem to be for": CALIBRATIONS["lists"].replace("650", "950"),
    "DOCTYPE": '<!DOCTYPE a [<!ENTITY b "1">]><opencv_storage><K>&b;</K></opencv_storage>',
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(read, cause):
    with pytest.raises(InputError, match=cause):
        read(BAD[cause]).camera(1280, 720)


@pytest.mark.parametrize("clean", CALIBRATIONS.values(), ids=CALIBRATIONS)
@given(at=st.floats(0, 1), lost=st.integers(0, 30), noise=st.text("0.e-[]{}<>:, \n\0", max_size=4))
def test_a_damaged_calibration_is_read_or_refused(read, clean, at, lost, noise):
    cut = int(at * len(clean))
    with contextlib.suppress(InputError):
        lens = read(clean[:cut] + noise + clean[cut + lost :]).camera(1280, 720).lens
        assert np.isfinite(lens.rays(np.zeros((1, 2)))).all()
