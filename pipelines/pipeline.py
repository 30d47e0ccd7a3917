"""The way of a frame, from a file or a camera to the survey's log.

    source ─▶ sample ─▶ queue ─▶ attend ─▶ perceive ─▶ mask ─▶ log ─▶ derive.py makes the elements
    └─ the source's thread ─┘    └────── the caller's thread ─────┘

Files and cameras differ in their source, and in what a full queue does: a file waits for room, and
a camera replaces the frame that is waiting. They differ in nothing after that.
"""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace

import numpy as np

from .geometry.camera import Camera
from .monitor import Stopwatch
from .perception.attention import Attention
from .perception.crops import as_jpeg
from .perception.flow import Flow
from .perception.ground_views import GroundViews
from .perception.masking import masked
from .perception.perceiver import Perceiver
from .perception.sampling import IDLE
from .sources.frames import Frame, FrameQueue, RawFrame
from .store.writer import LogWriter
from .types import GROUND, GroundView, Observation, Rows, Viewpoint

Due = Callable[[float], tuple[str, ...]]  # gives the models' branches to run at a time


def sample(raw: RawFrame, due: Due, queue: FrameQueue, watch: Stopwatch) -> None:
    """Drops a frame unless the vehicle has gone far enough for some branch to want another.

    Only a wanted frame is converted to a picture, into a buffer that the queue uses again.
    """
    if branches := due(raw.time_s):
        buffer = queue.buffer()
        with watch.timing("convert"):
            picture = raw.convert(buffer)
        queue.put(None if picture is None else Frame(picture, raw.time_s, branches))


def perceive(
    frame: Frame, perceiver: Perceiver, flow: Flow, watch: Stopwatch, rows: Rows | None = None
) -> Observation:
    """Reduces a picture to boxes and points in its own pixels. Only `rows` must be looked at."""
    picture = frame.picture
    # The models box the signs and segment the road. A sign is named later, from its best crops.
    found = perceiver.look(picture, frame.branches, watch, rows)
    with watch.timing("crops"):
        boxes = tuple(replace(box, crop=as_jpeg(picture, box.corners)) for box in found.boxes)
    paint = np.pad(found.paint, ((0, 0), (0, 1)))
    # Optical flow from the last sampled frame tells how the camera has moved.
    with watch.timing("flow"):
        moved = flow.follow(picture, paint)
    return Observation(frame.time_s, frame.branches, boxes, paint, found.edges, moved, found.traces)


class Pipeline:
    """Takes one pass's frames, so that no flow leads from one pass into the next."""

    def __init__(self, camera: Camera, log: LogWriter, watch: Stopwatch) -> None:
        self.camera, self.log, self._watch = camera, log, watch
        self._flow = Flow((camera.lens.width, camera.lens.height))
        self._ground, self._attention = GroundViews(camera), Attention(camera.lens)

    def add(
        self, frame: Frame, perceiver: Perceiver, at: Viewpoint | None = None
    ) -> Observation | None:
        """Returns None for a frame that isn't needed, since no sign is in sight.

        `at` is where a photo was taken. Video is placed later, by the logged fixes.
        """
        due = frame.branches if at else self._attention.due(frame.branches, perceiver.branches)
        if not due:
            return None
        frame = frame._replace(branches=tuple(name for name in due if name != IDLE))
        seen = perceive(frame, perceiver, self._flow, self._watch, self._useful_rows(frame))
        view = None
        if at is None and GROUND in frame.branches:
            # Of the picture, the log keeps a small view of the ground, to make the mosaic from.
            with self._watch.timing("markings"):
                view = self._ground.view(frame.picture, seen, perceiver.surfaces())
        self._attention.note(seen := self.add_observation(replace(seen, viewpoint=at), view))
        return seen

    def add_observation(
        self, seen: Observation, view: Future[GroundView] | None = None
    ) -> Observation:
        """Drops what lies on the bonnet or in burnt-in text, and logs the rest beside the fixes.

        The log rounds the points, and is committed every two seconds. Elements are only ever made
        from what it holds, so a run, a box, a resume and a remap all give the same map.
        """
        self.log.add(seen := masked(seen, self.camera), view)
        return seen

    def _useful_rows(self, frame: Frame) -> Rows | None:
        """Leaves out the sky and the bonnet, once the road has shown where the horizon is."""
        if not (ground := self._ground.rows):
            return None
        with self._watch.timing("resize"):
            return self._attention.rows(frame.picture, ground)
