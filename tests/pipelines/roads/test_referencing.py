"""An element belongs to the road that was driven."""

import county
import numpy as np
import pytest
import reviewing
import shapely
from county import Paint, Thing, Trip
from hypothesis import given, settings
from hypothesis import strategies as st
from streets import LIMIT_30, STOP

from roadcap.app import api
from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.geometry.vectors import places
from roadcap.pipelines.roads.network import Network
from roadcap.pipelines.sources.tables.centrelines import Centrelines, Road


def signs(*along_m, left_m=-6):
    return tuple(Thing(at_m, left_m, STOP) for at_m in along_m)


def of(rows, *names):
    return [tuple(row.get(name) for name in names) for row in rows]


def test_station_side_offset_and_direction_are_as_the_line_is_drawn(office):
    office.drive(Trip((0, 300), (Thing(100, -6, STOP), Thing(200, 5, STOP))))
    for ends, stations_m, sides, way in (
        ((-50, 400), (150, 250), ("right", "left"), "forward"),
        ((400, -50), (300, 200), ("left", "right"), "backward"),
    ):
        rows = office.tied({"A": ends})
        assert [row["station_m"] for row in rows] == pytest.approx(stations_m, abs=0.05)
        assert [row["offset_m"] for row in rows] == pytest.approx((6, 5), abs=0.05)
        assert of(rows, "side", "direction", "road_match") == [(s, way, "driven") for s in sides]


