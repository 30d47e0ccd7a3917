"""Centrelines and inventories as GDAL and spreadsheets write them, and what is written back."""

import csv
import html
import json
import re
import shutil
import sqlite3
import subprocess
import xml.etree.ElementTree as ET
import zipfile
from contextlib import closing
from datetime import datetime

import county
import numpy as np
import openpyxl
import osmium
import pyproj
import pytest
import shapefile
from county import Thing, Trip, two_way
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reviewing import NASTY
from streets import LIMIT_30, STOP

from roadcap.app import api
from roadcap.app.api import InputError
from roadcap.pipelines.export.units import Units
from roadcap.pipelines.sources.tables.centrelines import RoadsFile, read_centrelines
from roadcap.pipelines.sources.tables.inventory import Layout, read_inventory

UTM = 25832
TO_UTM = pyproj.Transformer.from_crs(4326, UTM, always_xy=True).transform
THINGS = Thing(100, -6, STOP), Thing(300, -6, LIMIT_30)
NAME = "Mühlenstraße"


@pytest.fixture
def driven(office):
    return office.drive(Trip((0, 400), THINGS, two_way()))


@pytest.fixture
def ogr(program, tmp_path):
    def convert(name, rows, *options):
        """Takes rows with a WKT in UTM."""
        with (source := tmp_path / "source.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        own = ["-a_srs", f"EPSG:{UTM}", "-oo", "KEEP_GEOM_COLUMNS=NO", "-oo", "AUTODETECT_TYPE=YES"]
        command = [program("ogr2ogr"), *own, *options, tmp_path / name, source]
        subprocess.run(command, check=True, capture_output=True)
        return tmp_path / name

    return convert


def utm(place):
    return "{:.3f} {:.3f}".format(*TO_UTM(*county.lon_lat(place)))


def measured():
    """Its mileposts jump at a gap between its two parts."""
    parts = f"({utm(0)} 2, {utm(200)} 2.2), ({utm(210)} 5, {utm(410)} 5.2)"
    return [{"WKT": f"MULTILINESTRING M ({parts})", "SEG_ID": 71, "FULLNAME": NAME, "RTE": "K 12"}]


def mileposts(tmp_path):
    own = {"ROUTE": "CR-012", "BEG_MP": "1,0", "END_MP": 1.4}
    return county.write_roads(tmp_path / "routes.geojson", {"A": ((0, 400), own)})


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("roads.shp", ("-nlt", "MULTILINESTRINGM", "-lco", "ENCODING=UTF-8")),
        ("latin.shp", ("-nlt", "MULTILINESTRINGZM")),
        ("roads.shp.zip", ("-nlt", "MULTILINESTRINGM", "-f", "ESRI Shapefile")),
        ("roads.gpkg", ("-nlt", "MULTILINESTRINGM")),
        ("roads.gpkg", ("-nlt", "MULTILINESTRINGZM", "-t_srs", "EPSG:3035")),
    ],
)
@pytest.mark.slow
def test_each_format_gives_its_fields_and_its_m_values(driven, ogr, name, options):
    own = ("-s_srs", f"EPSG:{UTM}") if "-t_srs" in options else ()
    rows = driven.tied(ogr(name, measured(), *options, *own))
    assert {(row["road"], row["road_name"], row["route"]) for row in rows} == {("71", NAME, "K 12")}
    assert [row["milepost"] for row in rows] == [2.1, 5.09]
    assert [row["station_m"] for row in rows] == pytest.approx([100, 290], abs=0.05)


def test_fields_are_found_by_name_or_as_told(driven, tmp_path):
    assert [row["milepost"] for row in driven.tied(mileposts(tmp_path))] == [1.1, 1.3]
    roads = {"A": ((0, 400), {"Nr": 7.0, "Strasse": NAME, "von": 9, "bis": 5})}
    fields = {"id": "nr", "name": "Strasse", "from": "von", "to": "bis"}
    row = driven.tied(roads, road_fields=fields)[0]
    assert (row["road"], row["road_name"], row["milepost"]) == ("7", NAME, 8)
    with pytest.raises(InputError, match="no field is named strase"):
        driven.tied(roads, road_fields={"name": "strase"})


def test_a_pbf_gives_what_its_xml_does(driven, tmp_path):
    ways = {
        5: ((0, 400), {"highway": "primary", "name": "A"}),
        6: ((-6j, 400 - 6j), {"highway": "footway"}),
    }
    xml = county.write_extract(tmp_path / "town.osm", ways)
    with osmium.SimpleWriter(tmp_path / "town.osm.pbf") as writer:
        for one in osmium.FileProcessor(xml):
            writer.add(one)
    assert driven.tied(xml) == driven.tied(tmp_path / "town.osm.pbf")
    assert {row["road"] for row in driven.tied(xml)} == {"5"}


