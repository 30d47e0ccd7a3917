"""The service against mediamtx, gpsd and mosquitto, each of which is restarted mid-drive."""

import json
import signal
import subprocess
import time
from contextlib import suppress

import pytest
import yaml
from rig import ROADCAP, free_port, query, until

pytestmark = pytest.mark.slow


class Publisher:
    """ffmpeg, which sends the rig's frames to the server, and starts again if that goes."""

    def __init__(self, ffmpeg, url, fps):
        source = f"-v quiet -probesize 32 -analyzeduration 0 -f mjpeg -framerate {fps} -i -"
        codec = "-c:v libx264 -preset ultrafast -tune zerolatency -crf 16 -g 5 -pix_fmt yuv420p"
        out = "-threads 1 -rtsp_transport tcp -f rtsp"
        timing = "-use_wallclock_as_timestamps 1"
        self._command = [ffmpeg, *f"{timing} {source} {codec} {out} {url}".split()]
        self._process, self._is_closed = None, False

    def show(self, jpeg):
        if self._is_closed:
            return
        if not self._process or self._process.poll() is not None:
            self._process = subprocess.Popen(self._command, stdin=subprocess.PIPE, bufsize=0)
        with suppress(OSError):
            self._process.stdin.write(jpeg)

    def close(self):
        self._is_closed = True
        time.sleep(0.2)
        self._process.kill()


@pytest.fixture
def mediamtx(daemon, program, rig, undo, tmp_path):
    port = free_port()
    off = dict.fromkeys(("rtmp", "hls", "webrtc", "srt"), False)
    own = {"rtspAddress": f"127.0.0.1:{port}", "rtspTransports": ["tcp"], "paths": {"front": None}}
    (config := tmp_path / "mediamtx.yml").write_text(yaml.safe_dump(off | own))
    server = daemon("mediamtx", config, port=port)
    server.url = f"rtsp://127.0.0.1:{port}/front"
    undo.callback((publisher := Publisher(program("ffmpeg"), server.url, rig.film.fps)).close)
    rig.show = publisher.show
    return server


def test_a_live_drive_gives_the_files_signs_though_each_server_restarts(
    roadcap, rig, service, mediamtx, daemon, mosquitto, from_file, assert_same_signs, undo, tmp_path
):
    port, broker = free_port(), mosquitto()
    gpsd = daemon("gpsd", "-N", "-n", "-b", "-S", port, rig.port.resolve(), port=port)
    url = f"mqtt://127.0.0.1:{broker.port}"
    box = service(
        video={"command": None, "source": mediamtx.url, "latency_s": 0.15},
        gps={"source": f"gpsd://127.0.0.1:{port}"},
        uplink={"broker": url, "every_s": 1, "heartbeat_s": 2, "crops": True},
    )
    command = [ROADCAP, "collect", url, "-o", tmp_path / "fleet", "--json"]
    undo.callback((collect := subprocess.Popen(command, stdout=subprocess.PIPE)).kill)
    box.start()
    box.ready()
    rig.go()
    # The picture goes just after a sign is passed, so that the next is seen before and after.
    for server, at_s in ((gpsd, 7), (mediamtx, 14.3), (broker, 22)):
        until(lambda at_s=at_s: rig.driven_s > at_s)
        server.stop()
        time.sleep(0.5)
        server.start()
    rig.finish()
    counts = box.ready()["counts"]
    assert min(counts[f"{part}_failures"] for part in ("camera", "gps", "uplink")) >= 1
    box.stop()

    (trip,) = box.trips
    assert_same_signs(signs := roadcap.elements(trip, "sign"), from_file, 2.5)
    ids = sorted(f["properties"]["id"] for f in roadcap.elements(trip))
    copy = tmp_path / "fleet/van-7" / trip.name
    until(copy.exists)
    time.sleep(1)
    collect.send_signal(signal.SIGTERM)
    (listed,) = json.loads(collect.communicate(timeout=30)[0])["boxes"]
    assert (listed["device"], listed["state"], listed["silent"]) == ("van-7", "stopped", False)
    assert sorted(f["properties"]["id"] for f in roadcap.elements(copy)) == ids
    assert_same_signs(roadcap.elements(copy, "sign"), signs, 0.05)
    crops = "SELECT crop FROM signs WHERE doubt IS NULL ORDER BY id"
    assert query(copy, crops) == query(trip, crops)
