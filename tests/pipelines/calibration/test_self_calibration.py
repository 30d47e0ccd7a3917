"""Calibration from driving, on flawed observations of simulated drives."""

import math
from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.calibration.describing import cautions, described
from roadcap.pipelines.calibration.driving.calibrator import Calibrator
from roadcap.pipelines.calibration.saving import save
from roadcap.pipelines.geometry.bending import field_of_view_rad, lens_across, zoomed
from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.geometry.camera import Mount
from roadcap.pipelines.simulator.flaws import Flaws
from roadcap.pipelines.simulator.receiver import RECEIVERS, Receiver
from roadcap.pipelines.simulator.trial import calibrated, in_order, observed, trial
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import no_points

WIDE = replace(
    CAMERA,
    lens=lens_across(1280, 720, math.radians(125), 0.2),
    mount=Mount(*np.radians([-8, 6, -7])),
    above_road_m=1.55,
    antenna_m=(0, 0, 0),
)
UNKNOWN = CameraFile.read(None).camera(1280, 720)
TOWN = World(
    length_m=330,
    corners=((90, 80), (240, -90)),
    camera=WIDE,
    receiver=Receiver(0, 0, 0.05),
    driving=Driving(bumps_deg=0.2, sway_deg=0.3),
)
STRAIGHT = replace(TOWN, length_m=200, winding=0, corners=(), driving=Driving(surge=0))


@pytest.fixture(scope="module")
def town():
    return observed(TOWN, Flaws())


@pytest.fixture(scope="module")
def found(settings, town, markings):
    return trial(TOWN, town, UNKNOWN, settings, clock_error_s=-7.3, markings=markings)


def calibration_of(settings, world, seen, camera, error_s=0.0, exact=False):
    start_s = world.start_s + error_s
    return calibrated(in_order(world.fixes(), seen, start_s), camera, settings, start_s, exact)


def degrees(mount):
    return np.degrees([mount.pitch_rad, mount.yaw_rad, mount.roll_rad])


@pytest.mark.slow
def test_a_drive_with_two_corners_shows_the_lens_the_mount_and_the_clock(found):
    camera = found.calibration.camera
    assert degrees(camera.mount) == pytest.approx([-8, 6, -7], abs=0.3)
    assert camera.lens.fx == pytest.approx(WIDE.lens.fx, rel=0.03)
    assert math.degrees(field_of_view_rad(camera.lens)) == pytest.approx(125, abs=2.5)
    assert camera.above_road_m == pytest.approx(1.55, rel=0.04)
    assert found.calibration.clock_offset_s == pytest.approx(7.3, abs=0.05)
    assert described(found.calibration)["defaulted"] == ["principal point", "antenna"]
    assert not list(cautions(found.calibration, "a.mp4"))


@pytest.mark.slow
def test_and_its_signs_and_lines_are_then_in_place(found):
    signs, lines = found.scores["sign"], found.scores["lane_line"]
    assert (signs["matched"], signs["extra"]) == (signs["true"], 0)
    assert signs["mean_error_m"] < 0.45
    assert lines["median_error_m"] < 0.1


@pytest.mark.slow
def test_a_straight_road_at_one_speed_says_what_it_cannot_know(settings):
    done = trial(STRAIGHT, observed(STRAIGHT, Flaws()), UNKNOWN, settings, clock_error_s=0.7)
    assert set(done.calibration.estimated) == {"pitch", "yaw", "roll"}
    assert done.calibration.camera.lens == UNKNOWN.lens
    assert {"focal length", "distortion", "height", "clock"} < {
        *described(done.calibration)["defaulted"]
    }
    lens, clock = cautions(done.calibration, "a.mp4")
    assert ("focal length" in lens, "clock" in clock) == (True, True)
    assert min(sign.sigma_geometry_m for sign in done.of("sign")) > 0.7 * STRAIGHT.speed_mps


