import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.geometry.camera import Camera, Lens, Mount
from roadcap.pipelines.geometry.earth import Plane, bearing_deg, ecef_from_lon_lat
from roadcap.pipelines.geometry.fitting import robust_fit

LENS = Lens(1280, 720, 900, 905, 640, 360)
angles = st.floats(-0.5, 0.5)
places = st.tuples(st.floats(-180, 180), st.floats(-85, 85)).map(np.array)


@given(places, st.floats(-500, 500), st.floats(-500, 500))
def test_metres_survive_the_trip_through_degrees(origin, east, north):
    plane, metres = Plane(origin), np.array([east, north])
    np.testing.assert_allclose(plane.metres(plane.lon_lat(metres)), metres, atol=1e-3)


def test_a_degree_of_latitude_at_45_north_is_111132_m():
    assert Plane(np.array([9, 45])).metres(np.array([9, 45.001])) == pytest.approx(
        [0, 111.132], abs=1e-3
    )


@given(places)
def test_bearings_run_clockwise_from_north(origin):
    here, north, east = ecef_from_lon_lat(origin + np.array([(0, 0), (0, 1e-5), (1e-5, 0)]))
    assert math.cos(math.radians(bearing_deg(here, north - here))) == pytest.approx(1)
    assert bearing_deg(here, east - here) == pytest.approx(90, abs=0.01)


@given(st.floats(0, 1280), st.floats(0, 720), st.floats(-0.15, 0.2))
def test_a_pixels_ray_leads_back_to_it(x, y, k1):
    lens = Lens(1280, 720, 900, 905, 640, 360, (k1, 0.02, 0.001, -0.001))
    np.testing.assert_allclose(lens.pixels(7 * lens.rays(np.array([x, y]))), [[x, y]], atol=0.05)


def test_up_left_and_clockwise_are_positive():
    assert Mount(pitch_rad=0.1).vehicle_from_camera[2, 2] > 0  # the optical axis rises
    assert Mount(yaw_rad=0.1).vehicle_from_camera[1, 2] > 0  # it swings left
    assert Mount(roll_rad=0.1).vehicle_from_camera[2, 0] < 0  # the picture's right side dips


@given(angles, angles, angles)
def test_the_direction_of_travel_gives_the_mount(pitch, yaw, roll):
    found = Mount.travelling(Mount(pitch, yaw, roll).vehicle_from_camera[0], roll)
    assert (found.pitch_rad, found.yaw_rad) == pytest.approx((pitch, yaw), abs=1e-9)


@given(angles, angles, st.floats(8, 40), st.floats(-3, 3))
def test_a_road_point_is_found_where_it_lies(pitch, yaw, ahead_m, left_m):
    camera = Camera(LENS, Mount(pitch, yaw), 1.5, (0, 0, 0))
    pixels = LENS.pixels(np.array([[ahead_m, left_m, -1.5]]) @ camera.mount.vehicle_from_camera)
    np.testing.assert_allclose(camera.on_road(pixels), [[ahead_m, left_m]], atol=1e-6)


def test_the_sky_is_not_on_the_road():
    assert np.isnan(Camera(LENS, Mount(), 1.5, (0, 0, 0)).on_road(np.array([[640, 100]]))).all()


def test_a_robust_fit_ignores_outliers():
    x = np.arange(30.0)
    y = np.where(x % 5 == 0, 500, 2 * x + 1)
    prior = (np.zeros(2), np.full(2, 1e3))
    fit = robust_fit(
        lambda v: v[..., :1] * x + v[..., 1:] - y, np.zeros((1, 2)), prior, (50, 20, 5, 2, 2)
    )
    assert fit.values[0] == pytest.approx([2, 1], abs=0.02)
