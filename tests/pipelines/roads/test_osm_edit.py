"""What is proposed against an extract of OpenStreetMap."""

import xml.etree.ElementTree as ET

import county
import osmium
import pytest
from county import Thing, Trip, two_way
from streets import LIMIT_30, STOP, YIELD

from roadcap.app.api import InputError

STREET = {"highway": "residential", "name": "A"}
LIMITED = (Thing(20, -6, LIMIT_30),)
CROSSROADS = {
    1: ((0, 100, 200), STREET),
    2: ((200, 400), STREET),
    3: ((200 + 99j, 200, 200 - 99j), {"highway": "residential"}),
}


class Edited:
    def __init__(self, office, ways, tagged=None, region="DE"):
        extract = county.write_extract(office.folder / "town.osm", ways, tagged)
        self.path = office.write(extract, "edit.osm", region=region)
        self.root = ET.parse(self.path).getroot()
        self.ways = {int(one.get("id")): one for one in self.root.iter("way")}
        self.nodes = {int(one.get("id")): one for one in self.root.iter("node")}

    def changes(self, key, before):
        tags = tags_of(self.ways[key]) if key in self.ways else before
        return {
            k: tags.get(k)
            for k in {*tags, *before} - {"roadcap:review"}
            if tags.get(k) != before.get(k)
        }

    def new(self, key="highway"):
        """Returns the tags and the place of each new node that has the key."""
        nodes = (one for number, one in self.nodes.items() if number < 0 and key in tags_of(one))
        return [(tags_of(one), self.place(one.get("id"))) for one in nodes]

    def place(self, key):
        return county.metres([self.nodes[int(key)].get(name) for name in ("lon", "lat")])

    def along(self, key):
        return [self.place(one.get("ref")).real for one in self.ways[key].iter("nd")]


def tags_of(element):
    return {one.get("k"): one.get("v") for one in element.iter("tag")}


@pytest.mark.parametrize(
    ("held", "expected"),
    [
        ({}, {"maxspeed": "30", "lanes": "2"}),
        ({"maxspeed": "30", "lanes": "2"}, {}),
        ({"maxspeed": "50", "lanes": "4"}, {"maxspeed": "30", "lanes": "2"}),
        ({"maxspeed": "30 mph", "lanes": "2"}, {"maxspeed": "30"}),
        ({"maxspeed": "signals", "lanes": "2"}, {}),
        ({"maxspeed:forward": "30", "maxspeed:backward": "30", "lanes": "2"}, {}),
        ({"maxspeed:forward": "50", "lanes": "2"}, {"maxspeed": "30", "maxspeed:forward": None}),
        ({"maxspeed:forward": "signals", "lanes": "2"}, {"maxspeed:backward": "30"}),
        (
            {"maxspeed": "30", "lanes": "3", "lanes:both_ways": "1"},
            {"lanes": "2", "lanes:both_ways": None},
        ),
    ],
)
def test_only_what_a_way_lacks_or_contradicts_is_proposed(office, held, expected):
    office.drive(Trip((0, 400), LIMITED, two_way()), Trip((400, 0), LIMITED, two_way()))
    others = {6: ((0, 30), STREET | {"lanes": "2"}), 8: ((370, 400), STREET | {"lanes": "2"})}
    edit = Edited(office, {7: ((30, 370), STREET | held), **others})
    assert edit.changes(7, STREET | held) == expected
    assert (edit.root.get("upload"), 7 in edit.ways) == ("never", bool(expected))


def test_a_limit_seen_one_way_is_for_that_way_and_a_part_is_drawn_apart(office):
    office.drive(Trip((0, 400), (Thing(100, -6, LIMIT_30),)))
    edit = Edited(office, {1: ((0, 200), STREET), 2: ((400, 200), STREET)}, region="US")
    assert (edit.changes(1, STREET), edit.changes(2, STREET)) == (
        {},
        {"maxspeed:backward": "30 mph"},
    )
    (part,) = (key for key in edit.ways if key < 0)
    assert tags_of(edit.ways[part]).keys() == {"maxspeed:forward", "roadcap:review"}
    assert edit.along(part) == pytest.approx([100, 200], abs=2)


