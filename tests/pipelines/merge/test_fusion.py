"""What a map makes of many passes."""

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st
from streets import (
    LIMIT_30,
    LIMIT_50,
    LINES,
    STOP,
    YIELD,
    Line,
    Pass,
    Sign,
    Street,
    daily,
    found,
    write,
)

from roadcap.pipelines.merge import merging

STREET = Street()


def length_m(path, kind="lane_line", **has):
    return sum(one["length_m"] for one in found(path, kind) if has.items() <= one.items())


def aside_m(street, lines):
    """Of each vertex, from the nearest true line."""
    along_m = np.arange(-20, street.length_m + 20, 2.0)
    true = [street.place(along_m, line.left_m) for line in street.lines if line.style]
    truth = shapely.MultiLineString([np.column_stack([one.real, one.imag]) for one in true])
    own = np.concatenate([street.metres(line["at"]) for line in lines])
    return shapely.distance(shapely.points(own.real, own.imag), truth)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def test_sixteen_passes_give_each_thing_once_and_far_nearer(surveyed, merged):
    own = merged(surveyed(*daily(STREET, range(16), sigma_m=4)))
    signs = found(own)
    assert len(signs) == len(STREET.signs) and not found(own, (), review="doubted")
    assert rms(STREET.errors_m(signs)) < 1.6
    assert all(sign["passes"] == 16 and sign["sigma_gps_m"] == 1 for sign in signs)
    assert {(sign["first_seen"][:10], sign["last_seen"][:10]) for sign in signs} == {
        ("2023-11-14", "2023-11-29")
    }
    assert length_m(own) == pytest.approx(3 * STREET.length_m, rel=0.05)
    assert length_m(own, style="dashed") == pytest.approx(STREET.length_m, rel=0.05)
    assert length_m(own, "road_edge") == pytest.approx(2 * STREET.length_m, rel=0.05)
    assert rms(aside_m(STREET, found(own, "lane_line"))) < 1.2


def test_one_pass_comes_out_as_it_went_in(surveyed, merged):
    survey = surveyed(Pass(STREET, 0))
    before, after = (
        sorted(found(path), key=lambda one: one["id"]) for path in (survey, merged(survey))
    )
    for old, new in zip(before, after, strict=True):
        assert new.pop("at") == pytest.approx(old.pop("at"), abs=2e-8)
        assert old.items() <= new.items()


def test_signs_on_one_pole_stay_apart_even_with_no_names(surveyed, merged):
    pole = (
        Sign(200, "unknown", height_m=2.0),
        Sign(200, "unknown", height_m=2.7),
        Sign(200, STOP, height_m=3.4),
    )
    own = found(merged(surveyed(*daily(STREET.but(signs=pole), range(8), sigma_m=3))))
    assert sorted(round(sign["height_m"], 1) for sign in own) == [2.0, 2.7, 3.4]
    assert [sign["passes"] for sign in own] == [8, 8, 8]


def test_both_ways_share_their_lines_but_not_their_signs(surveyed, merged):
    backs = tuple(sign._replace(is_turned=True) for sign in STREET.signs)
    street = STREET.but(signs=STREET.signs + backs)
    own = merged(surveyed(*daily(street, range(4)), *daily(street, range(4), back=True)))
    assert [(sign["passes"], sign["misses"]) for sign in found(own)] == [(4, 0)] * 16
    assert length_m(own) == pytest.approx(3 * street.length_m, rel=0.05)


def test_opposite_carriageways_keep_their_own_lines(surveyed, merged):
    lines = (Line(-4.3), Line(-3.5, "solid"), Line(0, "dashed"), Line(3.5, "solid"), Line(4.3))
    south = STREET.but(lines=lines)
    north = south.but(
        start=10j, signs=tuple(s._replace(is_turned=True, left_m=5.5) for s in south.signs)
    )
    own = merged(surveyed(*daily(south, range(5)), *daily(north, range(5), back=True)))
    assert length_m(own) == pytest.approx(6 * south.length_m, rel=0.05)
    assert [sign["passes"] for sign in found(own)] == [5] * 16


