"""The main job: recordings in, a survey and its summary out."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

from .capture import Monitor
from .errors import InputError
from .export.overlay import check_overlay_path, draw_overlay
from .perception.perceiver import Perceiver
from .recordings import Recording, boxes_recording, clip_starts, video_recording
from .settings import Settings
from .sources.camera_file import CameraFile
from .sources.gps import GpsLog, read_gps
from .sources.video.clip import Clip
from .store.survey import open_survey
from .summary import Summary, summarise
from .surveying import Outcome, survey_recording


@dataclass(frozen=True)
class Job:
    survey: Path
    videos: tuple[Path, ...] = ()
    boxes: Path | None = None
    gps: Path | None = None
    camera: Path | None = None
    start_s: float | None = None
    span_s: tuple[float, float] = (0.0, math.inf)
    overlay: Path | None = None
    redo: bool = False


def run_job(job: Job, settings: Settings, monitor: Monitor) -> Summary:
    started = time.perf_counter()
    gps = read_gps(job.gps) if job.gps else None
    recordings, refused = _recordings(job, gps, settings)
    if job.overlay:
        check_overlay_path(job.overlay)
    with open_survey(job.survey, write=True) as db:
        done: list[tuple[Path, Outcome]] = []
        for recording in recordings:
            try:
                outcome = survey_recording(db, recording, job.span_s, settings, job.redo, monitor)
                done.append((recording.path, outcome))
            except InputError as error:
                refused.append(error)
            if monitor.stop.is_set():
                break
        if not done:
            raise InputError.joined(refused)
        summary = summarise(db, job.survey, [o for _, o in done], time.perf_counter() - started)
        if job.overlay and not monitor.stop.is_set():
            clips = [(path, outcome.mapped) for path, outcome in done]
            draw_overlay(db, clips, job.span_s, job.overlay, monitor)
    summary.warnings[:0] = gps.warnings if gps else []
    summary.refused, summary.interrupted = [str(error) for error in refused], monitor.stop.is_set()
    return summary


def _recordings(
    job: Job, gps: GpsLog | None, settings: Settings
) -> tuple[list[Recording], list[InputError]]:
    """Those that can be mapped, and why the others can't. Raises if none can."""
    camera_file = CameraFile.read(job.camera)
    if job.boxes:
        if gps is None:
            raise InputError(job.boxes, "boxes can't be placed without GPS", "Add --gps FILE.")
        return [_in_span(boxes_recording(job.boxes, gps, camera_file, settings), job)], []
    perceiver = Perceiver(settings)
    perceiver.require_frame_model()
    clips: list[Clip | None] = []
    recordings, refused = [], []
    for path in job.videos:
        try:
            clips.append(Clip.probe(path))
        except InputError as error:
            clips.append(None)
            refused.append(error)
    for clip, start_s in zip(clips, clip_starts(clips, job.start_s), strict=True):
        try:
            if clip:
                recording = video_recording(clip, start_s, gps, camera_file, perceiver, settings)
                recordings.append(_in_span(recording, job))
        except InputError as error:
            refused.append(error)
    if not recordings:
        raise InputError.joined(refused)
    return recordings, refused


def _in_span(recording: Recording, job: Job) -> Recording:
    if job.span_s[0] >= recording.duration_s:
        cause = f"it lasts {recording.duration_s:.1f} s, and --from is {job.span_s[0]:g} s"
        raise InputError(recording.path, cause, "Give an earlier --from.")
    return recording