@pytest.mark.slow
def test_roads_in_the_wrong_system_or_place_give_one_clear_message(driven, ogr, roadcap, tmp_path):
    bare = ogr("roads.shp", measured())
    bare.with_suffix(".prj").unlink()
    swapped, far = (json.loads(driven.file({"A": (0, 400)}).read_text()) for _ in range(2))
    for point in swapped["features"][0]["geometry"]["coordinates"]:
        point.reverse()
    for point in far["features"][0]["geometry"]["coordinates"]:
        point[0] -= 170
    for name, whole in (("swapped", swapped), ("far", far)):
        (tmp_path / f"{name}.json").write_text(json.dumps(whole))
    for roads, crs, words in (
        (bare, None, "aren't degrees. Give the right one, as --roads-crs"),
        (bare, 25833, "its roads lie around 48.1.*, 17.5.*none is near"),
        (tmp_path / "swapped.json", None, "seem to be swapped"),
        (tmp_path / "far.json", None, "none is near"),
    ):
        with pytest.raises(InputError, match=words):
            driven.tied(roads, roads_crs=crs)
    assert "none is near" in roadcap.refusal(
        "roads", driven.survey, "--roads", roads, "-o", tmp_path / "a.csv"
    )
    assert not list(tmp_path.glob("a*.csv"))
    assert driven.tied(bare, roads_crs=UTM)[0]["road"] == "71"


@pytest.mark.slow
def test_a_layer_is_chosen_by_its_shape_or_by_name(driven, ogr):
    ogr("all.gpkg", [{"WKT": f"POINT ({utm(0)})", "a": 1}], "-nln", "posts", "-nlt", "POINT")
    path = ogr("all.gpkg", measured(), "-update", "-nln", 'my "roads"', "-nlt", "MULTILINESTRINGM")
    assert driven.tied(path)[0]["road"] == "71"
    ogr("all.gpkg", measured(), "-update", "-nln", "rails", "-nlt", "MULTILINESTRINGM")
    with pytest.raises(InputError, match="Choose one with --roads-layer"):
        driven.tied(path)
    assert driven.tied(path, roads_layer="RAILS")[0]["road"] == "71"


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    survey = county.write(folder / "survey.gpkg", Trip((0, 400), THINGS, two_way()))
    for name in ("a.shp", "a.gpkg", "a.xlsx"):
        api.export(survey, folder / name, photos=False)
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in folder.glob("a_lines.*"):
            archive.write(path, path.name)
    return folder


@pytest.mark.slow
@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
@pytest.mark.parametrize("name", ["a_lines.shp", "a_lines.dbf", "a.zip", "a.gpkg", "a.xlsx"])
def test_a_damaged_file_is_read_or_refused(samples, tmp_path, name, share, noise, is_cut):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    data = (samples / name).read_bytes()
    at = int(share**3 * len(data))
    (tmp_path / name).write_bytes(data[:at] + noise + data[at + len(noise) :] * (not is_cut))
    path = tmp_path / name.replace(".dbf", ".shp")
    try:
        if name == "a.xlsx":
            assert read_inventory(path, Layout(layer="signs")).records
        else:
            assert read_centrelines(
                RoadsFile(path, layer="lines" if "gpkg" in name else None)
            ).roads
    except InputError as error:
        assert "\n" not in str(error)


def cells_of(path):
    """Returns every text in a file, as its own kind of reader gives it."""
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return [cell for row in csv.reader(file) for cell in row]
    if path.suffix == ".xlsx":
        cells = [c for sheet in openpyxl.load_workbook(path) for row in sheet for c in row]
        assert {cell.data_type for cell in cells} <= {"s", "n", "b"}
        return [cell.value for cell in cells]
    if path.suffix == ".geojson":
        return [cell for row in county.properties(path) for cell in row.values()]
    if path.suffix == ".shp":
        with shapefile.Reader(path) as file:
            return [cell for row in file.records() for cell in row]
    if path.suffix == ".gpkg":
        with closing(sqlite3.connect(path)) as db:
            (table,) = db.execute("SELECT table_name FROM gpkg_contents").fetchone()
            return [cell for row in db.execute(f"SELECT * FROM {table}") for cell in row]
    if path.suffix == ".html":
        page = path.read_text(encoding="utf-8")
        assert "<script" not in page
        return [html.unescape(text) for text in re.split("<[^>]*>", page)]
    return list(ET.parse(path).getroot().itertext())


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".geojson", ".shp", ".gpkg", ".kml", ".html"])
def test_a_roads_name_stays_text(driven, tmp_path, suffix):
    roads = driven.file({"A": ((0, 400), {"name": NASTY})})
    api.export(driven.survey, tmp_path / f"signs{suffix}", roads=roads, units="imperial")
    driven.write(roads, f"roads_out{suffix}", units=Units(True))
    for name in ("signs", "roads_out"):
        assert "'" * (suffix == ".csv") + NASTY in cells_of(tmp_path / f"{name}{suffix}")


