import math
from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.geometry.camera import Mount
from roadcap.pipelines.geometry.earth import Plane, bearing_deg, lon_lat_from_ecef
from roadcap.pipelines.motion.trajectory import Trajectory
from roadcap.pipelines.simulator.flaws import Flaws
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import in_order, observed
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import Fix, Observation, no_points

TOWN = World(length_m=130, corners=((70, 80),), receiver=Receiver(0, 0, 0.05))
PLANE = Plane(np.array([11.0, 48.0]))


@pytest.fixture
def poses(settings):
    """At some times, from fixes alone."""

    def located(points, times_s, antenna_m=(0, 0, 0), hdop=float("nan")):
        camera = replace(CAMERA, antenna_m=antenna_m)
        places = ((time_s, *PLANE.lon_lat(np.array(at, float))[::-1]) for time_s, *at in points)
        records = in_order((Fix(*p, hdop=hdop) for p in places), map(Observation, times_s), 0)
        return [pose for _, pose in followed(settings, camera, records, 0)]

    return located


def followed(settings, camera, records, start_s):
    trajectory = Trajectory(Calibration.given(camera), settings.gps, start_s)
    return [pair for record in records for pair in trajectory.add(record)] + trajectory.finish()


def errors(settings, world, flow=True, every_s=0.1):
    """The RMS errors of place, of the picture's heading and of its pitch; and the poses."""
    seen = observed(world, Flaws(), every_s)
    seen = seen if flow else [replace(one, flow=no_points()) for one in seen]
    records, misses = in_order(world.fixes(), seen, world.start_s), []
    located = followed(settings, world.camera, records, world.start_s)
    for one, pose in located:
        place, turn = world.camera_at(one.time_s)
        true = Mount.of(
            turn @ world.camera.mount.vehicle_from_camera.T @ Mount().vehicle_from_camera
        )
        left_deg = 90 - heading_deg(pose) + math.degrees(pose.sway.yaw_rad - true.yaw_rad)
        away_m = math.dist(world.plane.metres(lon_lat_from_ecef(pose.position)), place[:2])
        up_deg = math.degrees(pose.sway.pitch_rad - true.pitch_rad)
        misses.append((away_m, math.remainder(left_deg, 360), up_deg))
    return (*np.sqrt(np.mean(np.square(misses), axis=0)), [pose for _, pose in located])


def metres(pose):
    return PLANE.metres(lon_lat_from_ecef(pose.position))


def heading_deg(pose):
    return bearing_deg(pose.position, pose.ecef_from_vehicle[:, 0])


def test_the_camera_is_placed_from_the_antenna_between_fixes(poses):
    (pose,) = poses([(t, 10 * t, 0) for t in range(20)], [7.25], antenna_m=(-2, 0.5, 0), hdop=2)
    assert metres(pose) == pytest.approx([74.5, -0.5], abs=0.01)
    assert heading_deg(pose) == pytest.approx(90, abs=0.01)
    assert pose.sigma_gps_m == 5


def test_jitter_is_smoothed(poses):
    jitter = np.random.default_rng(0).normal(0, 1, (400, 2))
    found = poses([(n / 10, n + dx, dy) for n, (dx, dy) in enumerate(jitter)], range(3, 37))
    assert np.std([metres(pose) - (10 * t, 0) for t, pose in enumerate(found, 3)]) < 0.35


def test_a_lone_jump_is_ignored(poses):
    (pose,) = poses([(t, 10 * t, 400 * (t == 9)) for t in range(20)], [9])
    assert metres(pose) == pytest.approx([90, 0], abs=0.05)


def test_a_receiver_that_repeats_its_last_position_has_a_gap(poses):
    (pose,) = poses([(t, 10 * (9 if 9 < t < 16 else t), 0) for t in range(30)], [13])
    assert metres(pose) == pytest.approx([130, 0], abs=0.1)


def test_a_short_gap_is_bridged_with_more_doubt_and_a_long_one_is_not(poses):
    points = [(t, 10 * t, 0) for t in (*range(10), *range(17, 30), *range(60, 70))]
    before, bridged, lost, after = poses(points, (5, 13, 45, 65))
    assert metres(bridged) == pytest.approx([130, 0], abs=0.1)
    assert bridged.sigma_path_m > 5 * before.sigma_path_m
    assert lost is None
    assert after.stretch != before.stretch


def test_a_parked_vehicle_holds_still(poses):
    wander = np.random.default_rng(1).normal(0, 0.1, (60, 2))
    braking = [(t, 0, -((10 - t) ** 2) / 2) for t in range(10)]
    found = poses(braking + [(10 + t, *wander[t]) for t in range(60)], np.arange(130) / 2)[30:]
    assert len({pose.travelled_m for pose in found}) == 1
    assert np.cos(np.radians(heading_deg(found[-1]))) > 0.9


def test_the_flow_holds_the_way_round_a_corner_with_no_fixes(settings):
    world = replace(TOWN, receiver=Receiver(0, 0, 0.05, gaps_s=((4, 12),)))
    (blind_m, *_), (place_m, heading, *_) = (
        errors(settings, world, flow) for flow in (False, True)
    )
    assert place_m < min(0.25, blind_m / 3)
    assert heading < 0.4


def test_the_receivers_velocity_steadies_jittery_fixes(settings):
    plain, with_velocity = (
        errors(settings, replace(TOWN, receiver=Receiver(0, 0, 1.0, doppler_mps=mps)), False)[1]
        for mps in (None, 0.05)
    )
    assert with_velocity < plain / 1.5


@pytest.mark.parametrize("flow", [True, False])
def test_reversing_keeps_the_heading(settings, flow):
    pace = ((1, 1), (4, 0), (5, 0), (6, -0.25), (10, -0.25), (11, 0), (12, 0), (16, 1))
    _, heading, _, found = errors(settings, replace(TOWN, driving=Driving(pace=pace)), flow)
    assert heading < (1 if flow else 2)
    assert min(pose.speed_mps for pose in found) == pytest.approx(-2.7, abs=0.5)


def test_heading_holds_at_walking_pace(settings):
    walk = World(length_m=50, corners=((25, 80),), speed_mps=1.3, receiver=Receiver(0, 0.7, 0.3))
    assert errors(settings, walk, every_s=0.5)[1] < 2


def test_pitch_holds_over_bumps_and_braking(settings):
    world = replace(TOWN, driving=Driving(bumps_deg=0.4, sway_deg=0.4))
    blind, seen = (errors(settings, world, flow)[2] for flow in (False, True))
    assert seen < blind / 3


def test_a_stabilised_picture_is_followed(settings):
    world = replace(TOWN, driving=Driving(stabilised_s=0.5))
    blind, seen = (errors(settings, world, flow)[1] for flow in (False, True))
    assert seen < 0.4 < 2 < blind


def test_the_bonnet_does_not_hide_a_gentle_bend(settings):
    world, stuck = replace(TOWN, corners=()), np.tile(np.linspace((50, 520), (900, 500), 25), 2)
    seen = [replace(one, flow=np.vstack([one.flow, stuck])) for one in observed(world, Flaws())]
    few = replace(world, receiver=Receiver(0, 0, 0.02, gaps_s=((2, 10),))).fixes()
    one, pose = followed(settings, world.camera, in_order(few, seen, world.start_s), world.start_s)[
        60
    ]
    place = world.plane.metres(lon_lat_from_ecef(pose.position))
    assert math.dist(place, world.vehicle_at(one.time_s)[0][:2]) < 0.5
