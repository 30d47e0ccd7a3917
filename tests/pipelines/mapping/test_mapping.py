"""Mapping on ideal observations, so that signs don't depend on the weights.

These have no pictures, so lines are read from their drawn paint, as the first surveys' are.
"""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.geometry.camera import Lens, Mount
from roadcap.pipelines.jobs.evaluation import evaluate
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.simulator import ideal
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.road import Sign
from roadcap.pipelines.simulator.trial import calibrated, in_order, mapped, observed
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import NOT_A_SIGN, Box, no_points

WORLD = World(receiver=Receiver(drift_m=0, jitter_m=0.02))
SHORT = replace(WORLD, length_m=110)


class Mapped:
    """A drive mapped with no knowledge of its mount."""

    def __init__(self, settings, world, change=lambda seen: seen, fixes=None, gps=True, **wrong):
        markings = wrong.pop("markings", None)
        assumed = ("pitch", "yaw", *wrong.pop("assumed", ()))
        camera = replace(world.camera, mount=Mount(), assumed=assumed, **wrong)
        start_s, seen = world.start_s, map(change, ideal.observations(world))
        records = in_order((fixes or world.fixes()) if gps else (), seen, start_s)
        self.calibration = calibrated(records, camera, settings, start_s, clock_is_exact=True)
        self.mapper = Mapper(self.calibration, settings, start_s if gps else None, markings)
        self.early = [element for record in records for element in self.mapper.add(record)]
        self.elements = [e for e in self.early + self.mapper.finish() if not e.doubt]
        placed = [replace(e, sigma_m=e.sigma_geometry_m) for e in self.elements]
        self.scores = evaluate(placed, ideal.truth(world))

    def of(self, kind):
        return sorted((e for e in self.elements if e.kind == kind), key=lambda e: e.last_s)

    def assert_each_sign_once(self, within_m=0.5):
        signs = self.scores["sign"]
        assert (signs["matched"], signs["extra"]) == (signs["true"], 0)
        assert signs["mean_error_m"] < within_m


@pytest.fixture(scope="module")
def plain(settings, markings):
    return Mapped(settings, WORLD, markings=markings)


def test_signs_are_placed_named_and_measured(plain):
    plain.assert_each_sign_once(within_m=0.3)
    assert plain.scores["sign"]["named_right"] == len(WORLD.signs)
    for true in WORLD.signs:
        place = WORLD.place(true.along_m, true.left_m)
        same = (e for e in plain.of("sign") if e.label == true.label)
        found = min(same, key=lambda e: np.linalg.norm(WORLD.plane.metres(e.lon_lat) - place))
        assert (found.height_m, found.size_m) == pytest.approx(
            (true.height_m, true.size_m), abs=0.15
        )
        facing_deg = 270 - math.degrees(WORLD.heading_rad(true.along_m))
        assert found.facing_deg == pytest.approx(facing_deg, abs=12)


def test_lines_are_whole_and_split_where_their_style_changes(plain):
    lines, edges = plain.scores["lane_line"], plain.scores["road_edge"]
    assert min(lines["covered"], edges["covered"], lines["styled_right"]) > 0.96
    assert (lines["median_error_m"] < 0.08, edges["median_error_m"] < 0.15) == (True, True)
    assert edges["pieces"] == 2
    assert lines["pieces"] <= 5
    assert max(len(line.lon_lat) / line.length_m for line in plain.of("road_edge")) < 0.3


@pytest.mark.slow
@pytest.mark.parametrize("double", ["solid_solid", "solid_dashed", "dashed_solid"])
def test_a_double_yellow_line_is_one_line_that_says_so(settings, markings, double):
    mapped = Mapped(
        settings, replace(WORLD, solid_colour="yellow", solid_double=double), markings=markings
    )
    looks = Counter((e.style, e.colour, e.double) for e in mapped.of("lane_line"))
    white = {("solid", "white", None): 2, ("dashed", "white", None): 2}
    assert looks == white | {("solid", "yellow", double): 1}


