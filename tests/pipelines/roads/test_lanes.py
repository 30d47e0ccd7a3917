"""Lanes, as the Lanelet2 library loads them and routes over them."""

import pytest
import streets
from county import Paint, Thing, Trip, two_way
from streets import LIMIT_30, STOP

from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import World

CHANGE = (0, -1.75), (200, -1.75), (240, 1.75)


class Loaded:
    def __init__(self, path, origin=streets.ORIGIN):
        lanelet2 = pytest.importorskip("lanelet2")
        self._library, rules = lanelet2, lanelet2.traffic_rules
        self._projector = lanelet2.projection.LocalCartesianProjector(
            lanelet2.io.Origin(*origin[::-1])
        )
        self.map, errors = lanelet2.io.loadRobust(str(path), self._projector)
        self.rules = rules.create(rules.Locations.Germany, rules.Participants.Vehicle)
        self.graph = lanelet2.routing.RoutingGraph(self.map, self.rules)
        assert (errors, list(self.graph.checkValidity())) == ([], [])

    def at(self, place):
        point = self._library.core.BasicPoint2d(place.real, place.imag)
        apart_m, lanelet = self._library.geometry.findNearest(self.map.laneletLayer, point, 1)[0]
        return lanelet if apart_m < 0.1 else None

    def lane_changes(self, start, end):
        """Counts those on the way, and returns None if there is no way."""
        if not (path := self.graph.shortestPath(self.at(start), self.at(end))):
            return None
        steps = zip(list(path), list(path)[1:], strict=False)
        return sum(after not in self.graph.following(before) for before, after in steps)


def loaded(office, roads=None, **options):
    return Loaded(office.lanes(roads, "lanes.osm", **options))


def test_the_router_follows_the_drive_through_its_change_of_lane(office):
    office.drive(Trip((0, 400, 700 + 100j), paint=two_way(), lanes_m=CHANGE))
    assert loaded(office, region="DE").lane_changes(20 - 1.75j, 670 + 91.8j) == 1


@pytest.mark.parametrize(
    ("double", "changes"),
    [(None, (None, None)), ("solid_dashed", (1, None)), ("dashed_solid", (None, 1))],
)
@pytest.mark.parametrize("way", [1, -1])
def test_a_solid_stroke_forbids_crossing_from_its_side(office, double, changes, way):
    paint = Paint(-3.5, "solid"), Paint(0, "solid", double=double), Paint(3.5, "solid")
    office.drive(Trip((-150 * way, 150 * way), paint=paint))
    lanes = loaded(office, {"A": ((-150 * way, 150 * way), {"oneway": "yes"})}, region="US")
    right, left = -1.75j * way, 1.75j * way
    ways = (right - 99 * way, left + 99 * way), (left - 99 * way, right + 99 * way)
    assert tuple(lanes.lane_changes(*ends) for ends in ways) == changes


def test_a_lane_whose_direction_is_not_known_is_left_out_of_lanelet2(office):
    office.drive(Trip((0, 300), paint=two_way()))
    assert {one["direction"] for one in office.lanes(region="DE")} == {"forward", None}
    assert loaded(office, region="DE").at(150 + 1.75j) is None
    assert office.said.undirected_m == pytest.approx(300, abs=10)
    lanes = loaded(office, {"A": (0, 300)}, region="DE")
    assert lanes.lane_changes(250 + 1.75j, 50 + 1.75j) == 0
    assert lanes.lane_changes(50 - 1.75j, 50 + 1.75j) is None


def test_only_the_turns_that_were_driven_join_lanes_across_a_junction(office):
    paint = two_way(to_m=188) + two_way(from_m=212)
    roads = {"A": (0, 400), "B": (200 + 200j, 200 - 200j)}
    straight, turning = Trip((0, 400), paint=paint), Trip((0, 200, 200 - 200j), paint=paint)
    lanes = loaded(office.drive(straight, turning), roads, region="DE")
    assert lanes.lane_changes(20 - 1.75j, 380 - 1.75j) == 0
    assert lanes.lane_changes(20 - 1.75j, 198.25 - 180j) == 0
    assert lanes.lane_changes(380 + 1.75j, 20 + 1.75j) is None
    assert lanes.lane_changes(201.75 - 180j, 380 - 1.75j) is None
    assert sum(one["is_link"] for one in office.lanes(roads, region="DE")) == 2


def test_passes_that_overlap_make_each_lane_once(office):
    ends = (0, 400), (200, 700), (700, 0), (0, 700)
    office.drive(*(Trip(e, paint=two_way(), sigma_m=1, seed=n) for n, e in enumerate(ends)))
    found = office.lanes(region="DE")
    assert sum(one["length_m"] for one in found) == pytest.approx(1400, abs=30)
    assert {one["direction"] for one in found} == {"forward"}
    assert sum(not one["successors"] for one in found) == 2
    loaded(office, region="DE")


