"""What any release stored opens whole, and is migrated only by a command that writes."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from itertools import count

import pytest
from reviewing import decide, execute, held

from roadcap.app import api
from roadcap.pipelines.store.migrations import FORMAT_VERSION
from roadcap.pipelines.store.selection import REVIEWS
from roadcap.pipelines.store.survey import Survey

VERSIONS = range(1, FORMAT_VERSION + 1)
FILES = ("survey", "paused", "map", "changes", "collected")
BOXES_RUN = ("--boxes", "boxes.csv", "--gps", "drive.gpx", "--camera", "camera.yaml")
each_version = pytest.mark.parametrize("version", VERSIONS)
# It dies, as in a power cut, at the nth statement of opening a survey to write to it.
KILLED = """
import os, sqlite3, sys
from itertools import count
from pathlib import Path
from roadcap.pipelines.store.survey import Survey

connect, statements = sqlite3.connect, count()
def dying(*args, **options):
    db = connect(*args, **options)
    db.execute("PRAGMA cache_size = 1")
    db.set_trace_callback(lambda sql: sql[:3] in ("ALT", "UPD", "INS", "COM")
        and next(statements) == int(sys.argv[2]) and os._exit(9))
    return db
sqlite3.connect = dying
with Survey.edit(Path(sys.argv[1])):
    pass
"""


def version_of(path):
    return execute(path, "SELECT version FROM roadcap_format")[0][0]


def assert_whole(path):
    api.export(path, out := path.with_name("now.geojson"), review=REVIEWS)
    now, then = (
        json.loads(own.read_text())["features"] for own in (out, path.with_suffix(".geojson"))
    )
    for ours, theirs in zip(now, then, strict=True):
        assert ours["geometry"] == theirs["geometry"]
        assert ours["properties"].items() >= theirs["properties"].items()


def layout(path):
    """Every column and index, in no order."""
    columns = """SELECT t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk
        FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'"""
    others = "SELECT name, sql FROM sqlite_master WHERE type != 'table' AND sql NOT NULL"
    return {*execute(path, columns), *execute(path, others)}


@each_version
def test_reading_gives_all_of_it_and_changes_no_byte(stored, version, tmp_path):
    folder = stored(version)
    before = {path: path.read_bytes() for path in folder.glob("*.gpkg*")}
    for name in FILES:
        assert_whole(folder / f"{name}.gpkg")
        api.export(folder / f"{name}.gpkg", tmp_path / f"{name}.html")
    api.merge([folder / "map.gpkg", folder / "paused.gpkg"], tmp_path / "map.gpkg")
    api.diff(folder / "survey.gpkg", folder / "collected.gpkg", tmp_path / "changes.csv")
    assert {path: path.read_bytes() for path in folder.glob("*.gpkg*")} == before


@pytest.mark.slow
@each_version
def test_it_is_read_on_a_disk_that_cannot_be_written(roadcap, program, stored, version, tmp_path):
    folder = stored(version)
    script = 'mount -o bind,ro "$0" "$0" && ! touch "$0/new" && exec "$@"'
    for words in (("export", "survey.gpkg", "../a.csv"), ("merge", folder, "-o", "../map.gpkg")):
        command = [program("unshare"), "-rm", "sh", "-c", script, folder, "env", "-C", folder]
        done = subprocess.run([*command, roadcap.path, *words], capture_output=True, check=False)
        assert done.returncode == 0, done.stderr
    assert "Stop line" in (tmp_path / "a.csv").read_text()


@each_version
@pytest.mark.parametrize("name", FILES)
def test_a_migrated_file_is_laid_out_as_a_new_one_and_holds_what_it_did(
    stored, version, name, tmp_path
):
    """This fails for a property of `Element`, or a table, that has no migration."""
    path = stored(version) / f"{name}.gpkg"
    with Survey.read(path) as survey:
        seen = survey.passes.all(), [element.shape for element in survey.layers.all()]
    with Survey.edit(path) as survey, Survey.write(new := tmp_path / "new.gpkg"):
        assert (survey.passes.all(), [element.shape for element in survey.layers.all()]) == seen
    assert (version_of(path), layout(path)) == (FORMAT_VERSION, layout(new))
    assert_whole(path)


@pytest.mark.slow
def test_a_kill_at_any_step_of_a_migration_leaves_the_old_file(stored):
    old = stored(1) / "map.gpkg"
    wanted, content = layout(old), old.read_bytes()
    for step in count(0, 2):
        old.write_bytes(content)
        if not subprocess.run(
            [sys.executable, "-c", KILLED, old, str(step)], check=False
        ).returncode:
            break
        assert_whole(old)
        if version_of(old) > 1:
            break
        assert layout(old) == wanted
    assert step > 8 and version_of(old) == FORMAT_VERSION


def test_a_refused_command_leaves_an_old_file_old(stored):
    content = (old := stored(1) / "survey.gpkg").read_bytes()
    with pytest.raises(api.InputError, match="is a survey of drives"):
        api.merge(old.with_name("collected.gpkg"), old)
    assert old.read_bytes() == content
    with pytest.raises(api.InputError, match=r"boxes\.csv"):
        api.merge([old, old.with_name("boxes.csv")], old.with_name("map.gpkg"))
    with pytest.raises(ValueError, match="refused"), Survey.edit(old):
        raise ValueError("refused")
    assert (version_of(old), version_of(old.with_name("map.gpkg"))) == (1, 1)