@pytest.mark.slow
def test_gdal_reads_the_stretches_and_the_totals(driven, program):
    for name in ("out.gpkg", "out.shp", "out.xlsx"):
        own = {} if "xlsx" in name else {"crs": str(UTM)}
        out = driven.write({"A": (0, 500)}, name, **own)
        done = subprocess.run(
            [program("ogrinfo"), "-al", out], capture_output=True, text=True, check=True
        )
        assert (done.stderr, "Feature Count: 3" in done.stdout) == ("", True)
        assert ("striping" in done.stdout) == ("shp" not in name)


ROWS = [
    {"Asset": "S-1", "Type": "Stop", "id": 7, "at": 100 - 6j},
    {"Asset": "=S-2", "Type": "Yield", "id": 8, "at": 200 - 6j},
]


def audit(office, old, name="audit.geojson", **options):
    api.diff(old, office.survey, office.folder / name, **options)
    found = county.properties(office.folder / name) if name.endswith("json") else []
    return [(row.get("Asset"), row["change"]) for row in found]


AUDITED = [("S-1", "confirmed"), ("=S-2", "missing"), (None, "added")]


@pytest.mark.parametrize("name", ["old.shp", "old.gpkg", "old.xlsx"])
@pytest.mark.slow
def test_an_inventory_is_read_as_a_gis_writes_it(driven, ogr, name):
    rows = [{**row, "at": f"POINT ({utm(row['at'])})"} for row in ROWS]
    options = ("-oo", "GEOM_POSSIBLE_NAMES=at", "-nlt", "POINT")
    if is_sheet := name.endswith("xlsx"):
        rows = [{**row, **dict(zip("XY", utm(row["at"]).split(), strict=True))} for row in ROWS]
    old = ogr(name, rows, *options * (not is_sheet))
    assert audit(driven, old, crs=UTM if is_sheet else None) == AUDITED


