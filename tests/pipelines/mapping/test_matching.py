"""The one rule for whether two estimates are of the same sign."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.mapping.matching import LEAST_RATIO, Appearance, name_code, same_sign

STOP = Appearance("sign", name_code("regulatory--stop"), 350.0, 2.2, 0.6)
LOOKS = st.builds(
    Appearance,
    st.just("sign"),
    st.integers(0, 2),
    st.floats(0, 360),
    st.floats(0, 6),
    st.floats(0.2, 3),
    st.just(0.0),
)


def ratio(other, offset_m=(0, 0), sigmas_m=(1, 1)):
    return same_sign(STOP, other, np.array(offset_m, float), np.diag(np.square(sigmas_m)))


@given(LOOKS, LOOKS, st.floats(0, 30), st.floats(0.1, 9), st.floats(0, 7))
def test_it_is_the_same_either_way_round_and_in_any_axes(first, second, apart_m, sigma_m, turn):
    offset, covariance = np.array([apart_m, 1]), np.diag([sigma_m**2, 0.5])
    axes = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    turned = same_sign(second, first, -axes @ offset, axes @ covariance @ axes.T)
    assert same_sign(first, second, offset, covariance) == pytest.approx(turned)


def test_an_offset_counts_by_the_error_in_its_direction():
    assert ratio(STOP, (9, 0), (6, 0.3)) > LEAST_RATIO > ratio(STOP, (0, 9), (6, 0.3))


def test_what_is_unknown_lies_between_agreeing_and_differing():
    for name, unknown, other in (("name", 0, 1), ("height_m", np.nan, 4), ("size_m", np.nan, 2)):
        lacking, differing = (ratio(STOP._replace(**{name: value})) for value in (unknown, other))
        assert ratio(STOP) > lacking > differing > 0


def test_another_kind_or_another_approachs_sign_is_never_the_same():
    assert ratio(STOP._replace(facing_deg=30.0)) == ratio(STOP._replace(facing_deg=np.nan)) > 0
    assert ratio(STOP._replace(facing_deg=80.0)) == ratio(STOP._replace(kind="traffic_light")) == 0
