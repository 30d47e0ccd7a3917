import csv
import json

import cv2
import numpy as np
import pytest
import yaml

from roadcap.models.training.own_signs import read_own_signs
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.perception.cards import read_card, shipped_folder


def board(rng, text, paint):
    picture = np.full((80, 80, 3), rng.integers(60, 200, 3), np.uint8)
    x, y = rng.integers(5, 12, 2).tolist()
    cv2.rectangle(picture, (x, y), (x + 63, y + 63), paint, -1)
    cv2.putText(picture, text, (x + 8, y + 45), 0, 1.2, (255, 255, 255), 4)
    return picture


def no_entry(rng):
    picture = np.full((80, 80, 3), rng.integers(60, 200, 3), np.uint8)
    cv2.circle(picture, (40, 40), 32, (30, 30, 210), -1)
    return cv2.rectangle(picture, (15, 34), (65, 46), (250, 250, 250), -1)


def fill(folder, pictures):
    folder.mkdir(parents=True)
    for number, picture in enumerate(pictures):
        (folder / f"{folder.name}{number:02}.png").write_bytes(cv2.imencode(".png", picture)[1])


@pytest.fixture
def signs(tmp_path):
    rng = np.random.default_rng(0)
    fill(tmp_path / "signs/Gate A1", (board(rng, "A1", (150, 30, 130)) for _ in range(10)))
    fill(tmp_path / "signs/gate-x7", (board(rng, "X7", (150, 30, 130)) for _ in range(10)))
    return tmp_path / "signs"


def test_folders_become_labels_and_a_fifth_is_held_out(signs):
    (signs / "__MACOSX").mkdir()
    (signs / "gate-x7/notes.txt").write_text("not a picture")
    (signs / "gate-x7/broken.jpg").write_text("nor this")
    read = read_own_signs(signs)
    assert {label: len(own) for label, own in read.learnt.items()} == {"gate-a1": 8, "gate-x7": 8}
    assert [len(own) for own in read.held_out.values()] == [2, 2]
    assert ["broken.jpg" in message for message in read.refused] == [True]


@pytest.mark.parametrize(
    ("name", "count", "cause"),
    [
        ("few", 2, "only 2 of its pictures"),
        ("empty", 0, "has no pictures"),
        ("gate-a1", 3, "another folder is also 'gate-a1'"),
        ("=sum", 3, "can't be a label"),
    ],
)
def test_a_type_that_cannot_be_learnt_is_refused(signs, name, count, cause):
    fill(signs / name, [np.zeros((9, 9, 3), np.uint8)] * count)
    with pytest.raises(InputError, match=cause):
        read_own_signs(signs)


def test_bad_arguments_are_refused_before_any_training(roadcap, signs, tmp_path):
    card = tmp_path / "mine.yaml"
    assert "no such folder" in roadcap.refusal("train", tmp_path / "absent", "-o", card)
    assert "no folders in it" in roadcap.refusal("train", signs / "gate-x7", "-o", card)
    assert "End it in .yaml" in roadcap.refusal("train", signs, "-o", tmp_path / "mine.tflite")
    card.write_text("mine")
    assert "--overwrite" in roadcap.refusal("train", signs, "-o", card)
    assert card.read_text() == "mine"


def test_a_family_holds_only_the_cards_labels(tmp_path):
    card = yaml.safe_load((shipped_folder() / "signnet.yaml").read_text(encoding="utf-8"))
    card["families"] = {"vienna": ["regulatory--stpo"]}
    (tmp_path / "card.yaml").write_text(yaml.safe_dump(card))
    with pytest.raises(InputError, match="Did you mean 'regulatory--stop'"):
        read_card(str(tmp_path / "card.yaml"))


@pytest.mark.slow
def test_train_learns_new_types_and_keeps_the_old(roadcap, signs, tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    card, rng = tmp_path / "out/mine.yaml", np.random.default_rng(1)
    done = roadcap.attempt("train", signs, "-o", card, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    for own in json.loads(done.stdout)["types"].values():
        assert own == {"learnt_from": 8, "held_out": 2, "right_before": 0, "right_after": 1}
    fill(tmp_path / "new", [board(rng, t, (150, 30, 130)) for t in ("A1", "X7")] + [no_entry(rng)])
    setting = f"models.signnet.card={card}"
    roadcap("detect", tmp_path / "new", "--crops", "-o", tmp_path, "--set", setting)
    with (tmp_path / "boxes.csv").open() as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert labels == ["gate-a1", "gate-x7", "regulatory--no-entry"]


FERRY = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
<rect width="100" height="100" fill="#7a1f8f"/><circle cx="50" cy="34" r="18" fill="#fff"/>
<path d="M12 62h76l-16 24h-44z" fill="#fff"/></svg>"""


def ferry_photo(rng):
    picture = np.full((90, 90, 3), rng.integers(60, 200, 3), np.uint8)
    picture[10:80, 10:80] = (130, 45, 110)
    cv2.circle(picture, (45, 34), 12, (225, 225, 225), -1)
    cv2.fillPoly(picture, [np.array([(19, 53), (71, 53), (60, 70), (30, 70)])], (225, 225, 225))
    return cv2.GaussianBlur(picture, (0, 0), 1.2)


def test_an_svg_and_a_lone_picture_are_drawings(signs):
    (signs / "gate-x7/face.SVG").write_text(FERRY)
    fill(signs / "lone", [no_entry(np.random.default_rng(0))])
    read = read_own_signs(signs)
    assert {label: len(own) for label, own in read.drawings.items()} == {
        "gate-a1": 0,
        "gate-x7": 1,
        "lone": 1,
    }
    assert (len(read.learnt["gate-x7"]), read.learnt["lone"]) == (8, [])


@pytest.mark.slow
def test_train_learns_a_type_from_one_drawing_and_refuses_a_broken_one(roadcap, tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    drawing, card = tmp_path / "signs/information--my-ferry/face.svg", tmp_path / "mine.yaml"
    drawing.parent.mkdir(parents=True)
    drawing.write_text(FERRY[:70])
    assert "face.svg: no sign can be read" in roadcap.refusal(
        "train", tmp_path / "signs", "-o", card
    )
    drawing.write_text(FERRY)
    roadcap("train", tmp_path / "signs", "-o", card)
    rng = np.random.default_rng(0)
    fill(tmp_path / "new", [ferry_photo(rng), no_entry(rng)])
    setting = f"models.signnet.card={card}"
    roadcap("detect", tmp_path / "new", "--crops", "-o", tmp_path, "--set", setting)
    with (tmp_path / "boxes.csv").open() as file:
        labels = [row["label"] for row in csv.DictReader(file)]
    assert labels == ["information--my-ferry", "regulatory--no-entry"]
