import sqlite3
from contextlib import closing

import cv2
import numpy as np
import pytest

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.files import fingerprint
from roadcap.pipelines.mapping.mapper import Mapper
from roadcap.pipelines.mapping.signs.naming import Naming
from roadcap.pipelines.perception.naming import open_namer
from roadcap.pipelines.store.survey import Survey


def test_replaying_the_log_gives_the_stored_elements(survey, drive, settings, markings):
    with Survey.read(survey) as db:
        (mapped,) = db.passes.of(fingerprint(drive.video))
        naming = Naming(open_namer(settings))
        mapper = Mapper(mapped.calibration, settings, mapped.start_s, markings, naming)
        again = [
            e for record in db.log.replay(mapped) for e in mapper.add(record)
        ] + mapper.finish()
        stored = [feature.lon_lat.ravel().tolist() for feature in db.layers.all()]
    assert len(stored) > 5
    # To a micrometre: the number of BLAS threads changes the last bits.
    made = sorted(element.lon_lat.ravel().tolist() for element in again)
    assert made == [pytest.approx(points, abs=1e-11) for points in sorted(stored)]


def test_only_each_signs_few_best_crops_are_kept(survey):
    counts = """SELECT count(jpeg) FROM signs JOIN sightings ON sightings.element = id
        LEFT JOIN crops USING (time_s, box) GROUP BY id"""
    with closing(sqlite3.connect(survey)) as db:
        assert {count for (count,) in db.execute(counts)} <= {1, 2, 3}
        assert not db.execute("SELECT 1 FROM crops WHERE NOT kept").fetchall()
        trusted = db.execute("SELECT crop FROM signs WHERE doubt IS NULL").fetchall()
    sizes = [cv2.imdecode(np.frombuffer(crop, np.uint8), 1).shape[:2] for (crop,) in trusted]
    assert all(height > 60 and height * width <= 128 * 128 for height, width in sizes)


def test_another_programs_database_is_left_as_it_is(tmp_path):
    path = tmp_path / "parcels.gpkg"
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE parcels (owner)")
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a roadcap survey"), Survey.write(path):
        pass
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_survey_from_a_later_release_is_refused(survey):
    with closing(sqlite3.connect(survey)) as db, db:
        db.execute("UPDATE roadcap_format SET version = 99")
    with pytest.raises(InputError, match="Upgrade"), Survey.write(survey):
        pass


def test_a_damaged_survey_is_named(survey):
    survey.write_bytes(survey.read_bytes()[:9000])
    with pytest.raises(InputError, match=r"survey\.gpkg.*malformed"), Survey.read(survey):
        pass
