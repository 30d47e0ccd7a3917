"""Lanes, limits and paint, summed along the user's roads."""

import csv
import itertools

import pytest
import reviewing
from county import Paint, Thing, Trip, two_way
from streets import LIMIT_30, LIMIT_50

from roadcap.pipelines.types import Doubt

ROAD = {"A": (0, 600)}
END = "regulatory--end-of-maximum-speed-limit-50"


def length_m(stretches, **wanted):
    own = (one for one in stretches if all(one[k] == v for k, v in wanted.items()))
    return sum(one["length_m"] for one in own)


def spans(stretches, name):
    """Returns where each known value begins and ends."""
    found = []
    for one in stretches:
        if found and found[-1][0] == one[name] and found[-1][2] == one["from_m"]:
            found[-1][2] = one["to_m"]
        elif one[name] is not None:
            found.append([one[name], one["from_m"], one["to_m"]])
    return [(value, pytest.approx(a, abs=3), pytest.approx(b, abs=3)) for value, a, b in found]


def lines(*looks, first_m):
    return tuple(Paint(first_m + 3.5 * n, *look.split()) for n, look in enumerate(looks))


@pytest.mark.parametrize("error", [0, 2.5j, -2.5j])
def test_a_two_lane_road_has_one_each_way(office, error):
    found = office.drive(Trip((0, 600), paint=two_way(), error=error)).stretches(ROAD)
    assert length_m(found, lanes=2, lanes_forward=1, lanes_backward=1) > 580
    assert (found[0]["lane_width_m"], found[0]["road_width_m"]) == pytest.approx(
        (3.5, 8.2), abs=0.1
    )
    assert (found[0]["driven_forward"], found[0]["driven_backward"]) == (True, False)


def test_a_road_that_was_driven_both_ways_is_counted_once(office):
    paint = tuple(one._replace(wear=0.6 * (one.left_m == 0)) for one in two_way())
    office.drive(
        *(Trip(e, paint=paint, sigma_m=1.5, seed=n) for n, e in enumerate([(0, 600), (600, 0)] * 2))
    )
    found = office.stretches(ROAD)
    assert length_m(found, lanes_forward=1, lanes_backward=1, driven_backward=True) > 560
    with (office.folder / "stretches_striping.csv").open(encoding="utf-8-sig") as file:
        totals = {row["style"]: row for row in csv.DictReader(file) if row["road"] == "A"}
    lengths_m = [float(totals[s][n]) for s in ("dashed", "solid") for n in ("length_m", "worn_m")]
    assert lengths_m == pytest.approx([600, 600, 1200, 0], abs=25)
    assert float(totals["dashed"]["wear"]) == 0.6


@pytest.mark.parametrize(
    ("paint", "own", "region", "expected"),
    [
        (lines("solid", "dashed", "solid", first_m=-3.5), {"oneway": "yes"}, None, (2, 0, 2)),
        (lines("solid", "dashed", "solid yellow", first_m=-3.5), {}, "US", (2, None, None)),
        (
            lines("solid", "dashed", "solid white solid_solid", "dashed", first_m=-3.5),
            {},
            "DE",
            (2, None, None),
        ),
        (
            (
                *lines(
                    "solid",
                    "solid yellow solid_dashed",
                    "solid yellow dashed_solid",
                    "solid",
                    first_m=-3.5,
                ),
                Paint(7.6),
            ),
            {},
            "US",
            (1, 1, 3),
        ),
        ((*two_way()[1:], Paint(-6.6)), {}, None, (1, 1, 2)),  # It has a wide shoulder.
        ((Paint(-3.6), Paint(0, "solid"), Paint(3.6)), {}, None, (1, 1, 2)),
        ((Paint(-3.6), Paint(3.6)), {}, None, (None, None, None)),
        (lines("dashed", "dashed", "solid", first_m=-3.5), {"oneway": "yes"}, None, (None,) * 3),
    ],
    ids=[
        "one-way",
        "median",
        "double",
        "centre-turn",
        "shoulder",
        "kerbs",
        "unmarked",
        "open-side",
    ],
)
def test_lanes_are_counted_only_where_the_road_shows_them(office, paint, own, region, expected):
    office.drive(Trip((0, 600), paint=paint))
    found = office.stretches({"A": ((0, 600), own)}, region=region or "DE")
    names = "lanes_forward", "lanes_backward", "lanes"
    assert length_m(found, **dict(zip(names, expected, strict=True))) > 580


