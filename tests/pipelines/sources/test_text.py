"""However a text file was saved, each reader gives the same result."""

import json

import gps_files as files
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.sources.documents import read_document
from roadcap.pipelines.sources.gps import is_gps_log, read_gps
from roadcap.pipelines.sources.secrets import secret
from roadcap.pipelines.sources.tables.boxes import read_boxes
from roadcap.pipelines.sources.tables.inventory import Layout, read_inventory

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
LENS = Lens(1280, 720, 900, 900, 640, 360)
TRACK = files.track(3000)  # It takes over 128 KB in every format.
LONG_INVENTORY = "lat,lon,street\n" + "48.1,11.5,Main Street\n" * 4000
LONG_BOXES = "time,x1,y1,x2,y2,kind,label\n" + "2024-05-17T12:00:00Z,1,2,30,40,sign,a\n" * 2000


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content, name="file.csv"):
        (path := tmp_path_factory.mktemp("text") / name).write_bytes(content)
        return path

    return save


def streets(path):
    return [record.cells["street"] for record in read_inventory(path, Layout()).records]


def fix_count(path):
    return read_gps(path).columns.shape[1]


@pytest.mark.parametrize("encoding", ENCODINGS)
class TestFirstAccentPast64KB:
    def test_inventory(self, saved, encoding):
        text = LONG_INVENTORY + "48.2,11.6,Rue de l'Église\n"
        assert streets(saved(text.encode(encoding)))[-1] == "Rue de l'Église"

    def test_boxes(self, saved, encoding):
        text = LONG_BOXES + "2024-05-17T12:00:01Z,1,2,30,40,sign,cédez\n"
        frames = read_boxes(saved(text.encode(encoding)), LENS).frames
        assert frames[max(frames)][0].label == "cédez"

    def test_gps_log(self, saved, encoding):
        text = files.csv(TRACK) + "2024-05-17T14:00:00Z,48°30'N,11°15'W\n"
        log = read_gps(saved(text.encode(encoding)))
        assert (log.columns[1:3, -1].tolist(), log.warnings) == ([48.5, -11.25], [])


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("word", ["é", "48°", "pässwörd§", "€5 µs", "Straße"])
def test_short_files(saved, encoding, word):
    assert secret(str(saved(f"key-{word}\r\n".encode(encoding))), "") == f"key-{word}"
    assert read_document(saved(f"a: {word}\r".encode(encoding)), "config").values == {"a": word}
    point = {"type": "Point", "coordinates": [11.5, 48.1]}
    feature = {"type": "Feature", "geometry": point, "properties": {"street": word}}
    text = json.dumps(feature, ensure_ascii=False)
    assert streets(saved(text.encode(encoding), "signs.geojson")) == [word]


@pytest.mark.parametrize("junk", [b"\x81\x8d\x90", b"\0" * 200, b"\xb5b\x01\x07" + b"\x05\0" * 90])
def test_nmea_among_binary_packets(saved, junk):
    assert fix_count(saved(junk + files.nmea(TRACK[:50]).encode().replace(b"\n", junk))) == 50


@pytest.mark.parametrize("shift", [0, 1])
def test_a_log_is_recognised_though_its_head_ends_inside_a_character(saved, shift):
    rows = "".join(f"{time},{lat},{lon},{'ä' * 20_000}\n" for time, lat, lon in TRACK[:5])
    path = saved((" " * shift + "Zeit,Breite,Länge,Notiz\n" + rows).encode())
    assert (is_gps_log(path), fix_count(path)) == (True, 5)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("padding", [b"", b"\0" * 4096], ids=["cut", "padded"])
def test_a_log_that_a_power_cut_ended(saved, encoding, padding):
    whole = (files.csv(TRACK[:9], header="Zeit,Breite,Länge") + "ä").encode(encoding)
    assert fix_count(saved(whole + padding if padding else whole[:-1])) == 9


def test_a_damaged_byte_in_utf_8_loses_no_row(saved):
    assert len(streets(saved(f"{LONG_INVENTORY}48,11,Süd\n".encode() + b"48,11,\xff\n"))) == 4002
    for text in (files.csv(TRACK), files.nmea(TRACK), files.gpx(TRACK)):
        for encoding in ("utf-8", "utf-8-sig"):
            assert fix_count(saved(text.encode(encoding) + b"\xff")) == len(TRACK)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "read"), [(LONG_INVENTORY, streets), (files.csv(TRACK), read_gps)], ids=["CSV", "GPS"]
)
def test_a_file_over_the_limit_is_refused_unread(saved, start, read):
    with (path := saved(start.encode())).open("ab") as file:
        file.truncate(1_000_000_001)
    with pytest.raises(InputError, match="1000 MB at most"):
        read(path)


@pytest.mark.slow
@given(
    street=st.text("abcXYZ äöüßéèçñåø°€", min_size=1, max_size=20).map("a{}z".format),
    encoding=st.sampled_from(ENCODINGS),
    separator=st.sampled_from(",;\t|"),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    title_rows=st.integers(0, 49),
)
def test_a_table_reads_the_same_however_it_was_saved(
    saved, street, encoding, separator, newline, title_rows
):
    header = ("time", "lat", "lon", "street")
    rows = [(*fix, street) for fix in TRACK[:4]]
    table = [*[("Survey", "May")] * title_rows, header, *rows[:2], ("", ""), header, *rows[2:]]
    text = "".join(separator.join(map(str, row)) + newline for row in table)
    log = read_gps(path := saved(text.encode(encoding)))
    assert (log.columns[:3].T.tolist(), log.warnings) == ([list(fix) for fix in TRACK[:4]], [])
    assert streets(path) == [street] * 4
