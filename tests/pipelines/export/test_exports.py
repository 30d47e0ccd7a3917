"""`roadcap export`, and the Python interface."""

import csv
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from datetime import date
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pyproj
import pytest
import shapefile
import shapely.geometry
from hypothesis import given
from hypothesis import strategies as st
from reviewing import NASTY, add, decide, execute, held, signs

from roadcap.app import api
from roadcap.pipelines.catalogue.codes import SignCodes
from roadcap.pipelines.catalogue.names import known_labels
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.export import exporting, markup
from roadcap.pipelines.export.extract import Options
from roadcap.pipelines.store import geometry
from roadcap.pipelines.store.selection import Selection

TRIANGLE = [(7.5, 47.0), (7.5, 47.0001), (7.5001, 47.0)]  # clockwise


@pytest.fixture
def export(survey, tmp_path):
    def exported(name, selection=None, **options):
        out = tmp_path / "out" / name
        exporting.export(survey, out, selection or Selection(), Options(**options))
        return out

    return exported


@pytest.fixture
def nasty(survey):
    decide(survey, first := signs(survey)[0], label=NASTY, note=f"{NASTY}\n-2", review="accepted")
    return first


def rows_of(path, **form):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file, **form)}


def test_the_command_filters_and_writes_a_spreadsheet_with_photos(roadcap, survey, nasty, tmp_path):
    out, has = tmp_path / "signs.csv", held(survey)[nasty]
    said = roadcap("export", survey, out, "--kind", "Sign", "--review", "accepted", "--photos")
    ((key, row),) = rows_of(out).items()
    assert (said["elements"], key, [float(row["lon"]), float(row["lat"])]) == (1, nasty, has["at"])
    assert (row["label"], row["note"]) == (f"'{NASTY}", f"'{NASTY}\n-2")
    assert (tmp_path / row["photo"]).read_bytes() == api.read(survey, label=NASTY)[0].photo()


def test_a_spreadsheet_for_decimal_commas_has_lines_and_national_codes(survey, export, tmp_path):
    first, second, _ = signs(survey)
    decide(survey, first, label="regulatory--stop--g1")
    decide(survey, second, label="regulatory--maximum-speed-limit-35")
    (codes := tmp_path / "codes.csv").write_text("Label;comment;us\nregulatory--stop;ours;X-1\n")
    rows = rows_of(export("a.csv", semicolons=True, region="us", codes=codes), delimiter=";")
    assert (rows[first]["code"], rows[second]["code"]) == ("X-1", "R2-1")
    assert (rows[second]["name"], rows[second]["lon"][:2]) == ("Speed limit 35 mph", "7,")
    line = next(row for row in rows.values() if row["kind"] == "lane_line")
    middle = shapely.Point([float(line[name].replace(",", ".")) for name in ("lon", "lat")])
    assert shapely.from_wkt(line["outline"]).distance(middle) < 1e-7


def test_every_shipped_code_is_for_a_label_that_mapping_can_give():
    labels = set(known_labels())
    for table in SignCodes.shipped().by_country.values():
        assert len(table) > 100
        assert {name.partition("/")[0] for name in table} <= labels


def test_filters(survey):
    every, (first, *_) = held(survey, review=(), kind="sign"), signs(survey)
    has, day = every[first], date.fromisoformat(every[first]["time"][:10])
    lon, lat = has["at"]

    def found(**filters):
        return set(held(survey, review=(), kind="sign", **filters))

    assert found(label=f"*{has['label'][5:].upper()}--g2") == {first}
    assert found(label=["%", "regulatory_*"]) == set()
    assert found(since=day, until=str(day)) == set(every)
    assert found(until=day.replace(day=day.day - 1)) == set()
    assert found(min_confidence=has["confidence"], max_confidence=has["confidence"]) == {first}
    assert found(bbox=(lon - 1e-7, lat - 1e-7, lon + 1e-7, lat + 1e-7)) == {first}
    assert found(bbox=(lon + 1e-7, lat - 1e-6, lon + 1e-6, lat + 1e-6)) == set()
    east, west = (add(survey, lon_lat=[(own, 0)]) for own in (179.99, -179.99))
    assert found(bbox=(179, -1, -179, 1)) == {east, west}


@pytest.mark.parametrize(
    ("filters", "saying"),
    [
        ({"review": "acepted"}, "Did you mean 'accepted'"),
        ({"since": "1/2/2024"}, "2024-05-17"),
        ({"bbox": "1,2,3"}, "west,south"),
        ({"min_confidence": 80}, "0 to 1"),
        ({"region": "Germany"}, "two-letter"),
    ],
)
def test_a_bad_filter_is_refused(mapped, filters, saying):
    with pytest.raises(InputError, match=saying):
        api.read(mapped[0], **filters)


