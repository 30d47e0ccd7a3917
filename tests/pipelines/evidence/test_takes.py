"""The frames of a map's and an audit's elements, whose logs are in other files."""

import shutil

import numpy as np
from reviewing import held, signs

from roadcap.app import api
from roadcap.pipelines.evidence.films import Films
from roadcap.pipelines.evidence.footage import Footage
from roadcap.pipelines.evidence.takes import takes_of
from roadcap.pipelines.simulator.ideal import observations
from roadcap.pipelines.store.survey import Survey


def best_frame(path, key, *folders):
    with Survey.read(path) as survey, Films(survey, Footage(path, folders)) as films:
        take = takes_of(films, survey.layers.find(key))[0]
        return take.frames[take.best], take.problem, take.remark


def test_a_maps_sign_is_boxed_while_its_survey_can_be_found(survey, tmp_path):
    key = signs(survey)[0]
    api.merge(survey, merged := tmp_path / "map.gpkg")
    own, *_ = best_frame(survey, key)
    (moved := tmp_path / "archive").mkdir()
    for folders in ((), (moved,)):
        frame, *troubles = best_frame(merged, key, *folders)
        assert (frame.time_s, troubles) == (own.time_s, [None, None])
        assert np.array_equal(frame.own[0], own.own[0])
        if not folders:
            shutil.move(survey, moved)
    frame, problem, remark = best_frame(merged, key)
    assert (frame.own, problem, "nothing is marked" in remark) == ([], None, True)
    assert abs(frame.time_s - own.time_s) < 0.2


def test_a_missing_row_is_framed_where_its_sign_would_be(survey, short_world, tmp_path):
    ((key, sign),) = held(survey, label="*limit-50").items()
    (old := tmp_path / "old.csv").write_text("lon,lat,type\n{},{},R1-1".format(*sign["at"]))
    with Survey.edit(survey) as db:
        db.layers.delete("signs", key)
    api.diff(old, survey, audit := tmp_path / "audit.gpkg")
    (row,) = held(audit, change="missing")
    frame, *_ = best_frame(audit, row)
    seen = min(observations(short_world), key=lambda one: abs(one.time_s - frame.time_s))
    true = np.reshape(seen.boxes[0].corners, (2, 2))
    (berth,) = frame.expected
    assert (berth.min(axis=0) < true).all() and (true < berth.max(axis=0)).all()
    assert 20 < np.ptp(true[:, 0]) < np.ptp(berth[:, 0]) < 300