def test_a_road_that_crosses_on_a_bridge_neither_shares_nor_doubts(surveyed, merged):
    lower = STREET.but(signs=(Sign(245, LIMIT_50),))
    upper = lower.but(
        heading=1j, start=lower.spot(lower.signs[0]) - 1j * lower.spot(lower.signs[0])
    )
    own = merged(surveyed(*daily(lower, range(8)), Pass(upper, 9)))
    assert sorted((sign["passes"], sign["misses"]) for sign in found(own)) == [(1, 0), (8, 0)]
    assert length_m(own) == pytest.approx(6 * lower.length_m, rel=0.05)


@pytest.mark.parametrize(
    ("labels", "winner"),
    [
        ([STOP, YIELD, "unknown", STOP, "unknown", "unknown"], STOP),
        ([LIMIT_50] * 5 + [LIMIT_30] * 3, LIMIT_30),
    ],
    ids=["the most", "the latest"],
)
def test_names_are_voted_on(surveyed, merged, labels, winner):
    passes = (
        Pass(STREET.but(signs=(Sign(30, label), *STREET.signs)), day)
        for day, label in enumerate(labels)
    )
    first = min(found(merged(surveyed(*passes))), key=lambda sign: sign["at"])
    assert (first["label"], first["passes"]) == (winner, len(labels))


def test_what_one_pass_of_many_saw_is_doubted_unless_the_others_could_not_see(surveyed, merged):
    ghosts = STREET.but(
        signs=(*STREET.signs, Sign(140, STOP), Sign(360, STOP)),
        lines=(*LINES, Line(1.7, "solid", 50, 120)),
    )
    own = merged(surveyed(*daily(STREET, range(5), blind_m=(320, 380)), Pass(ghosts, 2, seed=1)))
    doubted = found(own, (), review="doubted")
    assert sorted((one["kind"], one["passes"], one["misses"]) for one in doubted) == [
        ("lane_line", 1, 5),
        ("sign", 1, 5),
    ]
    assert len(found(own)) == len(STREET.signs) + 1


def test_a_sign_that_was_taken_down_leaves_the_map_and_a_new_one_joins_it(surveyed, merged):
    now = STREET.but(signs=(*STREET.signs[1:], Sign(250, STOP)))
    own = merged(surveyed(*daily(STREET, range(12)), *daily(now, range(20, 23))))
    assert max(now.errors_m(found(own))) < 2 and len(found(own)) == len(now.signs)
    assert [one["doubt"] for one in found(own, review="doubted")] == [
        "not seen by the latest passes"
    ]


def test_order_changes_nothing_beyond_the_error_bars(surveyed, merged):
    surveys = [surveyed(one) for one in daily(STREET, range(6), sigma_m=3)]
    at_once = found(merged(*surveys))
    for survey in surveys[::-1]:
        stepwise = found(merged(survey, name="stepwise"))
    assert len(stepwise) == len(at_once)
    for one in at_once:
        assert (
            min(abs(STREET.metres(one["at"]) - STREET.metres(o["at"])) for o in stepwise)
            < 0.1 * one["sigma_m"]
        )


@pytest.mark.slow
@settings(max_examples=12)
@given(
    st.sampled_from([(11.5, 48.1), (180.0, -16.8), (0.0, 0.0), (25.0, 78.2)]),
    st.sampled_from([0, 45, 90, 180, 200]),
    st.integers(0, 100),
)
def test_nothing_on_a_tiles_edge_is_lost_or_doubled(tmp_path_factory, origin, turn_deg, seed):
    """The street runs along an edge or through a corner, so the passes fall on both sides."""
    heading, folder = np.exp(1j * np.radians(turn_deg)), tmp_path_factory.mktemp("edge")
    street = STREET.but(origin=origin, heading=heading)
    street = street.but(start=-street.spot(street.signs[3]))
    survey = write(folder / "survey.gpkg", daily(street, range(5), seed=seed))
    merging.merge(merging.Merge([survey], own := folder / "map.gpkg"), lambda *_: None)
    assert [sign["passes"] for sign in found(own)] == [5] * len(street.signs)
    assert length_m(own) == pytest.approx(3 * street.length_m, rel=0.05)