@pytest.mark.parametrize(
    ("name", "filters", "saying"),
    [
        ("a.csv", {"kind": "signs,lane_line"}, "kind 'signs'. Did you mean 'sign'?"),
        ("a.csv", {"label": "Speed limit 50"}, "It has regulatory--maximum-speed-limit-50."),
        ("a.csv", {"review": ["accepted"]}, "another review state"),
        ("a.csv", {"bbox": "46,7,48,8"}, "the survey lies in 7."),
        ("a.csv", {"since": "2030-01-01"}, "Nothing passes these filters."),
        ("a.shp", {"kind": "lane_line"}, "a.shp is for points"),
    ],
)
def test_an_export_says_why_it_lacks_what_was_asked_for(mapped, tmp_path, name, filters, saying):
    done = exporting.export(mapped[0], tmp_path / name, Selection.parse(**filters), Options())
    (warning,) = done.warnings
    assert saying in warning


def test_users_text_stays_text_in_xml(nasty, export):
    gpx, kml, osm = (ElementTree.parse(export(f"a.{end}")) for end in ("gpx", "kml", "osm"))
    note = f"{NASTY}\n-2"
    assert note in [node.text for node in gpx.findall(".//{*}cmt")]
    assert note in [node.text for node in kml.findall(".//{*}value")]
    assert note in [node.get("v") for node in osm.findall(".//tag")]
    assert not any("<script" in node.text for node in kml.findall(".//{*}description"))


@given(st.text(st.characters(exclude_categories=["Cs"])))
def test_any_text_makes_sound_xml(text):
    node = ElementTree.fromstring(markup.tag("a", text, b=text).encode())
    if text.isprintable():
        assert (node.text or "", node.get("b")) == (text, text)


def test_the_report_is_one_file_with_no_script(survey, nasty, export):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(export("report.html").read_text(encoding="utf-8"))
    sources = [value for _, own in tags for name, value in own if name in ("src", "href")]
    assert sum(source.startswith("data:image/jpeg") for source in sources) == len(signs(survey))
    assert all(source.startswith(("data:", "#")) for source in sources)
    assert "script" not in {name for name, _ in tags}
    assert f"{NASTY}\n-2" in texts


def test_osm_tags_follow_the_conventions(survey, export):
    labels = ("stop", "yield", "maximum-speed-limit-35", "no-horn")
    for at, label in enumerate(labels):
        add(survey, label=f"regulatory--{label}", facing_deg=359.7, lon_lat=[(at, 0)])
    add(survey, label="unknown", lon_lat=[(4, 0)])
    add(survey, kind="traffic_light", lon_lat=[(5, 0)])
    meant = ("traffic_sign", "highway", "maxspeed", "direction")

    def tags(region):
        root = ElementTree.parse(
            export(
                "a.osm", Selection(("sign", "traffic_light"), reviews=("accepted",)), region=region
            )
        ).getroot()
        assert root.get("upload") == "never"
        assert all(int(node.get("id")) < 0 for node in root)
        return [" ".join(t.get("v") for t in node if t.get("k") in meant) for node in root]

    rest = ["yes 0", "yes", "traffic_signals"]
    assert tags("GB") == ["stop stop 0", "give_way give_way 0", "maxspeed 35 mph 0", *rest]
    assert tags("US") == ["US:R1-1 stop 0", "US:R1-2 give_way 0", "US:R2-1 35 mph 0", *rest]


def test_a_shapefile_and_a_geopackage_in_state_plane_feet(survey, export):
    key = add(survey, label="Ü" * 200, lon_lat=[(-73.9857, 40.7484)])
    decide(survey, signs(survey)[0], review="accepted")
    add(survey, "areas", kind="crosswalk", lon_lat=TRIANGLE[::-1])
    wanted = pytest.approx((988212.2, 211939.3), abs=5)  # as gdaltransform gives it
    with shapefile.Reader(out := export("a.b.shp", crs="2263")) as points:
        found = {one.record["id"]: one for one in points.shapeRecords()}
    assert (found[key].shape.points[0], found[key].record["label"]) == (wanted, "Ü" * 127)
    assert (out.parent / found[signs(survey)[0]].record["photo"]).is_file()
    assert pyproj.CRS(out.with_suffix(".prj").read_text()).to_epsg() == 2263
    with shapefile.Reader(out.with_name("a.b_areas.shp")) as areas:
        assert shapefile.is_cw(areas.shape(0).points)
    export("a.b.shp", Selection(("sign",)))
    assert not out.with_name("a.b_areas.shp").exists()
    with closing(sqlite3.connect(export("a.gpkg", crs="EPSG:2263"))) as db:
        (blob,) = db.execute("SELECT geom FROM signs WHERE id = ?", (key,)).fetchone()
    assert tuple(shapely.from_wkb(blob[8:]).coords[0]) == wanted


