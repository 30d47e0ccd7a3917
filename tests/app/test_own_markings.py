"""A markings model of a user's own, through its card."""

import pytest
import yaml

from roadcap.pipelines.perception.cards import shipped_folder

pytestmark = pytest.mark.slow


def card(folder, described=(), **branch):
    values = yaml.safe_load((shipped_folder() / "markingnet.yaml").read_text())
    values["file"] = str(shipped_folder() / values["file"])
    values["input"].update(described)
    values["branches"]["read"].update(branch)
    (path := folder / "mine.yaml").write_text(yaml.safe_dump(values))
    return path


def test_remap_reads_the_log_with_it_and_maps_only_its_labels(roadcap, survey, tmp_path):
    mine = card(tmp_path, labels={1: "road_edge"})
    said = roadcap("remap", survey, "--set", f"models.markingnet.card={mine}")
    assert set(said["elements"]) == {"sign", "road_edge"}


@pytest.mark.parametrize(
    ("described", "branch", "words"),
    [
        ({"channels": ["blue", "gren"]}, {}, "green"),
        ({"channels": ["blue", "green"]}, {}, "the model takes"),
        ({"channels": None}, {}, "needs its channels"),
        ({}, {"labels": ["arrow"]}, "lane_line, road_edge"),
        ({}, {"outputs": ["lines", "areas"]}, "lines, areas, style"),
    ],
)
def test_a_wrong_card_is_refused_before_the_survey_changes(
    roadcap, survey, tmp_path, described, branch, words
):
    before, mine = survey.read_bytes(), card(tmp_path, described, **branch)
    said = roadcap.refusal("remap", survey, "--set", f"models.markingnet.card={mine}")
    assert ("mine.yaml" in said, words in said, survey.read_bytes() == before) == (True,) * 3


def test_a_second_one_is_told_where_it_belongs(roadcap, tmp_path):
    said = roadcap.refusal("model", "list", "--set", f"models.mine.card={card(tmp_path)}")
    assert "models.markingnet.card" in said
