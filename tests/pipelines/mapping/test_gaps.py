"""The stretches that couldn't be mapped."""

from dataclasses import replace

import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import in_order, mapped, observed
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import Observation

WORLD = World(length_m=440, receiver=Receiver(0, 0, 0.03))


def elements(world, seen, settings):
    records = in_order(world.fixes(), seen, world.start_s)
    return mapped(records, Calibration.given(CAMERA, True), settings, world.start_s)


def test_each_has_its_reason_and_no_track_crosses_a_missing_clip(settings):
    world = replace(WORLD, receiver=replace(WORLD.receiver, gaps_s=((20, 33),)))
    seen = [
        Observation(one.time_s, ("roadnet.detect",)) if 12 < one.time_s < 16 else one
        for one in observed(world, every_s=0.5)
        if not 4 < one.time_s < 9
    ]
    made = elements(world, seen, settings)
    gaps = [(e.reason.partition(":")[0], e.first_s, e.last_s) for e in made if e.kind == "gap"]
    assert gaps == [
        ("no picture", 4, 9),
        ("nothing to see", 12, 15.5),
        ("no position", pytest.approx(20, abs=1.5), pytest.approx(33, abs=1.5)),
    ]
    assert not any(e.kind == "track" and e.first_s < 6 < e.last_s for e in made)


def test_a_time_lapse_is_no_gap(settings):
    kinds = {e.kind for e in elements(WORLD, observed(WORLD, every_s=3), settings)}
    assert ("track" in kinds, "gap" in kinds) == (True, False)
