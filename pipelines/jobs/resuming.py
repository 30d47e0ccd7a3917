"""Decides what a survey needs of a job's recordings: all of one, the rest of it, or nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..calibration.camera_file import CameraFile
from ..calibration.clock_probe import by_motion
from ..errors import InputError
from ..settings import Settings
from ..sources.discovery.context import Job, Plan
from ..sources.discovery.plan import make_plan
from ..sources.discovery.recording import Held, Recording
from ..store.passes import Pass, State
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
    replaces: Sequence[Pass] = ()  # They stay on the map until this one is whole.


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
    new = _replacement(wanted, touching, from_s)
    for draft in () if recording.held else survey.passes.drafts(wanted.fingerprint):
        if draft.maps_like(new) and (draft.from_s, draft.owed_s) == (new.from_s, new.owed_s):
            return Claim(draft, (draft.from_s, max(to_s, draft.owed_s)), replaces=touching)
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
    discard_drafts(survey, wanted.fingerprint)
    whole_s = (new.from_s, max(to_s, new.owed_s))
    wider = f"{source.name}: what the survey held on either side of this stretch was mapped again."
    warnings = () if whole_s == span_s else (wider,)
    return Claim(survey.passes.add(new, recording.parts), whole_s, warnings, touching)


def discard_drafts(survey: Survey, fingerprint: str) -> None:
    for draft in survey.passes.drafts(fingerprint):
        survey.log.discard(draft.fid)
        survey.passes.remove(draft.fid)


def _replacement(wanted: Pass, old: Sequence[Pass], from_s: float) -> Pass:
    """Returns the pass that covers the old ones too. With any, it is a draft until it is whole."""
    from_s = min([from_s, *(one.from_s for one in old)])
    owed_s = max((max(one.owed_s, one.reach_s) for one in old), default=0.0)
    state: State = "replaced" if old else "open"
    return replace(wanted, from_s=from_s, until_s=from_s, owed_s=owed_s, state=state)
