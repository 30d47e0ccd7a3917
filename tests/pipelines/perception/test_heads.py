import math

import numpy as np
import pytest

from roadcap.pipelines.perception.heads import HEADS, Findings, Form, HeadSetup, View

# The lower 128 rows of a 256x192 frame, at half size.
VIEW = View(frame=(256, 192), rows=(64, 192), filled=(128, 64), input=(128, 64))


def read(head):
    found = Findings()
    head.read(found)
    return found


def test_centres_become_boxes_in_the_frame():
    heat, box = np.full((1, 8, 16, 1), -9, np.float32), np.zeros((1, 8, 16, 4), np.float32)
    head = HEADS["centre_point"](HeadSetup([heat, box], {0: "sign"}, VIEW, 0.3))
    assert read(head).boxes == []
    heat[0, 2, 5], box[0, 2, 5] = 2, (0.25, 0, math.log(2), 0)
    heat[0, 2, 6], box[0, 2, 6] = 1, (-0.7, 0, math.log(2), 0)  # the same sign, from next door
    heat[0, 3, 5] = 0  # another just under it
    found = [(box.corners, box.score) for box in read(head).boxes]
    assert found == [((76.4, 96, 108.4, 112), 0.881), ((80, 112, 96, 128), 0.5)]


@pytest.fixture
def road():
    logits = np.zeros((1, 16, 32, 3), np.float32)
    logits[..., 0] = 4
    logits[0, 12:, 4:28] = (0, 4, 0)
    logits[0, 12:, 10:12] = (0, 0, 4)
    logits[0, 12:, 18:22] = (4, 0, 0)  # a car on the road
    return HEADS["segmentation"](HeadSetup([logits], {1: "road", 2: "paint"}, VIEW, 0.5))


def test_paint_and_the_roads_outer_edges_become_points(road):
    found, rows = read(road), [164, 172, 180, 188]
    assert found.paint.tolist() == [[88, y, 16, 8] for y in rows]
    assert found.edges.tolist() == [
        [x, y, side, 8] for x, side in ((32, -1), (224, 1)) for y in rows
    ]


def test_the_mask_has_the_frames_size_and_the_fixed_values(road):
    mask = road.mask()
    assert mask.shape == (192, 256)
    assert mask[180, [10, 50, 88, 160]].tolist() == [0, 1, 3, 0]
    assert not mask[:150].any()


def yolo_rows(first_class, box):
    """For a 128x64 input: a cone in cell 20, a weaker echo of it, and a class that isn't wanted."""
    rows = np.zeros((168, first_class + 3), np.float32)
    rows[[20, 21, 90], 4:first_class] = 1
    rows[[20, 21, 90], [first_class + 2, first_class + 2, first_class]] = 0.8, 0.7, 0.9
    rows[[20, 21, 90], :4] = box
    return rows[None]


IN_CELLS = [(0, 2, math.log(4), math.log(2)), (-1, 2, math.log(4), math.log(2)), (0, 0, 0, 0)]
SSD = [(0, 2, 0.8, 0.125, 0.25, 0.375, 0.5), (0, 1, 0.9, 0, 0, 1, 1), (-1, 0, 0, 0, 0, 0, 0)]
POST_PROCESSED = [[(0.25, 0.125, 0.5, 0.375), (0, 0, 1, 1)]], [[2, 2]], [[0.8, 0.9]], [1]


