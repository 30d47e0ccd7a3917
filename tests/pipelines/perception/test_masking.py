from dataclasses import replace

import numpy as np

from roadcap.pipelines.perception.masking import masked
from roadcap.pipelines.simulator.world import CAMERA
from roadcap.pipelines.types import Box, Observation

BONNET, TEXT = ((0, 540), (480, 440), (960, 540)), ((0, 0), (300, 0), (300, 40), (0, 40))
MASKED = replace(CAMERA, mask=(BONNET, TEXT))


def test_what_lies_in_the_mask_is_dropped_and_the_rest_is_kept():
    """The first of each is to stay."""
    runs = np.array([(480, 400, 10, 4), (480, 500, 10, 4), (230, 480, 200, 4)], np.float32)
    seen = Observation(
        1.0,
        boxes=(Box((280, 30, 320, 70), "sign", 1), Box((100, 10, 130, 45), "sign", 1)),
        paint=np.column_stack([runs, np.zeros(3)]),
        edges=np.array([(100, 400, -1, 4), (480, 500, 1, 4), (230, 488, 1, 4)]),
        flow=np.array([(400, 300, 390, 310), (480, 430, 480, 450), (290, 20, 310, 20)]),
        traces={"rail": runs},
    )
    left = masked(seen, MASKED)
    assert left.boxes == seen.boxes[:1]
    assert np.array_equal(left.traces["rail"], runs[:1])
    for name in ("paint", "edges", "flow"):
        assert np.array_equal(getattr(left, name), getattr(seen, name)[:1]), name


def test_no_mask_costs_nothing_and_an_empty_frame_stays_empty():
    seen = Observation(1.0)
    assert masked(seen, CAMERA) is seen
    crossed = replace(CAMERA, mask=(((0, 0), (9, 9), (9, 0), (0, 9)), BONNET))
    assert masked(seen, crossed).paint.shape == seen.paint.shape
