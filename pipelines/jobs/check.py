"""A plan in plain values, for `run --check`."""

from dataclasses import dataclass

from ..calibration.camera_file import CameraFile
from ..perception.perceiver import Perceiver
from ..settings import Settings
from ..sources.discovery.clock import LONGEST_S
from ..sources.discovery.context import Job
from ..sources.discovery.logs import covered_share
from ..sources.discovery.recording import Recording
from ..sources.times import iso
from .drive import pass_of
from .resuming import held_in, plan_job


@dataclass(frozen=True)
class CheckedDrive:
    files: list[str]
    duration_s: float
    size: tuple[int, int]
    start: str | None
    clock: str
    gps: str | None
    covered: float  # the share of it that has positions
    in_survey: bool


@dataclass(frozen=True)
class Check:
    drives: list[CheckedDrive]
    camera: str
    already_mapped: list[str]
    passed_over: list[str]
    refused: list[str]
    warnings: list[str]


def check_job(job: Job, settings: Settings) -> Check:
    if not job.boxes:
        Perceiver(settings).require_frame_model()
    plan, held = plan_job(job, settings, closely=False), held_in(job.survey)
    plan.require_some()
    ended = {drive.fingerprint for drive in held.values() if drive.ended}
    drives = [_checked(one, settings, one.fingerprint in ended) for one in plan.recordings]
    camera = CameraFile.read(job.camera).description
    if (
        plan.recordings
        and not job.camera
        and "focal length" not in plan.recordings[0].camera.assumed
    ):
        camera = "the focal length is from EXIF"
    refused = [str(error) for error in plan.refused]
    return Check(drives, camera, plan.already_mapped, plan.passed_over, refused, plan.warnings)


def _checked(one: Recording, settings: Settings, in_survey: bool) -> CheckedDrive:
    start_s, duration_s, covered = one.clock.start_s, min(one.duration_s, LONGEST_S), 0.0
    if one.gps:
        covered = covered_share(one.gps, start_s or 0, duration_s, settings.gps.longest_gap_s)
    elif locate := one.viewpoint:
        covered = sum(locate(part.offset_s) is not None for part in one.parts) / len(one.parts)
    setup = pass_of(one, settings, None).setup
    return CheckedDrive(
        [str(part.path) for part in one.parts],
        round(duration_s, 1),
        (one.camera.lens.width, one.camera.lens.height),
        None if start_s is None else iso(start_s),
        one.clock.how + "; the run checks it against the bends" * bool(setup and setup.finds_clock),
        one.gps_source,
        round(covered, 3),
        in_survey,
    )
