"""`export`, `merge` and `diff` from Python, beside the commands of the same names."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import streets

from roadcap.app import api

STREET = streets.Street(lines=())
COLUMNS = {"x": "E", "y": "N", "type": "WHAT"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """Two surveys of a street that lost its first sign between them, and its first inventory."""
    folder, later = tmp_path_factory.mktemp("made"), STREET.but(signs=STREET.signs[1:])
    streets.write(folder / "old.gpkg", streets.daily(STREET, range(3)))
    streets.write(folder / "new.gpkg", streets.daily(later, range(10, 13)))
    rows = [(*STREET.lon_lat(STREET.spot(sign)), sign.label) for sign in STREET.signs]
    lines = [",".join(map(str, row)) for row in (COLUMNS.values(), *rows)]
    (folder / "inventory.csv").write_text("\n".join(lines))
    (folder / "junk.gpkg").write_text("no survey")
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(made, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "copy"))


def taken(name):
    """Returns the file's bytes and removes it, so that the next call starts as the last did."""
    content = Path(name).read_bytes()
    Path(name).unlink()
    return content


def test_export_does_what_the_command_does(roadcap):
    options = ("--kind", "sign", "--label", "*speed*", "--crs", "EPSG:25832", "--region", "DE")
    printed = roadcap("export", "old.gpkg", "out.csv", *options, "--semicolons", "--photos")
    written = taken("out.csv")
    assert printed["elements"] == 9  # three limits, on three days
    how = {"crs": 25832, "region": "DE", "semicolons": True, "photos": True}
    for path in (str, Path):
        done = api.export(path("old.gpkg"), path("out.csv"), kind="sign", label=["*speed*"], **how)
        assert (done, taken("out.csv")) == (printed, written)


def test_merge_does_what_the_command_does(roadcap):
    columns = [f"--column={role}={name}" for role, name in COLUMNS.items()]
    options = ("--control", "inventory.csv", *columns, "--jobs", 1)
    printed = roadcap("merge", "old.gpkg", "new.gpkg", "-o", "map.gpkg", *options)
    assert (printed["passes_added"], printed["anchored"] > 0) == (6, True)
    for path in (str, Path):
        taken("map.gpkg")
        surveys = map(path, ("old.gpkg", "new.gpkg"))
        done = api.merge(surveys, path("map.gpkg"), control=path("inventory.csv"), columns=COLUMNS)
        assert done | {"elapsed_s": 0} == printed | {"elapsed_s": 0}


def test_diff_does_what_the_command_does(roadcap):
    printed = roadcap("diff", "old.gpkg", "new.gpkg", "-o", "out.csv", "--jobs", 1)
    written = taken("out.csv")
    assert printed["changes"] == {"removed": 1}
    for path in (str, Path):
        done = api.diff(path("old.gpkg"), path("new.gpkg"), path("out.csv"))
        assert (done, taken("out.csv")) == (printed, written)


def test_diff_takes_an_inventory():
    how = {"columns": COLUMNS, "tolerance": 2, "change": "missing"}
    assert api.diff("inventory.csv", "new.gpkg", "out.csv", **how)["changes"] == {"missing": 1}


def test_merge_takes_one_path_and_tells_its_progress():
    steps = []
    done = api.merge("old.gpkg", "map.gpkg", on_progress=lambda *step: steps.append(step))
    assert (done["passes_added"], done["elements"]["sign"]) == (3, 8)
    assert steps[-1] == ("tiles", done["tiles"], done["tiles"])


def test_merge_can_name_a_bad_survey_and_go_on():
    done = api.merge(["junk.gpkg", "old.gpkg"], "map.gpkg", keep_going=True)
    assert (done["passes_added"], ["junk.gpkg" in text for text in done["refused"]]) == (3, [True])


@pytest.mark.parametrize(
    ("function", "paths", "options", "named"),
    [
        (api.export, ("absent.gpkg", "out.csv"), {}, "absent.gpkg"),
        (api.export, ("old.gpkg", "out.dxf"), {}, "out.dxf"),
        (api.export, ("old.gpkg", "old.gpkg"), {}, "would replace"),
        (api.export, ("old.gpkg", "out.csv"), {"crs": "nowhere"}, "nowhere"),
        (api.export, ("old.gpkg", "out.csv"), {"bbox": (1, 2, 3)}, "bbox"),
        (api.merge, ([], "out.gpkg"), {}, "no survey"),
        (api.merge, (["old.gpkg", "junk.gpkg"], "out.gpkg"), {}, "junk.gpkg"),
        (api.merge, ("old.gpkg", "new.gpkg"), {}, "not a merged map"),
        (api.merge, ("old.gpkg", "out.gpkg"), {"control": "absent.csv"}, "absent.csv"),
        (api.merge, ("old.gpkg", "out.gpkg"), {"jobs": 0}, "jobs"),
        (api.diff, ("old.gpkg", "junk.gpkg", "out.csv"), {}, "junk.gpkg"),
        (api.diff, ("old.gpkg", "new.gpkg", "out.dxf"), {}, "out.dxf"),
        (api.diff, ("old.gpkg", "new.gpkg", "out.csv"), {"change": "melted"}, "melted"),
        (api.diff, ("inventory.csv", "new.gpkg", "out.csv"), {}, "no column"),
        (api.diff, ("inventory.csv", "new.gpkg", "out.csv"), {"tolerance": -1}, "tolerance"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(function, paths, options, named):
    with pytest.raises(api.InputError, match=named):
        function(*paths, **options)
    assert not list(Path().glob("out*"))


@pytest.mark.slow
def test_the_documented_example_runs_as_a_script(root, drive):
    page = (root / "docs/python.md").read_text(encoding="utf-8")
    Path("example.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    Path("drive.mp4").symlink_to(drive.video)
    Path("drive.gpx").symlink_to(drive.gps)
    Path("old.gpkg").rename("earlier.gpkg")
    done = subprocess.run(
        [sys.executable, "example.py"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Speed limit 50 km/h 274-50" in done.stdout
    assert Path("signs.csv").exists()
    assert list(Path().glob("*.jpg"))
