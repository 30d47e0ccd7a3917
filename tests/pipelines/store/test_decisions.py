"""What people decide, and what becomes of it when the map is made again."""

from dataclasses import replace

import numpy as np
import pytest
from reviewing import add, decide, held, signs, undo

from roadcap.pipelines.errors import InputError
from roadcap.pipelines.jobs.remap import Changes, remap
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.simulator.drive import write_gpx
from roadcap.pipelines.store.selection import Selection
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Element, Shape

LIMIT = "regulatory--maximum-speed-limit-35"


def machine_adds(survey, *made, is_new_drive=False, again=False):
    with Survey.edit(survey) as db:
        mapped = db.passes.all()[0]
        parts = db.passes.parts(mapped.fid)
        if again:
            db.derived.retire(mapped)
        if is_new_drive:
            mapped = db.passes.add(replace(mapped, fid=0, fingerprint="another"), parts)
        for element in made:
            db.derived.add(mapped, parts, element)


def test_each_decision_shows_beside_the_machines_answer_and_undo_takes_each_back(survey):
    before, (first, second, _) = held(survey), signs(survey)
    decide(survey, first, label=LIMIT, review="accepted", note=" bent\r\npole ")
    decide(survey, first, lon_lat=[(7.6, 47.1)], condition="faded")
    decide(survey, second, review="rejected")
    added = add(survey, "areas", kind="crosswalk", lon_lat=[(0, 0), (1e-4, 0), (0, 1e-4)])
    now = held(survey)
    wanted = {"label": LIMIT, "machine_label": before[first]["label"], "at": [7.6, 47.1]}
    assert now[first].items() >= (wanted | {"note": "bent\npole", "condition": "faded"}).items()
    assert now[added]["area_m2"] == pytest.approx(11.13 * 11.06 / 2, rel=0.01)
    assert list(held(survey, bbox=(7.59, 47.09, 7.61, 47.11))) == [first]
    assert second not in signs(survey)
    assert [undo(survey) for _ in range(5)] == [[added], [second], [first], [first], []]
    assert held(survey) == before


def test_accepting_what_was_called_no_sign_gives_its_label_back(survey):
    before, (first, second, _) = held(survey), signs(survey)
    decide(survey, second, label=LIMIT, review="accepted")
    for key, label in ((first, before[first]["label"]), (second, LIMIT)):
        decide(survey, key, label="not-a-sign", review="rejected")
        decide(survey, key, review="accepted")
        assert held(survey)[key]["label"] == label
        undo(survey)
        assert held(survey)[key]["label"] == "not-a-sign"


def test_accepting_in_bulk_spares_the_rejected_and_is_one_step(survey):
    first, *others = signs(survey)
    decide(survey, first, review="rejected")
    before = held(survey)
    with Survey.edit(survey) as db:
        asked = Selection.parse("sign", review="unreviewed,rejected")
        assert db.decisions.accept_all(asked) == len(others)
        assert db.decisions.last_step().total == len(others)
    assert list(held(survey, review="accepted")) == others
    undo(survey)
    assert held(survey) == before


@pytest.mark.parametrize(
    "changes",
    [{"style": "solid"}, {"lon_lat": [(0, 0), (1, 1)]}],
)
def test_a_change_that_doesnt_suit_the_element_is_refused(survey, changes):
    with pytest.raises(InputError):
        decide(survey, signs(survey)[0], **changes)
    assert undo(survey) == []


@pytest.mark.slow
def test_decisions_outlast_a_track_that_moves_lines_onto_their_neighbours(
    survey, short_world, tmp_path
):
    first, second, _ = signs(survey)
    dashed = next(key for key, has in held(survey).items() if has.get("style") == "dashed")
    decide(survey, first, label=LIMIT, lon_lat=[(7.6, 47.1)], review="accepted")
    decide(survey, second, review="rejected")
    decide(survey, dashed, style="solid", note="repainted")
    added, before = add(survey, label="mine", lon_lat=[(7.5, 47)]), held(survey)
    fixes = (fix._replace(lat=fix.lat + 3.3e-5) for fix in short_world.fixes())
    write_gpx(fixes, gps := tmp_path / "better.gpx")
    remap(survey, Changes(gps=[gps]), Monitor())
    now = held(survey)
    for key in (first, second, dashed, added):
        for name in ("review", "label", "machine_label", "style", "note"):
            assert now[key].get(name) == before[key].get(name)
    assert now[first]["at"] == [7.6, 47.1]
    assert now[dashed]["aside_m"] == pytest.approx(before[dashed]["aside_m"], abs=0.1)
    assert len(held(survey, kind="sign")) == len(
        [h for h in before.values() if h["kind"] == "sign"]
    )


def test_an_accepted_sign_stays_though_the_machine_loses_it(survey):
    first, second, _ = signs(survey)
    decide(survey, first, review="accepted")
    decide(survey, second, note="check this")
    machine_adds(survey, again=True)
    assert {key: has["review"] for key, has in held(survey).items()} == {
        first: "accepted",
        second: "doubted",
    }


def test_a_rejected_line_that_is_cut_anew_stays_rejected_and_taints_no_longer_one(survey):
    def line(first_s, last_s, aside_m=2.0):
        points = np.array(
            [(7 + time_s * 1e-4, 47 + aside_m * 1e-5) for time_s in (first_s, last_s)]
        )
        return Element(
            "lane_line", Shape.LINE, points, first_s=first_s, last_s=last_s, aside_m=aside_m
        )

    machine_adds(survey, line(100, 110), line(100, 102, -2), again=True)
    for key in held(survey):
        decide(survey, key, review="rejected")
    machine_adds(survey, line(100, 104), line(104, 110), line(100, 110, -2), again=True)
    states = sorted((has["aside_m"], has["review"]) for has in held(survey).values())
    assert states == [(-2, "unreviewed"), (2, "rejected"), (2, "rejected")]


def test_another_drive_doesnt_bring_back_what_was_rejected_or_double_what_was_added(survey):
    first, before = signs(survey)[0], held(survey)
    has = before[first]
    decide(survey, first, review="rejected", label="not-a-sign")
    added = add(survey, label="mine", lon_lat=[has["at"]])

    def seen(label, turned_deg=0):
        own = {"label": label, "facing_deg": has["facing_deg"] + turned_deg, "sigma_gps_m": 2.0}
        return Element("sign", Shape.POINT, np.add(has["at"], 2e-5), first_s=0, last_s=1, **own)

    news = seen(has["label"]), seen("mine"), seen("other"), seen(has["label"], 180)
    machine_adds(survey, *news, is_new_drive=True)
    doubts = [h.get("doubt") for key, h in held(survey).items() if key not in {*before, added}]
    assert doubts == ["rejected on another drive", "already added in review", None, None]
