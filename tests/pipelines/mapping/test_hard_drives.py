"""Mapping where the road, the driving or the boxes make it hard."""

from dataclasses import replace

import numpy as np
import pytest

from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.simulator.flaws import NO_FLAWS, Flaws
from roadcap.pipelines.simulator.receiver import RECEIVERS, Receiver
from roadcap.pipelines.simulator.trial import in_order, observed, trial
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World

pytestmark = pytest.mark.slow
ROAD = World(length_m=200, receiver=Receiver(0, 0, 0.03))
BACKING = ((3, 1), (6, 0), (7, 0), (8, -0.3), (15, -0.3), (16, 0), (17, 0), (21, 1))
HARD = {
    "hills": (replace(ROAD, steepest=0.08), NO_FLAWS),
    "camber": (replace(ROAD, crossfall=0.025), NO_FLAWS),
    "a corner": (replace(ROAD, corners=((100, -85),)), NO_FLAWS),
    "a lane change": (replace(ROAD, driving=Driving(lane_changes_m=(50, 150))), NO_FLAWS),
    "backing up": (replace(ROAD, driving=Driving(pace=BACKING)), NO_FLAWS),
    "a stabiliser": (replace(ROAD, driving=Driving(stabilised_s=0.5)), NO_FLAWS),
    "traffic": (ROAD, Flaws(hidden=0.25)),
}


@pytest.mark.parametrize("name", HARD)
def test_each_sign_and_line_comes_once_and_in_place(settings, markings, name):
    world, flaws = HARD[name]
    done = trial(world, observed(world, flaws), CAMERA, settings, markings=markings)
    signs, lines = done.scores["sign"], done.scores["lane_line"]
    assert (signs["matched"], signs["extra"]) == (signs["true"], 0)
    assert signs["mean_error_m"] < 0.25
    assert lines["median_error_m"] < 0.08
    assert min(lines["covered"], lines["styled_right"]) > 0.93
    assert lines["styled_right"] > 0.97 or name != "traffic"  # A hidden stretch is no dash's gap.
    assert lines["pieces"] <= (7 if name == "traffic" else 5)  # A long hidden stretch is left out.
    assert sum(line.length_m for line in done.of("lane_line")) < 1.05 * lines["true_m"]


def test_signs_that_are_passed_twice_are_joined_and_known_better(settings):
    mapper, made = Mapper(Calibration.given(CAMERA), settings, ROAD.start_s), []
    for lap, shift_deg in enumerate((0, 3e-5)):
        later_s = 600 * lap
        fixes = [f._replace(time_s=f.time_s + later_s, lat=f.lat + shift_deg) for f in ROAD.fixes()]
        seen = [replace(one, time_s=one.time_s + later_s) for one in observed(ROAD)]
        made += [e for record in in_order(fixes, seen, ROAD.start_s) for e in mapper.add(record)]
    signs = [element for element in made + mapper.finish() if element.kind == "sign"]
    first = {sign.boxes[0]: sign for sign in signs if not sign.replaces}
    assert len(first) == len(ROAD.signs) == len(signs) / 2
    for again in (sign for sign in signs if sign.replaces):
        once = first.pop(again.replaces)
        assert (again.label, again.height_m) == (once.label, pytest.approx(once.height_m, abs=0.1))
        assert again.lon_lat[1] - once.lon_lat[1] == pytest.approx(1.5e-5, abs=3e-6)
        assert again.sigma_m == pytest.approx(once.sigma_m / 2**0.5, rel=0.1)


@pytest.mark.parametrize("name", RECEIVERS)
def test_error_bars_hold_most_errors_and_are_not_idle(settings, name):
    receiver, ratios = RECEIVERS[name], []
    gps = settings.gps.model_copy(update={"sigma_m": receiver.sigma_m})
    for seed in range(6):
        world = replace(ROAD, seed=seed, receiver=receiver, corners=((100, 80),))
        seen = observed(world, Flaws(), every_s=0.2)
        done = trial(world, seen, CAMERA, settings.model_copy(update={"gps": gps}), 2.5)
        true = np.array([world.place(sign.along_m, sign.left_m) for sign in world.signs])
        for sign in done.of("sign"):
            apart_m = np.linalg.norm(true - world.plane.metres(sign.lon_lat), axis=1)
            ratios.append(apart_m.min() / sign.sigma_m)
    assert np.mean(np.array(ratios) < 2) > 0.9
    assert np.sqrt(np.mean(np.square(ratios))) > 0.3
