import cv2
import numpy as np
import pytest

from roadcap.app.config import load_settings
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.perception.cards import read_card, shipped_cards
from roadcap.pipelines.perception.perceiver import Perceiver
from roadcap.pipelines.types import NOT_A_SIGN, Box


@pytest.mark.parametrize("name", shipped_cards())
def test_a_card_gives_its_sources_its_scores_and_its_weaknesses(name):
    card, _ = read_card(name)
    assert all(source["terms"] for source in card.training["sources"].values())
    assert card.weaknesses
    if card.package:  # It is other people's, and its scores are with signnet's.
        return
    spoilt = ("without classes",) if card.is_from_above else ("darkened", "blurred", "compressed")
    assert all(word in str(card.scores) for word in spoilt)


def test_roadnet_stays_small():
    assert shipped_cards()["roadnet"].with_suffix(".tflite").stat().st_size <= 2_700_000


def test_the_namer_confirms_a_light_and_not_a_window():
    perceiver, corners = Perceiver(load_settings(None, ()), stills=True), (30, 20, 54, 86)
    window = cv2.rectangle(np.full((110, 84, 3), 220, np.uint8), (30, 20), (54, 86), (30,) * 3, -1)
    light = window.copy()
    for y, lamp in ((32, (40, 40, 255)), (53, (55, 55, 55)), (74, (55, 55, 55))):
        cv2.circle(light, (42, y), 8, lamp, -1)
    namer = perceiver.namer()
    checked = [namer.of_picture(p, Box(corners, "traffic_light", 0.8)) for p in (light, window)]
    assert checked[0].score > 0.6 > 0.3 > checked[1].score
    assert not checked[0].verdict.label
    assert namer.of_picture(light, Box(corners, "sign", 0.8)).label == NOT_A_SIGN


@pytest.mark.slow
def test_damagenet_is_off_until_asked_for_and_finds_nothing_on_a_smooth_road():
    assert "damagenet" not in Perceiver(load_settings(None, ())).models
    perceiver = Perceiver(load_settings(None, ["models.damagenet.enabled=true"]))
    road = np.random.default_rng(0).normal(110, 2, (360, 640, 1)).astype(np.uint8).repeat(3, axis=2)
    assert not perceiver.look(road, ["damagenet.damage"], Stopwatch()).boxes
