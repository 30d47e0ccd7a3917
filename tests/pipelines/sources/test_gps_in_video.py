import struct
import subprocess
import tracemalloc
from functools import partial

import gps_files as files
import numpy as np
import pytest
from gps_files import FTYP, NOON_S, box, movie, track, trak

from roadcap.pipelines.sources.gps import NoFixError, read_embedded, read_gps
from roadcap.pipelines.sources.times import iso, parse_zone
from roadcap.pipelines.sources.video.facts import Facts, describe

CAMERAS = {  # how each is written, and its seconds between fixes
    "GPS5": (files.gopro, 0.5),
    "GPS9": (partial(files.gopro, stream=files.gps9), 0.5),
    "CAMM": (files.camm, 1),
    "CAMM from 1970": (partial(files.camm, epoch_s=0, created_s=NOON_S), 1),
    "Novatek": (files.novatek, 1),
}
SPHERICAL_V1 = bytes.fromhex("ffcc8263f8554a938814587a02521fdd")


@pytest.fixture
def saved(tmp_path):
    def save(content, name="clip.mp4"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return save


@pytest.mark.parametrize("camera", CAMERAS)
def test_the_first_frame_is_timed_though_the_fix_came_late(saved, camera):
    write, step_s = CAMERAS[camera]
    fixes = track(16, step_s=step_s)
    found = read_embedded(saved(write(fixes, unlocked=3)))
    assert (found.start_s - NOON_S, found.rate) == (pytest.approx(0, abs=1e-3), 1.0)
    expected = np.array([fix for fix in fixes if fix[0] >= NOON_S + 3])
    assert pytest.approx(expected, abs=1e-5, rel=0) == found.log.columns[:3].T


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_time_lapse_gives_its_rate(saved, camera):
    write, step_s = CAMERAS[camera]
    found = read_embedded(saved(write(track(16, step_s=10 * step_s))))
    assert (found.start_s - NOON_S, found.rate) == pytest.approx((0, 10), abs=1e-3)


@pytest.mark.parametrize("camera", CAMERAS)
def test_a_track_with_no_fix_is_refused(saved, camera):
    with pytest.raises(NoFixError, match=r"clip\.mp4.*lock"):
        read_embedded(saved(CAMERAS[camera][0](track(), unlocked=99)))


@pytest.mark.parametrize(
    "content",
    [b"", b"text", FTYP + movie(), files.with_track(b"gpmd", [files.klv(b"DEVC")] * 4)],
    ids=["empty", "no MP4", "no track", "no receiver"],
)
def test_a_file_with_no_gps_inside_gives_none(saved, content):
    assert read_embedded(saved(content)) is None


def test_a_large_clip_is_not_loaded(tmp_path):
    head, tail = files.gopro(track(step_s=0.5), hole=5 << 30)
    with (path := tmp_path / "large.mp4").open("wb") as file:
        file.write(head)
        file.seek(len(head) + (5 << 30))
        file.write(tail)
    tracemalloc.start()
    log, peak = read_gps(path), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    path.unlink()
    assert (log.columns.shape[1], peak < 20e6) == (8, True)


def test_camm_places_with_no_time_count_from_the_videos(saved):
    samples = [struct.pack("<2H3d", 0, 5, lat, lon, 0) for _, lat, lon in track()]
    path = saved(files.with_track(b"camm", samples, created_s=NOON_S))
    assert read_embedded(path, parse_zone("+2")).log.end_s == NOON_S - 7200 + 7
    with pytest.raises(NoFixError, match="have a time"):
        read_embedded(saved(files.with_track(b"camm", samples)))


def test_a_novateks_zone_is_settled_by_the_data_or_given_or_asked_for(saved):
    cold = read_embedded(saved(files.novatek(track(), unlocked=2, zone_s=3 * 3600)))
    assert (cold.start_s, cold.zone) == (NOON_S, parse_zone("+3"))
    warm = saved(files.novatek(track(), zone_s=3 * 3600), "20240517150000_000002.MP4")
    assert "--timezone" in read_embedded(warm).log.warnings[0]
    assert read_embedded(warm, cold.zone).start_s == NOON_S
    in_utc = read_embedded(saved(files.novatek(track()), "2024_0517_150001_002.MP4"), cold.zone)
    assert (in_utc.start_s, in_utc.log.warnings) == (NOON_S, [])


def test_a_blackvue_clip_starts_when_it_says(saved):
    found = read_embedded(saved(files.blackvue_video(track(), began_s=NOON_S + 7201.5)))
    assert (found.start_s, found.rate) == (NOON_S - 0.75, 1.0)
    lapse = read_embedded(saved(files.blackvue_video(track(61), duration_s=2)))
    assert (lapse.start_s, lapse.rate) == (NOON_S, 30.0)


def test_a_real_gps9_stream(saved, data):
    raw, samples = (data / "formats/gopro/hero11.raw").read_bytes(), []
    while raw:
        size = 8 + raw[5] * int.from_bytes(raw[6:8], "big")
        samples, raw = [*samples, raw[:size]], raw[size:]
    found = read_embedded(saved(files.with_track(b"gpmd", samples, step_s=1.001)))
    assert (iso(found.log.start_s), found.rate) == ("2022-09-20T13:29:36.899Z", 1.0)
    assert found.start_s - found.log.start_s == pytest.approx(0, abs=0.05)
    assert found.log.columns[1:3, 0] == pytest.approx([42.4261529, -8.6499795])


def test_real_gopros_describe_themselves(data):
    folder = data / "formats/gopro"
    assert describe(folder / "max-heromode.mp4") == Facts(1_574_091_932)
    with pytest.raises(NoFixError):
        read_embedded(folder / "hero8-trimmed.mp4")


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("v1.mp4", trak(box(b"avc1", bytes(78)), beside=box(b"uuid", SPHERICAL_V1))),
        ("v2.mp4", trak(box(b"avc1", bytes(78), box(b"avcC"), box(b"sv3d")))),
        ("max.mp4", box(b"udta", box(b"GPMF", files.klv(b"DEVC", files.klv(b"PRJT", b"EACO"))))),
        ("GS010001.360", b""),
        ("VID_001.INSV", b""),
    ],
    ids=["V1", "V2", "renamed GoPro", "GoPro", "Insta360"],
)
def test_360_video_is_recognised(saved, name, part):
    assert describe(saved(FTYP + movie(part), name)).spherical


def test_what_cant_be_read_is_unknown(tmp_path):
    assert describe(tmp_path) == describe(tmp_path / "absent.mp4") == Facts()


def test_a_phones_zoned_time_is_preferred(program, tmp_path):
    tags = {"creationdate": "2024-05-17T14:00:00+0200", "make": "Apple", "model": "iPhone 13"}
    command = [program("ffmpeg"), "-v", "error", "-f", "lavfi", "-i", "color=s=16x16:d=0.1"]
    command += ["-movflags", "use_metadata_tags", "-metadata", "creation_time=2024-06-01T00:00:00Z"]
    for key, value in tags.items():
        command += ["-metadata", f"com.apple.quicktime.{key}={value}"]
    subprocess.run([*command, tmp_path / "phone.mov"], check=True)
    assert describe(tmp_path / "phone.mov") == Facts(NOON_S, True)