@pytest.mark.slow
def test_boxes_alone_show_the_mount(settings):
    mapped = Mapped(settings, WORLD, lambda seen: replace(seen, flow=no_points()))
    found = mapped.calibration.camera.mount
    assert np.degrees([found.pitch_rad, found.yaw_rad]) == pytest.approx((-2, 1.5), abs=0.4)
    mapped.assert_each_sign_once()


@pytest.mark.slow
def test_paint_that_is_off_the_assumed_plane_is_still_placed(settings, markings):
    """On the plane alone, this height would put the nearest lines 0.25 m out."""
    lines = Mapped(settings, WORLD, above_road_m=1.2, markings=markings).scores["lane_line"]
    assert lines["median_error_m"] < 0.12


@pytest.mark.slow
def test_a_distorting_lens_is_undone(settings, markings):
    lens = replace(CAMERA.lens, distortion=(-0.25, 0.08, 0, 0))
    mapped = Mapped(settings, replace(SHORT, camera=replace(CAMERA, lens=lens)), markings=markings)
    mapped.assert_each_sign_once()
    assert mapped.scores["lane_line"]["median_error_m"] < 0.1


@pytest.mark.slow
@pytest.mark.parametrize("fov_deg", [118, 170])
def test_signs_and_lines_are_placed_through_a_fisheye(settings, markings, fov_deg):
    focal_px, rng = 1920 / math.radians(fov_deg), np.random.default_rng(0)
    lens = Lens(1920, 1080, focal_px, focal_px, 959.5, 539.5, (0.02, -0.005, 0, 0), "fisheye")
    mapped = Mapped(
        settings,
        replace(SHORT, camera=replace(CAMERA, lens=lens)),
        lambda seen: replace(seen, flow=rng.normal(seen.flow, 0.8)),
        markings=markings,
    )
    mapped.assert_each_sign_once(within_m=0.3)
    assert mapped.scores["lane_line"]["median_error_m"] < 0.1
    assert mapped.scores["lane_line"]["covered"] > 0.9


