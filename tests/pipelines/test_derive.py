"""What reaches the survey as the calibration settles, and as a road is driven again."""

from dataclasses import replace

import pytest

from roadcap.pipelines.derive import Deriver
from roadcap.pipelines.jobs.evaluation import evaluate
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.simulator.ideal import truth
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import in_order, observed
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.store import layers, passes
from roadcap.pipelines.store.parts import Part
from roadcap.pipelines.store.survey import open_survey

ROAD = World(length_m=110, receiver=Receiver(0, 0, 0.03))


@pytest.fixture
def db(tmp_path):
    with open_survey(tmp_path / "survey.gpkg", write=True) as opened:
        yield opened


@pytest.fixture
def deriver(db, settings, tmp_path):
    def begin(start_s, method):
        setup = passes.Setup(CAMERA, settings, start_s, "gps", {}, method)
        with db:
            mapped = passes.add_pass(db, [Part("a", tmp_path / "a.mp4", 0, 999)], "a", setup, 0, 0)
        return Deriver(db, mapped, setup, Stopwatch())

    return begin


def signs(db):
    return [f for f in layers.features(db) if f.properties["kind"] == "sign" and f.trusted]


@pytest.mark.slow
def test_a_sign_that_is_passed_twice_is_one_row_with_all_its_sightings(db, deriver):
    own, seen = deriver(ROAD.start_s, "drive"), observed(ROAD)
    for later_s in (0, 600):
        fixes = [fix._replace(time_s=fix.time_s + later_s) for fix in ROAD.fixes()]
        lap = [replace(one, time_s=one.time_s + later_s) for one in seen]
        for record in in_order(fixes, lap, ROAD.start_s):
            own.add(record)
    own.finish("ended")
    assert len(found := [sign.properties for sign in signs(db)]) == len(ROAD.signs)
    assert all(sign["first_s"] < 10 and sign["last_s"] > 600 for sign in found)
    logged = db.execute("SELECT element, count(*) FROM sightings GROUP BY element")
    assert dict(map(tuple, logged)) == {sign["id"]: sign["sightings"] for sign in found}


@pytest.mark.slow
def test_signs_seen_before_the_clock_was_found_move_and_keep_their_ids(db, deriver):
    world = replace(
        ROAD, length_m=1500, winding=0, corners=((1400, -85),), driving=Driving(surge=0)
    )
    start_s = world.start_s + 4
    own, early = deriver(start_s, "drive, synchronised"), []
    for record in in_order(world.fixes(), observed(world, every_s=0.2), start_s):
        own.add(record)
        if own.until_s > 125 and not early:
            early = signs(db)
    own.finish("ended")
    after = evaluate(signs(db), truth(world))["sign"]
    assert (len(early) > 10, after["mean_error_m"] < 0.7) == (True, True)
    assert (after["matched"], after["extra"]) == (after["true"], 0)
    ids, kept = ({sign.properties["id"] for sign in found} for found in (early, signs(db)))
    assert ids < kept