def test_a_lane_carries_on_past_a_driveway_and_a_hatched_strip_is_none(office):
    right = Paint(-3.5, "solid", to_m=140), Paint(-3.5, "solid", from_m=155)
    paint = *right, Paint(0, "solid"), Paint(3.0, "solid"), Paint(6.5, "solid")
    hatched = tuple(Thing(at_m, 1.5, kind="hatching") for at_m in (50, 160, 270))
    found = office.drive(Trip((0, 300), hatched, paint)).lanes(region="DE")
    assert [one["right_line"] for one in found] == ["solid white", None, "solid white"]
    assert [one["successors"] for one in found] == ["2", "3", None]
    assert {one["lane_width_m"] for one in found} == {3.5}


def test_lanes_have_the_signs_lights_and_stop_lines_that_apply(office):
    lamps = [Thing(at_m, m, kind="traffic_light") for at_m, m in ((202, -5), (225, -2), (225, 2))]
    bars = Thing(200, (-3.5, 3.5), kind="stop_line"), Thing(402, (-3.5, 3.5), kind="stop_line")
    things = *lamps, *bars, Thing(100, -6, LIMIT_30), Thing(400, -6, STOP)
    office.drive(Trip((0, 500), things, two_way()))
    lanes = loaded(office, roads := {"A": ((0, 500), {"oneway": "yes"})}, region="DE")
    for left_m in (-1.75j, 1.75j):
        (signal,) = lanes.at(190 + left_m).trafficLights()
        assert (len(signal.trafficLights), signal.stopLine[0].x) == (3, pytest.approx(200, abs=0.5))
        assert [one.type() for one in lanes.at(390 + left_m).trafficSigns()] == ["de206"]
        assert lanes.rules.speedLimit(lanes.at(300 + left_m)).speedLimit == pytest.approx(30)
        assert not lanes.at(300 + left_m).trafficLights()
    found = office.lanes(roads, region="DE")
    assert sum(bool(one["lights"] and one["stop_lines"]) for one in found) == 2
    by_number = {one["lane"]: one for one in found}
    assert all(
        by_number[o["left_lane"]]["right_lane"] == o["lane"] for o in found if o["left_lane"]
    )
    assert sum(bool(one["left_lane"]) for one in found) == len(found) / 2


def test_a_survey_with_no_lines_has_no_lanes_and_says_so(office):
    assert office.drive(Trip((0, 300))).lanes() == []
    assert "No lane was found" in office.said.warnings[0]


@pytest.mark.slow
def test_a_filmed_change_of_lane_is_routed(roadcap, tmp_path):
    world = World(length_m=110, driving=Driving(lane_changes_m=(50.0,)))
    drive = write_drive(world, tmp_path)
    survey, out = tmp_path / "survey.gpkg", tmp_path / "lanes.osm"
    roadcap("run", drive.video, "--gps", drive.gps, "--camera", drive.camera, "-o", survey)
    roadcap("lanes", survey, "-o", out, "--region", "DE")
    start, end = (world.place(*at) @ (1, 1j) for at in ((15.0, -1.75), (100.0, 1.75)))
    assert Loaded(out, world.origin_lon_lat).lane_changes(start, end) == 1


def test_each_direction_of_a_wide_road_has_its_change_of_lane(office):
    paint = (*(Paint(m, "solid") for m in (-7, 7)), *(Paint(m, "dashed") for m in (-3.5, 3.5)))
    paint += (Paint(0, "solid", "yellow", "solid_solid"),)
    office.drive(*(Trip(ends, paint=paint, lanes_m=((0, -5.25),)) for ends in ((0, 400), (400, 0))))
    lanes = loaded(office, region="US")
    assert lanes.lane_changes(20 - 5.25j, 380 - 1.75j) == 1
    assert lanes.lane_changes(380 + 5.25j, 20 + 1.75j) == 1


def test_two_decks_keep_their_own_lanes_and_limits(office):
    decks = (500, LIMIT_30), (509, streets.LIMIT_50)
    office.drive(*(Trip((0, 400), (Thing(20, -6, s),), two_way(), altitude_m=m) for m, s in decks))
    found = [one for one in office.lanes(region="DE") if one["length_m"] > 300 and one["direction"]]
    assert sorted(one["maxspeed"] for one in found) == [30, 50]


@pytest.mark.parametrize(("reach_m", "directed"), [(3.5, 2), (7, 1)])
def test_a_stop_line_that_ends_at_the_divide_gives_its_lanes_one_direction(
    office, reach_m, directed
):
    paint = (*(Paint(m, "solid") for m in (-3.5, 3.5, 7)), Paint(0, "dashed"))
    office.drive(Trip((0, 120), (Thing(100, (-3.5, reach_m), kind="stop_line"),), paint))
    found = office.lanes(region="DE")
    assert sum(one["length_m"] for one in found if one["direction"]) == pytest.approx(
        120 * directed
    )
