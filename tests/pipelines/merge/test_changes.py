"""The diff command, between two sets of drives."""

import json
import shutil

import pytest
from reviewing import add, decide, execute, held
from streets import LIMIT_30, LIMIT_50, LINES, STOP, YIELD, Line, Pass, Sign, Street, daily, found

from roadcap.app import api

STREET = Street()
FIRST, GONE, KEPT, MOVED, *REST = STREET.signs
REBUILT = STREET.but(
    signs=(
        FIRST._replace(label=LIMIT_50),
        KEPT,
        MOVED._replace(along_m=237),
        *REST,
        Sign(85, YIELD),
    ),
    lines=(*LINES[:2], Line(0, "dashed", 0, 300), Line(0, "solid", 300), *LINES[3:]),
)


def test_each_kind_of_change_is_listed_once_with_its_pictures(roadcap, surveyed, tmp_path):
    old, new = surveyed(*daily(STREET, range(4))), surveyed(*daily(REBUILT, range(10, 14)))
    contents = old.read_bytes(), new.read_bytes()
    said = roadcap("diff", old, new, "-o", own := tmp_path / "changes.gpkg")
    assert said["changes"] == {"added": 1, "removed": 1, "changed": 3} and not said["warnings"]
    renamed, added, removed, moved = sorted(found(own), key=lambda one: one["at"])
    assert (renamed["change"], renamed["label"]) == ("changed", LIMIT_50) and "30" in renamed["was"]
    assert (added["change"], removed["change"], removed["label"]) == ("added", "removed", STOP)
    assert float(moved["was"].split()[-4]) == pytest.approx(12, abs=1)
    (line,) = found(own, "lane_line")
    assert line["style"] == "solid" and "dashed" in line["was"].lower()
    assert line["length_m"] == pytest.approx(190, abs=10)
    assert all(one.properties["confidence"] > 0.9 for one in api.read(own, change="changed"))
    assert (old.read_bytes(), new.read_bytes()) == contents

    roadcap("export", own, out := tmp_path / "changed.geojson", "--change", "changed", "--photos")
    rows = [one["properties"] for one in json.loads(out.read_text())["features"]]
    (row,) = (one for one in rows if one["id"] == renamed["id"])
    assert len({(tmp_path / row[name]).read_bytes() for name in ("photo", "photo_before")}) == 2
    assert len(rows) == 3


@pytest.mark.parametrize("seed", range(4))
def test_drift_alone_is_no_change(surveyed, changes, seed):
    old, new = (surveyed(Pass(STREET, day, 4, seed=seed)) for day in (0, 1))
    assert changes(old, new) == []


@pytest.mark.parametrize(
    ("how", "count"),
    [({}, 1), ({"blind_m": (80, 140)}, 0), ({"span_m": (150, 490)}, 0), ({"back": True}, 0)],
    ids=["driven", "blind there", "not driven", "the other way"],
)
def test_a_sign_is_removed_only_where_a_pass_could_have_seen_it(surveyed, changes, how, count):
    now = STREET.but(signs=(FIRST, KEPT, MOVED, *REST))
    own = changes(surveyed(*daily(STREET, range(2))), surveyed(Pass(now, 5, **how)))
    assert [(one["change"], one["label"]) for one in own] == [("removed", GONE.label)] * count


def test_an_unknown_sign_is_no_change_and_more_passes_are_surer(surveyed, changes):
    old = surveyed(*daily(STREET, range(4)))
    now = STREET.but(signs=(FIRST._replace(label="unknown"), KEPT, MOVED, *REST))
    (once,), (often,) = (changes(old, surveyed(*daily(now, range(9, end)))) for end in (10, 14))
    assert once["label"] == GONE.label and once["confidence"] < often["confidence"] < 1