@pytest.mark.parametrize("held", [{}, {"turn:lanes": "slight_left|right;through"}])
def test_turn_lanes_come_from_the_arrows_before_a_ways_end(office, held):
    arrows = Thing(170, 1.75, "left", "arrow"), Thing(170, -1.75, "through;right", "arrow")
    office.drive(Trip((0, 200), arrows, two_way()))
    tags = STREET | {"oneway": "yes", "lanes": "2"} | held
    expected = {} if held else {"turn:lanes": "left|through;right"}
    assert Edited(office, {1: ((0, 200), tags)}).changes(1, tags) == expected


@pytest.mark.parametrize("has_line", [True, False])
def test_many_lamps_and_passes_make_one_signal_before_the_junction(office, has_line):
    lamps = [Thing(212, left_m, kind="traffic_light") for left_m in (-6, -2, 4)]
    things = (*lamps, *[Thing(188, (-3.5, 0), kind="stop_line")] * has_line)
    office.drive(*(Trip((0, 400), things, sigma_m=1, seed=n) for n in range(3)))
    edit = Edited(office, CROSSROADS)
    ((tags, place),) = edit.new()
    assert (tags["highway"], tags["traffic_signals:direction"]) == ("traffic_signals", "forward")
    assert place == pytest.approx(188 if has_line else 194, abs=1.5)
    assert edit.along(1) == pytest.approx([0, 100, place.real, 200], abs=0.1)
    assert list(edit.ways) == [1]
    assert (edit.ways[1].get("version"), edit.ways[1].get("action")) == ("3", "modify")


def test_each_approach_gets_its_own_stop_and_a_crossing_is_one_node(office):
    stops = Thing(190, -6, STOP), Thing(190, 6, STOP), Thing(100, 0, kind="crosswalk")
    back = Thing(190, -6, YIELD), Thing(300, 0, kind="crosswalk")
    edit = Edited(office.drive(Trip((0, 400), stops), Trip((400, 0), back)), CROSSROADS)
    found = {
        (tags["highway"], tags.get("direction"), round(at.real, -1)) for tags, at in edit.new()
    }
    assert found == {
        ("stop", "forward", 190),
        ("give_way", "backward", 210),
        ("crossing", None, 100),
    }
    assert len(edit.new()) == 3
    assert [one.id for one in osmium.FileProcessor(edit.path) if one.is_way()] == [1, 2]


@pytest.mark.parametrize(("at", "count"), [(200, 0), (185, 0), (212, 1), (200 - 9j, 1)])
def test_a_stop_that_is_mapped_is_not_proposed_but_another_arms_is_no_excuse(office, at, count):
    office.drive(Trip((0, 400), (Thing(190, -6, STOP),)))
    assert len(Edited(office, CROSSROADS, {at: {"highway": "stop"}}).new()) == count


def test_cameras_destinations_and_limits_get_their_tags(office):
    things = (
        Thing(210, -6, "regulatory--height-limit", more={"value": 3.5, "unit": "m"}),
        Thing(300, -6, "regulatory--weight-limit", more={"value": 7.5, "unit": "t"}),
        Thing(100, -6, "information--general-directions", more={"text": "Ulm <b>"}),
        Thing(50, -6, "information--camera"),
    )
    office.drive(Trip((0, 400), things))
    edit = Edited(office, CROSSROADS, {300 - 6j: {"traffic_sign": "yes", "maxweight": "7.50 t"}})
    keys = ("maxheight", "maxweight", "destination", "highway")
    assert [[tags[key] for tags, _ in edit.new(key)] for key in keys] == [
        ["3.5"],
        [],
        ["Ulm <b>"],
        ["speed_camera"],
    ]
    assert edit.changes(2, STREET) == {"maxheight": "3.5"}


