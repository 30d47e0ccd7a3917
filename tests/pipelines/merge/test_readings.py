"""What was read on signs: merged, compared between drives, and held against records."""

import csv
import json

import pytest
from reviewing import as_if_mapped, decide, execute, undo
from streets import LIMIT_30, LIMIT_50, STOP, Pass, Sign, Street, found

from roadcap.app import api

WEIGHT = "regulatory--weight-limit"
HEIGHT = "regulatory--height-limit"
NAME = "information--street-name-one-line"
PLATE = "complementary--texts"
ONE_WAY = "regulatory--one-way-left"
CROSSING = "warning--railroad-crossing"


@pytest.fixture
def seen(surveyed):
    """Makes one pass's survey, from pairs of a sign and what was read on it."""

    def survey(day, *signs):
        marked = tuple(sign._replace(label=f"n{at}") for at, (sign, _) in enumerate(signs))
        path = surveyed(Pass(Street(marked, lines=(), length_m=200), day, sigma_m=0.5))
        ids = dict(execute(path, "SELECT label, id FROM signs"))
        for at, (sign, read) in enumerate(signs):
            cells = {"label": sign.label, **read}
            if "plate_of" in read:
                cells["plate_of"] = ids.get(f"n{read['plate_of']}", "lost")
            columns = ", ".join(f"{name} = {value!r}" for name, value in cells.items())
            as_if_mapped(path, f"UPDATE signs SET {columns} WHERE id = '{ids[f'n{at}']}'")
        return path

    return survey


def weight(tonnes):
    read = {"text": f"{tonnes} t", "value": tonnes, "unit": "t"}
    return Sign(100, WEIGHT), read if tonnes else {}


def street(text, along_m=100):
    return Sign(along_m, NAME), {"text": text}


def days(seen, signs, first=0):
    return [seen(day, sign) for day, sign in enumerate(signs, start=first)]


@pytest.mark.parametrize(
    ("values", "name", "text"),
    [
        ([35, 3.5, None, 3.5], "Weight limit 3.5 t", "3.5 t"),
        ([3.5, 7.5], "Weight limit", None),
        ([3.5] * 4 + [7.5] * 3, "Weight limit 7.5 t", "7.5 t"),
    ],
    ids=["outvoted", "disputed", "replaced"],
)
def test_a_value_is_voted_on_and_its_text_follows(seen, merged, values, name, text):
    (sign,) = found(merged(*days(seen, map(weight, values))))
    assert (sign["name"], sign.get("text")) == (name, text)


@pytest.mark.parametrize(
    ("texts", "text"),
    [(["Ma1n St", "Main St", "Main 5t"], "Main St"), (["Main St", "Oak Ave"], None)],
)
def test_a_text_is_what_the_passes_agree_on(seen, merged, texts, text):
    (sign,) = found(merged(*days(seen, map(street, texts))))
    assert sign.get("text") == text


def test_only_passes_with_the_winning_label_vote(seen, merged):
    other = Sign(100, LIMIT_30), {"text": "30", "value": 30, "unit": "km/h", "design": "led"}
    (sign,) = found(merged(*days(seen, [other, *[weight(None)] * 3])))
    assert sign["label"] == WEIGHT and not sign.keys() & {"text", "value", "unit", "design"}


def test_designs_and_categories_are_voted_on(seen, merged):
    said = [("upright", "information"), ("wide", "warning"), ("upright", "warning")]
    surveys = [
        seen(day, (Sign(60, ONE_WAY), {"design": a}), (Sign(140, "unknown"), {"category": b}))
        for day, (a, b) in enumerate(said)
    ]
    assert {(one["name"], one.get("code")) for one in found(merged(*surveys), region="US")} == {
        ("One way left", "R6-2L"),
        ("Unknown warning sign", None),
    }


def test_a_persons_label_wins_and_takes_its_value_from_the_text(seen, merged):
    misnamed = Sign(100, LIMIT_30), {"text": "3.5 t", "value": 30, "unit": "km/h"}
    first, second = days(seen, [misnamed] * 2)
    decide(second, found(second)[0]["id"], label=WEIGHT)
    assert [one["name"] for one in found(merged(first, second))] == ["Weight limit 3.5 t"]


def test_a_plate_is_tied_to_the_merged_sign_or_to_none(seen, merged):
    sign, plate = (Sign(100, STOP, height_m=2.8), {}), Sign(100, PLATE, height_m=2)
    lost = Sign(160, PLATE), {"plate_of": 9, "text": "lost"}
    out = merged(seen(0, sign), seen(1, sign, (plate, {"plate_of": 0, "text": "tied"}), lost))

    def ties():
        return dict(execute(out, "SELECT text, plate_of FROM signs WHERE text NOT NULL"))

    wanted = {"tied": found(out, label=STOP)[0]["id"], "lost": None}
    assert ties() == wanted
    decide(out, next(one["id"] for one in found(out) if "plate_of" in one), label=LIMIT_30)
    assert ties() == {"tied": None, "lost": None}
    undo(out)
    assert ties() == wanted


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (weight(3.5), weight(None)),
        (weight(3.5), weight(35)),
        (street("Main St"), street("Oak Ave")),
        (
            (Sign(100, HEIGHT), {"value": 4, "unit": "m"}),
            (Sign(100, HEIGHT), {"value": 13, "unit": "ft"}),
        ),
    ],
    ids=["unread", "a lost point", "only text", "another unit"],
)
def test_another_reading_is_no_change(seen, tmp_path, before, after):
    said = api.diff(seen(0, before), seen(1, after), tmp_path / "changes.gpkg")
    assert (said["changes"], said["doubted"]) == ({}, 0)


