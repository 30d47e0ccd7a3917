"""Rendered roads, through the real models, to their markings."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from roadcap.app import api
from roadcap.pipelines.simulator.demo import TOWN
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.road import LANE_M, PAINT_M
from roadcap.pipelines.simulator.world import World

pytestmark = pytest.mark.slow
EXACT = Receiver(drift_m=0, jitter_m=0.02)


class Survey:
    def __init__(self, roadcap, world, folder):
        self.world, self.drive, self.path = world, write_drive(world, folder), folder / "a.gpkg"
        drive = self.drive
        roadcap("run", drive.video, "--gps", drive.gps, "--camera", drive.camera, "-o", self.path)
        self.scores = roadcap("eval", self.path, drive.truth)

    def of(self, kind):
        """Each one's shape in the world's metres, and its properties."""
        return [
            (
                shapely.transform(shapely.geometry.shape(e.geometry), self.world.plane.metres),
                e.properties,
            )
            for e in api.read(self.path, kind=kind)
        ]

    def point(self, along_m, left_m):
        return shapely.Point(self.world.place(along_m, left_m))


@pytest.fixture(scope="module")
def town(roadcap, tmp_path_factory):
    world = replace(TOWN, receiver=EXACT, solid_double="solid_dashed")
    return Survey(roadcap, world, tmp_path_factory.mktemp("town"))


def test_lines_and_edges_are_found_and_real(town):
    lines, edges = town.scores["lane_line"], town.scores["road_edge"]
    assert min(lines["covered"], lines["precision"], lines["styled_right"]) > 0.93
    assert lines["median_error_m"] < 0.12
    assert (edges["covered"] > 0.75, edges["precision"] > 0.9) == (True, True)


@pytest.mark.parametrize("kind", ["crosswalk", "stop_line", "give_way_line", "arrow", "hatching"])
def test_each_marking_is_mapped_once(town, kind):
    scores = town.scores[kind]
    assert (scores["matched"], scores["extra"]) == (scores["true"], 0)


def test_an_arrow_says_its_turn_and_the_way_that_it_points(town):
    arrows = sorted((found for _, found in town.of("arrow")), key=lambda one: one["first_s"])
    assert [one["name"] for one in arrows] == ["Arrow: left", "Arrow: through or right"]
    true_deg = 90 - np.degrees(town.world.heading_rad(40.0))
    assert [one["heading_deg"] for one in arrows] == pytest.approx([true_deg] * 2, abs=10)


def test_no_line_or_edge_crosses_the_junction(town):
    junction = town.point(TOWN.junctions_m[0], 0).buffer(LANE_M + 1.2)
    assert not any(
        line.intersects(junction) for line, _ in town.of("lane_line") + town.of("road_edge")
    )


def test_a_parked_car_is_no_edge_and_the_kerb_behind_it_is_bridged(town):
    edges = shapely.union_all([line for line, _ in town.of("road_edge")])
    behind = [town.point(TOWN.parked_m[0] + m, -LANE_M - 0.6) for m in range(-2, 8)]
    assert shapely.distance(edges, behind).max() < 0.3


def test_a_gores_line_joins_the_one_that_it_leaves(town):
    lines = [line for line, _ in town.of("lane_line")]
    slip, main = (
        min(lines, key=town.point(TOWN.gores_m[0] + 12, left_m).distance)
        for left_m in (-5.4, -LANE_M)
    )
    assert slip is not main
    assert slip.distance(main) < 0.1


def test_a_line_has_its_width_and_a_mixed_double_its_name(roadcap, town):
    lines = [found for _, found in town.of("lane_line")]
    near = [one for one in lines if abs(one["aside_m"]) < 2.5 and one["length_m"] > 30]
    assert [one["width_m"] for one in near] == pytest.approx([PAINT_M] * len(near), abs=0.045)
    assert max(one["wear"] for one in near) < 0.2
    assert [one["double"] for one in lines if one["colour"] == "yellow"] == ["solid_dashed"]
    for suffix in (".csv", ".kml", ".gpx", ".html", ".geojson"):
        roadcap("export", town.path, out := town.path.with_suffix(suffix))
        assert "Solid beside dashed yellow lane line" in out.read_text(encoding="utf-8")


def test_a_line_follows_its_own_paint_round_a_roundabout(roadcap, tmp_path):
    world = World(length_m=85, winding=0.2, roundabouts_m=(50.0,), has_kerbs=True, receiver=EXACT)
    survey = Survey(roadcap, world, tmp_path)
    ring = survey.point(50, 13.6).buffer(13.2).exterior
    [(line, found)] = [
        pair for pair in survey.of("lane_line") if pair[0].distance(survey.point(50, 0)) < 2
    ]
    assert (found["style"], line.length > 20) == ("dashed", True)
    assert ring.buffer(0.6).contains(line)


def test_an_american_dash_of_three_metres_in_twelve_is_dashed(roadcap, tmp_path):
    world = World(length_m=100, dash_period_m=12, speed_mps=22, receiver=EXACT)
    middle = [
        one for _, one in Survey(roadcap, world, tmp_path).of("lane_line") if 1 < one["aside_m"] < 3
    ]
    assert (middle[0]["style"], middle[0]["length_m"] > 90, len(middle)) == ("dashed", True, 1)


def test_worn_paint_is_still_mapped_and_says_so(roadcap, tmp_path):
    world = World(length_m=60, wear=0.55, receiver=EXACT)
    survey = Survey(roadcap, world, tmp_path)
    assert survey.scores["lane_line"]["covered"] > 0.85
    assert min(one["wear"] for _, one in survey.of("lane_line") if one["style"] == "solid") > 0.25
