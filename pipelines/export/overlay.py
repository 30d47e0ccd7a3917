"""The video with the finished map drawn back on it: boxes with their voted names, and the lines."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError, writing
from ..evidence.films import replayed
from ..evidence.marks import on_the_road
from ..files import replacing
from ..geometry.camera import Camera
from ..monitor import Monitor
from ..motion.pose import Pose
from ..sources.video import mp4
from ..sources.video.clip import opencv_name
from ..sources.video.reel import Frames
from ..sources.video.writing import video_writer
from ..store.passes import Pass
from ..store.survey import Survey
from ..types import Array, Element, Observation, Span
from . import drawing

_LONGEST_SIDE_PX = 1280
_AHEAD_S = 60.0  # a line is timed by when the vehicle passed it
_BEHIND_S = 3.0  # and what lies across the road by when it was last seen


def check_overlay_path(path: Path) -> None:
    """Before the drive is mapped. Only an earlier overlay may be replaced, never footage."""
    if path.suffix.lower() != ".mp4" or path.is_dir():
        raise InputError(path, "an overlay is an MP4 file", "End its name in .mp4.")
    if path.exists() and not mp4.is_overlay(path):
        raise InputError(path, "the overlay would replace this video", "Give it another name.")
    opencv_name(path)
    with writing(path):
        tempfile.TemporaryFile(dir=path.parent).close()


def draw_overlay(
    survey: Survey, clips: Sequence[tuple[Frames, Pass]], span_s: Span, out: Path, monitor: Monitor
) -> None:
    """The drives one after another, at the size and the frame rate of the first."""
    first = clips[0][0]
    scale = min(_LONGEST_SIDE_PX / max(first.size), 1)
    size = (round(first.size[0] * scale / 2) * 2, round(first.size[1] * scale / 2) * 2)
    with suppress(_StoppedError), replacing(out) as part:
        with video_writer(part, first.fps, size) as write:
            for frames, mapped in clips:
                total_s = min(span_s[1], mapped.until_s) - span_s[0]
                for time_s, picture in _drawn(survey, frames, mapped, span_s, size):
                    if monitor.stop.is_set():
                        raise _StoppedError
                    write(picture)
                    monitor.on_progress(out.name, time_s - span_s[0], total_s)
        mp4.mark_as_overlay(part)


class _StoppedError(Exception):
    """Leaves an earlier overlay in place."""


def _drawn(
    survey: Survey, frames: Frames, mapped: Pass, span_s: Span, size: tuple[int, int]
) -> Iterator[tuple[float, Array]]:
    assert mapped.calibration
    calibration, shown = mapped.calibration, Observation(0.0)
    camera, located = calibration.camera, replayed(survey, mapped)
    scale = np.divide(size, (camera.lens.width, camera.lens.height))
    painted, pose, coming = shown, None, next(located, None)
    for time_s in frames.times(*span_s):
        while coming and coming[0].time_s <= time_s:
            (shown, pose), coming = coming, next(located, None)
            painted = shown if len(shown.paint) + len(shown.edges) else painted
        picture = cv2.resize(frames.picture(), size, interpolation=cv2.INTER_AREA)
        during_s = shown.time_s - _BEHIND_S, time_s + _AHEAD_S
        near = list(survey.layers.of_pass(mapped.fid, during_s))
        if pose and coming and coming[1]:
            share = (time_s - shown.time_s) / (coming[0].time_s - shown.time_s)
            now = pose.towards(coming[1], share)
            _draw_lines(picture, near, now, camera, scale)
        elif pose:
            _draw_lines(picture, near, pose, camera, scale)
        elif time_s - painted.time_s < 1:
            # With no pose there are no vectors, so this shows what they would be made from.
            drawing.points(picture, painted, scale)
        _draw_boxes(picture, shown, survey.derived.sighted(mapped.fid, shown.time_s), near, scale)
        yield time_s, picture


def _draw_lines(
    picture: Array, near: list[Element], pose: Pose, camera: Camera, scale: Array
) -> None:
    for element in (one for one in near if one.layer in ("lines", "areas") and one.is_trusted):
        for pixels in on_the_road(element.points, pose, camera):
            drawing.line(picture, pixels * scale, element)


def _draw_boxes(
    picture: Array, observation: Observation, ids: dict[int, str], near: list[Element], scale: Array
) -> None:
    """A box that became no element, or a doubted one, is faint and has no name."""
    labels = {element.id: element.label or element.kind for element in near if element.is_trusted}
    for number, box in enumerate(observation.boxes):
        drawing.box(picture, np.tile(scale, 2) * box.corners, labels.get(ids.get(number, "")))
