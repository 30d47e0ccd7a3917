import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.geometry.camera import Lens

SIZE = (1280, 720)
PIXELS = np.dstack(np.meshgrid(*(np.linspace(0, side, 17) for side in SIZE))).reshape(-1, 2)


def lens_of(focal_px, terms, model):
    return Lens(*SIZE, focal_px, 1.01 * focal_px, 645.0, 355.0, tuple(terms), model)


def terms(*limits):
    return st.tuples(*(st.floats(-limit, limit) for limit in limits))


def matrix(lens):
    return np.array([(lens.fx, 0, lens.cx + 0.5), (0, lens.fy, lens.cy + 0.5), (0, 0, 1)])


def cone(widest_deg):
    off, around = np.radians(np.random.default_rng(0).uniform(0, (widest_deg, 360), (200, 2))).T
    return np.column_stack([np.tan(off) * np.cos(around), np.tan(off) * np.sin(around), off**0])


@given(terms(0.03, 0.005, 0.001, 0.0001))
def test_a_fisheye_is_opencvs_out_to_170_degrees(distortion):
    lens, rays = lens_of(430, distortion, "fisheye"), cone(85)
    theirs = cv2.fisheye.distortPoints(rays[:, None, :2].copy(), matrix(lens), np.array(distortion))
    assert lens.pixels(3 * rays) == pytest.approx(theirs[:, 0], abs=0.01)
    assert lens.rays(theirs[:, 0]) == pytest.approx(rays, rel=1e-4, abs=1e-5)


@given(terms(0.3, 0.1, 0.005, 0.005, 0.02, 0.1, 0.02, 0.01), st.sampled_from([4, 5, 8]))
def test_a_distorting_pinhole_is_opencvs(distortion, count):
    lens, rays, still = lens_of(900, distortion[:count], "pinhole"), cone(35), np.zeros(3)
    theirs = cv2.projectPoints(rays, still, still, matrix(lens), np.array(lens.distortion))[0]
    assert lens.pixels(rays) == pytest.approx(theirs[:, 0], abs=0.01)
    assert lens.rays(theirs[:, 0]) == pytest.approx(rays, abs=1e-4)


@given(
    st.builds(lens_of, st.floats(250, 900), terms(0.5, 2, 5, 5), st.just("fisheye"))
    | st.builds(lens_of, st.floats(500, 1500), terms(0.6, 1, 0.003, 0.003, 1), st.just("pinhole"))
)
def test_every_pixel_has_a_ray_on_its_own_side_even_where_the_fit_folds(lens):
    rays = lens.rays(PIXELS)
    assert np.isfinite(rays).all()
    assert ((rays[:, :2] * (PIXELS - (lens.cx + 0.5, lens.cy + 0.5))).sum(axis=1) > 0).all()
    within = np.hypot(rays[:, 0], rays[:, 1]) < math.tan(math.radians(87))
    assert lens.sees(rays[within]).all()
    assert lens.pixels(rays[within]) == pytest.approx(PIXELS[within], abs=0.5)


@pytest.mark.parametrize(
    "lens",
    [
        lens_of(900, (), "pinhole"),
        lens_of(1160, (-0.28, 0.2, 0, 0, -0.36), "pinhole"),
        lens_of(900, (-0.2, 0, 0, 0), "fisheye"),
    ],
)
def test_what_is_far_aside_or_behind_is_not_seen(lens):
    angles = np.radians(np.arange(85, 181, 5))
    assert not lens.sees(np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)])).any()
    assert lens.rays(np.empty((0, 2))).shape == (0, 3)
