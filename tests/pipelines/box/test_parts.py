"""The box's clock, sources, settings, logs and quota, each alone."""

import json
import re
import shutil
import sys
from importlib.resources import files

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from loguru import logger
from rig import query

from roadcap.app.config import load_config, load_settings
from roadcap.app.service.logs import log_to_folder
from roadcap.pipelines.box.folder import Folder
from roadcap.pipelines.box.quota import Quota
from roadcap.pipelines.box.rate_limiter import RateLimiter
from roadcap.pipelines.box.samples import Samples
from roadcap.pipelines.box.uplink.outbox import Outbox
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.sources.live import piped
from roadcap.pipelines.sources.live.clock_sync import ClockSync
from roadcap.pipelines.types import Box, Verdict


def box(*sets):
    return load_config(None, [f"box.{text}" for text in sets]).box


@given(st.lists(st.floats(0, 0.4), min_size=30, max_size=60), st.floats(-1e-4, 1e-4))
def test_two_clocks_are_tied_by_the_quickest_message(delays_s, drift):
    sync = ClockSync(0.8)
    for second, delay_s in enumerate([*delays_s, 0, *delays_s]):
        sync.add(1.7e9 + second * (1 + drift), second + delay_s)
    assert (sync.locks, 1.7e9 + sync.delay_s) == (1, pytest.approx(0, abs=0.03))


def test_a_backlog_and_one_wrong_date_are_ignored_but_a_lasting_jump_is_not():
    sync = ClockSync(0.8)
    assert not any(sync.add(second, 100) for second in range(90, 100))
    taken = [sync.add(second + 9999 * (second == 105), second) for second in range(100, 110)]
    assert (taken.count(False), sync.locks, sync.delay_s) == (2, 1, 0)
    taken = [sync.add(second - 3600, second) for second in range(110, 115)]
    assert (taken, sync.locks, sync.delay_s) == ([False] * 3 + [True] * 2, 2, 3600)


def test_a_leap_second_is_followed_but_a_spell_of_delay_is_not():
    sync = ClockSync(0.8)
    for second in range(100):
        sync.add(second - (second >= 50), second + 0.9 * (20 < second < 30))
    assert (sync.locks, sync.delay_s) == (2, 1)


def test_a_slow_cpu_widens_the_spacing_counts_the_rest_and_starves_no_branch():
    pace = RateLimiter(lambda time_s: ("signs", "lines")[: 1 + (round(10 * time_s) % 4 == 1)])
    for _ in range(60):
        pace.took(0.32)
    taken = [due for tenth in range(101) if (due := pace.due(tenth / 10))]
    assert (len(taken), pace.dropped) == (26, 75)
    assert set(taken[1:]) == {("signs", "lines")}


def piped_pictures(tmp_path, pieces, *sets):
    for number, piece in enumerate(pieces):
        (tmp_path / f"{number:02}").write_bytes(piece)
    script = 'for f in "$0"/*; do cat "$f"; sleep 0.15; done; echo no more >&2'
    command, found = json.dumps(["sh", "-c", script, str(tmp_path)]), []
    with pytest.raises(InputError, match="it ended, saying 'no more'"):
        for raw in filter(None, piped.raw_frames(box(f"video.command={command}", *sets).video)):
            found.append(raw.convert(None))
    return [round(picture.mean() / 10) for picture in found]


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


def test_jpegs_are_found_among_chatter_thumbnails_and_stumps(tmp_path):
    a, b, c = (cv2.imencode(".jpg", flat(level))[1].tobytes() for level in (50, 100, 150))
    with_thumbnail = b[:2] + b"\xff\xe1" + (len(a) + 2).to_bytes(2, "big") + a + b[2:]
    pieces = [b"Starting\n" + a[:99], a[99:], with_thumbnail, a[:-9] + c]
    assert piped_pictures(tmp_path, pieces) == [5, 10, 15]


@pytest.mark.parametrize("form", ["bgr", "yuv420-limited"])
def test_raw_frames_are_cut_by_their_size(tmp_path, form):
    frames = [flat(level) for level in (50, 100)]
    a, b = (f if form == "bgr" else cv2.cvtColor(f, cv2.COLOR_BGR2YUV_I420) for f in frames)
    pieces = [a.tobytes() + b.tobytes()[:7], b.tobytes()[7:]]
    assert piped_pictures(tmp_path, pieces, f"video.format={form}", "video.size=64x48") == [5, 10]


def test_a_pi_cameras_yuv_is_full_range(tmp_path):
    pieces = [bytes([level] * 64 * 48 + [128] * 32 * 48) for level in (10, 240)]
    assert piped_pictures(tmp_path, pieces, "video.format=yuv420", "video.size=64x48") == [1, 24]


