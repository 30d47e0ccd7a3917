"""Logs of receivers, watches and apps, and GPS in the layouts of many dashcams."""

import re
import struct
from io import BytesIO

import gps_files as files
import numpy as np
import pytest
from fitdecode.utils import compute_crc
from gps_files import FTYP, NOON_S, box, movie, packed, track, utc, words
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.sources.gps import NoFixError, is_gps_log, read_embedded, read_gps
from roadcap.pipelines.sources.times import parse_zone

UTC = parse_zone("UTC")
MPS = 13.4  # It is the speed along `track`.
KNOTS = MPS * 1.944
KMH = MPS * 3.6
RTKLIB = "%  GPST   latitude(deg) longitude(deg)  height(m)   Q  ns   sdn(m)   sde(m)   sdu(m)\n"


def lines(head, line, tail=""):
    return lambda fixes: (head + "".join(line(*fix) + "\n" for fix in fixes) + tail).encode()


def solution(t, lat, lon):
    return f"{utc(t + 18):%Y/%m/%d %H:%M:%S.000} {lat:.9f} {lon:.9f} 52.1 2 11 0.3000 0.4000 0.9000"


def by_week(t, lat, lon):
    week, second = divmod(t + 18 - 315_964_800, 604_800)
    place = " ".join(
        f"{int(v)} {abs(v) * 60 % 60 // 1:.0f} {abs(v) * 3600 % 60:.5f}"
        for v in (lat + 1e-9, lon - 1e-9)
    )
    return f"{week:.0f} {second:.3f} {place} 52.1 1 11 0.0100 0.0100 0.0200"


def cue(t, lat, lon):
    span = f"00:00:{t - NOON_S:02.0f},000 --> 00:00:{t - NOON_S + 1:02.0f},000"
    place = f"[latitude: {lat:.6f}] [longitude: {lon:.6f}] [rel_alt: 0.0 abs_alt: 52.1]"
    return f"1\n{span}\n<font>FrameCnt: 1\n{utc(t):%Y-%m-%d %H:%M:%S}.000\n{place}</font>\n"


def sexagesimal(value):
    return f'"{int(abs(value))} deg {(abs(value) % 1 * 60):.5f}\'"'


def fit(fixes):
    fields = bytes([253, 4, 0x86, 0, 4, 0x85, 1, 4, 0x85])
    body = struct.pack("<BxBHB", 0x40, 0, 20, 3) + fields
    for t, *place in fixes:
        body += struct.pack("<xIii", int(t) - 631_065_600, *(round(v * 2**31 / 180) for v in place))
    content = struct.pack("<BBHI4s", 12, 16, 2000, len(body), b".FIT") + body
    return content + struct.pack("<H", compute_crc(content))


def kml(fixes):
    whens = "".join(f"<when>{utc(t):%Y-%m-%dT%H:%M:%SZ}</when>" for t, _, _ in fixes)
    places = "".join(f"<gx:coord>{lon} {lat} 52</gx:coord>" for _, lat, lon in fixes)
    return f"<kml><Placemark><gx:Track>{whens}{places}</gx:Track></Placemark></kml>".encode()