@given(st.lists(st.tuples(st.floats(-180, 180), st.floats(-90, 90)), min_size=3, max_size=9))
def test_geometry_is_stored_as_shapely_reads_it(points):
    for own, is_area in ((points[0], False), (points, False), ([*points, points[0]], True)):
        blob = geometry.encode(np.array(own), is_area)
        assert np.array_equal(geometry.decode(blob), own)
        assert np.array_equal(shapely.get_coordinates(shapely.from_wkb(blob[8:])).squeeze(), own)


def test_reviewed_crops_are_sorted_into_folders(survey, export):
    first, *others = signs(survey)
    with pytest.raises(InputError, match="Review some"):
        export("none", crops=True)
    for key in (first, *others):
        decide(survey, key, label="../My sign", review="accepted")
    assert len(list(export("all", crops=True).glob("my-sign/*.png"))) == 3
    decide(survey, first, label="not-a-sign", review="rejected")
    decide(survey, others[0], review="rejected")
    folder = export("few", crops=True)
    assert sorted(str(path.relative_to(folder)) for path in folder.rglob("*.png")) == [
        f"__too-few/my-sign/{others[1]}.png",
        f"__too-few/not-a-sign/{first}.png",
    ]


@pytest.mark.parametrize("name", [f"a{suffix}" for suffix in exporting.FORMATS])
def test_an_export_that_fails_part_way_leaves_the_earlier_one(survey, export, name):
    folder = export(name).parent
    before = {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
    execute(survey, f"UPDATE signs SET machine = 'damaged' WHERE id = '{signs(survey)[-1]}'")
    if ".tif" in name:
        execute(survey, "UPDATE road_picture SET tile_data = x'00' WHERE id % 5 = 0")
    with pytest.raises(InputError, match=r"malformed JSON|picture is damaged"):
        export(name)
    assert {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")} == before


@pytest.mark.parametrize(
    ("name", "options", "saying"),
    [
        ("../survey.gpkg", {}, "would replace this survey"),
        ("a.gejson", {}, "Did you mean '.geojson'"),
        ("a.kml", {"crs": "25832"}, "can't take --crs"),
        ("a.shp", {"crs": "EPSG:99999"}, "isn't known"),
        ("a.shp", {"crs": "EPSG:4978"}, "isn't a map's"),
        ("..", {"crops": True}, "already something there"),
    ],
)
def test_refusals(export, tmp_path, name, options, saying):
    (tmp_path / "out").mkdir()
    with pytest.raises(InputError, match=saying):
        export(name, **options)
    assert not list((tmp_path / "out").iterdir())


def test_an_export_replaces_neither_the_gps_log_nor_the_codes(survey, drive, tmp_path):
    beside = Path(shutil.copy(drive.gps, tmp_path))
    (codes := tmp_path / "codes.csv").write_text("label,FR\nregulatory--stop,AB4\n")
    for out in (beside, codes, drive.gps):
        with pytest.raises(InputError, match="a file that it is made from"):
            exporting.export(survey, out, Selection(), Options(codes=codes))
    assert beside.read_bytes() == drive.gps.read_bytes()


def test_elements_have_the_geo_interface(survey, export):
    add(survey, "areas", kind="crosswalk", lon_lat=TRIANGLE)
    found = api.read(survey)
    assert found.__geo_interface__ == json.loads(export("a.geojson").read_text(encoding="utf-8"))
    shapes = {one.properties["kind"]: shapely.geometry.shape(one) for one in found}
    assert (shapes["sign"].geom_type, shapes["crosswalk"].exterior.is_ccw) == ("Point", True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.gpkg", "a.shp", "a.kml", "a.gpx", "a.csv"])
def test_gdal_reads_each_sign_where_it_is(program, survey, nasty, export, name):
    add(survey, "areas", kind="crosswalk", lon_lat=TRIANGLE)
    out = export(name, **{"crs": "EPSG:2056"} if name in ("a.gpkg", "a.shp") else {})
    for path in (survey, out) if name == "a.gpkg" else ():
        validator = ["/usr/bin/python3", "-m", "osgeo_utils.samples.validate_gpkg"]
        subprocess.run([*validator, "--extra", "--warning-as-error", path], check=True)
    own = {
        "a.csv": ["-oo", "X_POSSIBLE_NAMES=lon", "-oo", "Y_POSSIBLE_NAMES=lat", "-s_srs", "WGS84"],
        "a.gpx": ["waypoints"],
        "a.shp": [],
    }.get(name, ["signs"])
    command = [program("ogr2ogr"), "-f", "GeoJSON", "-t_srs", "WGS84", "/vsistdout/", out, *own]
    read = json.loads(subprocess.check_output(command))["features"]
    points = np.array([one["geometry"]["coordinates"][:2] for one in read])
    for has in held(survey, review=(), kind="sign").values():
        assert np.abs(points - has["at"]).max(axis=1).min() < 2e-7
