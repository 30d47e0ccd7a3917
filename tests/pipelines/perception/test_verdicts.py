"""The reading checks the classifier's name."""

import pytest

from roadcap.pipelines.perception.text import Line
from roadcap.pipelines.perception.verdicts import verdict

LIMIT = "regulatory--maximum-speed-limit-{}".format
WEIGHT = "regulatory--weight-limit"


def said(chances, *legends, region=None, score=0.99):
    readings = [[Line(line, score) for line in legend.split("|")] for legend in legends]
    return verdict(chances, readings, 1.0, region)


def test_tonnes_are_never_a_speed():
    found = said({LIMIT(20): 0.99, WEIGHT: 0.002}, "20t")
    assert (found.label, found.value, found.unit) == (WEIGHT, 20, "t")
    found = said({LIMIT(35): 1.0}, "3.5t")
    assert (found.label, found.category, found.value) == ("unknown", "regulatory", None)


def test_a_unit_denies_a_speed_though_it_is_less_than_sure():
    assert said({LIMIT(20): 1.0}, "20 t", score=0.85).label == "unknown"


@pytest.mark.parametrize(
    ("legend", "label", "value"),
    [
        ("SPEED|LIMIT|45", LIMIT(45), 45),
        ("MINIMUM|SPEED|45", "information--minimum-speed-45", 45),
        ("TRUCK|SPEED|LIMIT|45", "regulatory--truck-speed-limit", 45),
        ("NIGHT|45", "regulatory--night-speed-limit", 45),
        ("SCHOOL|SPEED|LIMIT|45", "regulatory--school-speed-limit", 45),
        ("END|SPEED|LIMIT|45", "regulatory--end-of-maximum-speed-limit", 45),
        ("SPEED|LIMIT|45|AHEAD", "unknown", None),
    ],
)
def test_words_tell_whom_and_where_a_speed_is_for(legend, label, value):
    found = said({LIMIT(45): 1.0}, legend, region="US")
    assert (found.label, found.value) == (label, value)


@pytest.mark.parametrize(
    ("name", "legend"),
    [
        ("regulatory--wrong-way", "WAY"),
        ("regulatory--no-turn-on-red", "NO|RIGHT|TURN"),
        ("regulatory--road-closed/to-through-traffic", "ROAD CLOSED"),
        ("regulatory--my-own", "ROAD CLOSED"),
        ("regulatory--texts", "2 WAY"),
    ],
)
def test_part_of_a_legend_leaves_a_sure_name_alone(name, legend):
    found = said({name: 1.0}, legend)
    assert "/".join(filter(None, (found.label, found.design))) == name


def test_a_milepost_has_no_value_if_a_digit_is_illegible():
    post = {"information--highway-reference-location": 1.0}
    found = said(post, "MILE|2|3|6")
    assert (found.value, found.design) == (236, "3-digit")
    lines = [Line("MILE", 0.99), Line("2", 0.99), Line("3", 0.6), Line("6", 0.99)]
    assert verdict(post, [lines], 1.0, None).value is None


def test_a_clear_number_decides_between_limits_and_a_faint_one_does_not():
    chances = {LIMIT(30): 0.8, LIMIT(80): 0.2}
    assert said(chances, "80").label == LIMIT(80)
    assert said(chances, "80", score=0.6).label == LIMIT(30)
    assert said({LIMIT(80): 1.0}, "8").label == LIMIT(80)
    assert said({LIMIT(50): 0.6, LIMIT(5): 0.4}, "5").label == LIMIT(5)
    assert said({LIMIT(90): 1.0}, "95").label == "unknown"


def test_a_limit_has_the_unit_that_it_shows_or_else_its_regions():
    assert said({LIMIT(25): 1.0}, "25|MPH").unit == "mph"
    assert said({LIMIT(60): 1.0}, "60|km", region="BR").unit == "km/h"
    assert said({LIMIT(60): 1.0}).value == 60


def test_the_crops_vote_and_a_tie_gives_no_value():
    assert said({WEIGHT: 1.0}, "75t", "7,5t", "7.5t").value == 7.5
    assert said({WEIGHT: 1.0}, "75t", "7,5t").value is None
    board = {"information--general-directions": 1.0}
    assert said(board, "Kleve|Bom", "Kleve|Bonn", "Kleve|Bonn").text == "Kleve Bonn"


def test_words_name_a_sign_and_an_arrow_is_no_word():
    found = verdict({"warning--texts": 0.9}, [[Line("NO", 0.99), Line("OUTLET", 0.98)]], 1.0, "US")
    assert (found.label, found.design) == ("warning--dead-end", "no-outlet")
    lines = [Line("\u2191", 0.99), Line("T", 0.7), Line("Ulm", 0.9), Line("Xq", 0.3)]
    assert verdict({"information--general-directions": 1.0}, [lines], 1.0, None).text == "Ulm"


def test_designs_add_up_to_their_type():
    found = said({"regulatory--one-way-left": 0.3, "regulatory--one-way-left/upright": 0.45})
    assert (found.label, found.design) == ("regulatory--one-way-left", "upright")


@pytest.mark.parametrize(
    ("chances", "category"),
    [
        ({"warning--dip": 0.45, "warning--road-bump": 0.45}, "warning"),
        ({"warning--unknown": 0.9}, "warning"),
        ({"warning--dip": 0.45, "regulatory--stop": 0.45}, None),
    ],
)
def test_a_torn_name_is_unknown_but_keeps_a_sure_category(chances, category):
    assert (said(chances).label, said(chances).category) == ("unknown", category)


def test_a_plain_ring_forbids_in_europe_and_reserves_in_brazil():
    ring = {"regulatory--no-bicycles/plain": 1.0}
    assert said(ring, region="DE").label == "regulatory--no-bicycles"
    assert said(ring, region="BR").label == "regulatory--bicycles-only"
