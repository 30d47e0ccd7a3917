"""Paint read from drawn pictures, given flawless masks, and mapped from flawless poses."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
import shapely

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.perception.crossings import find_crossings
from roadcap.pipelines.perception.strokes import as_strokes
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.road import Block
from roadcap.pipelines.simulator.trial import in_order
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.types import LEAST_TINT, Observation

WORLD = World(length_m=70, receiver=Receiver(drift_m=0, jitter_m=0.02))
WHITE, YELLOW, SUN = (220, 220, 220), (60, 180, 215), (125, 160, 190)
ZEBRA = [Block(40, 44, left_m, 0.5) for left_m in np.arange(-2.5, 3)]
BAR = Block(35.8, 36.2, -1.75, 3.5)


def filmed(blocks, time_s, colour):
    """A grey road with the blocks on it."""
    lens = WORLD.camera.lens
    picture = np.full((lens.height, lens.width, 3), 95, np.uint8)
    for block in blocks:
        along = np.array([block.from_m, block.to_m]).repeat(2)
        ground = WORLD.place(along, block.left_m + block.width_m * np.array([-1, 1, 1, -1]) / 2)
        points = WORLD.in_camera(np.insert(ground, 2, 0, axis=1), time_s)
        if points[:, 2].min() > 1:
            corners = ((lens.pixels(points) - 0.5) * 16).astype(np.int32)
            cv2.fillPoly(picture, [corners], colour, cv2.LINE_8, 4)
    return picture


def mapped(settings, blocks, colour=WHITE, moment=lambda time_s: time_s):
    mapper = Mapper(Calibration.given(WORLD.camera), settings, WORLD.start_s)
    road, seen = np.ones((30, 60), bool), []
    for time_s in np.arange(0, WORLD.duration_s, 0.2).tolist():
        stripes, bars = find_crossings(filmed(blocks, moment(time_s), colour), road, (260, 540))
        seen.append(Observation(time_s, stripes=stripes, bars=bars))
    records = in_order(WORLD.fixes(), seen, WORLD.start_s)
    elements = [e for record in records for e in mapper.add(record)] + mapper.finish()
    return [(e.kind, WORLD.plane.metres(e.lon_lat)) for e in elements if e.kind != "track"]


def test_a_zebra_and_the_stop_line_before_it_are_mapped_once(settings):
    (first, outline), (second, line) = mapped(settings, [*ZEBRA, BAR])
    assert (first, second) == ("crosswalk", "stop_line")
    true = shapely.Polygon(WORLD.place(np.repeat([40, 44], 2), np.array([-1, 1, 1, -1]) * 2.75))
    found = shapely.Polygon(outline)
    assert (found & true).area / (found | true).area > 0.75
    assert np.abs(line - WORLD.place(np.full(2, 36), np.array([0, -3.5]))).max() < 0.5


@pytest.mark.parametrize(
    ("blocks", "kinds"),
    [
        ([Block(m, m + 0.3, 0, 7) for m in (40, 43)], ["crosswalk"]),
        ([*ZEBRA, *(Block(m, m + 0.3, 0, 6) for m in (39.6, 44.1))], ["crosswalk"]),
        ([BAR, replace(BAR, from_m=40, to_m=40.4)], ["stop_line", "stop_line"]),
        ([replace(BAR, to_m=35.86)], []),
        ([replace(BAR, left_m=2.5)], []),
        ([replace(stripe, to_m=40.4) for stripe in ZEBRA], []),
        ([Block(40, 42.5, left_m, 0.12) for left_m in np.arange(-3, -0.5, 0.3)], []),
    ],
    ids=["two lines", "ladder", "cycle box", "joint", "other lane", "row of blocks", "lettering"],
)
def test_what_lies_across_the_road_is_told_by_its_shape(settings, blocks, kinds):
    assert [kind for kind, _ in mapped(settings, blocks)] == kinds


def test_sunlight_between_shadows_is_no_stop_line(settings):
    assert mapped(settings, [BAR], SUN) == []


def test_a_reflection_that_travels_with_the_camera_is_not_mapped(settings):
    assert mapped(settings, [*ZEBRA, BAR], moment=lambda _: 2.5) == []


@pytest.mark.parametrize(
    ("strokes", "colour", "middles"),
    [
        ([(92, 108)], WHITE, [100]),
        ([(96, 104)], YELLOW, [100]),
        ([(88, 96), (104, 112)], YELLOW, [92, 108]),
        ([(92, 108)], (50, 50, 50), []),
        ([(100, 200)], WHITE, []),
    ],
    ids=["white", "yellow", "double", "tar seam", "shadow's edge"],
)
def test_a_models_paint_is_held_against_the_picture(strokes, colour, middles):
    picture = np.full((20, 200, 3), 95, np.uint8)
    for start, end in strokes:
        picture[:, start:end] = colour
    found = as_strokes(picture, np.array([[101, 10, 26, 4]], np.float32))
    assert found[:, 0].tolist() == pytest.approx(middles, abs=1.2)
    assert ((found[:, 4] > LEAST_TINT) == (colour == YELLOW)).all()
