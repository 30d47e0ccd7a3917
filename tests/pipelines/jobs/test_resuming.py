import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest

from roadcap.app import api
from roadcap.app.config import load_settings
from roadcap.pipelines import derive
from roadcap.pipelines.jobs.remap import Changes, remap
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.store.picture import Picture
from roadcap.pipelines.store.survey import Survey

pytestmark = pytest.mark.slow


@pytest.fixture
def redo(drive, survey):
    return Job(survey, (drive.video,), gps=(drive.gps,), camera=drive.camera, redo=True)


@pytest.fixture
def eager(monkeypatch):
    """Elements are committed as soon as they are made, as they are on a drive of some length."""
    monkeypatch.setattr(derive, "COMMIT_EVERY_S", 0)
    monkeypatch.setattr(derive, "_PATIENCE_S", 0)


def stopping(after_s):
    monitor = Monitor(lambda _, done_s, __: done_s > after_s and monitor.stop.set())
    return monitor


def shown(path):
    with Survey.read(path) as survey:
        picture = survey.picture.stamp
    return picture, [(element.geometry, element.properties) for element in api.read(path)]


def count(path, rows):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def ids(path):
    return {element.properties["id"] for element in api.read(path, kind="sign")}


@pytest.mark.usefixtures("eager")
def test_a_stopped_redo_leaves_the_map_and_is_carried_on(settings, redo, survey, mapped):
    job, before = replace(redo, span_s=(0, 1)), shown(survey)
    stopped = run_job(job, settings, stopping(2))
    assert "keeps its earlier map" in stopped.warnings[1]
    assert (shown(survey), stopped.elements) == (before, mapped[1]["elements"])
    resumed = run_job(replace(job, redo=False), settings, Monitor())
    assert 0 < resumed.processed_s < 5.5
    assert resumed.distance_m == pytest.approx(mapped[1]["distance_m"], abs=1.5)
    assert (ids(survey), count(survey, "passes")) == (ids(mapped[0]), 2)
    assert count(survey, "road_picture") == pytest.approx(count(mapped[0], "road_picture"), abs=2)
    assert count(survey, "signs WHERE crop IS NULL OR pass = 1") == 0


def test_a_stopped_redo_gives_way_to_another_and_to_a_remap(settings, redo, survey, mapped):
    for region in ("DE", "AT"):
        run_job(redo, load_settings(overrides=[f"region={region}"]), stopping(0.5))
        assert count(survey, "passes") == 2
    assert run_job(replace(redo, redo=False), settings, Monitor()).already_mapped
    remap(survey, Changes(), Monitor())
    assert ids(survey) == ids(mapped[0])
    assert count(survey, "observations") == count(mapped[0], "observations")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_killed_redo_leaves_the_map(roadcap, run_args, survey):
    before = shown(survey)
    with subprocess.Popen([roadcap.path, *map(str, run_args), "-o", survey, "--redo"]) as process:
        while process.poll() is None and not count(survey, "observations WHERE pass = 2"):
            time.sleep(0.05)
        process.kill()
    assert (process.returncode, shown(survey)) == (-9, before)


@pytest.mark.usefixtures("eager")
def test_a_remap_that_is_cut_off_changes_nothing(survey, monkeypatch):
    def cut_off(_):
        raise KeyboardInterrupt

    before = shown(survey)
    monkeypatch.setattr(Picture, "build_overviews", cut_off)
    with pytest.raises(KeyboardInterrupt):
        remap(survey, Changes(offset_s=0.3), Monitor())
    assert (shown(survey), count(survey, "passes")) == (before, 1)
