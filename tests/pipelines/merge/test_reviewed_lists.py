"""What reviewers did in a list of changes is still there after the next `diff`."""

import json

import pytest
import streets
from reviewing import add, decide, held, undo

from roadcap.app import api

STREET = streets.Street()


@pytest.fixture
def audited(tmp_path):
    """Returns a function from an inventory's rows to the audit's, by their first cell."""
    survey = streets.write(tmp_path / "new.gpkg", streets.daily(STREET, range(2)))

    def audit(*rows, titles="asset,lon,lat,type,post"):
        (old := tmp_path / "old.csv").write_text("\n".join([titles, *rows]))
        api.diff(old, survey, audit.path)
        listed = (one for one in held(audit.path).values() if "record" in one)
        return {json.loads(one["record"])["asset"]: one for one in listed}

    audit.path, audit.survey = tmp_path / "audit.gpkg", survey
    return audit


def row(name, along_m, left_m=-6, kind="W8-2", post="wood"):
    lon, lat = STREET.lon_lat(STREET.place(along_m, left_m))
    return f"{name},{lon:.7f},{lat:.7f},{kind},{post}"


def decisions(rows):
    return {name: (one["review"], one.get("note")) for name, one in rows.items()}


def test_an_edited_cell_keeps_its_rows_decision_and_gives_it_to_no_other(audited):
    rows = audited(row("A", 155), row("B", 155, post="steel"), row("C", 255), row("D", 305))
    for name, state in {"A": "accepted", "B": "rejected", "C": "accepted", "D": "accepted"}.items():
        decide(audited.path, rows[name]["id"], review=state, note=name)
    edited = row("A", 157, post="pipe"), row("B2", 155, post="steel"), row("C", 255, 900)
    wanted = {"A": ("accepted", "A"), "B2": ("rejected", "B"), "C": ("unreviewed", "C")}
    wanted["E"] = ("unreviewed", None)
    assert decisions(audited(*edited, row("E", 205))) == wanted
    wider = (f"{one},2020" for one in (*edited, row("E", 205)))
    assert decisions(audited(*wider, titles="asset,lon,lat,type,post,year")) == wanted


def test_a_sign_that_was_added_in_either_file_is_confirmed_undone_and_kept(audited):
    add(audited.survey, label="warning--dip", note="new", lon_lat=[STREET.lon_lat(100 + 9j)])
    audited(row("A", 155))
    (theirs,) = held(audited.path, label="warning--dip", change="added")
    decide(audited.path, theirs, review="accepted")
    assert held(audited.path)[theirs]["note"] == "new"
    undo(audited.path)
    own = add(audited.path, label="warning--deer", lon_lat=[STREET.lon_lat(300 + 9j)])
    decide(audited.path, own, note="mine")
    before = held(audited.path)
    audited(row("A", 155))
    assert held(audited.path) == before
    assert (before[theirs]["review"], before[own]["change"]) == ("unreviewed", "added")
    assert [undo(audited.path), undo(audited.path), own in held(audited.path)] == [
        [own],
        [own],
        False,
    ]


def test_a_missing_row_keeps_its_name(audited):
    rows = audited(row("A", 155, kind="R2-1"), row("B", 255, kind="old board"))
    assert [one["name"] for one in rows.values()] == ["Speed limit (R2-1)", "Old board"]


def test_another_sign_in_a_rows_place_gets_none_of_its_decisions(audited):
    decide(audited.path, audited(row("A", 155))["A"]["id"], review="accepted", note="A")
    assert decisions(audited(row("B", 155, kind="R1-2"))) == {"B": ("unreviewed", None)}


def test_a_note_that_an_old_list_had_from_its_survey_is_no_decision(stored):
    path = stored(1) / "changes.gpkg"
    assert len(undo(path)) == 1
    assert [one["note"] for one in held(path).values() if "note" in one] == ["bent"]
    assert (held(path, review="accepted"), undo(path)) == ({}, [])
