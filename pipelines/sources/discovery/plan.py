"""Works out all that a job would map, before anything is written."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...errors import InputError
from ...files import fingerprint
from ...settings import Settings
from ...types import Part
from ..tables.boxes import read_boxes
from ..video.mp4 import is_overlay
from .albums import add_photos
from .card import find
from .clock import NoOverlapError
from .context import Cameras, ClockProbe, Context, Job, Plan
from .logs import Logs, bridged
from .recording import Clock, Held, Recording
from .videos import add_videos

_MOST_STRAY_S = 600
_MOST_NAMED = 10


def make_plan(
    job: Job,
    settings: Settings,
    cameras: Cameras,
    held: Mapping[str, Held],
    probe: ClockProbe | None,
) -> Plan:
    found = find(job.footage)
    videos = [path for path in found.videos if path in found.named or not is_overlay(path)]
    logs = Logs(job.gps, [] if job.no_gps else found.logs, videos, job.corrections.zone, job.no_gps)
    plan = Plan(passed_over=found.passed_over)
    context = Context(job, settings, cameras, logs, held, probe, plan)
    if job.boxes:
        plan.recordings.append(_boxes_recording(job.boxes, context))
    add_videos(videos, context)
    add_photos(found.photos, context, among_clips=bool(videos))
    for recording in [one for one in plan.recordings if job.span_s[0] >= one.duration_s]:
        cause = f"it lasts {recording.duration_s:.1f} s, and --from is {job.span_s[0]:g} s"
        plan.refused.append(InputError(recording.path, cause, "Give an earlier --from."))
        plan.recordings.remove(recording)
    for recording in plan.recordings:
        plan.warnings += recording.gps.warnings if recording.gps else []
        plan.warnings += filter(None, (*recording.warnings, recording.clock.warning))
    plan.warnings = list(dict.fromkeys(logs.warnings + plan.warnings))
    return plan


def _boxes_recording(path: Path, context: Context) -> Recording:
    """It lasts as long as the GPS log and the boxes together."""
    if (gps := context.logs.given) is None:
        raise InputError(path, "boxes can't be placed without GPS", "Add --gps FILE.")
    camera = context.camera_file.camera(*context.camera_file.own_size())
    boxes, settings = read_boxes(path, camera.lens), context.settings
    reach = (gps.start_s - _MOST_STRAY_S, gps.end_s + _MOST_STRAY_S)
    near = [time_s for time_s in boxes.frames if reach[0] <= time_s <= reach[1]]
    if not any(gps.start_s <= time_s <= gps.end_s for time_s in near):
        remedy = "Give this drive's log, and the boxes' times with their zone."
        raise NoOverlapError("the boxes", min(boxes.frames), max(boxes.frames), gps, remedy)
    start_s, end_s = min(gps.start_s, *near), max(gps.end_s, *near)
    part = Part(fingerprint(path), path, 0.0, end_s - start_s)
    when = Clock(start_s, "from the boxes' own times", exact=True)
    fixes = bridged(gps, settings.gps.longest_gap_s)
    recording = Recording((part,), part.fingerprint, camera, when, fixes)
    if strays := len(boxes.frames) - len(near):
        warning = f"{path.name}: left out {strays} moments far outside the GPS log's time."
        recording.warnings.append(warning)
    if boxes.unread:
        names = ", ".join(name[:30] or "one with no name" for name in boxes.unread[:_MOST_NAMED])
        recording.warnings.append(f"{path.name}: these columns aren't kept: {names}.")
    given = partial(boxes.observations, start_s, end_s, settings.sampling.longest_s)
    return replace(recording, given=given, kinds=boxes.kinds)
