"""From a survey, through the outbox, to a collected survey."""

import json
import random
import subprocess
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reviewing import execute
from rig import query, until

from roadcap.pipelines.box.uplink.broker import Broker
from roadcap.pipelines.box.uplink.collector import Collector
from roadcap.pipelines.box.uplink.messages import Elements, Heartbeat, decoded
from roadcap.pipelines.box.uplink.outbox import Outbox
from roadcap.pipelines.box.uplink.receiving import receive
from roadcap.pipelines.box.uplink.roster import Roster
from roadcap.pipelines.box.uplink.sender import Sender
from roadcap.pipelines.box.uplink.settings import BrokerSettings
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.store.survey import Survey

SIGN = "(SELECT {}(fid) FROM signs WHERE doubt IS NULL)"
REVISIONS = (
    f"UPDATE signs SET label = 'regulatory--yield' WHERE fid = {SIGN.format('min')}",
    f"DELETE FROM signs WHERE fid = {SIGN.format('max')}",
)


@pytest.fixture
def outbox(tmp_path):
    return Outbox(tmp_path / "outbox.sqlite")


@pytest.fixture
def survey(survey):
    return survey.rename(survey.with_name("trip.gpkg"))


def queue(outbox, survey, *statements):
    execute(survey, *statements, "SELECT 1")
    with Survey.read(survey) as opened:
        outbox.queue(opened, opened.passes.all()[0], "van-7", crops=False)


def drained(outbox):
    taken = []
    while message := outbox.next():
        taken.append(decoded(Elements, message[1], "van-7"))
        outbox.mark_sent(message[0])
    return taken


def held(survey):
    with Survey.read(survey) as db:
        return {one.id: one for one in db.layers.all() if one.is_trusted}


def broker(url, **own):
    return Broker(
        BrokerSettings(
            **dict.fromkeys(BrokerSettings.model_fields) | {"broker": url, "topic": "roadcap"} | own
        )
    )


def test_revisions_arrive_in_any_order_and_any_number_of_times(roadcap, outbox, survey, tmp_path):
    queue(outbox, survey)
    queue(outbox, survey, "UPDATE signs SET confidence = confidence - 0.02")
    for statement in REVISIONS:
        queue(outbox, survey, statement)
    first, revised, withdrawn = messages = drained(outbox)
    assert (len(first.rows) > 5, len(revised.rows), len(withdrawn.withdrawn)) == (True, 1, 1)
    wanted = held(survey)
    for seed in range(4):
        for message in random.Random(seed).sample(2 * messages, 6):
            receive(tmp_path / str(seed), message)
        found = held(copy := tmp_path / f"{seed}/van-7/trip.gpkg")
        assert found.keys() == wanted.keys()
    for key, one in found.items():
        own, has = one.properties(), wanted[key].properties()
        assert own.keys() == has.keys() and one.shape is wanted[key].shape
        assert [own.get(name) for name in ("label", "style")] == [
            has.get("label"),
            has.get("style"),
        ]
        assert own["sigma_m"] == pytest.approx(has["sigma_m"], abs=0.06)
        ends = (np.reshape(f.lon_lat, (-1, 2))[[0, -1]] for f in (one, wanted[key]))
        assert next(ends) == pytest.approx(next(ends), abs=3e-7)
    assert len(roadcap.elements(copy)) == len(wanted)
    assert "no log" in roadcap.refusal("remap", copy)


def test_what_was_read_arrives_and_is_revised(outbox, survey, tmp_path):
    limit, weight, plate, *_ = (key for key, one in held(survey).items() if one.kind == "sign")
    said = {
        limit: "label = 'regulatory--maximum-speed-limit-30', value = 30",
        weight: "label = 'regulatory--weight-limit', value = 3.125, unit = 'tons', design = 'a'",
        plate: f"label = 'unknown', value = NULL, text = '{'ü' * 900}', plate_of = '{weight}'",
    }

    def collected(*statements):
        queue(outbox, survey, *statements)
        (message,) = drained(outbox)
        receive(tmp_path, message)
        return message, held(tmp_path / "van-7/trip.gpkg")

    message, got = collected(*(f"UPDATE signs SET {said[k]} WHERE id = '{k}'" for k in said))
    assert [named["value"] for named in message.properties if "value" in named] == [3.125]
    assert (got[limit].value, got[weight].unit, got[weight].design) == (30, "tons", "a")
    assert (got[plate].text, got[plate].plate_of) == ("ü" * 497 + "...", weight)
    _, got = collected(f"UPDATE signs SET value = 7.5 WHERE id = '{weight}'")
    assert got[weight].value == 7.5
    _, got = collected(f"UPDATE signs SET review = 'doubted' WHERE id = '{weight}'")
    assert weight not in got and got[plate].plate_of is None


def test_a_trip_counts_as_sent_only_once_all_of_it_is(outbox, survey):
    queue(outbox, survey)
    outbox.close_trip("trip")
    assert not outbox.has_sent("trip")
    drained(outbox)
    assert outbox.has_sent("trip")


