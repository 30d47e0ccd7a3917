"""What a run is given, checked and put on one clock before anything is written."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from .capture import observe
from .errors import InputError
from .geometry.camera import Camera
from .perception.perceiver import Perceiver
from .records import Observation
from .sampling import Sampler
from .settings import Settings
from .sources.boxes import read_boxes
from .sources.camera_file import CameraFile
from .sources.gps import GpsLog
from .sources.times import EXAMPLE, iso
from .sources.video.clip import Clip
from .timing import Stopwatch

Span = tuple[float, float]  # from and to, on the camera's clock
_LONGEST_CLIP_S = 86400  # taken for one that states no length
_MOST_STRAY_S = 600


@dataclass(frozen=True)
class Recording:
    """A clip, or a file of boxes: something that gives observations."""

    path: Path
    camera: Camera
    duration_s: float
    start_s: float | None  # UTC at the camera clock's zero
    gps: GpsLog | None
    models: dict[str, str]  # the hashes of those that look at it
    observe: Callable[[Span, Stopwatch], Generator[Observation, None, None]]


def clip_starts(clips: Sequence[Clip], given_s: float | None) -> list[float | None]:
    """A given start moves all the clips. One with no time of its own follows the one before."""
    if given_s is None:
        return [clip.start_s for clip in clips]
    starts = [given_s]
    for before, clip in pairwise(clips):
        timed = before.start_s is not None and clip.start_s is not None
        starts.append(
            starts[-1]
            + ((clip.start_s or 0) - (before.start_s or 0) if timed else before.duration_s)
        )
    return [start_s if math.isfinite(start_s) else None for start_s in starts]


def video_recording(
    clip: Clip,
    start_s: float | None,
    gps: GpsLog | None,
    camera_file: CameraFile,
    perceiver: Perceiver,
    settings: Settings,
) -> Recording:
    if gps:
        _require_overlap(clip, start_s, gps)
    camera = camera_file.camera(clip.width, clip.height)
    perceiver.prepare((clip.width, clip.height))

    def speed_mps(time_s: float) -> float | None:
        return gps.speed_mps((start_s or 0) + time_s, settings.gps.longest_gap_s) if gps else None

    def observations(span_s: Span, watch: Stopwatch) -> Generator[Observation, None, None]:
        sampler = Sampler(perceiver.every_m, settings.sampling, speed_mps)
        return observe(clip, span_s, sampler, perceiver, watch)

    hashes = {name: model.sha256 for name, model in perceiver.models.items()}
    return Recording(clip.path, camera, clip.duration_s, start_s, gps, hashes, observations)


def boxes_recording(
    path: Path, gps: GpsLog, camera_file: CameraFile, settings: Settings
) -> Recording:
    """It lasts as long as the GPS log and the boxes together."""
    camera = camera_file.camera(*camera_file.own_size())
    boxes = read_boxes(path, camera.lens)
    near = [
        t for t in boxes.frames if gps.start_s - _MOST_STRAY_S <= t <= gps.end_s + _MOST_STRAY_S
    ]
    if not any(gps.start_s <= time_s <= gps.end_s for time_s in near):
        remedy = "Give this drive's log, and the boxes' times with their zone."
        raise _no_overlap("the boxes", min(boxes.frames), max(boxes.frames), gps, remedy)
    start_s, end_s = min(gps.start_s, *near), max(gps.end_s, *near)
    if strays := len(boxes.frames) - len(near):
        gps.warnings.append(
            f"{path.name}: left out {strays} moments far outside the GPS log's time."
        )

    def observations(span_s: Span, _: Stopwatch) -> Generator[Observation, None, None]:
        for observation in boxes.observations(start_s, end_s, settings.sampling.longest_s):
            if span_s[0] <= observation.time_s <= span_s[1]:
                yield observation

    return Recording(path, camera, end_s - start_s, start_s, gps, {}, observations)


def _require_overlap(clip: Clip, start_s: float | None, gps: GpsLog) -> None:
    if start_s is None:
        remedy = f"Give the time of its first frame: --start {EXAMPLE}"
        raise InputError(clip.path, "the video doesn't say when it was recorded", remedy)
    end_s = start_s + min(clip.duration_s, _LONGEST_CLIP_S)
    if next(gps.between(start_s, end_s), None):
        return
    remedy = "Give this drive's log or, if the camera's clock was wrong, --start."
    hours = round((gps.start_s + gps.end_s - start_s - end_s) / 2 / 3600)
    shifted_s = start_s + 3600 * hours
    if abs(hours) <= 14 and next(gps.between(shifted_s, shifted_s + end_s - start_s), None):
        remedy = f"If the camera kept local time, {abs(hours)} h off, give --start {iso(shifted_s)}"
    raise _no_overlap(clip.path.name, start_s, end_s, gps, remedy)


def _no_overlap(what: str, start_s: float, end_s: float, gps: GpsLog, remedy: str) -> InputError:
    theirs, ours = (
        f"{iso(first_s, 'seconds')} to {iso(last_s, 'seconds')}"
        for first_s, last_s in ((gps.start_s, gps.end_s), (start_s, end_s))
    )
    return InputError(gps.path, f"the GPS log ({theirs}) has no fix during {what} ({ours})", remedy)
