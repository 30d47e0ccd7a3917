import numpy as np
import pytest

from roadcap.pipelines.geometry.earth import Plane, bearing_deg, lon_lat_from_ecef
from roadcap.pipelines.motion.trajectory import Trajectory
from roadcap.pipelines.records import Fix

PLANE = Plane(np.array([11.0, 48.0]))


@pytest.fixture
def fed(settings):
    def feed(points, antenna_m=(0, 0, 0), hdop=float("nan")):
        trajectory = Trajectory(settings.gps, antenna_m)
        for time_s, *metres in points:
            lon, lat = PLANE.lon_lat(np.array(metres, float))
            trajectory.add(Fix(time_s, lat, lon, hdop=hdop))
        return trajectory

    return feed


def metres(pose):
    return PLANE.metres(lon_lat_from_ecef(pose.position))


def heading_deg(pose):
    return bearing_deg(pose.position, pose.ecef_from_vehicle[:, 0])


def test_the_camera_is_placed_from_the_antenna_between_fixes(fed):
    pose = fed([(t, 10 * t, 0) for t in range(20)], antenna_m=(-2, 0.5, 0), hdop=2).pose_at(7.25)
    assert metres(pose) == pytest.approx([74.5, -0.5], abs=0.01)
    assert heading_deg(pose) == pytest.approx(90, abs=0.01)
    assert pose.sigma_gps_m == 5


def test_jitter_is_smoothed(fed):
    jitter = np.random.default_rng(0).normal(0, 1, (400, 2))
    trajectory = fed([(n / 10, n + dx, dy) for n, (dx, dy) in enumerate(jitter)])
    errors = [metres(trajectory.pose_at(t)) - (10 * t, 0) for t in range(3, 37)]
    assert np.std(errors) < 0.35


def test_a_lone_jump_is_ignored(fed):
    pose = fed([(t, 10 * t, 400 * (t == 9)) for t in range(20)]).pose_at(9)
    assert metres(pose) == pytest.approx([90, 0], abs=0.05)


def test_a_short_gap_is_bridged_with_more_doubt_and_a_long_one_is_not(fed):
    trajectory = fed([(t, 10 * t, 0) for t in (*range(10), *range(17, 30), *range(60, 70))])
    before, bridged, lost, after = map(trajectory.pose_at, (5, 13, 45, 65))
    assert metres(bridged) == pytest.approx([130, 0], abs=0.1)
    assert bridged.sigma_path_m > 5 * before.sigma_path_m
    assert lost is None
    assert after.stretch != before.stretch


def test_a_parked_vehicle_holds_still(fed):
    wander = np.random.default_rng(1).normal(0, 0.1, (60, 2))
    braking = [(t, 0, -((10 - t) ** 2) / 2) for t in range(10)]
    trajectory = fed(braking + [(10 + t, *wander[t]) for t in range(60)])
    poses = [trajectory.pose_at(t / 2) for t in range(130)][30:]
    assert len({pose.travelled_m for pose in poses}) == 1
    assert np.cos(np.radians(heading_deg(poses[-1]))) > 0.95