@pytest.mark.parametrize("name", ["raspberry-pi", "jetson", "intel"])
def test_a_profile_serves_every_command_and_stays_out_of_surveys(name):
    path = files("roadcap.configs") / f"profiles/{name}.yaml"
    own = load_config(path).box
    assert own.gps.source
    assert own.video.source or len(own.video.command) > 5
    assert "box" not in load_settings(path).model_dump()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("video.source=drive.mp4", "rtsp://"),
        ("video={command: cam, format: bgr}", "need a size"),
        ("gps.source=localhost:2947", "gpsd://"),
        ("device=../van", "letters"),
        ("uplink.broker=mqtts://me:sesame@host", "own settings"),
        ("zones=[{lat: 48, lon: 11, radius: 9}]", "Did you mean 'radius_m'"),
    ],
)
def test_a_bad_setting_says_what_to_give(text, words):
    with pytest.raises(InputError, match=words):
        box(text)


def test_a_cameras_password_is_never_shown():
    video = box("video.source=rtsp://admin:se/s@me@10.0.0.9:554/live?key=sesame").video
    assert video.name == "rtsp://10.0.0.9:554"


@pytest.mark.parametrize(
    "text",
    [
        "video.source=rtps://admin:sesame@host/live",
        "video={source: 'rtsp://host/live?key=sesame', command: cam}",
        "zones={lat: 48.1372, lon: 11.5756, radius_m: 300}",
        "zones=[{lat: 148.1372, lon: 11.5756, radius_m: 300}]",
    ],
)
def test_a_refusal_repeats_no_password_and_no_zone(tmp_path, text):
    key, _, value = text.partition("=")
    for part in reversed(key.split(".")):
        value = f"{{{part}: {value}}}"
    (tmp_path / "box.yaml").write_text(f"box: {value}")
    with pytest.raises(InputError) as refusal:
        load_config(tmp_path / "box.yaml")
    assert not re.search(r"sesame|48\.13", str(refusal.value))


def test_only_the_latest_uncertain_crops_are_kept_over_restarts(tmp_path):
    for start in range(2):
        samples = Samples(Folder(tmp_path), box("storage.uncertain_crops=3").storage)
        for probability in (1, 0.5) * 4:
            box_seen = Box((0, 0, 30, 30), "sign", 0.9, crop=b"%d" % start)
            samples.add_sign(box_seen, Verdict(1.0, "a/b", probability))
    kept = sorted(tmp_path.glob("*/*"))
    assert [(path.name, path.read_bytes()) for path in kept] == [
        (f"0000000{number}-a_b.jpg", b"1") for number in (6, 7, 8)
    ]


def test_logs_rotate_by_number(tmp_path):
    logger.remove()
    log_to_folder(tmp_path)
    for number in range(13):
        logger.info("{} {}", number, "x" * 2_000_000)
    logger.remove()
    logger.add(sys.stderr)
    kept = [
        json.loads(path.read_text())["message"].split()[0] for path in sorted(tmp_path.iterdir())
    ]
    assert kept == list(map(str, range(3, 13)))


@pytest.mark.slow
def test_the_quota_frees_pictures_then_logs_then_sent_trips_and_never_unsent_ones(survey, tmp_path):
    folder = Folder(tmp_path / "box")
    for own in (folder.trips, folder.frames):
        own.mkdir(parents=True)
    unsent, sent, busy = (shutil.copy(survey, folder.trips / f"{n}.gpkg") for n in (1, 2, 3))
    (frame := folder.frames / "1.jpg").write_bytes(bytes(100_000))
    (outbox := Outbox(folder.outbox)).close_trip("2")

    def squeezed(by_mb):
        exactly = {"quota_mb": folder.used_mb() - by_mb, "keep_free_mb": 0}  # which leaves no slack
        storage = box().storage.model_copy(update=exactly)
        (quota := Quota(folder, outbox)).hold(storage, [busy], lambda: None)
        counts = "SELECT count(crop) > 0, count(*), EXISTS (SELECT 1 FROM observations) FROM signs"
        return query(unsent, counts)[0], sent.exists(), bool(quota.problem)

    ((signs,),) = query(unsent, "SELECT count(*) FROM signs")
    assert (squeezed(0.001), frame.exists()) == (((1, signs, 1), True, False), False)
    assert query(unsent, "SELECT 1 FROM road_picture")
    for trip in (unsent, sent):
        assert squeezed(0.001) == ((1, signs, 1), True, False)
        assert not query(trip, "SELECT 1 FROM road_picture")
    assert squeezed(0.001) == ((0, signs, 1), True, False)
    assert squeezed(0.9 * folder.used_mb()) == ((0, signs, 0), False, True)
    assert busy.read_bytes() == survey.read_bytes()
