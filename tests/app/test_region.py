import csv
import json

import cv2
import numpy as np
import pytest
import yaml
from networks import Net

from roadcap.app.config import load_settings

ODDS = {"give-way": 0.6, "do-not-pass": 0.3, "maximum-speed-limit-100": 0.09, "mine": 0.01}


@pytest.fixture
def name_in(roadcap, tmp_path):
    """What a classifier with these fixed odds calls a crop."""

    def named(region, odds=ODDS, vienna=("give-way", "maximum-speed-limit-100")):
        net = Net()
        grey = net.op("MEAN", net.input("image", 1, 8, 8, 3), [1, 2])
        fixed = net.constant(np.log(list(odds.values())), np.float32)
        scores = net.op(
            "FULLY_CONNECTED",
            grey,
            net.weights(4, 3, spread=0),
            fixed,
            name="scores",
            keepNumDims=False,
        )
        (tmp_path / "m.tflite").write_bytes(net.file(scores))
        card = {
            "file": "m.tflite",
            "input": {"name": "image", "width": 8, "height": 8},
            "branches": {"name": {"head": "classifier", "outputs": scores, "labels": list(odds)}},
            "families": {
                "vienna": list(vienna),
                "mutcd": ["do-not-pass"],
            },
        }
        (tmp_path / "m.yaml").write_text(yaml.safe_dump(card))
        cv2.imwrite(tmp_path / "crop.png", np.zeros((20, 20, 3), np.uint8))
        sets = ("--set", f"models.signnet.card={tmp_path / 'm.yaml'}", "--set", f"region={region}")
        out = tmp_path / str(len(list(tmp_path.iterdir())))
        roadcap("detect", tmp_path / "crop.png", "--crops", "-o", out, *sets)
        return next(csv.DictReader((out / "boxes.csv").read_text().splitlines()))["label"]

    return named


@pytest.mark.slow
def test_a_region_narrows_the_names(name_in):
    names = [name_in(region) for region in ("null", "DE", "US", "ID")]
    assert names == ["give-way", "give-way", "do-not-pass", "give-way"]


@pytest.mark.slow
def test_a_plainly_foreign_sign_is_unknown_and_a_users_own_belongs_everywhere(name_in):
    def sure_of(label):
        return dict.fromkeys(ODDS, 0.001) | {label: 0.997}

    assert name_in("US", sure_of("give-way")) == "unknown"
    assert name_in("GB", sure_of("maximum-speed-limit-100")) == "unknown"
    assert name_in("US", sure_of("mine")) == "mine"


@pytest.mark.parametrize(
    ("typed", "code"), [("us", "US"), ("UK", "GB"), ("NO", "NO"), ("no", "NO")]
)
def test_a_code_is_read_as_people_type_it(typed, code):
    assert load_settings(overrides=[f"region={typed}"]).region == code


def test_an_unknown_region_is_refused(roadcap):
    assert "two-letter code" in roadcap.refusal("model", "list", "--set", "region=Europe")


@pytest.mark.slow
def test_a_speed_limit_gets_its_regions_unit(roadcap, run_args, survey, tmp_path):
    def units():
        roadcap("export", survey, tmp_path / "map.geojson")
        features = json.loads((tmp_path / "map.geojson").read_text())["features"]
        return {f["properties"].get("label"): f["properties"].get("unit") for f in features}

    assert not any(units().values())
    roadcap(*run_args, "-o", survey, "--redo", "--set", "region=GB")
    assert {label: unit for label, unit in units().items() if unit} == {
        "regulatory--maximum-speed-limit-50": "mph"
    }


@pytest.mark.slow
def test_canadas_limits_in_kilometres_are_its_own(name_in):
    odds = {"regulatory--maximum-speed-limit-100": 0.9, "do-not-pass": 0.05, "b": 0.03, "c": 0.02}
    assert name_in("CA", odds, vienna=list(odds)[:1]) == "regulatory--maximum-speed-limit-100"
