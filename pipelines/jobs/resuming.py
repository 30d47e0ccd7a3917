"""Decides what a survey needs of a job's recordings: all of one, the rest of it, or nothing."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from ..calibration.camera_file import CameraFile
from ..calibration.clock_probe import by_motion
from ..errors import InputError
from ..settings import Settings
from ..sources.discovery.context import Job, Plan
from ..sources.discovery.plan import make_plan
from ..sources.discovery.recording import Held, Recording
from ..store.passes import Pass
from ..store.survey import OTHER_FILE, Survey
from ..types import Span

SLACK_S = 1.0  # The last sampled frame is at least this near to a span's end.
_OTHER_SETUP = "with another GPS log, camera, start, settings or models"


@dataclass(frozen=True)
class Claim:
    """The pass to write to, and the span that it must cover: None if it already does."""

    mapped: Pass
    span_s: Span | None
    warnings: tuple[str, ...] = ()


def plan_job(job: Job, settings: Settings, closely: bool = True) -> Plan:
    """Unless `closely`, it reads only each clip's first frame."""
    cameras, probe = CameraFile.read(job.camera), by_motion if closely else None
    return make_plan(job, settings, cameras, held_in(job.survey), probe)


def held_in(path: Path | None) -> dict[str, Held]:
    """Returns the survey's drives, by the fingerprint of each of their files."""
    found: dict[str, Held] = {}
    if path is None or not path.is_file() or not path.stat().st_size:
        return found
    with Survey.read(path, OTHER_FILE) as survey:
        for old in survey.passes.all():
            offsets_s = {part.fingerprint: part.offset_s for part in survey.passes.parts(old.fid)}
            ended, end_s = old.state == "ended" and not old.from_s, survey.passes.end_s(old.fid)
            held = Held(old.fingerprint, offsets_s, old.start_s, old.gps, end_s, ended)
            found |= dict.fromkeys(offsets_s, held)
    return found


def claim(survey: Survey, recording: Recording, wanted: Pass, span_s: Span, redo: bool) -> Claim:
    """No stretch of a clip is ever on the map twice, and none that was mapped is dropped."""
    (from_s, to_s), source = span_s, recording.path
    held = survey.passes.of(wanted.fingerprint)
    touching = [old for old in held if old.from_s <= to_s and from_s <= old.reach_s + SLACK_S]
    same = all(old.maps_like(wanted) for old in touching)
    if len(touching) == 1 and (only := touching[0]).from_s <= from_s:
        needed_s = max(to_s, only.owed_s)
        complete = only.state != "open" and needed_s <= only.reach_s + SLACK_S
        if complete and not redo:
            other = f"{source.name} is in the survey {_OTHER_SETUP}. Add --redo to replace it."
            return Claim(only, None, () if same else (other,))
        if same and not complete:
            survey.passes.update(only := replace(only, state="open"), "state")
            return Claim(only, (only.from_s, max(needed_s, only.until_s)))
    if recording.held:
        cause = "the survey holds part of its drive, which can't be carried on from these files"
        raise InputError(source, cause, "Give all of the drive's files, with the same settings.")
    if not (same or redo):
        cause = f"the survey holds part of it {_OTHER_SETUP}"
        raise InputError(source, cause, "Give the same ones to carry on, or --redo to replace it.")
    owed_s = 0.0
    for old in touching:
        survey.derived.retire(old)
        survey.log.drop_spare_crops(old.fid, math.inf)
        survey.log.drop_views(old.fid)
        survey.passes.mark_replaced(old)
        from_s, owed_s = min(from_s, old.from_s), max(owed_s, old.owed_s, old.reach_s)
    whole_s = (from_s, max(to_s, owed_s))
    wider = f"{source.name}: what the survey held on either side of this stretch was mapped again."
    new = replace(wanted, from_s=from_s, until_s=from_s, owed_s=owed_s)
    warnings = () if whole_s == span_s else (wider,)
    return Claim(survey.passes.add(new, recording.parts), whole_s, warnings)
