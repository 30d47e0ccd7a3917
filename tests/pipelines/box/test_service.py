"""`roadcap serve` on a piped camera and a serial receiver."""

import json
import signal
import socket
import time

import cv2
import numpy as np
import pytest
from prometheus_client.parser import text_string_to_metric_families
from rig import query, until

from roadcap.pipelines.geometry.earth import Plane

pytestmark = pytest.mark.slow
LAST_UTC = """SELECT max(json_extract(setup, '$.start_s') + time_s)
    FROM observations JOIN passes ON pass = fid"""


def test_a_power_cut_loses_seconds_and_the_next_start_finishes_the_trip(
    roadcap, rig, service, from_file, assert_same_signs
):
    rig.unplug()
    rig.has_video = False
    box = service(storage={"uncertain_crops": 3})
    box.start()
    box.health(lambda has: "Plug it in" in has["problems"]["GPS"])
    assert box.get("/healthz")[0] == 503
    rig.plug_in()
    rig.has_video = True
    assert (box.ready()["state"], box.get("/healthz"), box.trips) == ("parked", (200, b"ok\n"), [])
    rig.go()
    rig.finish()
    box.kill()
    killed_s, (trip,) = rig.utc_s, box.trips
    box.start()
    box.health(lambda has: not has["readings"]["trips_to_map"])
    box.stop()

    assert 0 < killed_s - query(trip, LAST_UTC)[0][0] < 5
    assert query(trip, "SELECT state FROM passes") == [("ended",)]
    assert_same_signs(roadcap.elements(trip, "sign"), from_file, 1.0)
    health = json.loads(query(trip, "SELECT readings FROM health")[-1][0])
    assert (health["backends"]["roadnet"], health["readings"]["gps_hdop"]) == ("native", 0.9)
    assert min(health["stage_ms"]["roadnet"], health["readings"]["memory_mb"]) > 0
    assert "mount_deg" in next(box.folder.glob("cameras/960x540-*.yaml")).read_text()
    assert not (box.folder / "frames").exists()
    assert len(list(box.folder.glob("uncertain/*"))) <= 3
    events = map(json.loads, (box.folder / "logs/roadcap.jsonl").read_text().splitlines())
    assert sum("has started" in event["message"] for event in events) == 2


def test_a_stall_is_ridden_out_and_a_new_size_or_clock_starts_a_pass(rig, service):
    box = service(storage={"frames": 2, "frame_every_s": 0.5})
    box.start()
    box.ready()
    rig.go()
    box.reach("recording")
    rig.has_video = False
    box.health(lambda has: "sends no picture" in has["problems"].get("camera", ""))
    rig.has_video = True
    box.reach("recording")
    for count, fault in enumerate(({"scale": 0.5}, {"jump_s": -86_400}), start=2):
        vars(rig).update(fault)
        until(lambda n=count: query(box.trips[0], "SELECT count(*) FROM passes") == [(n,)])
    time.sleep(1)
    box.stop()
    setups = [json.loads(text) for (text,) in query(box.trips[0], "SELECT setup FROM passes")]
    assert [setup["camera"]["lens"]["fx"] for setup in setups] == [680, 340, 340]
    assert setups[2]["start_s"] - setups[1]["start_s"] == pytest.approx(-86_400, abs=15)
    assert len(list(box.folder.glob("frames/*.jpg"))) == 2
    # No flow leads from one pass's last picture into the next one's first.
    firsts = query(box.trips[0], "SELECT min(time_s), flow FROM observations GROUP BY pass")
    assert [flow for _, flow in firsts] == [None] * 3
    assert query(box.trips[0], "SELECT 1 FROM observations WHERE pass = 3 AND flow NOT NULL")


