import os
import re
from datetime import timedelta

import gps_files as files
import numpy as np
import pytest
from gps_files import NOON_S, track

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.sources.gps import GpsLog, NoFixError, is_gps_log, read_gps
from roadcap.pipelines.sources.times import iso, parse_zone

TRACK, BERLIN = track(), parse_zone("Europe/Berlin")
CSV, NMEA, ERA_S = files.csv(TRACK), files.nmea(TRACK), 1024 * 7 * 86_400


@pytest.fixture
def saved(tmp_path):
    def save(content, name="log.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def assert_holds(log, fixes):
    assert log.columns[0] == pytest.approx([fix[0] for fix in fixes], abs=1e-3, rel=0)
    assert pytest.approx(np.array(fixes)[:, 1:], abs=1e-6, rel=0) == log.columns[1:3].T


def table(header, row):
    return header + "\n" + "".join(row(*fix) + "\n" for fix in TRACK)


def in_utc(form, header="Time (UTC),lat,lon"):
    return files.csv(TRACK, form, header)


FORMS = {
    "GPX": files.gpx(TRACK),
    "NMEA": NMEA,
    "NMEA of BeiDou": files.nmea(TRACK, "BD"),
    "NMEA with no checksums": re.sub(r"\*..", "", NMEA),
    "NMEA among binary": NMEA.encode().replace(b"\r\n", b"\xb5b\x01$\x00\xff"),
    "NMEA dated by ZDA": files.sentence("GPZDA,120000.00,17,05,2024,,")
    + "".join(files.gga(*fix) for fix in TRACK),
    "MiVue": "$GSENSORD,0.250,0.060,-0.060\r\n" + NMEA,
    "BlackVue": files.blackvue(TRACK),
    "70mai": files.seventy_mai(TRACK, behind_s=0),
    "CSV": CSV,
    "CSV in UTF-16": CSV.replace(",", "\t").encode("utf-16"),
    "CSV from a German spreadsheet": (
        "Fahrt;;\n\n"
        + re.sub(r"\.(\d{7})", r",\1", in_utc("%d.%m.%Y %H:%M:%S").replace(",", ";"))
        + ";;\n"
    ).encode("utf-8-sig"),
    "CSV from an American one": in_utc("%m/%d/%Y %I:%M:%S %p"),
    "CSV with month names": in_utc("%a %d %b %Y %H:%M:%S"),
    "CSV with compact times": in_utc("%Y%m%d%H%M%S"),
    "CSV with ExifTool's times": in_utc(
        "%Y:%m:%d %H:%M:%SZ", "GPSDateTime,GPSLatitude,GPSLongitude"
    ),
    "CSV with dates apart": in_utc("%Y/%m/%d,%H:%M:%S", "UTC date,UTC time,Latitude,Longitude"),
    "CSV with an offset": files.csv(
        [(t + 7200, *at) for t, *at in TRACK], "%Y-%m-%d %H:%M:%S +0200"
    ),
    "CSV in milliseconds": table("lng,lat,timestamp_ms", lambda t, y, x: f"{x},{y},{t * 1e3:.0f}"),
    "CSV in serial days": table("time_utc,lat,lon", lambda t, y, x: f"{t / 86400 + 25569},{y},{x}"),
    "CSV with hemispheres": table("time,lat,N/S,lon,E/W", lambda t, y, x: f"{t},{y},N,{-x},W"),
    "CSV in minutes": table("t,lat,lon", lambda t, y, x: f"{t},N{y}°,11° {-x % 1 * 60:.5f}' W"),
    "CSV cut off": table("t,lat,lon,alt", "{},{},{},5".format) + "1715947300,48.1,-1",
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_fixes(saved, name):
    log = read_gps(path := saved(FORMS[name]))
    assert_holds(log, TRACK)
    assert (log.format, log.warnings, is_gps_log(path)) == (name.split()[0], [], True)


@pytest.mark.parametrize(
    "content",
    [
        "",
        "time,x1,y1,x2,y2,kind,lat,lon\n",
        "width: 1280\ntime: 1\nlat: 2\nlon: 3\n",
        "Notes: a <gpx > file, or lines such as $GPRMC,1",
        b"\xff\xd8\xff\xe1" + NMEA.encode(),
        files.blackvue_video(TRACK),
    ],
    ids=["empty", "boxes", "YAML", "notes", "JPEG", "video"],
)
def test_other_files_are_not_taken_for_logs(saved, content):
    path = saved(content)
    assert not any(map(is_gps_log, (path, path.parent, path.with_name("absent"))))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("hello", "isn't GPX, NMEA"),
        (
            files.csv(track(start_s=1_706_788_800), "%d/%m/%Y %H:%M:%S"),
            "line 2: '01/02/2024.*DD/MM",
        ),
        (files.csv(TRACK, "%H:%M:%S"), "line 2: the time can't be '12:00:00'"),
        (files.csv(TRACK, "%Y-%m-%d %H:%M"), "no seconds"),
        (table("time,lat,lon", lambda t, y, x: f"{t % 86400},{y},{x}"), "too far apart"),
        (CSV.replace("48.1", "4806."), "line 2: the latitude can't be '4806"),
        (CSV.replace("48.", "48,"), "line 2: .*more cells"),
        (CSV.replace("lon", "lon,lat"), "two columns"),
        ("".join(files.gga(*fix) for fix in TRACK), "no date.*RMC"),
        (NMEA.replace(",N,", ",S,"), "checksum"),
    ],
    ids=lambda value: value[:20],
)
def test_a_log_that_cant_be_read_is_refused_with_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"log.txt.*{cause}"):
        read_gps(saved(content))