def test_a_map_is_held_against_its_earlier_copy(surveyed, merged, changes, tmp_path):
    earlier = shutil.copy(merged(surveyed(*daily(STREET, range(2)))), tmp_path / "earlier.gpkg")
    own = changes(earlier, merged(surveyed(*daily(REBUILT, range(5, 7)))))
    assert len(own) == 5
    assert {one["element"] for one in own if one["change"] != "added"} <= held(earlier).keys()


def test_a_change_part_way_through_the_new_passes_counts(surveyed, changes):
    now = STREET.but(
        signs=(FIRST._replace(label=LIMIT_50), KEPT, MOVED, *REST), lines=LINES[:2] + LINES[3:]
    )
    steady = surveyed(*daily(STREET, range(2)))
    mixed = surveyed(*daily(STREET, range(3, 5)), *daily(now, range(5, 8)))
    own = sorted((one["kind"], one["change"]) for one in changes(steady, mixed))
    assert own == [("lane_line", "removed"), ("sign", "changed"), ("sign", "removed")]
    back = changes(mixed, surveyed(*daily(STREET, range(9, 11))))
    assert sorted(one["kind"] for one in back if one["change"] == "added") == ["lane_line", "sign"]


@pytest.mark.parametrize("on_the_map", [True, False])
def test_a_line_is_compared_as_a_person_corrected_it(surveyed, merged, changes, on_the_map):
    old = surveyed(*daily(STREET, range(2)))
    old = merged(old) if on_the_map else old
    (line, *_) = (one for one in found(old, "lane_line") if one["style"] == "dashed")
    decide(old, line["id"], style="solid")
    now = STREET.but(lines=(*LINES[:2], Line(0, "solid"), *LINES[3:]))
    assert changes(old, surveyed(*daily(now, range(5, 7)))) == []


def test_a_sign_that_a_person_added_to_the_new_drives_is_not_removed(surveyed, changes):
    now = STREET.but(signs=(FIRST, KEPT, MOVED, *REST))
    old, new = surveyed(*daily(STREET, range(2), sigma_m=1)), surveyed(Pass(now, 5, 1))
    for survey, sign in ((old, Sign(20, YIELD)), (new, GONE)):
        add(survey, lon_lat=[STREET.lon_lat(STREET.spot(sign)).tolist()], label=sign.label)
    assert changes(old, new) == []


def test_a_change_that_one_side_doubts_is_doubted(surveyed, changes, tmp_path):
    old, new = surveyed(*daily(STREET, range(2))), surveyed(*daily(REBUILT, range(5, 7)))
    for layer in ("signs", "lines"):
        execute(new, f"UPDATE {layer} SET doubt = 'faint', review = 'doubted'")
    assert {one["change"] for one in changes(old, new)} == {"removed"}
    assert len(held(tmp_path / "changes.gpkg", review="doubted", kind="lane_line")) == 1


@pytest.mark.slow
def test_a_confirmed_change_stays_so_when_the_list_is_made_again(roadcap, surveyed, tmp_path):
    old, new = surveyed(*daily(STREET, range(2))), surveyed(*daily(REBUILT, range(5, 7)))
    roadcap("diff", old, new, "-o", own := tmp_path / "changes.gpkg")
    decide(own, found(own, change="removed")[0]["id"], review="accepted")
    roadcap("diff", old, new, "-o", own)
    assert [one["change"] for one in found(own, review="accepted")] == ["removed"]


@pytest.mark.slow
def test_likely_mistakes_are_pointed_out(roadcap, surveyed, tmp_path):
    old, new = (surveyed(Pass(STREET.but(signs=(Sign(90, LIMIT_30),)), day)) for day in (0, 1))
    out, other = tmp_path / "changes.csv", surveyed(Pass(STREET.but(start=9000), 2))
    assert "Give OLD first" in roadcap("diff", new, old, "-o", out)["warnings"][0]
    assert "share no road" in roadcap("diff", old, other, "-o", out)["warnings"][0]
    assert "replace an input" in roadcap.refusal("diff", old, new, "-o", new)
    assert "is a survey of drives" in roadcap.refusal("diff", old, new, "-o", other)