def test_nothing_is_recorded_within_sight_of_a_zone(roadcap, rig, service):
    lat, lon = rig.film.lat_lon(rig.film.duration_s - 0.2)
    box = service(zones=[{"lat": lat, "lon": lon, "radius_m": 20}], storage={"frames": 99})
    box.start()
    box.ready()
    rig.go()
    box.reach("in a private zone")
    looked_at = box.health()["counts"]["frames_looked_at"]
    time.sleep(3)
    assert box.health()["counts"]["frames_looked_at"] == looked_at > 10
    box.stop()
    plane, (trip,) = Plane(np.array([lon, lat])), box.trips
    fixes = plane.metres(np.array(query(trip, "SELECT lon, lat FROM fixes")))
    assert 119 < np.linalg.norm(fixes, axis=1).min() < 130
    assert f"{lat:.4f}".encode()[:-1] not in query(trip, "SELECT setup FROM passes")[0][0].encode()


def test_sighup_takes_good_settings_and_refuses_bad_ones(roadcap, rig, service, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(tmp_path / "notify"))
        systemd.settimeout(60)
        box = service()
        box.start(NOTIFY_SOCKET=str(tmp_path / "notify"))
        assert [systemd.recv(999).split()[0] for _ in range(2)] == [b"READY=1", b"WATCHDOG=1"]
    rig.go()
    box.reach("recording")
    assert "is using it" in roadcap.refusal("remap", until(lambda: box.trips)[0])
    (tmp_path / "broken.tflite").write_bytes(b"no model" * 99)
    box.values["models"] = {"roadnet": {"file": "broken.tflite"}}
    box.save()
    box.process.send_signal(signal.SIGHUP)
    refused = box.health(lambda has: "broken.tflite" in "".join(has["warnings"]))
    assert (refused["state"], refused["problems"]) == ("recording", {})
    box.values["models"] = {"roadnet": {"backend": "onnxruntime"}}
    box.save()
    box.process.send_signal(signal.SIGHUP)
    box.health(lambda has: has["backends"]["roadnet"] == "onnxruntime" and not has["warnings"])
    until(lambda: query(box.trips[0], "SELECT count(*) FROM passes") == [(2,)])
    box.stop()


def test_the_status_pages_answer_only_their_owner(roadcap, service):
    box = service()
    box.start()
    box.ready()
    jpeg = until(lambda: box.get("/frame.jpg")[1])
    assert cv2.imdecode(np.frombuffer(jpeg, np.uint8), 1).shape == (540, 960, 3)
    families = text_string_to_metric_families(box.get("/metrics")[1].decode())
    values = {s.name: s.value for family in families for s in family.samples}
    assert min(values["roadcap_frames_total"], values["roadcap_memory_bytes"] / 1e8) > 1
    assert [box.get("/", Host=name)[0] for name in ("localhost:1", "example.org")] == [200, 403]
    assert "is using it" in roadcap.refusal("serve", "--config", box.config)
    box.stop()

    opened = ("serve", "--config", box.config, "--set", "box.status.listen=0.0.0.0:8077")
    assert "needs a token" in roadcap.refusal(*opened)
    box.start(ROADCAP_STATUS_TOKEN=(token := "0123456789abcdef"))
    until(lambda: box.get("/metrics", Authorization=f"Bearer {token}")[0] == 200)
    assert [box.get(path)[0] for path in ("/", "/frame.jpg", "/?token=0123")] == [401] * 3


def test_a_folder_that_cannot_be_written_is_told_of_and_survived(rig, service, tmp_path):
    (tmp_path / "card").write_text("in the way")
    box = service(folder=str(tmp_path / "card/box"))
    box.start()
    rig.go()
    assert "can't be written" in box.reach("can't record")["problems"]["recording"]
    box.stop()


def test_the_doctor_passes_a_sound_box_and_says_what_to_do_for_another(roadcap, rig, service):
    box = service()
    verdicts = {one["name"]: one for one in roadcap("doctor", "--config", box.config)["checks"]}
    assert "960x540" in verdicts["camera"]["text"]
    assert [verdicts[name]["verdict"] for name in ("GPS", "runtimes")] == ["ok", "ok"]
    rig.unplug()
    faults = (
        "box.video.command=[no-such-program]",
        f"box.uplink.broker=mqtt://127.0.0.1:{box.port}",
    )
    sets = [word for fault in faults for word in ("--set", fault)]
    done = roadcap.attempt("doctor", "--config", box.config, "--wait", 2, *sets)
    assert done.returncode == 1
    assert all(words in done.stdout for words in ("Install it", "Plug it in", "can't be reached"))