def test_a_workbook_may_have_a_cover_titles_dates_and_only_mileposts(driven, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Sign inventory"])
    sheet = book.create_sheet("2025")
    sheet.append(["Kept by the county"])
    sheet.append([])
    sheet.append(["Asset", "Route", "Mile Post", "Dir", "Type", "Installed"])
    sheet.append(["S-1", "cr 12", 1.11, "EB", "Stop", datetime(2019, 5, 1)])  # noqa: DTZ001
    sheet.append([])
    sheet.append(["S-2", "CR12", "1.2", "Eastbound", "Yield"])
    sheet.append(["S-3", "CR 12", 1.2, "WB", "Yield"])
    sheet.append(["S-4", "CR 99", 1.2, "EB", "Yield"])
    book.save(old := tmp_path / "old.xlsx")
    with pytest.raises(InputError, match="with --roads FILE"):
        audit(driven, old)
    outcomes = [change for _, change in audit(driven, old, roads=mileposts(tmp_path))]
    assert outcomes == ["confirmed", "missing", "not driven", "not driven", "added"]
    first, missing, *_, added = county.properties(tmp_path / "audit.geojson")
    assert (first["milepost"], first["offset_m"], missing.get("side")) == (1.1, 6, None)
    assert (first["Installed"], first["Mile Post"], added["milepost"]) == ("2019-05-01", 1.11, 1.3)
    with pytest.raises(InputError, match="no row's route and milepost is on the roads"):
        audit(driven, old, roads=driven.file({"B": (0, 400)}))


@pytest.mark.parametrize("suffix", [".xlsx", ".html", ".shp", ".kml", ".gpkg"])
def test_a_report_of_changes_keeps_the_inventorys_own_columns(driven, tmp_path, suffix):
    lines = ['lon,lat,Type,ID,fid,"a ""b""",Owner\'s remark']
    lines.append("{},{},Stop,own id,own fid,quoted,leans".format(*county.lon_lat(100 - 6j)))
    (old := tmp_path / "old.csv").write_text("\n".join(lines))
    audit(driven, old, "changes.gpkg")
    api.export(tmp_path / "changes.gpkg", out := tmp_path / f"out{suffix}", photos=False)
    assert {"own id", "own fid", "quoted", "leans"} <= set(cells_of(out))


def test_an_export_comes_back_as_an_inventory(driven, tmp_path):
    for name in ("old.xlsx", "old.gpkg", "old.shp"):
        api.export(driven.survey, tmp_path / name, kind="sign", photos=False)
        done = api.diff(tmp_path / name, driven.survey, tmp_path / "audit.csv")
        assert done["changes"] == {"confirmed": 2}


def rows_by_milepost(office, roads, *rows):
    old = office.folder / "old.csv"
    old.write_text("\n".join(["Route,MP,Side,Type", *rows]))
    audit(office, old, roads=office.file(roads))
    found = county.properties(office.folder / "audit.geojson")
    return [(row["change"], row["road"]) for row in found]


def route(name, *places, **more):
    return places, {"route": name, "bmp": 0, "emp": abs(places[-1] - places[0]) / 1609.344, **more}


def test_a_row_on_a_road_that_was_not_driven_takes_no_other_roads_sign(office):
    office.drive(Trip((0, 400), THINGS[:1]))
    roads = {
        "a": route("1", 0, 400),
        "b": route("2", 110, 110 - 300j),
        "c": route("3", 70j, 400 + 70j),
    }
    assert rows_by_milepost(
        office, roads, "2,0.005,R,Stop", "2,MP 0.006,L,Yield", "3,0.12,R,Stop"
    ) == [
        *[("not driven", "b")] * 2,
        ("not driven", "c"),
        ("added", "a"),
    ]


@pytest.mark.parametrize("order", [1, -1])
def test_a_rows_side_chooses_its_carriageway(office, order):
    office.drive(Trip((0, 400), THINGS[:1]))
    lines = [
        ("east", route("1", 0, 400, oneway=1)),
        ("west", route("1", 40j, 400 + 40j, oneway=-1)),
    ]
    assert rows_by_milepost(office, dict(lines[::order]), "1,0.062,R,Stop") == [
        ("confirmed", "east")
    ]


def test_mileposts_that_are_kept_to_a_tenth_get_more_room(office):
    office.drive(Trip((0, 900), tuple(Thing(at_m, -6, STOP) for at_m in (100, 390, 700))))
    found = rows_by_milepost(
        office, {"a": route("1", 0, 900)}, *(f"1,{mp},R,Stop" for mp in (0.1, 0.2, 0.4))
    )
    assert found == [("confirmed", "a")] * 3


def test_parts_that_are_stored_out_of_order_are_one_line(driven):
    whole = json.loads((path := driven.file({"A": ((0, 400), {"bmp": 0, "emp": 4})})).read_text())
    parts = [county.lon_lat(ends).tolist() for ends in ((200, 400), (0, 200))]
    whole["features"][0] |= {
        "geometry": {"type": "MultiLineString", "coordinates": parts},
        "id": None,
    }
    path.write_text(json.dumps(whole))
    assert [(row["road"], row["milepost"]) for row in driven.tied(path)] == [("1", 1), ("1", 3)]
    assert "numbered from 1" in driven.said["warnings"][0]


def test_a_geopackage_with_other_layers_is_not_replaced(driven):
    api.export(driven.survey, driven.folder / "county.gpkg")
    with pytest.raises(InputError, match="replaced whole, with its layer"):
        driven.write({"A": (0, 400)}, "county.gpkg")
    for _ in range(2):
        assert driven.write({"A": (0, 400)}, "own.gpkg").exists()


def test_a_workbook_of_changes_has_dates_and_the_road_near_its_front(driven, tmp_path):
    (old := tmp_path / "old.csv").write_text("Route,MP,Type,Put up\nCR 12,1.1,Stop,2019-05-01")
    audit(driven, old, "audit.xlsx", roads=mileposts(tmp_path))
    titles, first, _ = openpyxl.load_workbook(tmp_path / "audit.xlsx")["signs"].values
    assert (first[3].year, titles[4], titles.index("milepost") < 15) == (2019, "change", True)


def test_a_shapefile_of_changes_spares_an_inventory_with_the_name_of_one_of_its_parts(driven):
    api.export(driven.survey, old := driven.folder / "audit_areas.shp", kind="sign", photos=False)
    with pytest.raises(InputError, match="would replace an input"):
        audit(driven, old, "audit.shp")


@pytest.mark.parametrize("side", "LR")
def test_a_row_on_a_bend_stays_at_its_milepost(office, side):
    bend = tuple(200 * np.exp(1j * np.linspace(0, 2, 41)))
    office.drive(Trip(bend, ()))
    roads = office.file({"A": (bend, {"route": "1", "beg_mp": 0, "end_mp": 0.4})})
    (old := office.folder / "old.csv").write_text(f"Route,MP,Side,Type\n1,0.204,{side},Stop")
    audit(office, old, roads=roads)
    assert county.properties(office.folder / "audit.geojson")[0]["milepost"] == 0.204
