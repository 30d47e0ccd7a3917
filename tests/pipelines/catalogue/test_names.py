"""Signs' names in plain words."""

import pytest

from roadcap.pipelines.catalogue.names import name_of
from roadcap.pipelines.types import Element, Shape


@pytest.mark.parametrize(
    ("label", "read", "name"),
    [
        ("regulatory--weight-limit", {"value": 3.5, "unit": "t"}, "Weight limit 3.5 t"),
        ("regulatory--weight-limit", {"text": "3?t", "unit": "t"}, "Weight limit"),
        ("regulatory--height-limit", {"value": 12.17, "unit": "ft"}, "Height limit 12 ft 2 in"),
        ("warning--steep-descent", {"value": 10.0, "unit": "%"}, "Warning: steep descent 10%"),
        (
            "regulatory--maximum-speed-limit-50",
            {"value": 50.0, "unit": "mph"},
            "Speed limit 50 mph",
        ),
        ("complementary--maximum-speed-limit-25", {"text": "25 MPH"}, "Plate: speed limit 25"),
        ("regulatory--stop", {"text": "STOP"}, "Stop"),
        ("unknown", {}, "Unknown sign"),
        ("unknown", {"category": "warning"}, "Unknown warning sign"),
        ("unknown", {"category": "complementary"}, "Unknown plate"),
        ("information--street-name-one-line", {"text": "Oak St"}, 'Street name "Oak St"'),
        ("complementary--texts", {}, "Text plate"),
        ("complementary--except-buses", {"text": "EXCEPT BUSES"}, "Plate: except buses"),
        ("complementary--distance", {"value": 200.0, "unit": "m"}, "Plate: distance 200 m"),
        (
            "information--general-directions",
            {"text": "Ulm 80 " * 20},
            'Direction board "Ulm 80 Ulm 80 Ulm 80 Ulm 80 Ulm 80 Ul..."',
        ),
    ],
)
def test_a_name_has_what_tells_the_sign_from_others_of_its_type(label, read, name):
    assert name_of(Element("sign", Shape.POINT, label=label, **read)) == name