def test_a_carriageway_beside_a_single_centreline_gets_no_oncoming_lane(office):
    found = office.drive(Trip((-9j, 600 - 9j), paint=two_way())).stretches(ROAD, region="DE")
    assert {(one["lanes_forward"], one["lanes_backward"]) for one in found} <= {
        (2, None),
        (None, None),
    }


def test_overtaking_makes_no_second_lane(office):
    lanes_m = (0, -1.75), (200, -1.75), (240, 1.75), (360, 1.75), (400, -1.75)
    found = office.drive(Trip((0, 600), paint=two_way(), lanes_m=lanes_m)).stretches(
        ROAD, region="DE"
    )
    assert {one["lanes_forward"] for one in found} <= {1, None}
    assert length_m(found, lanes_forward=1) > 380


@pytest.mark.parametrize("region", ["GB", None])
def test_traffic_may_keep_left(office, region):
    paint = lines("solid", "solid white solid_solid", "dashed", "solid", first_m=-3.5)
    things = (Thing(300, 5.25, "left", "arrow"), Thing(300, 1.75, "through", "arrow"))
    office.drive(Trip((0, 600), things, (*paint, Paint(7.5), Paint(-4)), ((0, 5.25),)))
    found = office.stretches(ROAD, region=region)
    assert office.said.keeps == "left"
    assert length_m(found, lanes_forward=2) > 580
    assert {one["turn_lanes_forward"] for one in found} == {None, "left|through"}


def test_turn_lanes_run_from_left_to_right_and_say_what_was_not_seen(office):
    arrows = [Thing(at_m, -1.75, "through;right", "arrow") for at_m in (100, 400)]
    arrows += [Thing(400, 1.75, "left", "arrow"), Thing(250, 1.75, None, "arrow")]
    office.drive(Trip((0, 600), tuple(arrows), two_way()))
    found = office.stretches({"A": ((600, 0), {"oneway": "-1"})})
    assert [turn for turn, *_ in spans(found, "turn_lanes_backward")] == [
        "left|through;right",
        "?|through;right",
    ]


def test_a_limit_runs_from_its_sign_to_the_next_and_is_otherwise_unknown(office):
    things = Thing(100, -6, LIMIT_30), Thing(250, -6, LIMIT_50), Thing(400, -6, END)
    office.drive(Trip((0, 600), things), Trip((600, 200), (Thing(100, -6, LIMIT_50),)))
    found = office.stretches({"A": (0, 900)}, region="US")
    assert spans(found, "maxspeed_forward") == [(30, 100, 250), (50, 250, 400)]
    assert spans(found, "maxspeed_backward") == [(50, 200, 500)]
    assert {one["maxspeed_unit"] for one in found} == {"mph", None}
    assert spans(found, "driven") == [(True, 0, 600), (False, 600, 900)]


def test_a_limit_carries_on_along_its_street_but_not_round_a_corner(office):
    roads = {
        "1": ((0, 200), {"name": "A"}),
        "2": ((200, 600), {"name": "A"}),
        "3": (400, 400 - 300j),
    }
    found = office.drive(Trip((0, 400, 400 - 300j), (Thing(100, -6, LIMIT_30),))).stretches(roads)
    lengths_m = [length_m(found, road=key, maxspeed_forward=30) for key in roads]
    assert lengths_m == pytest.approx([100, 200, 0], abs=6)
    assert [length_m(found, road=k, driven=True) for k in roads] == pytest.approx(
        [200, 200, 300], abs=3
    )