def test_a_log_with_no_lock_is_told_from_a_damaged_one(saved):
    with pytest.raises(NoFixError, match="0 of 8"):
        read_gps(saved("".join(files.rmc(*fix, status="V") for fix in TRACK)))


def test_bad_fixes_are_dropped_and_counted(saved):
    bad = (
        files.rmc(NOON_S + 20, 1, 1, status="V")
        + files.gga(NOON_S + 21, 1, 1, quality=6)
        + files.rmc(NOON_S + 22, 0, 0)
        + files.rmc(NOON_S + 23, 1, 1).replace(",N,", ",S,")
    )
    log = read_gps(saved(files.nmea(TRACK[4:]) + bad + files.nmea(TRACK[:5])))
    assert_holds(log, TRACK)
    assert re.search("1 .*checksums.* 3 .*no valid.* 1 .*repeat", " ".join(log.warnings))
    assert log.columns[3:5, 0].tolist() == [520.5, 0.9]


def test_a_bad_row_is_named_and_the_rest_read(saved):
    log = read_gps(saved(CSV.replace("48.1001000", "#N/A")))
    assert_holds(log, TRACK[:1] + TRACK[2:])
    assert "line 3: the latitude can't be '#N/A'" in log.warnings[0]


@pytest.mark.parametrize("dated", [0, 7])
def test_nmea_counts_on_across_midnight(saved, dated):
    fixes = track(start_s=NOON_S + 43_196)
    lines = [(files.rmc if n == dated else files.gga)(*fix) for n, fix in enumerate(fixes)]
    assert_holds(read_gps(saved("".join(lines))), fixes)


def test_a_week_rollover_is_undone_where_it_shows_and_else_named(saved):
    early = track(start_s=NOON_S - ERA_S)
    assert_holds(read_gps(saved(files.nmea(TRACK[:4] + early[4:]))), TRACK)
    os.utime(path := saved(files.nmea(early)), (NOON_S, NOON_S))
    assert_holds(read_gps(path), TRACK)
    os.utime(path, (NOON_S, NOON_S + 30 * 86_400))
    assert_holds(log := read_gps(path), early)
    assert "2024-05-17" in log.warnings[0]


@pytest.mark.parametrize("write", [files.csv, files.gpx])
def test_times_with_no_zone_take_the_one_given_or_a_warning(saved, write):
    path = saved(write(TRACK, "%Y-%m-%dT%H:%M:%S"))
    assert_holds(log := read_gps(path), TRACK)
    assert "--timezone" in log.warnings[0]
    assert_holds(log := read_gps(path, BERLIN), track(start_s=NOON_S - 7200))
    assert not log.warnings
    assert_holds(read_gps(saved(write(TRACK)), BERLIN), TRACK)


def test_the_hour_that_repeats_is_settled_by_the_order_of_the_rows(saved):
    fixes = track(start_s=1_729_990_796)  # Berlin's clocks go back after the fourth
    local = [(t + (7200 if n < 4 else 3600), *at) for n, (t, *at) in enumerate(fixes)]
    assert_holds(read_gps(saved(files.csv(local, "%Y-%m-%d %H:%M:%S")), BERLIN), fixes)
    log = read_gps(saved(files.csv(local[:4], "%Y-%m-%d %H:%M:%S")), BERLIN)
    assert "hour that repeats" in log.warnings[0]


