"""What was read on signs, in each format."""

import csv
import json
import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import pytest
import shapefile
import streets
from reviewing import NASTY, execute

from roadcap.app import api

READ = {
    "regulatory--weight-limit": {"text": "10 TONS", "value": 10, "unit": "tons"},
    "regulatory--weight-limit-per-axle": {"value": 5.5, "unit": "t"},
    "regulatory--height-limit": {"value": 12.5, "unit": "ft"},
    "regulatory--width-limit": {"value": 2.25, "unit": "m"},
    "regulatory--length-limit": {"text": "1?"},
    "regulatory--speed-limit-zone": {"value": 20},
    "regulatory--one-way-left": {"design": "upright"},
    "information--built-up-area": {"text": "München"},
    "unknown": {"category": "complementary", "plate_of": "lost"},
    "complementary--texts": {"text": NASTY},
    streets.LIMIT_30: {"value": None},
}


@pytest.fixture
def survey(tmp_path):
    signs = tuple(streets.Sign(40 + 30 * at, label) for at, label in enumerate(READ))
    path = streets.write(tmp_path / "survey.gpkg", [streets.Pass(streets.Street(signs, ()), 0)])
    for label, read in READ.items():
        for name, value in read.items():
            literal = "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"
            execute(path, f"UPDATE signs SET {name} = {literal} WHERE label = '{label}'")
    above = "(SELECT id FROM signs WHERE label = 'regulatory--weight-limit')"
    execute(path, f"UPDATE signs SET plate_of = {above} WHERE label = 'complementary--texts'")
    return path


def exported(survey, suffix, **how):
    api.export(survey, out := survey.with_name(f"out{suffix}"), kind="sign", **how)
    return out


def rows_in(path):
    if path.suffix == ".csv":
        return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    if path.suffix == ".shp":
        with shapefile.Reader(path) as points:
            return [record.as_dict() for record in points.records()]
    if path.suffix == ".gpkg":
        with closing(sqlite3.connect(path)) as db:
            db.row_factory = sqlite3.Row
            return list(map(dict, db.execute("SELECT * FROM signs")))
    if path.suffix == ".geojson":
        features = json.loads(path.read_text(encoding="utf-8"))["features"]
        return [one["properties"] for one in features]
    root = ElementTree.parse(path)
    if path.suffix == ".gpx":
        descriptions = (node.text.split("; ") for node in root.findall(".//{*}desc"))
        return [dict(part.split(": ", 1) for part in parts) for parts in descriptions]
    every = root.findall(".//{*}ExtendedData")
    return [{data.get("name"): data[0].text for data in node} for node in every]


@pytest.mark.parametrize("suffix", [".csv", ".shp", ".gpkg", ".geojson", ".gpx", ".kml"])
def test_each_format_has_what_was_read(survey, suffix):
    rows = {row["label"]: row for row in rows_in(exported(survey, suffix, region="US"))}
    weight, plate = rows["regulatory--weight-limit"], rows["complementary--texts"]
    assert (float(weight["value"]), weight["unit"]) == (10, "tons")
    assert (plate["text"], plate["plate_of"]) == ("'" * (suffix == ".csv") + NASTY, weight["id"])
    one_way, unknown = rows["regulatory--one-way-left"], rows["unknown"]
    assert (one_way["design"], one_way["code"]) == ("upright", "R6-2L")
    assert unknown["category"] == "complementary" and not unknown.get("plate_of")
    assert float(rows[streets.LIMIT_30]["value"]) == 30


def test_a_users_code_for_a_label_holds_for_its_designs(survey, tmp_path):
    (codes := tmp_path / "codes.csv").write_text("label,US\nregulatory--one-way-left,X-1\n")
    (sign,) = api.read(survey, label="*one-way*", region="US", codes=codes)
    assert sign.properties["code"] == "X-1"


def test_osm_gets_limits_in_its_own_units_and_is_read_back(survey):
    root = ElementTree.parse(out := exported(survey, ".osm", region="US")).getroot()
    tags = [(tag.get("k"), tag.get("v")) for tag in root.findall(".//tag")]
    assert {(k, v) for k, v in tags if k.startswith(("max", "name", "inscription"))} == {
        ("maxweight", "10 st"),
        ("maxaxleload", "5.5"),
        ("maxheight", "12'6\""),
        ("maxwidth", "2.25"),
        ("maxspeed", "20 mph"),
        ("maxspeed", "30 mph"),
        ("name", "München"),
        ("inscription", NASTY),
    }
    execute(survey, "UPDATE signs SET value = 15 WHERE unit = 'tons'")
    said = api.diff(out, survey, survey.with_name("audit.csv"))
    assert said["changes"] == {"changed": 1, "confirmed": len(READ) - 2}
    assert said["doubted"] == 1  # The unknown sign verifies nothing.


def test_the_report_shows_legends_and_counts_by_type(survey):
    counts, _, inventory = exported(survey, ".html").read_text("utf-8").rpartition("<h2>Inventory")
    assert "<td>Text plate</td>" in counts and "<td>Weight limit</td>" in counts
    assert "10 TONS" in inventory and "onerror=alert(1)&gt;" in inventory
    assert '<a href="#n1">Plate of no. 1</a>' in inventory and "<script" not in counts + inventory
