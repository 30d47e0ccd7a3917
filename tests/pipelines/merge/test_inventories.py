"""The diff command, against people's own records."""

import csv
import gzip
import json

import osmium
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyproj import Transformer
from reviewing import NASTY
from streets import LIMIT_30, LIMIT_50, STOP, YIELD, Sign, Street, daily

from roadcap.app import api
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.sources.tables.inventory import Layout, read_inventory

STREET = Street(
    signs=(
        Sign(60, STOP),
        Sign(120, LIMIT_30),
        Sign(180, "unknown"),
        Sign(300, YIELD, height_m=2.8),
        Sign(300, LIMIT_50),
        Sign(420, STOP),
    )
)
ROWS = [  # an id, a German code, where it is said to be, and what becomes of it
    ("007", "206", Sign(63, ""), "confirmed"),
    ("A-2", "274-50", Sign(118, ""), "changed"),
    ("A-3", "205", Sign(184, ""), "confirmed"),
    ("A-4", "206", Sign(240, ""), "missing"),
    ("A-5", "274-50", Sign(301, ""), "confirmed"),
    ("A-6", "Zeichen 205", Sign(301, ""), "confirmed"),
    ("A-7", "206", Sign(240, "", left_m=80), "not driven"),
]


def lon_lat(sign):
    return STREET.lon_lat(STREET.spot(sign)).tolist()


@pytest.fixture
def driven(surveyed):
    return surveyed(*daily(STREET, range(3)))


@pytest.mark.slow
def test_every_row_comes_back_with_its_columns_and_the_new_can_go_alone(roadcap, driven, tmp_path):
    to_utm, path = Transformer.from_crs(4326, 25832, always_xy=True), tmp_path / "signs.csv"
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.writer(file, delimiter=";")
        writer.writerow(["id", "Straße", "VZ", "Ost", "Nord"])
        for key, code, sign, _ in ROWS:
            place = (f"{m:.2f}".replace(".", ",") for m in to_utm.transform(*lon_lat(sign)))
            writer.writerow([key, NASTY, code, *place])
        writer.writerow(["A-8", "", "206", "", ""])
    named = [f"--column={pair}" for pair in ("x=Ost", "y=Nord", "type=VZ")]
    command = "diff", path, driven, *named, "--crs", "EPSG:25832", "--region", "DE", "-o"
    said = roadcap(*command, out := tmp_path / "result.csv")
    rows = list(csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines()))
    assert {row["id"]: row["change"] for row in rows} == {
        **{key: change for key, *_, change in ROWS},
        "A-8": "not driven",
        "": "added",
    }
    assert list(rows[0])[:5] == ["id", "Straße", "VZ", "Ost", "Nord"]
    assert {row["Straße"] for row in rows} == {"", f"'{NASTY}"}
    assert "row 8" in said["warnings"][0]

    roadcap(*command, out := tmp_path / "new.geojson", "--change", "added")
    (new,) = json.loads(out.read_text(encoding="utf-8"))["features"]
    assert abs(STREET.metres(new["geometry"]["coordinates"]) - STREET.place(420, -5.5)) < 3
    tight = roadcap(*command, tmp_path / "tight.gpkg", "--tolerance", 0.1)["changes"]
    assert tight["missing"] > said["changes"]["missing"]


def test_geojson_keeps_its_ids_and_types_of_value(roadcap, driven, tmp_path):
    features = [
        {
            "type": "Feature",
            "id": number,
            "properties": {"code": code, "posts": [1, 2.5], "change": "theirs"},
            "geometry": {"type": "Point", "coordinates": lon_lat(sign)},
        }
        for number, (_, code, sign, _) in enumerate(ROWS)
    ]
    path, out = tmp_path / "signs.geojson", tmp_path / "result.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    roadcap("diff", path, driven, "-o", out, "--region", "DE")
    rows = [one["properties"] for one in json.loads(out.read_text())["features"]]
    own = sorted(
        (r["id"], r["posts"], r["change"], r["roadcap_change"]) for r in rows if "posts" in r
    )
    assert own == [(number, [1, 2.5], "theirs", row[3]) for number, row in enumerate(ROWS)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["town.osm", "town.osm.gz", "town.osm.pbf"])
