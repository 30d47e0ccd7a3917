"""The merge command: adding to a map, decisions, control points, and what it refuses."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from reviewing import add, decide, held, undo
from streets import STOP, Pass, Sign, Street, daily, found

from roadcap.app import api
from roadcap.pipelines.merge import merging, solving
from roadcap.pipelines.simulator.drive import write_gpx
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.types import LAYERS

STREET = Street()
FAR = STREET.but(start=5000)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return [line for line in db.iterdump() if "gpkg_contents" not in line]


@pytest.mark.slow
def test_the_command_makes_a_survey_like_any_other(roadcap, mapped, surveyed, tmp_path):
    surveyed(*daily(STREET, range(3)))
    shutil.copy(mapped[0], tmp_path / "filmed.gpkg")
    roadcap("export", mapped[0], tmp_path / "an export.gpkg")
    said = roadcap("merge", tmp_path, "-o", own := tmp_path / "map.gpkg")
    assert (said["passes_added"], said["elements"]["sign"]) == (4, len(STREET.signs) + 3)
    assert all(one.photo() for one in api.read(own, kind="sign"))
    for suffix in (".csv", ".gpkg", ".shp", ".kml", ".gpx", ".osm", ".html"):
        assert roadcap("export", own, tmp_path / f"out/map{suffix}")["elements"] > 10
    assert "first_seen" in (tmp_path / "out/map.csv").read_text()
    assert "is a merged map" in roadcap.refusal("remap", own)
    assert "is a survey of drives" in roadcap.refusal("merge", own, "-o", tmp_path / "filmed.gpkg")


def test_merging_again_changes_nothing_even_by_way_of_a_copy_or_a_map(surveyed, merged, tmp_path):
    survey = surveyed(*daily(STREET, range(3)))
    content, before = survey.read_bytes(), dump(own := merged(survey))
    merged(survey, shutil.copy(survey, tmp_path / "copy.gpkg"), merged(survey, name="other"))
    assert (merged.last.passes_added, merged.last.tiles) == (0, 0)
    assert dump(own) == before and survey.read_bytes() == content


def test_a_days_drives_redo_only_their_tiles_and_ids_stay(surveyed, merged):
    before = held(own := merged(surveyed(*daily(STREET, range(3)), *daily(FAR, range(3)))))
    all_tiles = merged.last.tiles
    after = held(merged(surveyed(Pass(STREET, 5))))
    assert merged.last.tiles < all_tiles and before.keys() <= after.keys()
    assert sorted(sign["passes"] for sign in found(own)) == [3] * 8 + [4] * 8


@pytest.mark.slow
def test_a_survey_that_was_mapped_again_replaces_its_pass(roadcap, survey, merged, tmp_path):
    before, stale = held(merged(survey), kind="sign"), shutil.copy(survey, tmp_path / "old.gpkg")
    roadcap("remap", survey, "--set", "gps.sigma_m=9")
    after = held(merged(survey), kind="sign")
    assert merged.last.passes_replaced == 1 and after.keys() == held(survey, kind="sign").keys()
    assert held(stale, review=(), kind="sign").keys() <= after.keys()
    assert all(one["passes"] == 1 and one["sigma_m"] > 8 for one in after.values())
    assert held(merged(stale), kind="sign") == after and "--redo" in merged.last.warnings[0]
    assert held(merged(stale, redo=True), kind="sign") == before


@pytest.mark.slow
def test_the_same_footage_with_another_receivers_log_is_another_pass(
    roadcap, drive, survey, merged, tmp_path
):
    other, log = shutil.copy(survey, tmp_path / "other.gpkg"), tmp_path / "other.gpx"
    fixes = read_gps(drive.gps).between(0, 2e9)
    write_gpx((fix._replace(lat=fix.lat + 1e-5) for fix in fixes), log)
    with closing(sqlite3.connect(other)) as db, db:  # as if it had been mapped on its own
        for layer in LAYERS:
            db.execute(f"DELETE FROM {layer}")
    roadcap("remap", other, "--gps", log)
    assert [sign["passes"] for sign in found(merged(survey, other))] == [2] * 3
    assert "more than one GPS log" in merged.last.warnings[0]
    roadcap("remap", other, "--gps", drive.gps, "--set", "gps.sigma_m=9")
    assert [sign["passes"] for sign in found(merged(other, redo=True))] == [1] * 3


def test_decisions_carry_over_from_any_survey_and_can_be_undone_there(surveyed, merged):
    first, second = surveyed(*daily(STREET, range(2))), surveyed(Pass(STREET, 2))
    own, (wrong, renamed, *_) = merged(first, second), found(second)
    (line,) = (one for one in found(second, "lane_line") if one["style"] == "dashed")
    decide(second, renamed["id"], label="regulatory--no-entry", note="bent")
    decide(second, line["id"], condition="faded")
    decide(second, wrong["id"], review="rejected")
    merged(second, surveyed(Pass(STREET, 3)))
    assert [(s["label"], s["passes"]) for s in found(own, review="rejected")] == [
        (wrong["label"], 4)
    ]
    assert [s["note"] for s in found(own, label="regulatory--no-entry")] == ["bent"]
    assert {one["style"] for one in found(own, "lane_line") if "condition" in one} == {"dashed"}
    undo(second)
    assert not found(merged(second), review="rejected")


@pytest.mark.parametrize("is_first", [True, False])
def test_decisions_on_a_map_outlast_more_drives_and_go_with_it(surveyed, merged, is_first):
    own = merged(surveyed(*daily(STREET, range(2))))
    sign, line = found(own)[2], max(found(own, "lane_line"), key=lambda one: one["length_m"])
    for one in (sign, line):
        decide(own, one["id"], review="rejected")
    more = surveyed(*daily(STREET, range(2, 5)))
    whole = merged(*(own, more)[:: 1 if is_first else -1], name="whole")
    for path in (whole, merged(more)):
        (one,), lines = (found(path, kind, review="rejected") for kind in ("sign", "lane_line"))
        assert (one["label"], one["passes"]) == (sign["label"], 5)
        assert sum(one["length_m"] for one in lines) == pytest.approx(line["length_m"], rel=0.1)


@pytest.mark.parametrize("on_the_map", [True, False])
def test_a_sign_that_a_person_added_stays_and_is_not_doubled_when_it_is_seen(
    surveyed, merged, on_the_map
):
    missed, survey = Sign(250, STOP), surveyed(*daily(STREET, range(4), sigma_m=1))
    place = STREET.lon_lat(STREET.spot(missed)).tolist()
    add(merged(survey) if on_the_map else survey, lon_lat=[place], label=STOP, note="mine")
    assert len(found(merged(survey))) == len(STREET.signs) + 1
    own = found(merged(surveyed(Pass(STREET.but(signs=(*STREET.signs, missed)), 9, 1))))
    (mine,) = (one for one in own if one.get("note") == "mine")
    assert len(own) == len(STREET.signs) + 1 and mine["at"] == pytest.approx(place, abs=1e-8)
    assert mine["review"] == "accepted"


@pytest.mark.slow
def test_control_points_anchor_the_map(roadcap, surveyed, merged, tmp_path):
    survey, control = surveyed(*daily(STREET, range(2), sigma_m=5)), tmp_path / "control.csv"
    free = STREET.errors_m(found(own := merged(survey)))
    places = (STREET.lon_lat(STREET.spot(sign)).tolist() for sign in STREET.signs[::3])
    rows = (
        f"{lon},{lat},{sign.label}"
        for (lon, lat), sign in zip(places, STREET.signs[::3], strict=True)
    )
    control.write_text("\n".join(["lon,lat,type", *rows]))
    assert roadcap("merge", survey, "-o", own, "--control", control)["anchored"] == 3
    errors_m = STREET.errors_m(signs := found(own))
    assert len(signs) == len(STREET.signs) and max(errors_m[::3]) < 0.01
    assert max(errors_m) < min(free) / 2
    assert roadcap("merge", survey, "-o", own, "--control", control)["tiles"] == 0


def newer(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE roadcap_format SET version = 99")


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-20_000])


def overwritten(path):
    content = path.read_bytes()
    path.write_bytes(content[:-9000] + b"\xff" * 9000)


def edited(change):
    def damage(path):
        with closing(sqlite3.connect(path)) as db, db:
            for (name,) in db.execute(
                "SELECT name FROM sqlite_master WHERE type = 'trigger'"
            ).fetchall():
                db.execute(f"DROP TRIGGER {name}")
            db.execute(change)

    return damage


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        newer,
        cut_short,
        overwritten,
        lambda path: path.write_text("no database " * 99),
        edited("UPDATE signs SET sigma_gps_m = 'wide'"),
        edited("UPDATE lines SET geom = substr(geom, 1, 30)"),
        edited("UPDATE signs SET geom = (SELECT geom FROM lines)"),
        edited("UPDATE passes SET setup = '[]'"),
    ],
)
def test_a_bad_survey_is_named_and_leaves_the_map_as_it_was(surveyed, merged, tmp_path, damage):
    before = dump(own := merged(surveyed(Pass(STREET, 0))))
    good, bad = surveyed(Pass(STREET, 1)), surveyed(*daily(STREET, (2, 3)))
    damage(bad)
    content = bad.read_bytes()
    for name in ("map", "new"):
        with pytest.raises(api.InputError, match=bad.name):
            merged(good, bad, name=name)
    assert dump(own) == before and not (tmp_path / "new.gpkg").exists()
    merged(good, bad, keep_going=True)
    assert merged.last.passes_added == 1 and bad.name in merged.last.refused[0]
    assert bad.read_bytes() == content and {sign["passes"] for sign in found(own)} == {2}


def test_a_merge_that_was_cut_off_says_so_and_is_carried_on(roadcap, surveyed, merged, tmp_path):
    def stop(task, *_):
        if task == "tiles":
            raise KeyboardInterrupt

    survey, own = surveyed(Pass(STREET, 0), Pass(FAR, 0)), tmp_path / "map.gpkg"
    with pytest.raises(KeyboardInterrupt):
        merging.merge(merging.Merge([survey], own), stop)
    assert "cut off" in roadcap("export", own, tmp_path / "part.csv")["warnings"][0]
    assert len(found(merged(survey))) == 2 * len(STREET.signs)


def test_a_finished_map_stays_as_it_is_until_a_merge_is_whole(surveyed, merged, monkeypatch):
    def stop(task, done, total):
        if task == "tiles" and done == total:
            raise KeyboardInterrupt

    own = merged(surveyed(Pass(STREET, 0), Pass(FAR, 0)))
    later = surveyed(Pass(STREET, 1), Pass(FAR, 1))
    signs = found(own)
    monkeypatch.setattr(solving, "_COMMIT_S", 0)
    with pytest.raises(KeyboardInterrupt):
        merging.merge(merging.Merge([later], own), stop)
    assert found(own) == signs
    merged(later)
    assert {sign["passes"] for sign in found(own)} == {2}