def test_a_new_value_is_a_change_that_is_as_sure_as_its_votes(seen, merged, changes, tmp_path):
    old = merged(*days(seen, [weight(3.5)] * 3), name="old")
    (once,) = changes(old, seen(9, weight(7.5)))
    (often,) = changes(old, merged(*days(seen, [weight(7.5)] * 3, 10), name="new"))
    assert (once["was"], once["name"]) == ("Weight limit 3.5 t", "Weight limit 7.5 t")
    assert once["change"] == "changed" and once["confidence"] < 0.9 < often["confidence"]
    unsteady = merged(*days(seen, map(weight, [7.5, 12, 7.5]), 20), name="unsteady")
    said = api.diff(seen(30, weight(3.5)), unsteady, tmp_path / "doubted.gpkg")
    assert (said["changes"], said["doubted"]) == ({}, 1)


@pytest.fixture
def audited(tmp_path):
    """Returns the result's rows, from rows that begin with their place along the street."""

    def audit(survey, titles, *rows, **how):
        road = Street()
        with (path := tmp_path / "signs.csv").open("w", newline="") as file:
            placed = ((*road.lon_lat(road.place(m, -5.5)), *cells) for m, *cells in rows)
            csv.writer(file).writerows([("lon", "lat", *titles.split()), *placed])
        audit.warnings = api.diff(path, survey, out := tmp_path / "out.geojson", **how)["warnings"]
        return [one["properties"] for one in json.loads(out.read_text())["features"]]

    return audit


def test_legends_tell_two_street_names_apart(seen, audited):
    survey = seen(0, street("5TH AVE", 100), street("6TH AVE", 104))
    rows = audited(survey, "code text", (100, "D3-1", "6th Ave"), (104, "D3-1", "5th Ave."))
    assert [(row["text"], row["roadcap_text"], row["change"]) for row in rows] == [
        ("6th Ave", "6TH AVE", "confirmed"),
        ("5th Ave.", "5TH AVE", "confirmed"),
    ]


@pytest.mark.parametrize(
    ("code", "value", "was"),
    [
        ("262", "3,5", "Weight limit 3.5"),
        ("262-3.5", "", "Weight limit 3.5"),
        ("Weight limit", "3.5 t", "Weight limit 3.5 t"),
        ("262", "7.5 t", None),
        ("262", "16000 lbs", None),
        ("262", "250", None),
        ("262", "", None),
    ],
)
def test_another_value_than_the_records_is_a_change(seen, audited, code, value, was):
    (row,) = audited(seen(0, weight(7.5)), "code value", (100, code, value))
    assert (row["change"], row.get("was")) == ("changed" if was else "confirmed", was)
    assert (row["value"], row["roadcap_value"]) == (value, 7.5)


def test_a_value_gives_a_speed_unless_the_column_holds_prices(seen, audited):
    survey = seen(0, (Sign(60, STOP), {}), (Sign(140, LIMIT_50), {}))
    for price, change in (("", "changed"), ("45", "confirmed")):
        rows = audited(survey, "code value", (60, "R1-1", price), (140, "R2-1", "45"))
        assert [row["change"] for row in rows] == ["confirmed", change]


def test_the_codes_of_designs_stand_for_their_labels(seen, audited):
    codes = {"R7-1": "regulatory--no-parking-or-no-stopping", "R15-1": CROSSING, "D3-1": NAME}
    survey = seen(0, *((Sign(60 + 30 * n, label), {}) for n, label in enumerate(codes.values())))
    records = [(60 + 30 * n, code) for n, code in enumerate([*codes, "R6-2L"])]
    *there, gone = audited(survey, "code", *records, region="US")
    assert [row["change"] for row in there] == ["confirmed"] * 3 and not audited.warnings
    assert (gone["label"], gone["roadcap_code"]) == (ONE_WAY, "R6-2L")


@pytest.mark.parametrize(
    ("codes", "region", "change", "warning"),
    [
        (["R6-4", "W13-1P", "R7-1"], None, "confirmed", "doesn't know"),
        (["AU:R6-4", "R7-1"], None, "changed", None),
        (["R6-4", "R1-1"], None, "changed", "those of AU"),
        (["R6-4", "R1-1"], "AU", "changed", None),
        (["-", "R1-1"], "US", "confirmed", "doesn't know"),
    ],
)
def test_another_countrys_code_counts_only_in_a_file_of_that_country(
    seen, audited, codes, region, change, warning
):
    records = [(100 + 500 * n, code) for n, code in enumerate(codes)]
    first, *_ = audited(seen(0, (Sign(100, STOP), {})), "code", *records, region=region)
    assert first["change"] == change
    assert [warning in text for text in audited.warnings] == [True] * bool(warning)


def test_a_us_code_is_not_confirmed_by_its_australian_namesake(seen, audited):
    survey = seen(0, (Sign(100, "information--pedestrians-crossing"), {}))
    for region, change in ((None, "changed"), ("AU", "confirmed")):
        assert audited(survey, "code", (100, "R3-1"), region=region)[0]["change"] == change


def test_a_users_codes_count_with_no_region(seen, audited, tmp_path):
    (codes := tmp_path / "codes.csv").write_text(f"label,NL\n{STOP},B7\nleft/right,X9\n")
    survey = seen(0, (Sign(60, STOP), {}), (Sign(140, "left/right"), {}))
    rows = audited(survey, "code", (60, "B7"), (140, "X9"), codes=codes)
    assert [row["change"] for row in rows] == ["confirmed"] * 2
    assert not any("doesn't know" in text for text in audited.warnings)