LOGS = {
    "RTKLIB": lines("% program : RTKPOST\n" + RTKLIB, solution),
    "RTKLIB by week": lines(RTKLIB.replace("(deg)", "(d'\")"), by_week),
    "Emlid": lines("", solution),
    "GPS time": lines("Time (GPST),lat,lon\n", lambda t, y, x: f"{utc(t + 18):%F %T},{y},{x}"),
    "Columbus": lines(
        "INDEX,TAG,DATE,TIME,LATITUDE N/S,LONGITUDE E/W,HEIGHT,SPEED,HEADING\n",
        lambda t, y, x: f"1\0\0,T,{utc(t):%y%m%d,%H%M%S},{y:.6f}N,{-x:010.6f}W,52\0,48,326",
    ),
    "GnssLogger": lines(
        "# Fix,Provider,LatitudeDegrees,LongitudeDegrees,AccuracyMeters,UnixTimeMillis\n",
        lambda t, y, x: f"Fix,NLP,48,11,900,{t}0\nRaw,1,2\nFix,GPS,{y},{x},3.8,{t * 1000:.0f}",
    ),
    "ExifTool": lines(
        "SourceFile,GPSDateTime,GPSLatitude,GPSLongitude,GPSLongitudeRef,GPSAltitude\n",
        lambda t, y, x: f"a.jpg,{utc(t):%Y:%m:%d %TZ},{sexagesimal(y)},{sexagesimal(x)},West,5 m",
    ),
    "DJI": lines("", cue),
    "DJI Matrice": lines(
        "", lambda t, y, x: re.sub(r"\[lat.*\]", f"GPS({y:.6f},{x:.6f},0.0M)", cue(t, y, x))
    ),
    "RTKLIB, bare": lines(
        "%  UTC,latitude(deg),longitude(deg)\n", lambda t, y, x: f"{utc(t):%Y/%m/%d %T},{y},{x}"
    ),
    "spaces": lines("time  lat lon\n", lambda t, y, x: f"{utc(t):%FT%TZ}  {y} {x}"),
    "minutes": lines(
        "TimeGPST,lat,lat_dir,lon,lon_dir\n",
        lambda t, y, x: f"{t + 18},{packed(y):.5f},N,{packed(-x):011.5f},W",
    ),
    "TCX": lines(
        "<TrainingCenterDatabase><Track>",
        lambda t, y, x: (
            f"<Trackpoint><Time>{utc(t):%FT%TZ}</Time><Position><LatitudeDegrees>{y}"
            f"</LatitudeDegrees><LongitudeDegrees>{x}</LongitudeDegrees></Position></Trackpoint>"
        ),
        "</Track></TrainingCenterDatabase>",
    ),
    "KML": kml,
    "KML points": lines(
        "<kml>",
        lambda t, y, x: (
            f"<Placemark><Point><coordinates>{x},{y}</coordinates></Point>"
            f"<TimeStamp><when>{utc(t):%FT%TZ}</when></TimeStamp></Placemark>"
        ),
        "</kml>",
    ),
    "FIT": fit,
}


def clock(t, year=2000):
    at = utc(t)
    time, date = (at.hour, at.minute, at.second), (at.year - year, at.month, at.day)
    return struct.pack("<3I", *time), struct.pack("<3I", *date)


def usual(form, values, mark=b"", year=2000):
    def record(t, lat, lon):
        head = mark.ljust(32, b"\0") + b"".join(clock(t, year))
        return head + b"ANW\0" + struct.pack(form, *values(lat, -lon))

    return record


def spaced(form, speed):
    def record(t, lat, lon):
        time, date = clock(t)
        return struct.pack(form, time, b"A", packed(lat), b"N", packed(lon), b"W", speed, 326, date)

    return record


def masked(t, lat, lon):
    text = f"{utc(t):%Y%m%d%H%M%S}{'':16}N{packed(lat) * 1e4:08.0f}W{packed(lon) * 1e4:09.0f}"
    return bytes(level ^ 0xAA for level in text.encode())


RECORDS = {
    "floats": usual("<4f", lambda y, x: (packed(y), packed(x), KNOTS, 326)),
    "a whole year": usual("<4f", lambda y, x: (packed(y), packed(x), KNOTS, 326), year=0),
    "degrees": usual("<4f", lambda y, x: (y, x, KMH, 326)),
    "scaled": usual("<4f", lambda y, x: (3 * y + 187.98216285, 2 * x + 2199.19873715, KNOTS, 326)),
    "whole numbers": usual("<3i4x", lambda y, x: (round(y * 1e7), round(x * 1e7), 1340), b"IQS"),
    "text": usual("<20s20s2f", lambda y, x: (b"%f" % packed(y), b"%f" % packed(x), KNOTS, 326)),
    "NMEA": lambda *fix: bytes(60) + files.rmc(*fix).encode(),
    "Vantrue S1": lambda t, y, x: (
        b"ANW\0" + b"".join(clock(t)[::-1]) + struct.pack("<4f", packed(x), packed(y), KNOTS, 326)
    ),
    "Vantrue N4": spaced("<12s4sd8sd8s2d12s", KNOTS),
    "Akaso": spaced("<12s4sf4sf4s2f12s", KMH),
    "masked": masked,
}