def test_a_limit_ends_where_a_sign_could_have_been_missed_or_is_doubted(office):
    doubted = Thing(500, -6, LIMIT_50, more={"doubt": Doubt.LOW_CONFIDENCE})
    things = Thing(100, -6, LIMIT_30), Thing(400, -6, LIMIT_30), doubted
    found = office.drive(Trip((0, 600), things, blind_m=(200, 300))).stretches(ROAD)
    assert spans(found, "maxspeed_forward") == [(30, 100, 198), (30, 400, 500)]
    assert length_m(found, driven=False) == pytest.approx(100, abs=8)


def test_a_rejected_limit_counts_for_nothing_and_one_with_a_plate_is_unknown(office):
    plate = Thing(400, -6, "complementary--trucks", more={"height_m": 1.7})
    things = Thing(100, -6, LIMIT_30), Thing(200, -6, LIMIT_50), Thing(400, -6, LIMIT_50), plate
    _, wrong, limit, under = reviewing.signs(office.drive(Trip((0, 600), things)).survey)
    reviewing.decide(office.survey, wrong, review="rejected")
    reviewing.execute(office.survey, f"UPDATE signs SET plate_of = '{limit}' WHERE id = '{under}'")
    assert spans(office.stretches(ROAD), "maxspeed_forward") == [(30, 100, 400)]


def test_short_links_of_a_junction_count_as_driven(office):
    cuts = (0, 200, 202, 205, 209, 400)
    roads = {str(n): (ends, {"name": "A"}) for n, ends in enumerate(itertools.pairwise(cuts))}
    office.drive(Trip((0, 400))).stretches(roads | {"side": (202, 202 + 99j)})
    assert (office.said.roads_driven, office.said.not_driven_m) == (5, pytest.approx(99, abs=2))


def test_a_limit_does_not_survive_a_u_turn(office):
    office.drive(Trip((-3j, 500 - 3j, 506 + 3j, 500 + 9j, 9j), (Thing(300, -4, LIMIT_30),)))
    found = office.stretches(ROAD)
    assert (length_m(found, maxspeed_forward=30) > 190, spans(found, "maxspeed_backward")) == (
        True,
        [],
    )


@pytest.mark.parametrize(
    "later",
    [
        Thing(300, -6, "regulatory--end-of-school-zone"),
        Thing(300, -6, "regulatory--maximum-speed-limit-led-60"),
        Thing(300, -6, LIMIT_50, more={"facing_deg": None}),
        Thing(300, -19, LIMIT_50),
    ],
)
def test_a_limit_ends_at_any_sign_that_may_bring_another(office, later):
    found = office.drive(Trip((0, 600), (Thing(100, -6, LIMIT_30), later))).stretches(ROAD)
    assert spans(found, "maxspeed_forward") == [(30, 100, 300)]


@pytest.mark.parametrize(("region", "own"), [("US", {}), ("DE", {"oneway": "T"})])
def test_no_oncoming_lane_is_assumed_beyond_american_white_or_on_a_strange_code(
    office, region, own
):
    office.drive(Trip((0, 600), paint=two_way()))
    found = office.stretches({"A": ((0, 600), own)}, region=region)
    assert {one["lanes_backward"] for one in found} == {None}
    assert ["isn't understood" in text for text in office.said.warnings] == [True] * len(own)


def test_a_second_route_on_the_same_line_was_driven_too(office):
    office.drive(Trip((0, 600), (Thing(100, -6, LIMIT_30),)))
    found = office.stretches({"A": (0, 600), "B": (500, 200)})
    assert length_m(found, road="B", driven_backward=True, maxspeed_backward=30) == 300


@pytest.mark.parametrize("apart_m", [-0.5, 0.5])
def test_a_limit_at_a_towns_sign_holds_though_the_street_changes_its_name_there(office, apart_m):
    town = Thing(298 + apart_m, -6, "information--built-up-area", more={"height_m": 3.2})
    office.drive(Trip((0, 600), (Thing(298, -6, LIMIT_30), town)))
    found = office.stretches({"A": (0, 300), "B": (300, 600)})
    assert length_m(found, road="B", maxspeed_forward=30) == 300