@pytest.mark.parametrize(
    ("head", "outputs", "options"),
    [
        ("ssd", [[[[*SSD, (0, 2, 0.9, 0, 0, 1, 1)]]]], {}),
        ("ssd", [[(0, 2, 0.8, 16, 16, 48, 32)]], {"boxes": "pixels"}),
        ("tflite_detection", POST_PROCESSED, {}),
        ("yolox", [yolo_rows(5, IN_CELLS)], {}),
        ("yolox", [yolo_rows(5, (32, 24, 32, 16))], {"boxes": "pixels"}),
        ("yolov8", [yolo_rows(4, (32, 24, 32, 16))], {}),
        (
            "yolov8",
            [yolo_rows(4, (0.25, 0.375, 0.25, 0.25)).transpose(0, 2, 1)],
            {"boxes": "shares"},
        ),
    ],
)
def test_each_detectors_own_form_of_one_box_gives_that_box(head, outputs, options):
    arrays = [np.asarray(output, np.float32) for output in outputs]
    found = read(HEADS[head](HeadSetup(arrays, {2: "cone"}, VIEW, 0.5, options=options))).boxes
    assert [(box.corners, box.kind, box.score) for box in found] == [
        ((32, 96, 96, 128), "cone", 0.8)
    ]


@pytest.mark.parametrize("channels_first", [False, True])
@pytest.mark.parametrize("scores", ["logits", "probabilities", "classes"])
def test_each_form_of_a_map_gives_the_same_lines_and_outlines(scores, channels_first):
    classes = np.zeros((1, 16, 32, 1), np.float32)
    classes[0, 12:, 2:6], classes[0, 12:, 14:16], classes[0, 8:12, 20:28] = 1, 2, 3
    chosen = (classes == np.arange(4)).astype(np.float32)
    output = {"logits": 4 * chosen, "probabilities": 0.01 + 0.96 * chosen, "classes": classes}[
        scores
    ]
    forms = {
        "rail": Form(shape="line"),
        "tram": Form(shape="line", flat=True),
        "hole": Form(shape="area"),
    }
    setup = HeadSetup(
        [np.moveaxis(output, -1, 1) if channels_first else output],
        dict(enumerate(forms, start=1)),
        VIEW,
        0.5,
        channels_first=channels_first,
        forms=forms,
        options={"scores": scores},
    )
    found = read(HEADS["segmentation"](setup))
    assert {kind: set(points[:, 0]) for kind, points in found.traces.items()} == {
        "rail": {48},
        "tram": {120},
    }
    (hole,) = found.boxes
    assert (hole.kind, hole.corners, len(hole.outline)) == ("hole", (160, 128, 224, 160), 4)
    np.testing.assert_allclose(np.mean(hole.outline, axis=0), (192, 144))


@pytest.mark.parametrize(("scores", "off", "on"), [("logits", -3, 3), ("probabilities", 0.1, 0.9)])
def test_a_tall_map_of_one_class_is_read_at_fewer_rows(scores, off, on):
    output = np.full((1, 512, 32, 1), off, np.float32)
    output[0, 256:, 10:12] = on
    setup = HeadSetup([output], {0: "paint"}, VIEW, 0.5, options={"scores": scores})
    paint = read(HEADS["segmentation"](setup)).paint
    np.testing.assert_allclose(paint, [[88, 128.625 + row, 16, 1] for row in range(64)], atol=1e-3)


@pytest.mark.parametrize("scale", [1, (128, 64, 128, 64)], ids=["pixels", "shares"])
@pytest.mark.parametrize("form", ["cells", "two classes, end to end", "many, end to end"])
def test_ultralytics_exports_need_no_option(form, scale):
    if form == "cells":
        rows, classes = np.zeros((1, 168, 6), np.float32), 2
        rows[0, 20] = *np.divide((32, 24, 32, 16), scale), 0.1, 0.8
    else:
        rows, classes = np.zeros((1, 300, 6), np.float32), 2 if "two" in form else 80
        rows[0, 0] = *np.divide((16, 16, 48, 32), scale), 0.8, 1
        rows[0, 1] = *np.divide((60, 16, 90, 32), scale), 0.1, 1
    head = HEADS["yolov8"](HeadSetup([rows], {0: "camera", 1: "cone"}, VIEW, 0.5, classes))
    found = [(box.corners, box.kind, box.score) for box in read(head).boxes]
    assert found == [((32, 96, 96, 128), "cone", 0.8)]
