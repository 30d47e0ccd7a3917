import csv
import json
import re

import cv2
import numpy as np
import pytest
import yaml

from roadcap.models.training.objects import coco, dataset, scoring
from roadcap.models.training.objects.annotations import Listing
from roadcap.models.training.objects.mosaic import Mosaics
from roadcap.pipelines.errors import InputError
from roadcap.pipelines.perception.metrics import overlap
from roadcap.pipelines.types import Box

LINE = "0 0.5 0.5 0.5 0.25\n"
CORNERS = (0.25, 0.375, 0.75, 0.625)  # They are LINE's.


def put(path, content=None):
    """Writes text, or else a picture."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content, encoding="utf-8")
    else:
        cv2.imwrite(path, np.zeros((40, 80, 3), np.uint8) if content is None else content)


def yolo_set(folder, pictures=".", labels=".", names=range(5), line=LINE):
    for name in names:
        put(folder / pictures / f"{name}.png")
        put(folder / labels / f"{name}.txt", line)
    put(folder / "classes.txt", "Traffic cone\nhydrant\n")


def coco_set(path, pictures, count=5, prefix="", change=lambda _: None):
    whole = {
        "categories": [{"id": 0, "name": "everything"}, {"id": 7, "name": "cone"}],
        "images": [
            {"id": n, "file_name": f"{prefix}{n}.png", "width": 80, "height": 40}
            for n in range(count)
        ],
        "annotations": [
            {"image_id": n, "category_id": 7, "bbox": [20, 15, 40, 10]} for n in range(count)
        ],
    }
    change(whole)
    put(path, json.dumps(whole))
    for number in range(count):
        put(pictures / f"{number}.png")


def read(folder):
    listing = Listing.of(folder)
    assert dataset.holds_boxes(listing)
    return dataset.read_own_objects(listing)


def boxes(objects):
    return [example.boxes for example in objects.learnt + objects.held_out]


@pytest.mark.parametrize(
    ("pictures", "labels"),
    [
        (".", "."),
        (".", "labels"),
        ("images", "labels"),
        ("images/train", "labels/train"),
        ("train/Images", "train/Labels"),
        ("obj_train_data", "obj_train_data"),
    ],
)
def test_yolo_labels_are_found(tmp_path, pictures, labels):
    yolo_set(tmp_path, pictures, labels)
    objects = read(tmp_path)
    assert (objects.kinds, objects.refused) == (["traffic_cone"], [])
    assert boxes(objects) == [[("traffic_cone", CORNERS)]] * 5
    assert [example.path.stem for example in objects.held_out] == ["4"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("data.yaml", "train: ../train/images\nnames: [cone]"),
        ("data.yaml", "names:\n  0: cone"),
        ("obj.names", "cone\n\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_from_windows_read_the_same(tmp_path, name, text, encoding):
    yolo_set(tmp_path)
    (tmp_path / "classes.txt").unlink()
    for path, content in {name: text, "0.txt": LINE.replace(".", ","), "1.txt": LINE}.items():
        (tmp_path / path).write_text(content, encoding=encoding, newline="\r\n")
    assert boxes(read(tmp_path)) == [[("cone", CORNERS)]] * 5


def test_a_polygon_becomes_its_box(tmp_path):
    yolo_set(tmp_path, line="0 0.25 0.625 0.5 0.375 0.75 0.625")
    assert boxes(read(tmp_path))[0] == [("traffic_cone", CORNERS)]


def test_a_picture_with_an_empty_label_or_none_has_nothing_in_it(tmp_path):
    yolo_set(tmp_path)
    yolo_set(tmp_path, names=["empty"], line="")
    put(tmp_path / "unlabelled.png")
    assert [e.path.stem for e in read(tmp_path).learnt if not e.boxes] == ["empty", "unlabelled"]


def test_the_sets_own_split_is_used(tmp_path):
    for split in ("train", "valid", "test"):
        yolo_set(tmp_path, f"{split}/images", f"{split}/labels")
    objects = read(tmp_path)
    assert [example.path.parts[-3] for example in objects.learnt] == ["train"] * 5
    assert len(objects.held_out) == 10


def test_a_fifth_of_each_kind_is_held_out(tmp_path):
    yolo_set(tmp_path, names="abcde")
    yolo_set(tmp_path, names="fghij", line="1" + LINE[1:])
    yolo_set(tmp_path, names="klmno", line="")
    assert [example.path.stem for example in read(tmp_path).held_out] == ["e", "j", "o"]


def test_a_damaged_picture_and_a_rare_class_are_skipped(tmp_path):
    yolo_set(tmp_path)
    yolo_set(tmp_path, names=["rare"], line="1" + LINE[1:])
    put(tmp_path / "damaged.jpg", "no picture")
    objects = read(tmp_path)
    assert objects.kinds == ["traffic_cone"]
    assert "damaged.jpg" in objects.refused[0]
    assert "'hydrant' is in only 1" in objects.refused[1]


@pytest.mark.parametrize("name", ["Sign", "lane line", "road", "crosswalk"])
def test_a_class_with_one_of_roadcaps_names_is_renamed(tmp_path, name):
    yolo_set(tmp_path)
    put(tmp_path / "classes.txt", name)
    objects, kind = read(tmp_path), "own_" + name.lower().replace(" ", "_")
    assert (objects.kinds, objects.renamed) == ([kind], {name: kind})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("1.txt", LINE + "0 0.5 0.5", "1.txt, line 2: this isn't a box"),
        ("1.txt", "cone 0.5 0.5 0.1 0.1", "1.txt, line 1: this isn't a box"),
        ("1.txt", "0 40 20 40 10", "isn't within the picture"),
        ("1.txt", "0 0.5 nan 0.1 0.1", "isn't within the picture"),
        ("1.txt", "2" + LINE[1:], "classes.txt has no class 2"),
        pytest.param("1.txt", LINE * 1001, "over 1000 boxes", id="crowded"),
        ("classes.txt", "???", "can't be a kind"),
        ("data.yaml", "nc: 1", "doesn't name the classes"),
        ("data.yaml", "names: [cone]\nkpt_shape: [4, 2]", "keypoints"),
    ],
)
def test_bad_yolo_files_are_refused(tmp_path, name, text, message):
    yolo_set(tmp_path)
    put(tmp_path / name, text)
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path)


@pytest.mark.parametrize(
    ("annotations", "pictures", "prefix"),
    [
        ("{}/_annotations.coco.json", "{}", ""),
        ("annotations/instances_{}2017.json", "{}2017", ""),
        ("{}.json", "images/{}", "C:\\Users\\me\\{}\\"),
    ],
)
def test_coco_pictures_are_found(tmp_path, annotations, pictures, prefix):
    for split, count in (("train", 4), ("val", 2)):
        paths = (tmp_path / pattern.format(split) for pattern in (annotations, pictures))
        coco_set(*paths, count, prefix.format(split))
    objects = read(tmp_path)
    assert (objects.kinds, objects.refused) == (["cone"], [])
    assert boxes(objects) == [[("cone", CORNERS)]] * 6
    assert ["val" in example.path.parent.name for example in objects.held_out] == [True] * 2


def test_odd_coco_pictures_are_left_out(tmp_path):
    def change(whole):
        whole["images"][0]["file_name"] = "absent.png"
        whole["images"][1] |= {"width": 40, "height": 80}
        whole["annotations"][2]["iscrowd"] = 1
        whole["annotations"][3] |= {"bbox": [], "segmentation": [[20, 25, 40, 15, 60, 25]]}

    coco_set(tmp_path / "result.json", tmp_path, 6, change=change)
    objects = read(tmp_path)
    assert boxes(objects) == [[("cone", CORNERS)]] * 3
    assert "'absent.png' isn't in the folder" in objects.refused[0]
    assert "its boxes are for 40x80" in objects.refused[1]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda whole: whole.pop("categories"), "the key 'categories' is missing"),
        (lambda whole: whole.update(images=[3]), "isn't COCO's form"),
        (lambda whole: whole["images"][1].update(id=0), "have one id"),
        (lambda whole: whole["annotations"][1].update(category_id=9), "annotation 2 is of"),
        (lambda whole: whole["annotations"][1].update(bbox=[1, 2]), "annotation 2 has no bbox"),
        (lambda whole: whole["annotations"].clear(), "none of its pictures has a box"),
    ],
)
def test_bad_coco_files_are_refused(tmp_path, change, message):
    coco_set(tmp_path / "annotations.json", tmp_path, change=change)
    with pytest.raises(InputError, match=message):
        read(tmp_path)


def test_too_much_is_refused(tmp_path, monkeypatch):
    coco_set(path := tmp_path / "annotations.json", tmp_path)
    with path.open("ab") as file:
        file.truncate(coco.MOST_MB * 1_000_000 + 1)
    with pytest.raises(InputError, match="100 MB at most"):
        read(tmp_path)
    monkeypatch.setattr(dataset, "MOST_PICTURES", 4)
    with pytest.raises(InputError, match="over 4 pictures"):
        read(tmp_path)


def test_crops_of_signs_with_notes_are_not_taken_for_boxes(tmp_path):
    put(tmp_path / "gate/1.png")
    put(tmp_path / "gate/1.txt", "taken on the ring road")
    put(tmp_path / "gate/1.json", '{"label": "gate"}')
    assert not dataset.holds_boxes(Listing.of(tmp_path))


def test_the_command_refuses_before_any_training(roadcap, tmp_path):
    yolo_set(tmp_path)
    arguments = ("train", tmp_path, "-o", tmp_path / "mine.yaml")
    assert "from 0.01 to 100" in roadcap.refusal(*arguments, "--length", 0)
    (tmp_path / "classes.txt").unlink()
    assert "Add a classes.txt" in roadcap.refusal(*arguments)


def test_a_mosaics_boxes_lie_on_its_objects(tmp_path, monkeypatch):
    module = "roadcap.models.training.objects.mosaic"
    monkeypatch.setattr(f"{module}.through_camera", lambda _, tile: tile)
    monkeypatch.setattr(f"{module}._draw_decoy", lambda *_: None)
    yolo_set(tmp_path, line="0 0.25 0.5 0.25 0.25")
    picture = np.zeros((160, 320, 3), np.uint8)
    picture[60:100, 40:120] = 255
    for path in tmp_path.glob("*.png"):
        put(path, picture)
    objects, rng = read(tmp_path), np.random.default_rng(0)
    stray_px = bright_px = 0
    for _ in range(20):
        mosaic, targets = Mosaics(objects.learnt, objects.kinds).sample(rng)
        is_bright = mosaic[..., 0] > 40
        stray = is_bright.copy()
        for target in targets:
            x1, y1, x2, y2 = target.corners.round().astype(int)
            assert target.is_ignored or is_bright[y1:y2, x1:x2].mean() > 0.5
            stray[max(y1 - 3, 0) : y2 + 3, max(x1 - 3, 0) : x2 + 3] = False
        stray_px, bright_px = stray_px + stray.sum(), bright_px + is_bright.sum()
    assert stray_px < 0.02 * bright_px  # The sliver of an object that is pasted over has no box.


def test_the_threshold_parts_true_boxes_from_false_ones():
    here, there = (0, 0, 10, 10), (20, 0, 30, 10)
    frames = [([Box(here, "cone", 0.45), Box(there, "cone", 0.35)], [here]), ([], [there])]
    threshold = scoring.best_threshold(frames)
    assert 0.35 < threshold < 0.45
    assert scoring.measures(frames, threshold) == {"ap50": 0.5, "precision": 1, "recall": 0.5}
    assert set(scoring.measures([], scoring.best_threshold([])).values()) == {None}


def test_conflicting_class_lists_are_refused_and_stray_labels_are_named(tmp_path):
    yolo_set(tmp_path / "a")
    put(tmp_path / "a/elsewhere/9.txt", LINE)
    assert "9.txt: this label file" in read(tmp_path).refused[0]
    yolo_set(tmp_path / "b")
    put(tmp_path / "b/classes.txt", "hydrant\n")
    with pytest.raises(InputError, match="its classes differ"):
        read(tmp_path)


def test_a_set_in_another_form_is_not_taken_for_types_of_sign(roadcap, tmp_path):
    for number in range(5):
        put(tmp_path / f"set/images/{number}.png")
        put(tmp_path / f"set/images/{number}.xml", "<annotation/>")
    assert "part of a data set" in roadcap.refusal(
        "train", tmp_path / "set", "-o", tmp_path / "a.yaml"
    )


def street(rng):
    """Returns a picture of a cone and a hydrant, and their corners."""
    picture = cv2.resize(rng.integers(70, 150, (4, 6, 3), np.uint8), (256, 160))
    (x, y), (u, v) = rng.integers((10, 10), (80, 110)), rng.integers((140, 10), (220, 110))
    cv2.fillPoly(picture, [np.array([(x, y + 40), (x + 14, y), (x + 28, y + 40)])], (0, 110, 255))
    picture[y + 20 : y + 26, x + 7 : x + 22] = 255
    picture[v : v + 36, u + 8 : u + 20] = picture[v + 8 : v + 16, u : u + 28] = (255, 60, 0)
    return picture, {"cone": (x, y, x + 28, y + 40), "hydrant": (u, v, u + 28, v + 36)}


@pytest.mark.slow
def test_train_makes_a_card_that_finds_the_objects(roadcap, tmp_path):
    pytest.importorskip("torch", reason="needs the training extra")
    folder, card, rng = tmp_path / "set", tmp_path / "out/my things.yaml", np.random.default_rng(0)
    put(folder / "classes.txt", "cone\nhydrant")
    for number in range(15):
        picture, truth = street(rng)
        put(folder / f"{number:02}.png", picture)
        shares = np.reshape(list(truth.values()), (2, 2, 2)) / (256, 160)
        rows = np.c_[[0, 1], shares.mean(axis=1), np.ptp(shares, axis=1)]
        np.savetxt(folder / f"{number:02}.txt", rows)
    done = roadcap("train", folder, "-o", card, "--length", 0.09)
    assert list(done) == ["card", "model", "set", "min_score", "kinds", "renamed", "refused"]
    assert yaml.safe_load(card.read_text(encoding="utf-8"))["scores"]["kinds"] == done["kinds"]
    for scores in done["kinds"].values():
        assert (scores["learnt_from"], scores["held_out"]) == (12, 3)
        assert scores["ap50"] > 0.6
    picture, truth = street(rng)
    put(tmp_path / "new.png", picture)
    roadcap("detect", tmp_path / "new.png", "-o", tmp_path, "--set", done["set"])
    with (tmp_path / "boxes.csv").open() as file:
        rows = list(csv.DictReader(file))
    for kind, true in truth.items():
        best = next(row for row in rows if row["kind"] == kind)
        assert overlap([float(best[key]) for key in ("x1", "y1", "x2", "y2")], true) > 0.5
