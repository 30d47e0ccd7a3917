import contextlib
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.sources.tables.boxes import read_boxes
from roadcap.pipelines.sources.times import iso, parse_time, seconds
from roadcap.pipelines.sources.video.facts import describe

NOON_S = 1_715_947_200.0
LENS = Lens(1280, 720, 900, 900, 640, 360)
GPX = """<?xml version="1.0" encoding="UTF-8"?>
<gpx xmlns="http://www.topografix.com/GPX/1/1"><metadata><time>2001-01-01T00:00:00Z</time></metadata>
<trk><name>Süd</name><trkseg>
<trkpt lat="48.1" lon="11.5"><ele>520</ele><time>2024-05-17T12:00:00Z</time></trkpt>
<trkpt lat="48.2" lon="11.6"><time>2024-05-17T12:00:01.5Z</time></trkpt>
</trkseg></trk></gpx>
"""
BOXES = """time,x1,y1,x2,y2,kind,label,score
2024-05-17T12:00:00.250Z,10,20,30.5,40,sign,regulatory--stop,0.75
2024-05-17T12:00:01.000Z,50,60,70,80,sign,,
"""
CAMERA = "width: 1280\nheight: 720\nfx: 900\ncx: 649.5\ncy: 349.5\nmount_deg:\n  pitch: -3\n"


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    path = tmp_path_factory.mktemp("sources") / "input.txt"
    return save


@given(st.integers(0, 4_000_000_000_000))
def test_times_survive_being_written(milliseconds):
    assert seconds(parse_time(iso(milliseconds / 1000))) == pytest.approx(
        milliseconds / 1000, abs=1e-5, rel=0
    )


@pytest.mark.parametrize(
    "content",
    [
        GPX,
        GPX.encode("utf-8-sig"),
        GPX.encode("utf-16"),
        GPX.encode("cp1252"),
        "\n  " + GPX.replace("\n", "\r\n"),
        GPX.replace("T12:00:00Z", "T14:00:00+02:00").replace("01.5Z", "01.500"),
        GPX.replace("</trkseg>", "\n".join(GPX.splitlines()[4:2:-1]) + "</trkseg>"),
        GPX.replace(
            "<trkseg>", '<trkseg><trkpt lat="0" lon="0"><time>2024-05-17T11:00:00Z</time></trkpt>'
        ),
        GPX[: GPX.index("</trkseg>") + 4],
    ],
    ids=["plain", "BOM", "UTF-16", "ANSI", "CRLF", "zones", "doubled", "at 0, 0", "cut off"],
)
def test_gpx_as_it_is_really_saved(saved, content):
    fixes = [fix[:3] for fix in read_gps(saved(content)).between(0, math.inf)]
    assert fixes == [(NOON_S, 48.1, 11.5), (NOON_S + 1.5, 48.2, 11.6)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("lat,lon\n1,2\n", "no column is named time"),
        ("<gpx><trk></gpx>", "line 1.*damaged"),
        ("<gpx></gpx>", "no fixes"),
        (GPX.replace("time>", "desc>"), "no usable times"),
        ('<!DOCTYPE gpx [<!ENTITY a "b">]><gpx>&a;</gpx>', "entities"),
        ("<gpx>" + "<a>" * 200, "nested"),
    ],
)
def test_a_bad_gps_log_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=f"input.txt.*{cause}"):
        read_gps(saved(content))


def test_a_real_gpx_file(data):
    log = read_gps(data / "formats/gpx/around-visnjan-with-car.gpx")
    assert log.columns.shape[1] > 100
    assert log.columns[1:3, 0] == pytest.approx([45.274, 13.714], abs=0.01)


@pytest.mark.parametrize(
    "content",
    [
        BOXES,
        ("Drive 12;;\r\n\r\n" + BOXES.replace(",", ";").replace(".", ",") + ";;;\r\n").encode(
            "utf-8-sig"
        ),
        BOXES.replace(",", "\t").encode("utf-16"),
        BOXES.replace("time,x1", '"Time (UTC)", X1').replace(",sign", ", Sign "),
        BOXES.replace("T12", " 13").replace("Z,", "+01:00,"),
    ],
    ids=["plain", "German spreadsheet", "Unicode text", "typed", "local time"],
)
def test_boxes_as_they_are_really_saved(saved, content):
    frames = read_boxes(saved(content), LENS).frames
    assert {time_s: (b.corners, b.kind, b.label, b.score) for time_s, (b,) in frames.items()} == {
        NOON_S + 0.25: ((10, 20, 30.5, 40), "sign", "regulatory--stop", 0.75),
        NOON_S + 1: ((50, 60, 70, 80), "sign", "unknown", 1),
    }


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("y2", "height", "no column is named y2"),
        ("2024-05-17T12:00:01.000Z", "05/06/2024 12:00", "line 3.*ISO 8601"),
        ("30.5", "5", "line 2.*corners, not sizes"),
        ("50,60,70", "5000,60,7000", "line 3.*1280x720"),
        ("0.75", "75", "line 2.*0 to 1"),
        ("30.5", "nan", "line 2.*number"),
    ],
)
def test_bad_boxes_are_refused_at_their_line(saved, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read_boxes(saved(BOXES.replace(old, new)), LENS)


def test_a_camera_file_is_scaled_to_the_video_and_says_what_it_lacks(saved):
    camera = CameraFile.read(saved(CAMERA.replace("  pitch", "\tpitch"))).camera(640, 360)
    assert camera.lens == Lens(640, 360, 450, 450, 324.5, 174.5)
    assert math.degrees(camera.mount.pitch_rad) == pytest.approx(-3)
    assert camera.assumed == ("distortion", "height", "antenna", "yaw", "roll")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CAMERA.replace("720", "960"), "1280x960.*640x360"),
        (CAMERA.replace("900", "4.2"), "line 3.*'fx'"),
        (CAMERA.replace("pitch", "pich"), "line 7.*Did you mean 'pitch'"),
        (CAMERA + "fx: 800\n", "line 8.*twice"),
        (CAMERA + "distortion: [1, 2]\n", "line 8.*4, 5, 8"),
        ("cx: 900\n", "outside"),
        ("# nothing\n", "empty"),
        ("fx: " + "[" * 5000, "nested"),
        (
            "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "values",
        ),
    ],
    ids=[
        "shape",
        "millimetres",
        "misspelt",
        "twice",
        "terms",
        "centre",
        "empty",
        "deep",
        "aliases",
    ],
)
def test_a_bad_camera_file_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        CameraFile.read(saved(content)).camera(640, 360)


@pytest.mark.parametrize(
    ("clean", "reader"),
    [(GPX, read_gps), (BOXES, lambda path: read_boxes(path, LENS)), (CAMERA, CameraFile.read)],
    ids=["gpx", "boxes", "camera"],
)
@given(at=st.floats(0, 1), lost=st.integers(0, 30), noise=st.binary(max_size=8))
def test_a_damaged_file_is_read_or_refused_but_never_a_crash(saved, clean, reader, at, lost, noise):
    whole = clean.encode()
    cut = int(at * len(whole))
    with contextlib.suppress(InputError):
        assert reader(saved(whole[:cut] + noise + whole[cut + lost :])) is not None


@given(st.binary(max_size=40))
def test_a_damaged_movie_header_gives_no_time(saved, junk):
    assert describe(saved(b"\0\0\0\0moov" + junk)).created_s is None
