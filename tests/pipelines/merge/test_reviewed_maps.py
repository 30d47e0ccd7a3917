"""What reviewers added and redrew, when other passes are merged with it."""

import pytest
import streets
from reviewing import add, decide, held, undo

from roadcap.app import api
from roadcap.pipelines.store.survey import Survey

STREET = streets.Street()


def surveyed(folder, day, street=STREET, **how):
    return streets.write(folder / f"{day}.gpkg", [streets.Pass(street, day, 0.3, **how)])


def dashed(path):
    return {key: one for key, one in held(path, review=()).items() if one.get("style") == "dashed"}


def dashed_m(path):
    return sum(one["length_m"] for one in dashed(path).values())


def redraw(path):
    key, line = max(dashed(path).items(), key=lambda pair: pair[1]["length_m"])
    with Survey.edit(path) as survey:
        survey.decisions.redraw([key], [line["at"]], f"redrawn in {path.name}")


@pytest.mark.parametrize("state", ["accepted", "rejected", None])
def test_an_added_sign_doesnt_take_the_place_of_another_on_its_post(tmp_path, state):
    survey = surveyed(tmp_path, 0)
    key, sign = next(iter(held(survey, kind="sign").items()))
    label = sign["label"] if state == "rejected" else "warning--dip"
    own = add(survey, label=label, lon_lat=[sign["at"]])
    decide(survey, key, review=state)
    api.merge(survey, merged := tmp_path / "map.gpkg")
    now = held(merged)
    assert (now[key]["label"], now[own]["label"], now[own]["review"]) == (
        sign["label"],
        label,
        "accepted",
    )


@pytest.mark.slow
@pytest.mark.parametrize("end_m", [200, 330])
@pytest.mark.parametrize("when", ["before merging", "on the map", "after merging"])
def test_a_redrawn_line_stands_in_for_its_own_stretch_and_no_more(tmp_path, end_m, when):
    short, long = surveyed(tmp_path, 0, span_m=(0, end_m)), surveyed(tmp_path, 1)
    merged = tmp_path / "map.gpkg"
    if when != "before merging":
        api.merge([short] if when == "on the map" else [long, short], merged)
    redraw(edited := merged if when == "on the map" else short)
    for inputs in ([short, long], [surveyed(tmp_path, 2)]):
        assert api.merge(inputs, merged)["warnings"] == []
        assert dashed_m(merged) == pytest.approx(dashed_m(long), abs=10)
    undo(edited)
    api.merge(short, merged)
    assert held(merged, review="accepted,rejected") == {}


def test_a_line_that_was_edited_twice_is_named_and_one_that_is_gone_is_a_change(tmp_path):
    surveys = [surveyed(tmp_path, day) for day in (0, 1)]
    for survey in surveys:
        redraw(survey)
    (warning,) = api.merge(surveys, tmp_path / "map.gpkg")["warnings"]
    assert "edited in more than one survey" in warning
    bare = STREET.but(lines=tuple(one for one in STREET.lines if one.style != "dashed"))
    api.diff(surveys[0], surveyed(tmp_path, 5, bare), changes := tmp_path / "changes.gpkg")
    assert dashed_m(changes) == pytest.approx(dashed_m(surveys[0]), rel=0.1)