def test_an_extract_of_openstreetmap(roadcap, driven, tmp_path, name):
    nodes = [
        (Sign(68, "", -1), {"highway": "stop"}),
        (Sign(120, ""), {"traffic_sign": "maxspeed", "maxspeed": "50"}),
        (Sign(240, ""), {"traffic_sign": "DE:206"}),
        (Sign(300, ""), {"traffic_sign": "DE:205;DE:274-50"}),
        (Sign(350, ""), {"highway": "street_lamp"}),
    ]
    with osmium.SimpleWriter(str(path := tmp_path / name)) as writer:
        for key, (sign, tags) in enumerate(nodes, start=1):
            writer.add_node(osmium.osm.mutable.Node(id=key, location=lon_lat(sign), tags=tags))
    roadcap("diff", path, driven, "-o", out := tmp_path / "result.geojson")
    rows = [one["properties"] for one in json.loads(out.read_text())["features"]]
    assert sorted((row.get("osm_id", ""), row["change"]) for row in rows) == [
        *[("", "added")] * 2,
        *zip("1234", ["confirmed", "changed", "missing", "confirmed"], strict=True),
    ]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.csv", b"id,code\n1,206\n", "--column x="),
        ("a.csv", b"x,y\n686000,5330000\n", "--crs"),
        ("a.geojson", b'{"features": [1]}', "isn't GeoJSON"),
        ("a.geojson", b"[" * 100_000, "isn't GeoJSON"),
        ("a.osm", b'<!DOCTYPE osm [<!ENTITY a "b">]><osm/>', "isn't OpenStreetMap"),
        ("a.osm", b"<osm>" + b"<a>" * 999, "isn't OpenStreetMap"),
        ("a.osm.gz", gzip.compress(b"<osm></osm>")[:-9], "isn't sound"),
        ("a.osm.pbf", b"no extract" * 9, "can't be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name, content, said):
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(api.InputError, match=f"{name}.*{said}"):
        read_inventory(path, Layout())


VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("name"), inner),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=30)
@given(VALUES, VALUES, st.sampled_from(["code", "facing", "speed", "kind", "sigma"]), VALUES)
def test_any_geojson_is_read_whole_or_refused(tmp_path_factory, crs, place, role, value):
    features = [
        {"properties": {role: value}, "geometry": {"type": "Point", "coordinates": own}}
        for own in ([11.5, 48.1], place)
    ]
    path = tmp_path_factory.getbasetemp() / "any.geojson"
    path.write_text(json.dumps({"features": features, "crs": {"properties": crs} if crs else None}))
    try:
        assert len(read_inventory(path, Layout()).records) == len(features)
    except api.InputError as error:
        assert path.name in str(error)


@pytest.mark.parametrize(
    ("region", "code", "labels"),
    [
        ("US", "W1-2", {"warning--curve-left", "warning--curve-right"}),
        ("US", "w01-02 (L)", {"warning--curve-left"}),
        ("US", "R6-1", {"regulatory--one-way-left", "regulatory--one-way-right"}),
        ("US", "R6-1 Right", {"regulatory--one-way-right"}),
        ("US", "R1 1", {STOP}),
        ("US", "DE:265[3.8]", {"regulatory--height-limit"}),
        ("DE", "274 (50)", {LIMIT_50}),
        ("BR", "A-2a", {"warning--curve-left"}),
    ],
)
def test_codes_are_read_as_people_write_them(tmp_path, region, code, labels):
    (path := tmp_path / "signs.csv").write_text(f"lat,lon,code\n47,7,{code}\n")
    assert read_inventory(path, Layout(region=region)).records[0].labels == labels


def test_an_unknown_sign_or_type_verifies_nothing(driven, tmp_path):
    rows = [(STREET.signs[at], code) for at, code in ((0, "206"), (1, "XY-9"), (2, "206"))]
    text = "".join("{},{},{}\n".format(*lon_lat(sign), code) for sign, code in rows)
    (path := tmp_path / "signs.csv").write_text("lon,lat,code\n" + text)
    done = api.diff(path, driven, out := tmp_path / "audit.csv")
    doubts = [row["doubt"] for row in csv.DictReader(out.open(encoding="utf-8-sig")) if row["code"]]
    assert [doubt[:10] for doubt in doubts] == ["", "unverified", "unverified"]
    assert (done["changes"]["confirmed"], done["doubted"]) == (1, 2)


def test_an_extract_with_roads_and_no_signs_has_them_all_added(driven, tmp_path):
    way = '<way id="1"><nd ref="1"/><tag k="highway" v="residential"/></way>'
    (path := tmp_path / "a.osm").write_text(f'<osm><node id="1" lat="47" lon="7"/>{way}</osm>')
    assert api.diff(path, driven, tmp_path / "new.csv")["changes"] == {"added": len(STREET.signs)}


def test_too_many_rows_are_refused_before_any_is_read(tmp_path):
    (path := tmp_path / "a.csv").write_text("no header\n" + "1\n" * 1_000_100)
    with pytest.raises(InputError, match="over 1,000,000 rows"):
        read_inventory(path, Layout())
