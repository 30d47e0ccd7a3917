"""Signs are named from the log's crops, so `remap` can name them again without the video."""

import shutil
import sqlite3
from contextlib import closing

import pytest
import yaml

from roadcap.pipelines.perception.cards import shipped_folder


def labels(roadcap, survey):
    found = roadcap.elements(survey, "sign")
    return {sign["properties"]["id"]: sign["properties"]["label"] for sign in found}


def execute(survey, statement):
    with closing(sqlite3.connect(survey)) as db, db:
        return db.execute(statement).fetchall()


@pytest.fixture
def prefixed(tmp_path):
    """It is the shipped classifier, with other names."""
    card = yaml.safe_load((shipped_folder() / "signnet.yaml").read_text(encoding="utf-8"))
    names = card["branches"]["name"]["labels"]
    names[:] = [name.replace("--no-", "--my-") for name in names]
    shutil.copy(shipped_folder() / card["file"], tmp_path)
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(card | {"families": {}}))
    return tmp_path / "mine.yaml"


@pytest.mark.slow
def test_remap_renames_with_another_model_and_keeps_names_without_one(roadcap, survey, prefixed):
    before = labels(roadcap, survey)
    roadcap("remap", survey, "--set", f"models.signnet.card={prefixed}")
    renamed = {key: label.replace("--no-", "--my-") for key, label in before.items()}
    assert labels(roadcap, survey) == renamed != before
    prefixed.unlink()
    assert "keep their names" in roadcap("remap", survey)["warnings"][0]
    assert labels(roadcap, survey) == renamed
    absent = f"models.signnet.card={prefixed.with_stem('other')}"
    assert "other.yaml" in roadcap.refusal("remap", survey, "--set", absent)


@pytest.mark.slow
def test_a_classifier_under_a_name_of_its_own_is_missed_when_it_goes(roadcap, survey, prefixed):
    before = labels(roadcap, survey)
    mistyped = f"models.mine.card={prefixed.with_stem('other')}"
    assert "other.yaml" in roadcap.refusal("remap", survey, "--set", mistyped)
    roadcap("remap", survey, "--set", f"models.mine.card={prefixed}")
    assert labels(roadcap, survey) != before
    prefixed.unlink()
    assert "models.mine has gone" in roadcap("remap", survey)["warnings"][0]
    assert labels(roadcap, survey) == before


@pytest.mark.slow
def test_names_outlive_the_crops(roadcap, survey):
    before = labels(roadcap, survey)
    execute(survey, "DELETE FROM crops")
    roadcap("remap", survey)
    assert labels(roadcap, survey) == before