def novatek(record, fixes):
    boxes = [box(b"free", b"GPS ", bytes(4), record(*fix).ljust(200, b"\0")) for fix in fixes]
    size, first = len(boxes[0]), len(FTYP) + 8
    index = box(b"gps ", bytes(8), *(words(first + n * size, size) for n in range(len(boxes))))
    return FTYP + box(b"mdat", *boxes) + movie(index, duration_s=len(fixes))


def thinkware(fixes):
    texts = (f"gsensori,4,512,-67;{files.rmc(*fix)[1:]};CAR,0,0".encode() for fix in fixes)
    return files.with_track(b"tx3g", [struct.pack(">H", len(text)) + text for text in texts])


def garmin(fixes):
    places = ([round(v * 2**31 / 180) for v in place] for _, *place in fixes)
    samples = [struct.pack(">2x4s4xH2xii", b"PNDM", 30, *place) for place in places]
    return files.with_track(b"text", samples, created_s=NOON_S)


def transport_stream(fixes):
    picture = b"G\x01\x00\x10".ljust(188, b"\xff")
    return b"".join(
        3 * picture + (b"G\x43\x00\x10" + RECORDS["floats"](*fix)[32:]).ljust(188, b"\0")
        for fix in fixes
    )


VIDEOS = {name: lambda fixes, own=own: novatek(own, fixes) for name, own in RECORDS.items()}
VIDEOS |= {"Thinkware": thinkware, "Garmin": garmin, "MPEG-TS": transport_stream}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("gps") / "file"

    def save(content):
        path.write_bytes(content)
        return path

    return save


def assert_is_the_track(log, within_deg=2e-6):
    assert log.columns[0] == pytest.approx([fix[0] for fix in track()], abs=1e-3)
    assert pytest.approx(np.array(track())[:, 1:], abs=within_deg) == log.columns[1:3].T


@pytest.mark.parametrize("name", LOGS)
def test_each_log_gives_the_same_track(saved, name):
    path = saved(LOGS[name](track()))
    assert is_gps_log(path)
    assert_is_the_track(log := read_gps(path, UTC))
    assert log.warnings == []


def test_a_solutions_own_error_and_a_heights_unit_are_kept(roadcap, saved, tmp_path):
    roadcap("gps", saved(LOGS["Emlid"](track())), "-o", tmp_path / "fixes.csv")
    assert 2.5 * read_gps(tmp_path / "fixes.csv").columns[4] == pytest.approx([0.5] * 8)
    cells = iter(["100 ft", "30.48 m Above Sea Level", "30,48m", "100"] * 2)
    table = lines("time;lat;lon;height (ft)\n", lambda t, y, x: f"{t};{y};{x};{next(cells)}")
    assert read_gps(saved(table(track()))).columns[3] == pytest.approx([30.48] * 8)


def test_subtitles_time_their_clip(saved):
    log = read_gps(saved(LOGS["DJI"](track()[2:])), parse_zone("+2"))
    assert log.clip_starts == {"": NOON_S - 7200}


@pytest.mark.parametrize("name", VIDEOS)
def test_each_layout_gives_the_same_track(saved, name):
    found = read_embedded(saved(VIDEOS[name](track())), UTC)
    assert_is_the_track(found.log, 1.5e-4 if name == "scaled" else 1e-5)
    assert found.start_s == NOON_S


@pytest.mark.parametrize("name", ["floats", "degrees", "whole numbers", "text"])
def test_a_parked_camera_is_read_by_its_own_layout_too(saved, name):
    def parked(*fix):
        record = RECORDS[name](*fix)
        return record[:-8] + bytes(8)

    fixes = [(t, 48.1, -11.5) for t, _, _ in track()]
    log = read_embedded(saved(novatek(parked, fixes)), UTC).log
    assert log.columns[1:3, 0] == pytest.approx([48.1, -11.5], abs=1e-5)