def test_a_way_that_the_extract_cuts_off_is_left_alone(office):
    extract = county.write_extract(office.folder / "cut.osm", {1: ((0, 400), STREET)})
    extract.write_text(extract.read_text().replace('<nd ref="2"/>', '<nd ref="2"/><nd ref="9"/>'))
    out = office.drive(Trip((0, 400), LIMITED, two_way())).write(extract, "edit.osm")
    assert ("<way" in out.read_text(), office.said.roads_driven) == (False, 1)
    assert "cuts off" in office.said.warnings[0]


def test_an_edit_needs_an_extract_and_never_replaces_it(office):
    office.drive(Trip((0, 400)))
    with pytest.raises(InputError, match="aren't an extract"):
        office.write({"A": (0, 400)}, "edit.osm")
    extract = county.write_extract(office.folder / "town.osm", CROSSROADS)
    with pytest.raises(InputError, match="replace a file that it is made from"):
        office.write(extract, "town.osm")


def test_a_way_keeps_its_limit_if_part_of_it_lies_past_the_end_sign(office):
    end = Thing(720, -6, "regulatory--end-of-maximum-speed-limit-30")
    office.drive(Trip((0, 1000), (*LIMITED, end)))
    tags = STREET | {"maxspeed": "100", "oneway": "yes"}
    edit = Edited(office, {1: ((0, 1000), tags)})
    (part,) = edit.ways
    assert (part < 0, edit.along(part)) == (True, pytest.approx([20, 720], abs=3))


def test_tags_that_a_change_may_belie_are_named_and_the_extract_gives_the_unit(office):
    office.drive(Trip((0, 400), LIMITED))
    tags = STREET | {"maxspeed": "35 mph", "oneway": "yes", "source:maxspeed": "sign"}
    found = tags_of(Edited(office, {1: ((0, 400), tags)}, region=None).ways[1])
    assert (found["maxspeed"], found["roadcap:review"]) == (
        "30 mph",
        "maxspeed was 35 mph; check source:maxspeed",
    )


def test_a_ramps_signs_are_not_the_main_roads(office):
    main = {"highway": "trunk", "oneway": "yes", "maxspeed": "100"}
    ramp = {"highway": "trunk_link", "oneway": "yes"}
    ways = {1: ((0, 200, 900), main), 2: ((200, 300 - 8j, 500 - 9j, 900), ramp)}
    things = Thing(320, -12, LIMIT_30), Thing(480, -12, YIELD)
    edit = Edited(office.drive(Trip((0, 900), things)), ways)
    assert (edit.ways, edit.nodes) == ({}, {})


def test_a_limit_is_not_carried_into_a_link_of_the_same_route(office):
    main = {"highway": "motorway", "ref": "A 1"}
    link = main | {"highway": "motorway_link", "oneway": "yes", "maxspeed": "60"}
    ways = {1: ((0, 300), main), 2: ((300, 900), main), 3: ((300, 800 - 99j), link)}
    edit = Edited(office.drive(Trip((0, 300, 800 - 99j), LIMITED)), ways)
    assert (list(edit.ways), edit.changes(1, main)) == ([1], {"maxspeed": "30"})


def test_a_signal_goes_before_both_halves_of_a_divided_road_and_a_crossing_may_be_a_signal(office):
    things = Thing(232, -5, kind="traffic_light"), Thing(100, 0, kind="crosswalk")
    ways = {1: ((0, 100, 200, 220, 400), STREET)}
    ways |= {
        n: ((at + 99j, at, at - 99j), {"highway": "primary"}) for n, at in ((2, 200), (3, 220))
    }
    held = {100: {"highway": "traffic_signals", "crossing": "traffic_signals"}}
    ((tags, place),) = Edited(office.drive(Trip((0, 400), things)), ways, held).new()
    assert (tags["highway"], place) == ("traffic_signals", pytest.approx(194, abs=1))
