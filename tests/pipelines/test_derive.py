"""What reaches the survey as the calibration settles, and as a road is driven again."""

import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from reviewing import execute

from roadcap.pipelines.derive import Deriver, LogModels
from roadcap.pipelines.geometry.calibration import Calibration
from roadcap.pipelines.jobs.deriving import Deriving
from roadcap.pipelines.jobs.evaluation import evaluate
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.simulator.ideal import truth
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import in_order, observed
from roadcap.pipelines.simulator.vehicle import Driving
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.store.passes import Origin, Pass, Setup
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.store.writer import LogWriter
from roadcap.pipelines.types import Part

ROAD = World(length_m=110, receiver=Receiver(0, 0, 0.03))


@pytest.fixture
def db(tmp_path):
    with Survey.write(tmp_path / "survey.gpkg") as opened:
        yield opened


def new_pass(db, settings, start_s, finds_clock):
    setup = Setup(CAMERA, settings, {}, finds_clock)
    new = Pass(origin=Origin.VIDEO, kinds=frozenset(), fingerprint="a", source="a", gps="a")
    with db.transaction():
        return db.passes.add(
            replace(new, start_s=start_s, setup=setup), [Part("a", Path("a"), 0, 999)]
        )


@pytest.fixture
def following(db, settings):
    """Logs the records, and follows the log as a run does, yielding how far it has got."""

    def follow(records, start_s, finds_clock):
        new = new_pass(db, settings, start_s, finds_clock)
        log, deriver = LogWriter(db, new), Deriver(db, new, LogModels(), Stopwatch())
        for count, record in enumerate(records):
            log.add(record)
            if count % 20 == 19:
                log.commit()
                deriver.follow(log.until_s)
                yield log.until_s
        log.commit()
        deriver.finish("ended")

    return follow


def signs(db):
    return [one for one in db.layers.all() if one.kind == "sign" and one.is_trusted]


@pytest.mark.slow
def test_a_sign_that_is_passed_twice_is_one_row_with_all_its_sightings(db, following):
    records, seen = [], observed(ROAD)
    for later_s in (0, 600):
        fixes = [fix._replace(time_s=fix.time_s + later_s) for fix in ROAD.fixes()]
        lap = [replace(one, time_s=one.time_s + later_s) for one in seen]
        records += in_order(fixes, lap, ROAD.start_s)
    list(following(records, ROAD.start_s, False))
    assert len(found := signs(db)) == len(ROAD.signs)
    assert all(sign.first_s < 10 and sign.last_s > 600 for sign in found)
    logged = execute(db.path, "SELECT element, count(*) FROM sightings GROUP BY element")
    assert dict(logged) == {sign.id: sign.sightings for sign in found}


@pytest.mark.slow
def test_signs_seen_before_the_clock_was_found_move_and_keep_their_ids(db, following, monkeypatch):
    world = replace(
        ROAD, length_m=1500, winding=0, corners=((1400, -85),), driving=Driving(surge=0)
    )
    monkeypatch.setattr("roadcap.pipelines.derive.COMMIT_EVERY_S", 0.2)
    start_s = world.start_s + 4
    records, early = in_order(world.fixes(), observed(world, every_s=0.2), start_s), []
    for until_s in following(records, start_s, True):
        early = early or (signs(db) if until_s > 125 else [])
    after = evaluate(signs(db), truth(world))["sign"]
    assert (len(early) > 10, after["mean_error_m"] < 0.7) == (True, True)
    assert (after["matched"], after["extra"]) == (after["true"], 0)
    ids, kept = ({sign.id for sign in found} for found in (early, signs(db)))
    assert ids < kept


def test_mapping_that_is_given_up_stops_within_the_log_and_can_be_done_later(db, settings):
    mapped = new_pass(db, settings, ROAD.start_s, False)
    log, records = LogWriter(db, mapped), in_order(ROAD.fixes(), observed(ROAD), ROAD.start_s)
    for record in records:
        log.add(record)
    log.commit()
    begun, read = threading.Event(), []

    def slowly(survey, pause):
        def dawdle():
            begun.set()
            time.sleep(0.1)
            read.append(pause())

        return Deriver(survey, mapped, LogModels(), Stopwatch(), dawdle)

    deriving = Deriving(db.path, slowly)
    deriving.follow(999)
    assert begun.wait(30)
    deriving.close()
    assert len(read) < len(records) / 2
    Deriver(db, mapped, LogModels(), Stopwatch()).finish("ended")
    assert len(signs(db)) == len(ROAD.signs)


@pytest.mark.parametrize(
    ("before_s", "now_s", "is_worth"), [(-0.07, 0, False), (0.2, 0, True), (0, -0.07, True)]
)
def test_a_clock_that_hovers_at_what_can_be_believed_starts_no_new_map(before_s, now_s, is_worth):
    given = Calibration.given(CAMERA)
    known = replace(given, estimated=("clock",), sigmas={**given.sigmas, "clock": 0.03})
    before, now = (replace(known, clock_offset_s=offset_s) for offset_s in (before_s, now_s))
    assert now.improves_on(before) == is_worth
