"""From boxes through a real broker to a map, with boxes and collectors of two releases."""

import json
import os
import subprocess
import sys
import uuid
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from reviewing import execute, held
from rig import until

from roadcap.app import api
from roadcap.pipelines.box.uplink.broker import Broker
from roadcap.pipelines.box.uplink.collector import Collector
from roadcap.pipelines.box.uplink.outbox import Outbox
from roadcap.pipelines.box.uplink.sender import Sender
from roadcap.pipelines.box.uplink.settings import BrokerSettings
from roadcap.pipelines.derive import Deriver, LogModels
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.pipeline import Pipeline
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.trial import observed
from roadcap.pipelines.simulator.world import CAMERA, World
from roadcap.pipelines.store.passes import Origin, Pass, Setup
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.store.writer import LogWriter
from roadcap.pipelines.types import MARKINGS, Observation, Part

pytestmark = pytest.mark.slow
ROAD = World(length_m=260, receiver=Receiver(0, 0, 0.03))
FIRST_RELEASE = "004d460"


@pytest.fixture(scope="module")
def seen():
    return observed(ROAD, every_s=0.2)


@pytest.fixture
def trip(settings, markings, tmp_path):
    """Logs and maps observations as a box does, on a day of their own."""

    def recorded(day, observations, kinds=MARKINGS | {"sign"}):
        setup, later_s = (
            Setup(CAMERA, settings.model_copy(update={"region": "DE"}), {}),
            86_400 * day,
        )
        key, start_s = uuid.uuid4().hex, ROAD.start_s + later_s
        new = Pass(origin=Origin.LIVE, kinds=kinds, fingerprint=key, source="trip", gps="live")
        with Survey.write(path := tmp_path / f"trips/day-{day}.gpkg") as survey:
            with survey.transaction():
                new = survey.passes.add(
                    replace(new, start_s=start_s, setup=setup), [Part(key, Path("trip"), 0, 0)]
                )
            pipeline = Pipeline(CAMERA, log := LogWriter(survey, new), Stopwatch())
            for fix in ROAD.fixes():
                log.add(fix._replace(time_s=fix.time_s + later_s))
            for observation in observations:
                pipeline.add_observation(observation)
            log.commit()
            Deriver(survey, new, LogModels(markings), Stopwatch()).finish("ended")
        return path

    return recorded


@pytest.fixture
def url(mosquitto):
    return f"mqtt://127.0.0.1:{mosquitto().port}"


def broker(url):
    return Broker(
        BrokerSettings(
            **dict.fromkeys(BrokerSettings.model_fields) | {"broker": url, "topic": "roadcap"}
        )
    )


@pytest.fixture
def send(url, undo, tmp_path):
    def sent(*trips):
        outbox = Outbox(tmp_path / "outbox.sqlite")
        for path in trips:
            with Survey.read(path) as survey:
                outbox.queue(survey, survey.passes.all()[0], "van-7", crops=False)
        (
            sender := Sender(broker(url), "van-7", outbox, lambda: {"state": "parked"}, 0.5)
        ).worker.start()
        undo.callback(sender.close, 0)
        return outbox.tally()

    return sent


@pytest.fixture
def collector(url, undo, tmp_path):
    (own := Collector(broker(url), tmp_path / "fleet", 60)).worker.start()
    undo.callback(own.worker.stop, 5)
    until(lambda: own.has_connected)
    return own


def test_collected_passes_merge_as_their_surveys_do(trip, seen, collector, send, tmp_path):
    starts_s = np.arange(8) * 14 / ROAD.speed_mps
    send(*(trip(day, [o for o in seen if o.time_s >= at_s]) for day, at_s in enumerate(starts_s)))
    until(lambda: collector.messages == 8)
    found = []
    for name in ("trips", "fleet"):
        api.merge(tmp_path / name, out := tmp_path / f"{name}.gpkg")
        lines, signs = (held(out, review=(), kind=kind).values() for kind in ("lane_line", "sign"))
        assert max(line["passes"] for line in lines) >= 5
        names = sorted((sign["name"], sign["passes"]) for sign in signs)
        found.append((len(lines), sum(line["length_m"] for line in lines), names))
    direct, collected = found
    assert collected == (direct[0], pytest.approx(direct[1], rel=0.02), direct[2])
    assert direct[1] > 2.5 * ROAD.length_m and any("km/h" in name for name, _ in direct[2])


def test_a_collected_pass_says_where_it_was_blind_and_what_it_looked_for(
    trip, seen, collector, send, tmp_path
):
    no_signs = [replace(one, boxes=()) for one in seen]
    dark = [Observation(one.time_s, ("roadnet.detect",)) for one in seen]
    old = trip(0, seen)
    send(trip(1, no_signs), trip(2, dark), trip(3, no_signs, MARKINGS))
    until(lambda: collector.messages == 3)
    news = (tmp_path / f"fleet/van-7/day-{day}.gpkg" for day in (1, 2, 3))
    looked, *others = (api.diff(old, new, tmp_path / "changes.csv")["changes"] for new in news)
    assert looked["removed"] >= len(ROAD.signs) - 1 and others == [{}, {}]


def test_an_upgraded_box_finishes_the_trip_and_sends_the_outbox_that_it_was_left(
    stored, service, url, collector, tmp_path
):
    folder = stored(1) / "box"
    ((waiting,),) = execute(
        folder / "outbox.sqlite", "SELECT count(*) FROM messages WHERE NOT sent"
    )
    box = service(folder=str(folder), uplink={"broker": url})
    finished, cut_off = box.trips
    content = finished.read_bytes()
    box.start()
    until(lambda: collector.messages > waiting >= 1)
    box.health(lambda health: not health["readings"]["trips_to_map"])
    box.stop()
    assert execute(cut_off, "SELECT state FROM passes") == [("ended",)]
    assert finished.read_bytes() == content and not collector.refused
    for path in (finished, cut_off):
        trusted = held(path, review=())
        assert len(trusted) > 5
        assert held(tmp_path / "fleet/van-7" / path.name).keys() == trusted.keys()


def test_the_first_releases_collector_takes_a_new_boxs_messages(
    root, program, trip, seen, url, send, tmp_path
):
    archive = [program("git"), "-C", root, "archive", "--prefix=roadcap/", FIRST_RELEASE]
    if (old := subprocess.run(archive, capture_output=True, check=False)).returncode:
        pytest.skip("this checkout has no history")
    subprocess.run(["tar", "-xC", tmp_path], input=old.stdout, check=True)
    dark = [Observation(o.time_s, ("roadnet.detect",)) if 5 < o.time_s < 9 else o for o in seen]
    send(path := trip(0, dark))
    ((payload,),) = execute(tmp_path / "outbox.sqlite", "SELECT payload FROM messages")
    assert json.loads(zlib.decompress(payload))["more_rows"]
    command = [sys.executable, "-c", "from roadcap.app.main import main; main()"]
    command += ["collect", url, "-o", tmp_path / "fleet", "--for", "4", "--json"]
    said = json.loads(
        subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    )
    copy = tmp_path / "fleet/van-7" / path.name
    assert (said["refused"], execute(copy, "SELECT version FROM roadcap_format")) == (0, [(1,)])
    assert held(copy).keys() == held(path, review=()).keys()
