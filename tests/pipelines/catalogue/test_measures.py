import pytest
from hypothesis import given
from hypothesis import strategies as st

from roadcap.pipelines.catalogue.codes import SignCodes
from roadcap.pipelines.catalogue.legends import is_written, worded_type, worded_types
from roadcap.pipelines.catalogue.measures import measure_of, measures_in
from roadcap.pipelines.catalogue.names import known_labels

WEIGHT = "regulatory--weight-limit"
HEIGHT = "regulatory--height-limit"
ZONE = "regulatory--speed-limit-zone"
DISTANCE = "complementary--distance"
MILEPOST = "information--highway-reference-location"


@pytest.mark.parametrize(
    ("label", "text", "measure"),
    [
        (WEIGHT, "3,5t", (3.5, "t")),
        (WEIGHT, "7.5 T", (7.5, "t")),
        (WEIGHT, "5 t 5", (5.5, "t")),
        (WEIGHT, "WEIGHT LIMIT 10 TONS", (10, "tons")),
        (WEIGHT, "12,000 LBS", (12000, "lb")),
        (WEIGHT, "35", None),
        (WEIGHT, "3 TONS PER AXLE 16 TONS GROSS", None),
        (WEIGHT, "7\u00b75t", (7.5, "t")),
        (WEIGHT, "3. 5t", (3.5, "t")),
        (WEIGHT, "3 5t", None),
        (WEIGHT, "12t 6-22h", (12, "t")),
        (HEIGHT, "3 5m", None),
        (HEIGHT, "13'", (13, "ft")),
        (DISTANCE, "1 500 m", (1500, "m")),
        (DISTANCE, "1.000 m", (1000, "m")),
        (MILEPOST, "MTLE 3 1 1", (311, "mi")),
        (HEIGHT, "3m50", (3.5, "m")),
        (HEIGHT, "12'-6\"", (12.5, "ft")),
        (HEIGHT, "4.4 m 14'-6\"", (4.4, "m")),
        (HEIGHT, "38m", None),
        (ZONE, "30 ZONE", (30, None)),
        (ZONE, "20 MPH ZONE", (20, "mph")),
        (DISTANCE, "500 FEET", (500, "ft")),
        (DISTANCE, "1 1/2 MILES", (1.5, "mi")),
        (DISTANCE, "1,2 km", (1.2, "km")),
        (MILEPOST, "MILE 2 6 9", (269, "mi")),
        (MILEPOST, "MILE 4 .3", (4.3, "mi")),
        ("warning--steep-descent", "12%", (12, "%")),
        ("information--general-directions", "Bonn 12 km", None),
    ],
)
def test_a_sign_takes_the_one_plausible_number_in_its_own_units(label, text, measure):
    assert measure_of(label, text) == measure


def test_a_t_is_a_short_ton_in_the_us():
    assert measure_of(WEIGHT, "WEIGHT LIMIT 10 T", "US") == (10, "tons")


@given(st.integers(15, 69), st.sampled_from(".,"), st.sampled_from(["m", " m", "M"]))
def test_a_height_is_read_with_either_decimal_mark(tenths, mark, unit):
    assert measure_of(HEIGHT, f"{tenths // 10}{mark}{tenths % 10}{unit}") == (tenths / 10, "m")


@given(st.text("0123456789.,/'\" -tmkhMILE%\u0663", max_size=30))
def test_any_legend_gives_only_sound_numbers(text):
    assert not any(measure.value < 0 for measure in measures_in(text))
    assert (measure_of(WEIGHT, text) or (1,))[0] >= 1
    assert (measure_of(MILEPOST, text) or (0,))[0] >= 0


@pytest.mark.parametrize(
    ("look", "text", "code"),
    [
        ("warning--texts", "DEAD END", "W14-1"),
        ("warning--texts", "Bump", "W8-1"),
        ("warning--texts", "SPEED HUMP", "W17-1"),
        ("warning--texts", "ROAD WORK 500 FT", "W20-1"),
        ("complementary--texts", "ROAD CLOSED", "R11-2"),
        ("regulatory--texts", "LEFT LANE MUST TURN LEFT", "R3-7L"),
        ("regulatory--no-parking-or-no-stopping", "NO PARKING ANY TIME", "R7-1"),
    ],
)
def test_a_word_sign_gets_its_national_code(look, text, code):
    label, _, design = worded_type(look, text).partition("/")
    assert SignCodes.shipped().of(label, "US", design) == code


def test_words_name_nothing_on_another_kind_of_sign_or_in_part():
    assert worded_type("information--street-name-one-line", "Dead End") is None
    assert worded_type("regulatory--texts", "BUMP") is None
    assert worded_type("regulatory--texts", "DO NOT PASS ON SHOULDER") is None


def test_only_signs_with_a_legend_are_read():
    assert all(map(is_written, (WEIGHT, ZONE, "warning--texts", "unknown", "my-own-sign")))
    assert not any(map(is_written, ("regulatory--yield", "warning--crossroads")))


def test_every_code_is_of_a_type_that_can_be_named():
    tables, known = SignCodes.shipped().by_country, set(known_labels())
    assert set(tables) == {"US", "CA", "AU", "BR", "DE", "AT", "FR", "BE", "PL"}
    assert {name.partition("/")[0] for table in tables.values() for name in table} <= known
    assert {name.partition("/")[0] for name in worded_types()} <= known
    assert len(known) > 600
