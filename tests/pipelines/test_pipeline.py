"""Frames from a file and from a camera, on their way to the log."""

import threading
import time

import numpy as np
import pytest

from roadcap.pipelines.monitor import Stopwatch
from roadcap.pipelines.pipeline import sample
from roadcap.pipelines.sources.frames import FrameQueue, RawFrame


def feed(queue, count, due=lambda time_s: (f"branch {time_s}",)):
    """Each picture holds its own time."""
    for time_s in range(count):

        def convert(into, time_s=time_s):
            return np.add(time_s, np.zeros((2, 2)), out=into)

        if not queue.is_closed:
            sample(RawFrame(time_s, convert), due, queue, Stopwatch())


def test_a_file_waits_and_loses_no_frame_in_a_few_buffers():
    queue, taken, pictures = FrameQueue(3, drops=False), [], []
    for frame in queue.filled_by(lambda: feed(queue, 60, lambda time_s: ("a",) * (time_s % 2))):
        time.sleep(0.001)
        taken.append((frame.time_s, frame.picture[0, 0]))
        pictures.append(frame.picture)
    assert taken == [(time_s, time_s) for time_s in range(1, 60, 2)]
    assert len(set(map(id, pictures))) <= 4


def test_a_camera_keeps_its_newest_frame_which_inherits_the_branches_that_were_due():
    feed(queue := FrameQueue(1, drops=True), 3)
    frame = queue.take(0)
    feed(queue, 5)
    assert (frame.time_s, frame.picture[0, 0], len(frame.branches), queue.dropped) == (2, 2, 3, 6)


def test_a_sources_error_reaches_the_caller_and_a_caller_that_leaves_ends_the_source():
    failing, endless = FrameQueue(3, drops=False), FrameQueue(3, drops=False)
    with pytest.raises(ZeroDivisionError):
        list(failing.filled_by(lambda: 1 / 0))
    next(frames := endless.filled_by(lambda: feed(endless, 1000)))
    frames.close()
    assert not any(thread.name.startswith("decode") for thread in threading.enumerate())
