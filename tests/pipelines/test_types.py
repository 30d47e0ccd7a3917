"""Every property of an element lasts through a survey, a map and the uplink."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roadcap.pipelines.box.uplink.messages import Elements, decoded
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import COLUMNS, PROPERTIES, Code, Element, Shape

RING = np.array([(7.5, 47), (7.5001, 47), (7.5001, 47.0001), (7.5, 47)])
FORMS = [
    Element("sign", Shape.POINT, RING[0]),
    Element("guard_rail", Shape.LINE, RING[:3]),
    Element("speed_bump", Shape.TRANSVERSE, RING[:2]),
    Element("pothole", Shape.AREA, RING),
    Element("track", Shape.LINE, RING[:3]),
    Element("gap", Shape.LINE, RING[:2]),
]
HEADER = {"device": "a", "series": 1, "sequence": 1, "trip": "t", "pass_id": "0" * 32, "start_s": 0}


def values(name):
    of, text = PROPERTIES[name].type, st.text(st.characters(codec="utf-8"), min_size=1, max_size=20)
    if name in ("time", "first_seen", "last_seen"):
        return st.datetimes().map(lambda time: f"{time.isoformat()}Z")
    if issubclass(of, Code):
        return st.sampled_from(of) | text.map(of)
    return {float: st.integers(0, 360).map(float), int: st.integers(0, 99), str: text}[of]


@st.composite
def elements(draw):
    form = draw(st.sampled_from(FORMS))
    drawn = {name: draw(values(name)) for name in COLUMNS[form.layer][2:]}
    return replace(form, id=str(draw(st.uuids())), **drawn)


def assert_same(found, wanted, author=None, but=()):
    ours, theirs = (
        {k: v for k, v in e.properties(author).items() if k not in but} for e in (found, wanted)
    )
    assert (found.shape, ours) == (wanted.shape, theirs)
    assert found.lon_lat == pytest.approx(wanted.lon_lat, abs=1e-6)


@pytest.fixture(scope="module")
def survey(tmp_path_factory):
    with Survey.write(tmp_path_factory.mktemp("types") / "map.gpkg", "map") as opened:
        yield opened


@given(elements())
def test_it_comes_back_from_a_layer_and_from_a_maps_estimates(survey, element):
    with survey.transaction():
        survey.layers.put(element)
        assert_same(survey.layers.find(element.id, [element.layer]), element)
        survey.estimates.add(1, [element])
        assert_same(*survey.estimates.of_pass(1), element, "mapping")
        survey.estimates.remove(1)


@settings(max_examples=40)
@given(st.lists(elements(), max_size=3))
def test_it_comes_over_the_wire(sent):
    sent = sorted(sent, key=lambda element: element.layer == "gaps")
    message = decoded(Elements, Elements.of(sent, withdrawn=[], **HEADER).encoded(), "a")
    for found, wanted in zip(message.elements(), sent, strict=True):
        assert_same(
            found, wanted, "mapping", but=("time", "source", "source_s", "sigma_m", "length_m")
        )