@pytest.mark.parametrize("is_split", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_signs_at_a_junction_keep_to_their_road_with_five_metres_of_error(office, is_split, seed):
    """Each stands nearer to the other road's line than to its own."""
    roads = {"East": (-50, 600), "South": (300 + 300j, 300 - 400j)}
    if is_split:
        halves = ((-50, 300), (300, 600), (300 + 300j, 300), (300, 300 - 400j))
        roads = {
            f"r{n}": (ends, {"name": ("East", "South")[n // 2]}) for n, ends in enumerate(halves)
        }
    things = (
        Thing(294, -8, STOP, more={"facing_deg": 270}),
        Thing(316, -7, STOP, more={"facing_deg": 0}),
    )
    office.drive(Trip((0, 300, 300 - 300j), (*things, *signs(150, 450)), sigma_m=5, seed=seed))
    assert [row["road_name"] for row in office.tied(roads)] == ["East", "South"] * 2


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("clue", ["one-way", "name"])
def test_each_carriageway_keeps_its_own_signs(office, seed, clue):
    own = {"oneway": "yes"} if clue == "one-way" else {"name": "A 1"}
    roads = {"out": ((-5j, 2000 - 5j), own), "back": ((2000 + 5j, 5j), own)}
    things = signs(*range(100, 2000, 100)) + signs(550, 1250, left_m=4.5)
    office.drive(
        Trip((-5j, 2000 - 5j), things, sigma_m=5, seed=seed),
        Trip((2000 + 5j, 5j), things, sigma_m=5, seed=seed + 100),
    )
    assert of(office.tied(roads), "road", "direction") == (
        [("out", "forward")] * len(things) + [("back", "forward")] * len(things)
    )


@pytest.mark.parametrize("seed", range(6))
def test_a_track_does_not_jump_to_a_road_beside_it(office, seed):
    roads = {"Main": (0, 3000), "Frontage": (500 - 14j, 2500 - 14j)}
    office.drive(Trip((0, 3000), signs(*range(100, 3000, 100), left_m=-9), sigma_m=5, seed=seed))
    assert {row["road"] for row in office.tied(roads)} == {"Main"}


def test_a_slip_road_is_followed_and_a_bridge_is_not(office):
    roads = {"Main": (0, 900), "Slip": (300, 500 - 20j, 700 - 120j), "Over": (200 - 99j, 200 + 99j)}
    office.drive(Trip((0, 300, 500 - 20j, 700 - 120j), signs(200, 480, 600), error=2j))
    assert [row["road"] for row in office.tied(roads)] == ["Main", "Slip", "Slip"]


def test_what_is_off_the_network_is_said_to_be(office):
    office.drive(Trip((0, 300, 300 + 400j), signs(100, 325, 600)))
    rows = office.tied({"A": (0, 900)})
    assert of(rows, "road", "road_match") == [("A", "driven"), *[(None, "off the network")] * 2]
    assert "station_m" not in rows[1]
    assert "% of the driving is off the roads" in office.said["warnings"][0]


def test_a_sign_that_no_pass_came_near_takes_the_nearest_road_and_says_so(office):
    office.drive(Trip((0, 300)))
    reviewing.add(office.survey, label=STOP, lon_lat=[tuple(county.lon_lat(800 + 9j))])
    (row,) = office.tied({"A": (0, 900)})
    assert of([row], "road", "road_match", "side", "direction") == [("A", "nearest", "left", None)]


def test_a_sign_beyond_the_last_step_is_on_the_road_that_follows(office):

    office.drive(Trip((0, 300), signs(300)))
    (key,) = reviewing.signs(office.survey)
    reviewing.decide(office.survey, key, lon_lat=[tuple(county.lon_lat(335 - 6j))])
    (row,) = office.tied({"A": (0, 310), "B": (310, 600)})
    assert (row["road"], row["station_m"]) == ("B", pytest.approx(25, abs=0.1))


def test_a_line_has_both_ends_on_the_road_that_holds_most_of_it(office):
    office.drive(Trip((0, 400), paint=(Paint(-3.5, "solid", from_m=80, to_m=300),)))
    (row,) = office.tied({"A": (0, 100), "B": (100, 500)}, "lane_line")
    assert of([row], "road", "side", "offset_m") == [("B", "right", 3.5)]
    assert (row["station_m"], row["end_station_m"]) == pytest.approx((0, 200), abs=5)


def test_a_merged_map_is_tied_too(office, tmp_path):
    office.drive(*(Trip((0, 500), signs(100, 300), sigma_m=3, seed=n) for n in range(3)))
    api.merge(office.survey, tmp_path / "map.gpkg")
    office.survey = tmp_path / "map.gpkg"
    rows = office.tied({"A": (0, 200), "B": (200, 500), "C": (300 - 99j, 300)})
    assert sorted(of(rows, "road", "direction")) == [("A", "forward"), ("B", "forward")]


def test_across_the_180th_meridian(office, tmp_path):
    plane = Plane(np.array([179.998, -16.8]))
    office.drive(Trip((0, 500), signs(100, 400), plane=plane))
    rows = office.tied(county.write_roads(tmp_path / "fiji.geojson", {"A": (0, 500)}, plane))
    assert [row["station_m"] for row in rows] == pytest.approx([100, 400], abs=0.1)


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.floats(0, 90), st.floats(-0.5, 0.5)), min_size=1, max_size=6),
    st.floats(0, 1),
    st.floats(-12, 12),
)
def test_a_foot_agrees_with_shapely(legs, share, aside_m):
    lengths_m, turns = np.transpose([(30, 0), *legs])
    corners = np.append(0, np.cumsum(lengths_m * np.exp(1j * np.cumsum(turns).clip(-1, 1))))
    vertices = np.column_stack([county.lon_lat(corners), np.full(len(corners), np.nan)])
    network = Network(Centrelines(None, [Road("1", None, None, [vertices])]))
    line = shapely.LineString(np.column_stack([corners.real, corners.imag]))
    point = shapely.affinity.translate(line.interpolate(share, normalized=True), 0, aside_m)
    feet = network.feet(places(network.chart, county.lon_lat([complex(point.x, point.y)])), 20)
    nearest = np.abs(feet.offset).argmin()
    assert abs(feet.offset[nearest]) == pytest.approx(line.distance(point), abs=0.01)
    foot = line.interpolate(network.station_m(feet.chain_m)[nearest])
    assert foot.distance(point) == pytest.approx(line.distance(point), abs=0.01)


def test_signs_on_one_post_share_a_support_whatever_the_filter(office):
    upper = Thing(
        100, -6, STOP, more={"height_m": 3.0, "face_width_m": 0.75, "face_height_m": 0.78}
    )
    office.drive(Trip((0, 300), (Thing(100.4, -6.1, LIMIT_30), upper, Thing(103, -6, STOP))))
    lower, top, other = office.tied({"A": (0, 300)}, region="US", units="imperial")
    assert lower["support"] == top["support"] == top["id"] != other["support"]
    assert office.tied({"A": (0, 300)}, label=LIMIT_30)[0]["support"] == top["id"]
    assert of([top], "standard_size", "face_width_in", "mounting_height_ft", "station_ft") == [
        ("30x30 in", 29.5, 8.6, 328.1)
    ]
    assert (top["station_mi"], [name for name in top if name.endswith("_m")]) == (0.062, [])


@pytest.mark.parametrize(
    ("region", "label", "face_m", "expected"),
    [
        ("US", "warning--roadworks", (1.2, 1.22), "36x36 in"),
        ("US", LIMIT_30, (0.6, 0.78), "24x30 in"),
        ("DE", LIMIT_30, (0.62, 0.6), "600 mm"),
        ("DE", "warning--roadworks", (0.85, 0.75), "900 mm"),
        ("DE", LIMIT_30, (1.5, 1.5), None),
        ("DE", "unknown", (0.6, 0.6), None),
        ("BR", LIMIT_30, (0.6, 0.6), None),
    ],
)
def test_the_nearest_standard_size(office, region, label, face_m, expected):
    face = dict(zip(("face_width_m", "face_height_m"), face_m, strict=True))
    office.drive(Trip((0, 100), (Thing(50, -6, label, more=face),)))
    assert (
        api.read(office.survey, kind="sign", region=region)[0].properties.get("standard_size")
        == expected
    )


@pytest.mark.parametrize(
    ("above_m", "sigma_m", "count"), [(8, 0.3, 2), (1, 0.3, 1), (47, 0.3, 1), (8, 3, 1)]
)
def test_merging_keeps_levels_apart_where_the_receivers_can_tell(office, above_m, sigma_m, count):
    """The two are one level if the difference may be noise, or another datum."""
    trips = [
        Trip((0, 400), signs(200), (Paint(0, "dashed"),), sigma_m=sigma_m, seed=n, altitude_m=m)
        for n, m in enumerate([100] * 4 + [100 + above_m] * 4)
    ]
    api.merge(office.drive(*trips).survey, merged := office.folder / "map.gpkg")
    found = [one.properties for one in api.read(merged, kind="sign")]
    assert of(found, "passes", "misses") == [(8 // count, 0)] * count
    lines = [one.properties["length_m"] for one in api.read(merged, kind="lane_line")]
    assert sum(lines) == pytest.approx(400 * count, rel=0.05)


def test_a_line_that_passes_the_start_of_a_loop_runs_on_from_its_end(office):
    office.drive(Trip((-150, 150), paint=(Paint(-3.5, "solid"),)))
    (row,) = office.tied({"A": (0, 200, 200 + 200j, -200 + 200j, -200, 0)}, "lane_line")
    assert (row["station_m"], row["end_station_m"]) == pytest.approx((1050, 150), abs=1)
