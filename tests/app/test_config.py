import shutil

import numpy as np
import pytest

from roadcap.app.config import load_settings
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.perception.cards import shipped_folder
from roadcap.pipelines.perception.perceiver import Perceiver
from roadcap.pipelines.simulator.render import Renderer


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "mine.yaml").write_text(text)
        return tmp_path / "mine.yaml"

    return write


@pytest.fixture
def own_card(tmp_path, config):
    """Settings that swap roadnet for a copy, whose card has been edited."""

    def edit(old, new):
        shutil.copy(shipped_folder() / "roadnet.tflite", tmp_path)
        (tmp_path / "card.yaml").write_text(
            (shipped_folder() / "roadnet.yaml").read_text().replace(old, new)
        )
        return load_settings(
            config("models:\n  roadnet: {enabled: false}\n  own: {card: card.yaml}")
        )

    return edit


def test_settings_layer_as_defaults_then_file_then_set(config):
    path = config("engine:\n  threads: 3\ngps:\n  sigma_m: 5\nmapping:\n")
    settings = load_settings(path, ["gps.sigma_m=0.5"])
    assert (settings.engine.backend, settings.engine.threads, settings.gps.sigma_m) == (
        None,
        3,
        0.5,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("engine:\n  thraeds: 2", r"line 2: 'engine.thraeds' .* Did you mean 'threads'"),
        ("\n\nengine: {threads: many}", r"line 3: 'engine.threads' can't be 'many'"),
        ("engine:\n  backend: lite", r"line 2: .* Did you mean 'litert'"),
        ("models:\n  rodnet:\n    threads: 2", r"line 2: .* Did you mean 'roadnet'"),
        ("models:\n  roadnet:\n    branches:\n      detect: {every: 2}", r"line 4: .*'every_m'"),
        ("engine: 2", r"line 1: .*set of keys"),
        ("engine:\n  threads: [", r"line 2: .*YAML"),
    ],
)
def test_a_mistake_is_shown_with_its_line_and_key(config, text, message):
    with pytest.raises(InputError, match=r"mine\.yaml, " + message):
        load_settings(config(text))


def test_a_mistake_in_set_is_laid_there(config):
    with pytest.raises(InputError, match=r"^--set engine\.threads=0: "):
        load_settings(config("engine: {threads: 2}"), ["engine.threads=0"])


def test_a_misspelt_branch_or_card_is_refused():
    with pytest.raises(InputError, match="Did you mean 'segment'"):
        Perceiver(load_settings(overrides=["models.roadnet.branches.segmnet.enabled=false"]))
    with pytest.raises(InputError, match="Did you mean 'signnet'"):
        Perceiver(load_settings(overrides=["models.signnet.card=signet"]))


def test_another_model_is_a_card_and_a_line(own_card, short_world):
    """Without `multiple` its size is fixed, so the frame is padded into it."""
    perceiver = Perceiver(own_card("  multiple: 32\n", ""))
    picture = Renderer(short_world).frame(1.8)[:, 200:]
    best = max(perceiver.look(picture, ["own.detect"], Stopwatch()).boxes, key=lambda b: b.score)
    sign = short_world.signs[0]
    board = short_world.board(sign.along_m, sign.left_m, sign.height_m, (sign.size_m,) * 2)
    corners = short_world.camera.lens.pixels(short_world.in_camera(board, 1.8))[[0, 2]] - (200, 0)
    np.testing.assert_allclose(best.corners, corners.ravel(), atol=6)
    assert perceiver.namer().of_picture(picture, best).label == sign.label


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("sha256: ", "sha256: f", r"roadnet\.tflite: the model is damaged"),
        ("[heat,", "[heet,", r"card\.yaml, line .* Did you mean 'heat'"),
        ("kerb, paint,", "paint,", r"card\.yaml, line .* 4 labels"),
        ("head: centre_point", "head: segmentation", r"card\.yaml, line .*don't suit"),
        ("file: roadnet", "file: gone", "no such model file"),
    ],
)
@pytest.mark.slow
def test_a_card_that_is_wrong_about_its_model_is_refused(own_card, old, new, message):
    with pytest.raises(InputError, match=message):
        Perceiver(own_card(old, new)).prepare((320, 180))