def test_a_damaged_outbox_is_begun_anew_and_still_revises(outbox, survey, tmp_path):
    queue(outbox, survey)
    receive(tmp_path, *drained(outbox))
    (tmp_path / "outbox.sqlite").write_bytes(b"worn out" * 999)
    with pytest.raises(InputError, match="can't be used"):
        queue(outbox, survey)
    queue(outbox, survey, *REVISIONS)
    receive(tmp_path, *drained(outbox))
    found, wanted = (
        {key: one.label for key, one in held(path).items()}
        for path in (tmp_path / "van-7/trip.gpkg", survey)
    )
    assert found == wanted


SOUND = {"version": 1, "device": "a", "series": 1, "sequence": 1, "trip": "t", "pass_id": "0" * 32}
SOUND |= {"start_s": 0, "origin": [0, 0], "rows": [], "withdrawn": []}
VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.just("1" * 32), st.lists
)


@given(st.sampled_from([*SOUND, *range(20)]), VALUES)
def test_any_message_is_taken_or_plainly_refused(tmp_path_factory, key, value):
    row = ["f" * 32, "sign", [1, 2], 0, 1, *[None] * 15]
    values, folder = SOUND | {"rows": [row]}, tmp_path_factory.mktemp("fleet")
    (values if key in values else row)[key] = value
    try:
        receive(folder, decoded(Elements, zlib.compress(json.dumps(values).encode()), "a"))
    except ValueError:
        assert not list(folder.iterdir())
    else:
        assert query(next(folder.glob("a/*.gpkg")), "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize(
    ("changed", "cause"),
    [({"trip": "../../x"}, "trip"), ({"device": "b"}, "another box"), ({"version": 2}, "upgrade")],
)
def test_a_message_cannot_choose_its_place(changed, cause):
    with pytest.raises(ValueError, match=cause):
        decoded(Elements, zlib.compress(json.dumps(SOUND | changed).encode()), "a")


def sending(undo, own, outbox, device="van-7"):
    sender = Sender(own, device, outbox, lambda: {"state": "parked"}, 0.5)
    sender.worker.start()
    undo.callback(sender.close, 0)
    return sender


@pytest.mark.slow
def test_what_a_broker_lost_is_asked_for_again(roadcap, mosquitto, outbox, survey, undo, tmp_path):
    server = mosquitto()
    server.stop()
    queue(outbox, survey)
    sender = sending(undo, own := broker(url := f"mqtt://127.0.0.1:{server.port}"), outbox)
    until(lambda: sender.worker.failures)
    assert sender.waiting == 1
    server.start()
    until(lambda: not sender.waiting)  # with nobody listening
    with own.link("") as link:
        link.send("roadcap/van-8/elements", b"nonsense", retain=True)
        old = Heartbeat(
            version=1, device="van-8", oldest=1, sent=0, waiting=0, state="x", utc_s=1e9
        )
        link.send("roadcap/van-8/heartbeat", old.encoded(), retain=True)
    summary = roadcap.attempt("collect", url, "-o", tmp_path / "fleet", "--for", 4, "--json")
    assert json.loads(summary.stdout)["refused"] == 1
    assert held(tmp_path / "fleet/van-7/trip.gpkg").keys() == held(survey).keys()
    listed = roadcap("collect", "-o", tmp_path / "fleet")["boxes"]
    assert [(box["device"], box["silent"]) for box in listed] == [("van-8", True), ("van-7", False)]


@pytest.mark.slow
def test_tls_and_a_password_are_checked(
    program, mosquitto, outbox, survey, undo, tmp_path, monkeypatch
):
    make = "req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=broker"
    names = "-addext subjectAltName=IP:127.0.0.1"
    for name, words in (
        ("openssl", f"{make} {names}"),
        ("mosquitto_passwd", "-b -c users van sesame"),
    ):
        subprocess.run(
            [program(name), *words.split()], cwd=tmp_path, check=True, capture_output=True
        )
    server = mosquitto("certfile cert.pem", "keyfile key.pem", "password_file users")
    url, ca_file = f"mqtts://127.0.0.1:{server.port}", str(tmp_path / "cert.pem")
    monkeypatch.setenv("ROADCAP_MQTT_USERNAME", "van")
    monkeypatch.setenv("ROADCAP_MQTT_PASSWORD", "barley")
    for own, cause in ((broker(url), "TLS failed"), (broker(url, ca_file=ca_file), "refuses")):
        with pytest.raises(InputError, match=cause), own.link(""):
            pass
    (password := tmp_path / "password").write_text("sesame\r\n")
    own = broker(url, ca_file=ca_file, password_file=str(password))
    (collector := Collector(own, tmp_path / "fleet", 60)).worker.start()
    undo.callback(collector.worker.stop, 5)
    queue(outbox, survey)
    sending(undo, own, outbox, "renamed")
    until(lambda: collector.messages)
    assert held(tmp_path / "fleet/renamed/trip.gpkg").keys() == held(survey).keys()