@pytest.mark.parametrize("order", ["%d/%m/%Y", "%m/%d/%Y"])
def test_day_and_month_are_settled_by_midnight_or_the_title(saved, order):
    fixes, form = track(start_s=1_706_831_996), f"{order} %H:%M:%SZ"
    assert_holds(read_gps(saved(files.csv(fixes, form))), fixes)
    title = order.replace("%d", "DD").replace("%m", "MM").replace("%Y", "YYYY")
    assert_holds(read_gps(saved(files.csv(fixes[:3], form, f"time ({title}),lat,lon"))), fixes[:3])


def test_a_two_digit_year_is_not_placed_in_silence(saved):
    assert_holds(log := read_gps(saved(in_utc("%d/%m/%y %H:%M:%S"))), TRACK)
    assert "'17/05/24' was read with its year last" in log.warnings[0]


@pytest.mark.parametrize("zone", [None, parse_zone("-1")])
def test_70mai_times_become_utc_and_place_each_clip(saved, zone):
    log = read_gps(saved(files.seventy_mai(TRACK[2:])), zone)
    assert_holds(log, TRACK[2:])
    starts = {"no20240517-110000-000001f": NOON_S, "no20240517-110004-000001f": NOON_S + 4}
    assert log.clip_starts == starts


def test_a_blackvue_sidecar_places_its_clip_though_the_fix_came_late(saved):
    waiting = f"[{(NOON_S + 7197) * 1000 + 250}]" + files.sentence("GPRMC,,V,,,,,,,,,,N")
    assert read_gps(saved(waiting + files.blackvue(TRACK))).clip_starts == {"": NOON_S - 5}


def test_a_blackvue_clock_that_is_set_at_the_first_fix_is_reported(saved):
    waiting = "[946684800000]" + files.sentence("GPRMC,,V,,,,,,,,,,N")
    log = read_gps(saved(waiting + files.blackvue(TRACK)))
    assert (log.clip_starts, "--start" in log.warnings[-1]) == ({"": NOON_S}, True)


def test_joined_logs_never_interleave(saved):
    first, other = TRACK[2:5] + track(2, NOON_S + 500), track(400, NOON_S + 0.5)
    logs = [read_gps(saved(files.csv(first))), read_gps(saved(files.blackvue(other), "Clip.gps"))]
    log = GpsLog.joined([*logs, logs[0]])
    assert_holds(log, sorted(first + other[:2] + other[4:]))
    assert (log.format, log.clip_starts) == ("CSV, BlackVue", {"clip": NOON_S + 0.5})


@pytest.mark.parametrize(
    ("text", "hours"), [("z", 0), ("+02:00", 2), ("+2", 2), ("UTC-7", -7), ("+0545", 5.75)]
)
def test_a_zone_as_an_offset(text, hours):
    assert parse_zone(text).utcoffset(None) == timedelta(hours=hours)


@pytest.mark.parametrize("text", ["", "2", "+25", "Europe", "../UTC", "CEST"])
def test_what_is_no_zone(text):
    with pytest.raises(ValueError, match=f"^{re.escape(text)}$"):
        parse_zone(text)


@pytest.mark.parametrize(
    ("name", "count", "start", "lat", "lon"),
    [
        ("nmea/ublox-8.log", 72, "2017-01-10T00:09:41", 44.0689, -121.3143),
        ("nmea/beidou-gb.log", 2, "2015-03-02T05:32:32", 31.248, 121.5874),
        ("nmea/bu353s4.log", 25, "2014-12-31T03:07:19", -37.7848, 175.3149),
        ("dashcam/blackvue.gps", 9, "2026-07-18T06:03:29", 52, 0),
        ("dashcam/mivue.NMEA", 8, "2026-06-25T04:48:57", -23, 150),
        ("dashcam/70mai-a810.txt", 50, "2026-07-12T17:55:32", 50, 9),
        ("dashcam/novatek-2e-drive.mp4", 3, "2021-10-13T15:37:57", 50, 30),
        ("dashcam/novatek-viofo-a119-coldstart.mp4", 2, "2026-04-06T11:22:05", 50, 30),
        ("dashcam/blackvue-synthetic.mp4", 4, "2021-10-11T18:15:00", 50, 30),
        ("gopro/hero5-trimmed.mp4", 36, "2017-04-17T17:31:02", 33.1265, -117.3274),
        ("gopro/max-heromode.mp4", 191, "2019-11-18T23:45:15", 33.1268, -117.3273),
    ],
)
def test_real_files(data, name, count, start, lat, lon):
    log = read_gps(data / "formats" / name)
    assert (log.columns.shape[1], iso(log.start_s)[:19]) == (count, start)
    assert log.columns[1:3, 0] == pytest.approx([lat, lon], abs=1e-4)