def test_an_old_map_learns_from_a_survey_what_its_pass_looked_for(stored):
    survey, old = (folder := stored(1)) / "survey.gpkg", folder / "map.gpkg"
    enable = "json_set(setup, '$.settings.models.damagenet.enabled', json('true'))"
    execute(survey, f"UPDATE passes SET setup = {enable}")
    assert api.merge(survey, old)["passes_added"] == 0
    assert len(execute(old, "SELECT 1 FROM passes WHERE kinds LIKE '%pothole%'")) == 1


@pytest.mark.parametrize(
    "version", [1, *(pytest.param(later, marks=pytest.mark.slow) for later in VERSIONS[1:])]
)
def test_it_is_reviewed_remapped_and_carried_on(roadcap, stored, version, monkeypatch):
    monkeypatch.chdir(folder := stored(version))
    before = held(path := folder / "survey.gpkg", kind="sign")
    decide(path, other := next(key for key in before if "note" not in before[key]), note="new")
    roadcap("remap", path)
    after = held(path, kind="sign")
    # A newer classifier may drop what the older one doubted.
    before = {key: sign for key, sign in before.items() if key in after or "doubt" not in sign}
    assert {key: sign.get("note") for key, sign in after.items()} == {
        key: "new" if key == other else sign.get("note") for key, sign in before.items()
    }
    paused = held(folder / "paused.gpkg", kind="sign")
    roadcap("run", *BOXES_RUN, "-o", "paused.gpkg")
    assert held(folder / "paused.gpkg", kind="sign").keys() > paused.keys()


@pytest.mark.slow
@pytest.mark.parametrize(
    "change",
    [
        "json_remove(setup, '$.settings.mapping.shortest_line_m', '$.settings.sampling')",
        "json_set(setup, '$.settings.mapping.retired', 1, '$.settings.models.roadnet.gone', 1)",
        "json_set(setup, '$.settings.gps.longest_gap_s', 'no longer allowed')",
        "json_remove(setup, '$.settings.models.damagenet', '$.settings.models.roadnet.branches')",
    ],
    ids=["a setting was added since", "one was retired", "one has a new form", "a model is new"],
)
def test_stored_settings_are_read_leniently(roadcap, stored, change, monkeypatch):
    monkeypatch.chdir(folder := stored(1))
    for name in ("survey", "paused"):
        execute(folder / f"{name}.gpkg", f"UPDATE passes SET setup = {change}")
    assert roadcap("remap", "survey.gpkg")["elements"]["lane_line"] >= 3
    assert {sign["region"] for sign in held(folder / "survey.gpkg", kind="sign").values()} == {"DE"}
    said = roadcap("run", *BOXES_RUN, "-o", "paused.gpkg")
    assert 0 < said["processed_s"] < 10 and said["elements"]["sign"] == 3


def test_lines_that_the_first_release_could_not_merge_are_merged_again(stored, tmp_path):
    folder = stored(1)
    copy = shutil.copy(folder / "map.gpkg", tmp_path / "map.gpkg")
    before = held(copy, kind="lane_line").values()
    assert api.merge(folder / "survey.gpkg", copy)["passes_added"] == 0
    after = held(copy, kind="lane_line").values()
    assert max(line["passes"] for line in before) < 3 == max(line["passes"] for line in after)
    assert sum(line["length_m"] for line in after) < 0.7 * sum(line["length_m"] for line in before)
    assert [line["passes"] for line in held(copy, kind="stop_line").values()] == [3]


def test_a_users_own_column_gives_way_to_a_migration_and_keeps_its_values(stored):
    path = stored(1) / "survey.gpkg"
    execute(path, "ALTER TABLE lines ADD COLUMN Shape_Type TEXT DEFAULT 'area'")
    assert_whole(path)
    with Survey.read(path) as survey:
        assert {str(line.shape) for line in survey.layers.all(["lines"])} == {"line", "transverse"}
    with Survey.edit(path):
        pass
    assert_whole(path)
    assert execute(path, "SELECT DISTINCT own_shape_type FROM lines") == [("area",)]


def test_a_machine_cell_that_a_gis_emptied_is_empty_and_a_garbled_one_is_refused(roadcap, stored):
    path = stored(1) / "paused.gpkg"
    execute(path, "UPDATE signs SET machine = ''")
    assert_whole(path)
    execute(path, "UPDATE signs SET machine = '{\"label'")
    assert "paused.gpkg" in roadcap.refusal("export", path, path.with_suffix(".csv"))


def test_a_writer_waits_for_a_decision_that_is_being_saved(stored):
    path = stored(FORMAT_VERSION) / "survey.gpkg"
    with closing(sqlite3.connect(path, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        (saved := threading.Timer(0.3, other.commit)).start()
        try:
            with Survey.write(path) as survey:
                assert survey.passes.all()
                assert not other.in_transaction
        finally:
            saved.join()