@pytest.mark.slow
def test_a_denied_message_is_no_delivery(mosquitto, outbox, survey, undo, tmp_path):
    (tmp_path / "rules").write_text("topic readwrite roadcap/van-7/heartbeat\n")
    server = mosquitto("allow_anonymous true", "acl_file rules")
    queue(outbox, survey)
    outbox.close_trip("trip")
    sender = sending(undo, broker(f"mqtt://127.0.0.1:{server.port}"), outbox)
    until(lambda: sender.worker.failures > 1)
    assert "denies messages on roadcap/van-7/elements" in sender.worker.problem
    assert not outbox.has_sent("trip")


@pytest.mark.slow
def test_a_trip_waits_for_the_collectors_word(mosquitto, outbox, survey, undo, tmp_path):
    own = broker(f"mqtt://127.0.0.1:{mosquitto().port}")
    outbox.needs_receipts = True
    queue(outbox, survey)
    outbox.close_trip("trip")
    sender = sending(undo, own, outbox)
    until(lambda: sender.warnings)
    assert (sender.waiting, outbox.has_sent("trip")) == (0, False)
    (collector := Collector(own, tmp_path / "fleet", 60)).worker.start()
    undo.callback(collector.worker.stop, 5)
    until(lambda: outbox.has_sent("trip") and not sender.warnings)
    assert held(tmp_path / "fleet/van-7/trip.gpkg").keys() == held(survey).keys()


def test_once_a_collector_has_answered_only_its_word_counts(outbox, survey):
    queue(outbox, survey)
    drained(outbox)
    outbox.mark_received(1)
    queue(outbox, survey, REVISIONS[0])
    outbox.close_trip("trip")
    drained(outbox)
    assert not outbox.has_sent("trip")
    outbox.send_again(1)
    drained(outbox)
    assert not outbox.has_sent("trip")
    outbox.mark_received(2)
    assert outbox.has_sent("trip")


@pytest.mark.slow
def test_a_message_that_lost_a_part_is_asked_for_again(mosquitto, outbox, survey, undo, tmp_path):
    server = mosquitto("allow_anonymous true", "max_packet_size 3000", "max_queued_messages 2")
    own, outbox.needs_receipts = broker(f"mqtt://127.0.0.1:{server.port}"), True
    (away := Collector(own, tmp_path / "fleet", 60)).worker.start()
    until(lambda: away.has_connected)
    away.worker.stop(5)
    with Survey.read(survey) as opened:
        outbox.queue(opened, opened.passes.all()[0], "van-7", crops=True)
    outbox.close_trip("trip")
    sending(undo, own, outbox)
    until(lambda: outbox.tally().waiting == 0)
    (collector := Collector(own, tmp_path / "fleet", 60)).worker.start()
    undo.callback(collector.worker.stop, 5)
    until(lambda: outbox.has_sent("trip"))
    assert held(tmp_path / "fleet/van-7/trip.gpkg").keys() == held(survey).keys()


def test_a_new_outbox_earns_its_own_receipts(tmp_path):
    roster = Roster(tmp_path)
    beat = Heartbeat(version=1, device="van", oldest=1, sent=1, waiting=0, state="on", series=5)
    roster.note_elements("van", 1)
    assert roster.note_heartbeat(beat, False) == 1
    assert roster.note_heartbeat(beat.model_copy(update={"series": 6}), False) == 0


def test_messages_are_split_by_their_bytes(outbox, survey, tmp_path):
    with Survey.read(survey) as opened:
        outbox.queue(opened, opened.passes.all()[0], "van-7", crops=True, most_bytes=3000)
    messages = drained(outbox)
    assert len(messages) > 1 and max(len(one.encoded()) for one in messages) <= 3000
    for message in messages:
        receive(tmp_path / "fleet", message)
    assert held(tmp_path / "fleet/van-7/trip.gpkg").keys() == held(survey).keys()


@pytest.mark.slow
def test_a_waiting_message_is_cut_to_the_brokers_limit(mosquitto, outbox, survey, undo, tmp_path):
    server = mosquitto("allow_anonymous true", "max_packet_size 3000")
    own = broker(f"mqtt://127.0.0.1:{server.port}")
    with Survey.read(survey) as opened:
        outbox.queue(opened, opened.passes.all()[0], "van-7", crops=True)
    assert len(outbox.next()[1]) > 3000
    (collector := Collector(own, tmp_path / "fleet", 60)).worker.start()
    undo.callback(collector.worker.stop, 5)
    sending(undo, own, outbox)
    until(lambda: collector.messages > 1 and outbox.tally().waiting == 0)
    until(lambda: held(tmp_path / "fleet/van-7/trip.gpkg").keys() == held(survey).keys())
