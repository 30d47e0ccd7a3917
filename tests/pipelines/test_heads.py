import math

import numpy as np
import pytest

from roadcap.pipelines.perception.heads import HEADS, Findings, View

# The lower 128 rows of a 256x192 frame, at half size.
VIEW = View(frame=(256, 192), rows=(64, 192), filled=(128, 64), input=(128, 64))


def read(head):
    found = Findings()
    head.read(found)
    return found


def test_centres_become_boxes_in_the_frame():
    heat, box = np.full((1, 8, 16, 1), -9, np.float32), np.zeros((1, 8, 16, 4), np.float32)
    head = HEADS["centre_point"]([heat, box], ["sign"], VIEW, 0.3)
    assert read(head).boxes == []
    heat[0, 2, 5], box[0, 2, 5] = 2, (0.25, 0, math.log(2), 0)
    heat[0, 2, 6], box[0, 2, 6] = 1, (-0.7, 0, math.log(2), 0)  # the same sign, from next door
    heat[0, 3, 5] = 0  # another just under it
    found = [(box.corners, box.score) for box in read(head).boxes]
    assert found == [((76, 96, 108, 112), 0.881), ((80, 112, 96, 128), 0.5)]


@pytest.fixture
def road():
    logits = np.zeros((1, 16, 32, 3), np.float32)
    logits[..., 0] = 4
    logits[0, 12:, 4:28] = (0, 4, 0)
    logits[0, 12:, 10:12] = (0, 0, 4)
    logits[0, 12:, 18:22] = (4, 0, 0)  # a car on the road
    return HEADS["segmentation"]([logits], ["other", "road", "paint"], VIEW, 0.5)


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