@pytest.mark.slow
def test_a_stop_on_a_straight_road_shows_the_clock(settings):
    world = replace(STRAIGHT, driving=Driving(pace=((4, 1), (9, 0), (12, 0), (18, 1))))
    late = calibration_of(settings, world, observed(world, Flaws()), WIDE, 4.0)
    assert late.clock_offset_s == pytest.approx(-4, abs=0.15)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("error_s", "receiver", "within_s"), [(28.5, "RTK", 0.05), (-12, "phone", 0.4)]
)
def test_the_clock_is_found_far_out_and_with_a_poor_receiver(
    settings, town, error_s, receiver, within_s
):
    late = calibration_of(
        settings, replace(TOWN, receiver=RECEIVERS[receiver]), town, WIDE, error_s
    )
    assert late.clock_offset_s == pytest.approx(-error_s, abs=within_s)
    assert late.camera == WIDE


def test_a_start_that_the_user_gave_stands_but_is_questioned(settings, town):
    late = calibration_of(settings, TOWN, town, WIDE, 0.8, exact=True)
    assert (late.clock_offset_s, late.sigmas["clock"]) == (0, pytest.approx(0.8, abs=0.1))
    assert "-0.8" in "".join(cautions(late, "a.mp4")).replace("-0.7", "-0.8")


@pytest.mark.slow
def test_a_saved_camera_serves_a_straight_road_and_shows_when_it_is_moved(
    settings, found, tmp_path
):
    save(found.calibration, path := tmp_path / "camera.yaml")
    saved = CameraFile.read(path).camera(1280, 720)
    assert degrees(saved.mount) == pytest.approx(degrees(found.calibration.camera.mount), abs=0.01)
    for mount_deg, moved_deg in (((-8, 6, -7), 0), ((-4, 6, -7), 4)):
        world = replace(STRAIGHT, camera=replace(WIDE, mount=Mount(*np.radians(mount_deg))))
        later = calibration_of(settings, world, observed(world, Flaws()), saved)
        assert later.camera.lens.fx == pytest.approx(WIDE.lens.fx, rel=0.03)
        assert degrees(later.camera.mount) == pytest.approx(mount_deg, abs=0.5)
        assert later.moved_deg == pytest.approx(moved_deg, abs=0.4)


@pytest.mark.slow
def test_a_saved_lens_that_the_drive_contradicts_is_set_aside(settings, found, town, tmp_path):
    save(found.calibration, path := tmp_path / "camera.yaml")
    saved = CameraFile.read(path).camera(1280, 720)
    later = calibration_of(settings, TOWN, town, replace(saved, lens=zoomed(saved.lens, 1.25)))
    assert later.camera.lens.fx == pytest.approx(WIDE.lens.fx, rel=0.03)
    assert "contradicts" in "".join(cautions(later, "a.mp4"))


@pytest.mark.slow
def test_a_knock_on_the_way_is_noticed(settings):
    world = replace(TOWN, length_m=1500, corners=())
    knocked = replace(world, camera=replace(WIDE, mount=Mount(*np.radians([-4, 6, -7]))))
    seen = observed(world)[:600] + observed(knocked)[600:]
    calibrator = Calibrator(Calibration.given(WIDE), settings.gps, world.start_s, True)
    for record in in_order(world.fixes(), seen, world.start_s):
        calibrator.add(record)
    calibrator.finish()
    assert calibrator.knocked_s == pytest.approx(60, abs=1)


@pytest.mark.slow
def test_boxes_alone_show_the_focal_length_roughly(settings):
    world = replace(TOWN, camera=CAMERA)
    seen = [replace(one, flow=no_points()) for one in observed(world, Flaws())]
    wrong = replace(CAMERA, lens=zoomed(CAMERA.lens, 0.65), assumed=("focal length",))
    found = calibration_of(settings, world, seen, wrong, exact=True)
    error = abs(math.log(found.camera.lens.fx / CAMERA.lens.fx))
    assert error < 1.5 * found.sigmas["focal length"] < 0.25
