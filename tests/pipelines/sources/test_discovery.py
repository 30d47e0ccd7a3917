"""What is made of a card, before any model runs. The clips are tiny, and each frame is noise."""

import shutil
from dataclasses import replace

import cv2
import numpy as np
import pytest
from gps_files import FTYP, blackvue_video

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.jobs.resuming import plan_job
from roadcap.pipelines.simulator.drive import write_gpx
from roadcap.pipelines.sources.discovery.clock import Corrections
from roadcap.pipelines.sources.discovery.context import Job
from roadcap.pipelines.sources.times import parse_zone
from roadcap.pipelines.sources.video.mp4 import set_creation_time
from roadcap.pipelines.sources.video.writing import video_writer
from roadcap.pipelines.types import Fix

T0 = 1_715_938_200  # 2024-05-17 09:30:00 UTC
HOUR, FPS = 3600, 5


def clip(path, from_s, to_s, stamp=None, size=(64, 48)):
    """The same moment gives the same frame."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with video_writer(path, FPS, size) as write:
        for number in range(round(from_s * FPS), round(to_s * FPS)):
            write(
                cv2.resize(
                    np.random.default_rng(number).integers(0, 255, (6, 8, 3), np.uint8), size
                )
            )
    if stamp is not None:
        set_creation_time(path, T0 + stamp)
    return path


def northwards(times_s):
    """At 10 m/s, near Munich."""
    return [Fix(T0 + float(t), 48 + t * 10 / 111_190, 11.5) for t in times_s]


def log(path, from_s, to_s):
    write_gpx(northwards(np.arange(from_s, to_s + 1)), path)
    return path


@pytest.fixture
def plan(settings, tmp_path):
    def planned(*footage, gps=(), **said):
        return plan_job(
            Job(None, footage or (tmp_path,), gps=gps, corrections=Corrections(**said)), settings
        )

    return planned


def layout(plan):
    return [[(p.path.stem, p.offset_s) for p in one.parts] for one in plan.recordings]


def starts(plan):
    return [one.clock.start_s - T0 for one in plan.recordings]


def test_a_card_is_ordered_joined_and_split_and_other_clips_are_named(plan, tmp_path):
    clip(tmp_path / "DCIM/RO/z_001F.MP4", 0, 10, stamp=0)
    clip(tmp_path / "DCIM/Movie/b_0002F.MP4", 10, 20, stamp=10)
    clip(tmp_path / "DCIM/Movie/a_003F.MP4", 24, 30, stamp=24)
    clip(tmp_path / "DCIM/Movie/c_004F.MP4", 500, 510, stamp=500)
    clip(tmp_path / "DCIM/Movie/b_0002R.MP4", 100, 110, stamp=10)
    clip(tmp_path / "DCIM/Parking/d_005F.MP4", 200, 210, stamp=200)
    clip(tmp_path / "DCIM/Movie/second.mp4", 300, 310, stamp=0, size=(48, 32))
    shutil.copy(tmp_path / "DCIM/Movie/c_004F.MP4", tmp_path / "DCIM/Movie/copy.mp4")
    for name in ("cut.MP4", "._b_0002F.MP4", "b_0002F.JPG", "notes.txt"):
        (tmp_path / "DCIM/Movie" / name).write_text("not what it seems")
    found = plan()
    assert layout(found) == [[("z_001F", 0), ("b_0002F", 10), ("a_003F", 24)], [("c_004F", 0)]]
    assert len(found.refused) == 1
    assert "cut.MP4" in str(found.refused[0])
    reasons = {
        "b_0002R": "face forward",
        "d_005F": "parked",
        "second": "same time",
        "copy": "a copy",
    }
    assert len(found.passed_over) == len(reasons)
    for name, why in reasons.items():
        assert any(f"{name}." in line and why in line for line in found.passed_over)


@pytest.mark.parametrize(
    ("front", "other"),
    [
        ("drive_1080p.mp4", "20240517_093000_NR.mp4"),
        ("Hyde Park/drive back.mp4", "R/FILE0001.mp4"),
        ("240517_093000_001_FH.mp4", "240517_092959_001_RH.mp4"),
        ("720p.mp4", "REC_2024_05_17_09_30_00_R.mp4"),
        ("20240517_093000_0001_N_A.mp4", "20240517_093000_0001_N_B.mp4"),
        ("NO20240517-093000-000012F.mp4", "PA20240517-093000-000013F.mp4"),
        ("100EVENT/GRMN0001.mp4", "103PARKM/GRMN0002.mp4"),
    ],
)
def test_names_tell_the_front_camera_from_the_rest(plan, tmp_path, front, other):
    clip(tmp_path / front, 0, 1, stamp=0)
    clip(tmp_path / other, 5, 6, stamp=500)
    found = plan()
    assert [one.path for one in found.recordings] == [tmp_path / front]
    assert "by its name" in found.passed_over[0]


def test_an_event_clip_adds_only_what_the_long_one_lacks(plan, tmp_path):
    clip(tmp_path / "event/a.mp4", 0, 12, stamp=0)
    clip(tmp_path / "event/b.mp4", 20, 30, stamp=20)
    clip(tmp_path / "normal/c.mp4", 5, 45, stamp=5)
    found = plan()
    assert (layout(found), len(found.passed_over)) == ([[("a", 0), ("c", 5)]], 1)


def test_a_clock_that_starts_afresh_moves_only_its_first_drive(plan, tmp_path):
    for number, stamp in enumerate((5, 15, 5, 15)):
        clip(tmp_path / f"{number}.mp4", 10 * number, 10 * number + 10, 946_684_800 - T0 + stamp)
    found = plan(gps=(log(tmp_path / "track.gpx", 0, 40),), start_s=T0)
    assert (layout(found), len(found.refused)) == ([[("0", 0), ("1", 10)]], 1)


def test_frames_that_a_clip_repeats_are_measured_and_played_once(plan, tmp_path):
    clip(tmp_path / "1.mp4", 0, 10, stamp=0)
    clip(tmp_path / "2.mp4", 8.6, 18.6, stamp=8)
    clip(tmp_path / "3.mp4", 18.6, 25, stamp=18)
    found = plan()
    assert layout(found) == [[("1", 0), ("2", 8.6), ("3", 18.6)]]
    assert list(found.recordings[0].frames.times()) == pytest.approx(np.arange(0, 25, 1 / FPS))


def test_chapters_with_one_stamp_follow_by_name(plan, tmp_path):
    for number in (1, 2, 10):
        clip(tmp_path / f"part{number}.mp4", 10 * number, 10 * number + 6, stamp=0)
    assert layout(plan()) == [[("part1", 0), ("part2", 6), ("part10", 12)]]


def test_stamps_that_mark_the_end_are_told_by_the_name_or_by_how_clips_meet(plan, tmp_path):
    assert starts(plan(clip(tmp_path / "phone/VID_20240517_113000.mp4", 0, 20, stamp=20))) == [0]
    found = plan(
        clip(tmp_path / "a.mp4", 0, 20, stamp=20), clip(tmp_path / "b.mp4", 20, 28, stamp=28)
    )
    assert (starts(found), layout(found)) == ([0], [[("a", 0), ("b", 20)]])


@pytest.mark.parametrize(
    ("name", "stamp"), [("a.mp4", 2 * HOUR), ("2024_0517_113000_001.mp4", None)]
)
def test_local_time_is_found_from_the_log_and_reported(plan, tmp_path, name, stamp):
    clip(tmp_path / name, 0, 20, stamp)
    log(tmp_path / "track.gpx", -5, 25)
    found = plan()
    assert starts(found) == [0]
    assert "UTC+2" in found.recordings[0].clock.how


def test_a_time_that_fits_in_several_zones_is_never_taken_in_silence(plan, tmp_path):
    gps = (log(tmp_path / "day.gpx", -2 * HOUR, 3 * HOUR),)
    named, stamped = (
        clip(tmp_path / "20240517_113000.mp4", 0, 9),
        clip(tmp_path / "a.mp4", 0, 9, 2 * HOUR),
    )
    assert "--timezone" in str(plan(named, gps=gps).refused[0])
    assert "--timezone" in plan(stamped, gps=gps).warnings[0]
    for path in (named, stamped):
        found = plan(path, gps=gps, zone=parse_zone("Europe/Berlin"))
        assert starts(found) == [0]


def test_a_stamp_is_taken_for_the_end_only_aloud(plan, tmp_path):
    clip(tmp_path / "a.mp4", 0, 20, stamp=20)
    log(tmp_path / "track.gpx", -2, 22)
    found = plan()
    assert (starts(found), "clip's end" in found.warnings[0]) == ([0], True)


def test_a_name_in_local_time_shows_that_the_metadata_is_utc(plan, tmp_path):
    clip(tmp_path / "VID_20240517_113000.mp4", 0, 9, stamp=0)
    assert starts(plan(zone=parse_zone("Europe/Berlin"))) == [0]


def test_chapters_after_an_unreadable_one_have_no_time(plan, tmp_path):
    for number in (1, 3, 4):
        clip(tmp_path / f"GH0{number}0001.mp4", 10 * number, 10 * number + 5, stamp=0)
    (tmp_path / "GH020001.mp4").write_text("damaged")
    found = plan(gps=(log(tmp_path / "track.gpx", 0, 20),))
    assert (layout(found), len(found.refused)) == ([[("GH010001", 0)]], 3)


def test_a_reset_clock_is_tied_by_a_sidecar_but_never_to_another_log(plan, tmp_path):
    video = clip(tmp_path / "a.mp4", 0, 20, stamp=-400 * 86400)
    other = log(tmp_path / "other.gpx", 0, 20)
    assert "2023-04" in str(plan(video, gps=(other,)).refused[0])
    beside = plan(video)
    assert beside.recordings[0].gps is None
    assert "2024-05" in beside.warnings[0]
    other.rename(tmp_path / "A.GPX")
    assert starts(plan(video)) == [0]


def test_gps_inside_the_clips_orders_and_times_them(plan, tmp_path):
    for name, from_s in (("b", 0), ("a", 8)):
        fixes = [fix[:3] for fix in northwards(range(from_s, from_s + 8))]
        inside = blackvue_video(fixes)
        start = inside.index(b"free") - 4
        with clip(tmp_path / f"{name}.mp4", from_s, from_s + 8).open("ab") as file:
            file.write(inside[start : start + int.from_bytes(inside[start : start + 4], "big")])
    found = plan()
    assert (layout(found), starts(found)) == ([[("b", 0), ("a", 8)]], [pytest.approx(0, abs=0.5)])
    assert found.recordings[0].gps.end_s == T0 + 15


def test_a_receiver_that_has_lost_count_of_the_weeks_is_moved_on(plan, tmp_path):
    write_gpx(
        [f._replace(time_s=f.time_s - 7168 * 86400) for f in northwards(range(9))],
        tmp_path / "x.gpx",
    )
    found = plan(clip(tmp_path / "a.mp4", 0, 8, stamp=0))
    assert found.recordings[0].gps.start_s == T0
    assert "1024 weeks" in found.warnings[0]


def test_the_users_word_moves_every_drive(plan, tmp_path):
    clip(tmp_path / "a.mp4", 0, 10, stamp=-999_000)
    clip(tmp_path / "b.mp4", 100, 110, stamp=-998_900)
    gps = (log(tmp_path / "1.gpx", -20, 50), log(tmp_path / "2.gpx", 90, 130))
    place = northwards([7])[0]
    for said in (
        {"start_s": T0},
        {"offset_s": 999_000},
        {"anchor": (7, place.lat, place.lon + 1e-4)},
    ):
        assert starts(plan(gps=gps, **said)) == pytest.approx([0, 100], abs=0.05)
    with pytest.raises(InputError, match="no nearer"):
        plan(gps=gps, anchor=(7, 11.5, 48))


def test_clips_with_no_time_follow_a_given_start_but_not_across_an_unreadable_one(plan, tmp_path):
    for number in (1, 2, 4):
        clip(tmp_path / f"{number}.mp4", 10 * number, 10 * number + 10)
    (tmp_path / "3.mp4").write_text("damaged")
    found = plan(gps=(log(tmp_path / "track.gpx", 0, 40),), start_s=T0)
    assert layout(found) == [[("1", 0), ("2", 10)]]
    assert "when it was recorded" in str(found.refused[1])


def test_a_time_lapse_gets_real_times_and_is_mapped_as_photos(plan, tmp_path):
    clip(tmp_path / "a.mp4", 0, 2, stamp=0)
    log(tmp_path / "a.gpx", 0, 20)
    (one,) = plan(time_lapse=10).recordings
    assert list(one.frames.times()) == list(range(0, 20, 2))
    assert one.viewpoint(10)[:3] == pytest.approx((northwards([10])[0].lat, 11.5, 0), abs=1e-6)


def test_a_wait_in_a_log_that_is_kept_by_distance_is_bridged_but_a_tunnel_is_not(plan, tmp_path):
    fixes = northwards([*range(0, 10, 2), *range(10, 20, 2), *range(50, 60, 2)])
    waited = [fix._replace(time_s=fix.time_s + 40 * (fix.time_s >= T0 + 10)) for fix in fixes]
    write_gpx(waited, tmp_path / "a.gpx")
    (one,) = plan(clip(tmp_path / "a.mp4", 0, 2, stamp=0)).recordings
    assert [gap for gap in np.diff(one.gps.columns[0]) if gap > 10] == [32]
    assert one.gps.speed_mps(T0 + 30, 10) < 0.1


def test_a_folder_with_no_footage_is_refused(settings, tmp_path):
    with pytest.raises(InputError, match="no video or JPEG"):
        plan_job(replace(Job(None), footage=(tmp_path,)), settings)


@pytest.mark.parametrize("minutes", [15, 30, 45, 60])
def test_an_android_clips_length_is_not_taken_for_a_zone(plan, tmp_path, minutes):
    clip(tmp_path / "VID_20240517_113000.mp4", 0, 10, stamp=60 * minutes)
    assert starts(plan(time_lapse=6 * minutes)) == [0]


@pytest.mark.parametrize("stamp", [None, 10])
def test_a_pixels_utc_stays_utc_whatever_the_zone(plan, tmp_path, stamp):
    clip(tmp_path / "PXL_20240517_093000123.mp4", 0, 10, stamp=stamp)
    log(tmp_path / "day.gpx", -3 * HOUR, 60)
    assert starts(plan(zone=parse_zone("+2"))) == [0]


def test_a_zone_may_be_the_logs_and_not_the_cameras(plan, tmp_path):
    clip(tmp_path / "a.mp4", 0, 10, stamp=0)
    path = log(tmp_path / "local.gpx", 2 * HOUR - 5, 2 * HOUR + 20)
    path.write_text(path.read_text().replace("Z<", "<"))
    assert starts(plan(zone=parse_zone("+2"))) == [0]


def test_a_refusal_shows_the_times_that_were_compared(plan, tmp_path):
    clip(tmp_path / "2024_0517_113000.mp4", 0, 10)
    given = log(tmp_path / "a.gpx", 5 * HOUR, 5 * HOUR + 20)
    (error,) = plan(gps=(given,), zone=parse_zone("+2")).refused
    assert "09:30:00Z to 2024-05-17T09:30:10Z" in str(error)


@pytest.mark.parametrize("names", [("GX010042", "GX030042"), ("GOPR0042", "GP020042")])
def test_a_missing_chapter_leaves_its_time_free_and_is_named(plan, tmp_path, names):
    for at, name in enumerate(names):
        clip(tmp_path / f"{name}.MP4", 24 * at, 24 * at + 12, stamp=0)
    made = plan()
    assert starts(made) == [0, 24]
    assert f"chapter before {names[1]}.MP4 is missing" in made.warnings[0]


def test_pieces_that_share_a_time_are_placed_by_their_names_or_announced(plan, tmp_path):
    clip(tmp_path / "cut/a-00.00.05.000-00.00.15.000-seg1.mp4", 5, 15, stamp=0)
    clip(tmp_path / "cut/a-00.01.32.000-00.01.44.000-seg2.mp4", 92, 104, stamp=0)
    assert starts(plan(tmp_path / "cut")) == [5, 92]
    for number in (1, 2):
        clip(tmp_path / f"other/part{number}.mp4", 50 * number, 50 * number + 4, stamp=0)
    assert "share one time" in plan(tmp_path / "other").warnings[0]


def test_a_log_beside_a_clip_outranks_gps_inside_it_that_lies_elsewhere(plan, tmp_path):
    path = clip(tmp_path / "a.mp4", 0, 8, stamp=0)
    inside = blackvue_video([(T0 + n, 20 + n / 1e4, 11.5) for n in range(8)])
    path.write_bytes(path.read_bytes() + inside[len(FTYP) : inside.index(b"moov") - 4])
    log(tmp_path / "a.gpx", 0, 8)
    made = plan()
    assert made.recordings[0].gps.format == "GPX"
    assert "km from a.gpx" in made.warnings[0]


def test_a_stamp_that_agrees_with_the_name_marks_the_start(plan, tmp_path):
    clip(tmp_path / "VID_20240517_093000.mp4", 0, 10, stamp=0)
    assert starts(plan(time_lapse=90)) == [0]


def test_two_recordings_chapters_are_not_mixed(plan, tmp_path):
    for at, name in enumerate(("GX010042", "GX020042", "GX010043", "GX020043")):
        clip(tmp_path / f"{name}.MP4", 5 * at, 5 * at + 5, stamp=600 * (at // 2))
    made = plan()
    assert (starts(made), made.warnings) == ([0, 600], [])