@pytest.mark.parametrize(
    "record",
    [
        usual("<4x2df", lambda y, x: (113 * y, 1999 * x, KNOTS)),
        usual("<4f", lambda y, x: (5 * y + 1000, 7 * x + 1200, 9 * KNOTS, 326)),
        lambda *_: bytes(range(100, 200)),
    ],
)
def test_a_scrambled_track_is_called_that_and_never_placed(saved, record):
    with pytest.raises(InputError, match=r"can.t be read.*GPX") as raised:
        read_gps(saved(novatek(record, track())))
    assert not isinstance(raised.value, NoFixError)


def test_a_70mai_box_is_dated_by_its_clips_name(tmp_path):
    records = (
        struct.pack(
            "<8xIIcIcI10x", n, round(MPS * 3600), b"N", round(packed(lat) * 1e3), b"W", east
        )
        for n, (_, lat, lon) in enumerate(track())
        for east in [round(packed(-lon) * 1e3)]
    )
    path = tmp_path / f"NO{utc(NOON_S + 7200):%Y%m%d-%H%M%S}-000082.MP4"
    path.write_bytes(FTYP + movie(duration_s=8) + box(b"GPS ", *records))
    assert_is_the_track(read_gps(path, parse_zone("+2")), 1e-5)


def test_a_slow_drive_still_shows_its_layout(saved):
    slow = [(NOON_S + n, 40.7 + n * 2.25e-5, -74.0) for n in range(30)]
    record = usual("<4f", lambda y, x: (3 * y + 187.98216285, 2 * x + 2199.19873715, 4.9, 0))
    assert read_gps(saved(novatek(record, slow)), UTC).columns[1:3, 0] == pytest.approx(
        [40.7, -74], abs=1e-3
    )


def test_a_garmins_times_are_the_cameras_own(saved):
    found = read_embedded(saved(garmin(track())), parse_zone("+1"))
    assert (found.start_s, found.has_gps_time) == (NOON_S - 3600, False)


def test_joined_recordings_are_announced_and_are_no_time_lapse(saved):
    later = [(t + 600, lat + 0.01, lon) for t, lat, lon in track()]
    found = read_embedded(saved(VIDEOS["floats"](track() + later)), UTC)
    assert (found.rate, found.start_s) == (1, NOON_S)
    (warning,) = found.log.warnings
    assert f"--from 8 --to 15 --start {utc(NOON_S + 592):%FT%T}" in warning


def test_exiftool_reads_what_has_no_reader_here(program, saved):
    def record(t, lat, lon):
        at = utc(t)
        when = (at.year - 2000, at.month, at.day, at.hour, at.minute, at.second)
        return struct.pack("<2diH7B3x", packed(lat), -packed(-lon), 52, round(KMH), *when, 163)

    program("exiftool")
    content = FTYP + movie(duration_s=8) + box(b"gps0", *(record(*fix) for fix in track()))
    log = read_gps(saved(content))
    assert_is_the_track(log)
    assert log.format == "ExifTool"


def test_an_archive_is_named_with_its_remedy(saved):
    with pytest.raises(InputError, match="Unpack it"):
        read_gps(saved(b"PK\x03\x04" + bytes(60)))


@given(
    st.sampled_from([*LOGS.values(), *(VIDEOS[n] for n in ("floats", "NMEA", "Garmin"))]),
    st.randoms(),
)
def test_damage_gives_a_log_or_a_refusal(saved, write, random):
    content = BytesIO(write(track()))
    for _ in range(random.randrange(4)):
        content.seek(random.randrange(len(content.getvalue())))
        content.write(random.randbytes(random.randrange(1, 4)))
    content.truncate(random.choice([10**6, random.randrange(1, len(content.getvalue()))]))
    try:
        log = read_gps(saved(content.getvalue()), UTC)
    except InputError:
        return
    assert np.isfinite(log.columns[:3]).all()