@pytest.mark.slow
def test_an_approximate_lens_widens_the_error_bars(settings):
    straight = replace(SHORT, winding=0)
    exact, rough = (Mapped(settings, straight, assumed=a).of("sign") for a in ((), ("exact lens",)))
    assert all(a.sigma_m < b.sigma_m for a, b in zip(exact, rough, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize("origin", [(179.9995, 0.0), (-70.0, -54.0)])
def test_the_equator_and_the_date_line_change_nothing(settings, origin):
    Mapped(settings, replace(SHORT, origin_lon_lat=origin)).assert_each_sign_once()


@pytest.mark.slow
@pytest.mark.parametrize("gps", [True, False])
def test_a_sticker_on_the_lorry_ahead_is_not_mapped(settings, gps):
    sticker = Box((500, 250, 520, 270), "sign", 0.9, (("regulatory--maximum-speed-limit-80", 1.0),))
    mapped = Mapped(settings, SHORT, lambda s: replace(s, boxes=(*s.boxes, sticker)), gps=gps)
    assert sorted(e.label for e in mapped.of("sign")) == sorted(s.label for s in SHORT.signs)


@pytest.mark.slow
@pytest.mark.parametrize("on_bonnet", [False, True])
def test_a_pothole_is_mapped_with_its_size_and_a_stain_on_the_bonnet_is_not(settings, on_bonnet):
    def with_pothole(seen):
        ground = SHORT.place(np.repeat([50, 51.5], 2), np.array([-1, -2, -2, -1]))
        points = SHORT.in_camera(np.insert(ground, 2, 0, axis=1), seen.time_s)
        if not on_bonnet and not 3.5 < points[0, 2] < 20:
            return seen
        outline = np.array([(300, 430), (600, 430), (600, 540), (300, 540)])
        outline = outline if on_bonnet else CAMERA.lens.pixels(points)
        corners = (*outline.min(axis=0), *outline.max(axis=0))
        box = Box(corners, "pothole", 0.8, on_road="area", outline=tuple(map(tuple, outline)))
        return replace(seen, boxes=(*seen.boxes, box))

    found = Mapped(settings, SHORT, with_pothole).of("pothole")
    expected = [] if on_bonnet else [pytest.approx((1.5, 1.5), abs=0.4)]
    assert [(e.area_m2, e.size_m) for e in found] == expected


@pytest.mark.parametrize(("score", "count"), [(0.5, 0), (0.9, 1)])
def test_a_small_sign_overhead_needs_more_evidence(settings, score, count):
    class Overhead(World):
        signs = (Sign(60, -2, 6.5, 0.7, "regulatory--no-entry"),)

    def scored(seen):
        return replace(seen, boxes=tuple(replace(box, score=score) for box in seen.boxes))

    assert len(Mapped(settings, Overhead(length_m=70), scored).of("sign")) == count


def test_a_sign_that_is_hidden_for_a_while_is_still_one(settings):
    hidden = Mapped(
        settings, SHORT, lambda seen: replace(seen, boxes=()) if 2.4 < seen.time_s < 4.2 else seen
    )
    hidden.assert_each_sign_once()


def renamed(names_at):
    return lambda seen: replace(
        seen, boxes=tuple(replace(b, names=names_at(seen, b)) for b in seen.boxes)
    )


@pytest.mark.slow
def test_names_are_voted_on(settings):
    wrong = (("warning--children", 0.9),)
    sometimes = Mapped(
        settings, SHORT, renamed(lambda s, b: b.names if round(s.time_s * 10) % 4 else wrong)
    )
    assert sometimes.scores["sign"]["named_right"] == len(SHORT.signs)
    torn = Mapped(settings, SHORT, renamed(lambda *_: (("a", 0.4), ("b", 0.3), ("c", 0.3))))
    assert {sign.label for sign in torn.of("sign")} == {"unknown"}
    assert not Mapped(settings, SHORT, renamed(lambda *_: ((NOT_A_SIGN, 0.9),))).of("sign")


@pytest.mark.slow
def test_no_line_crosses_a_long_gap_in_the_fixes(settings, markings):
    fixes = [fix for fix in WORLD.fixes() if not 4 < fix.time_s - WORLD.start_s < 16]
    mapped = Mapped(settings, WORLD, fixes=fixes, markings=markings)
    assert len(mapped.of("track")) == 2
    lines = [e for e in mapped.elements if e.length_m and e.kind != "gap"]
    assert all(line.last_s < 6 or line.first_s > 14 for line in lines)
    assert mapped.mapper.unlocated_s == pytest.approx(9.6, abs=0.3)


@pytest.mark.slow
def test_a_long_drive_is_mapped_as_it_goes_in_pieces_that_meet(settings, markings):
    mapped = Mapped(settings, replace(WORLD, length_m=1000, speed_mps=20), markings=markings)
    assert {"sign", "road_edge", "track"} <= {element.kind for element in mapped.early}
    edges = mapped.of("road_edge")
    assert len(edges) == 4
    for first in edges[:2]:
        assert min(np.abs(first.lon_lat[-1] - later.lon_lat[0]).max() for later in edges[2:]) < 1e-8


def test_without_gps_each_sign_comes_once_with_no_position(settings):
    mapped = Mapped(settings, WORLD, gps=False)
    assert sorted(e.label for e in mapped.elements) == sorted(sign.label for sign in WORLD.signs)
    assert all(element.lon_lat is None for element in mapped.elements)


def test_elements_carry_the_receivers_altitude_and_signs_their_faces(settings):
    world = World(length_m=110)
    fixes = [fix._replace(altitude_m=400 + fix.time_s - world.start_s) for fix in world.fixes()]
    records = in_order(fixes, observed(world), world.start_s)
    found = mapped(records, Calibration.given(world.camera), settings, world.start_s)
    signs = [one for one in found if one.kind == "sign"]
    assert len(signs) == len(world.signs)
    for sign in signs:
        assert sign.altitude_m == pytest.approx(400 + sign.last_s, abs=1)
        assert (sign.face_width_m, sign.face_height_m) == pytest.approx((0.8, 0.8), abs=0.06)
    (track,) = (one for one in found if one.kind == "track")
    first, *_, last = map(float, track.profile.split())
    assert (first, last) == pytest.approx((400 + track.first_s, 400 + track.last_s), abs=1.5)
