"""Ideal observations of one sign, with boxes that the detector is unsure of."""

from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.mapping.signs.naming import Naming
from roadcap.pipelines.perception.naming import open_namer
from roadcap.pipelines.simulator import ideal
from roadcap.pipelines.simulator.trial import in_order
from roadcap.pipelines.simulator.world import World

WORLD = World(length_m=45)
WEAK = 0.27


def signs(settings, boxes_at):
    """`boxes_at` takes a frame's time and its true box."""
    seen = [
        replace(
            one, boxes=boxes_at(one.time_s, replace(one.boxes[0], names=())) if one.boxes else ()
        )
        for one in ideal.observations(WORLD)
    ]
    calibration = Calibration.given(WORLD.camera, True)
    mapper = Mapper(calibration, settings, WORLD.start_s, naming=Naming(open_namer(settings)))
    made = [
        e for record in in_order(WORLD.fixes(), seen, WORLD.start_s) for e in mapper.add(record)
    ]
    return [element for element in made + mapper.finish() if element.kind == "sign"]


def test_a_track_takes_the_clear_box_though_a_weak_one_fits_better(settings):
    def boxes_at(time_s, box):
        if time_s < 1:
            return (box,)
        lower = np.add(box.corners, np.array([0, 0.1, 0, 0.1]) * (box.corners[3] - box.corners[1]))
        return replace(box, corners=tuple(lower)), replace(box, score=WEAK)

    [first] = signs(settings, boxes_at)
    assert first.last_s > 2
    assert {sighting.box for sighting in first.boxes} == {0}


def test_a_weak_box_carries_a_track_on_but_starts_none(settings):
    def boxes_at(time_s, box):
        return (replace(box, score=0.9 if 1 <= time_s < 2 else WEAK),)

    [sign] = signs(settings, boxes_at)
    assert (sign.first_s, sign.last_s > 2) == (1, True)


def test_a_track_that_slid_onto_its_sign_from_something_else_keeps_the_sign(settings):
    def boxes_at(time_s, box):
        (x1, y1, x2, y2), early = box.corners, max(1.3 - time_s, 0) / 1.3
        spread = early * 2 * (y2 - y1) * np.array([-1, -3, 1, -1])
        return (replace(box, corners=tuple(np.add((x1, y1, x2, y2), spread))),)

    [true], [slid] = (signs(settings, how) for how in (lambda _, box: (box,), boxes_at))
    assert slid.first_s > 1 > true.first_s
    assert (slid.height_m, slid.size_m) == pytest.approx((true.height_m, true.size_m), abs=0.1)
