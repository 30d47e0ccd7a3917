"""The stretches that couldn't be mapped."""

from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import in_order, mapped, observed
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.types import GROUND, GapReason, Observation

WORLD = World(length_m=440, receiver=Receiver(0, 0, 0.03))
SHORT = replace(WORLD, length_m=120)
BRANCHES = ("roadnet.detect", GROUND)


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


def filmed(change, world=SHORT, every_s=0.1):
    seen = (replace(one, branches=BRANCHES) for one in observed(world, every_s=every_s))
    return [change(one) for one in seen]


def frozen(seen):
    return replace(seen, flow=np.tile(seen.flow[:, 2:], 2))


def blank(seen):
    return Observation(seen.time_s, seen.branches, edges=seen.edges)


def roadless(seen):
    return Observation(seen.time_s, seen.branches, flow=seen.flow[:6])


def blurred(seen):
    return replace(seen, flow=np.hstack([seen.flow[:6, 2:] - 2, seen.flow[:6, 2:]]))


def backwards(seen):
    return replace(seen, flow=seen.flow[:, [2, 3, 0, 1]])


def upside_down(seen):
    size = np.tile([CAMERA.lens.width, CAMERA.lens.height], 2)
    return replace(seen, flow=size - seen.flow)


@pytest.mark.parametrize(
    ("change", "reason", "is_mapped"),
    [
        (frozen, GapReason.FROZEN, False),
        (blank, GapReason.NOTHING_SEEN, False),
        (roadless, GapReason.NO_ROAD, False),
        (backwards, GapReason.BACKWARDS, False),
        (upside_down, GapReason.UPSIDE_DOWN, False),
        (blurred, GapReason.POOR_PICTURE, True),
    ],
)
def test_a_bad_picture_is_a_gap_with_its_reason(settings, change, reason, is_mapped):
    made = elements(SHORT, filmed(change), settings)
    (gap,) = (e for e in made if e.kind == "gap")
    assert (gap.reason, gap.length_m) == (reason, pytest.approx(SHORT.length_m, abs=8))
    assert any(e.kind == "sign" for e in made) == is_mapped


def test_mapping_goes_on_after_a_frozen_stretch(settings):
    made = elements(SHORT, filmed(lambda one: frozen(one) if one.time_s < 4 else one), settings)
    (gap,) = (e for e in made if e.kind == "gap")
    assert gap.last_s == pytest.approx(4, abs=0.7)
    assert any(e.kind == "sign" for e in made)


def test_a_time_lapse_that_nobody_flagged_is_a_gap(settings):
    seen = filmed(lambda one: replace(one, time_s=one.time_s / 4), WORLD, 0.4)
    assert [e.reason for e in elements(WORLD, seen, settings) if e.reason] == [GapReason.OTHER_PACE]


@pytest.mark.slow
@pytest.mark.parametrize("at", [2, 5, 8])
def test_a_lone_wild_fix_moves_no_sign(settings, at):
    world = replace(WORLD, length_m=200, corners=((100, 70),))
    seen = [replace(one, flow=one.flow[:0]) for one in observed(world, every_s=0.2)]

    def signs_m(fixes):
        records = in_order(fixes, seen, world.start_s)
        made = mapped(records, Calibration.given(CAMERA, True), settings, world.start_s)
        return np.array([world.plane.metres(e.lon_lat) for e in made if e.kind == "sign"])

    before_m = signs_m(fixes := list(world.fixes()))
    fixes[at] = fixes[at]._replace(lat=fixes[at].lat + 1e-4)
    assert signs_m(fixes) == pytest.approx(before_m, abs=0.35)
