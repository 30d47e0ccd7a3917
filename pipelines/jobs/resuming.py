"""Decides what a survey needs of a recording: all of it, the rest of it, or nothing."""

import math
import sqlite3
from dataclasses import dataclass

from ..errors import InputError
from ..sources.discovery.recording import Recording, Span
from ..store import elements, log, passes
from ..store.passes import Pass, Setup

SLACK_S = 1.0  # the last sampled frame is at least this near to a span's end
_OTHER_SETUP = "with another GPS log, camera, start or settings"


@dataclass(frozen=True)
class Claim:
    """The pass to write to, and the span that it must cover: None if it already does."""

    mapped: Pass
    span_s: Span | None
    warnings: tuple[str, ...] = ()


def claim(
    db: sqlite3.Connection, recording: Recording, setup: Setup, span_s: Span, redo: bool
) -> Claim:
    """No stretch of a clip is ever on the map twice, and none that was mapped is dropped."""
    (from_s, to_s), fingerprint, source = span_s, recording.fingerprint, recording.path
    held = passes.passes_of(db, fingerprint)
    touching = [old for old in held if old.from_s <= to_s and from_s <= _reach_s(old)]
    same = all(old.was_made_with(setup) for old in touching)
    if len(touching) == 1 and (only := touching[0]).from_s <= from_s:
        needed_s = max(to_s, only.owed_s)
        complete = only.state != "open" and needed_s <= _reach_s(only)
        if complete and not redo:
            other = f"{source.name} is in the survey {_OTHER_SETUP}. Add --redo to replace it."
            return Claim(only, None, () if same else (other,))
        if same and not complete:
            return Claim(only, (only.from_s, max(needed_s, only.until_s)))
    if recording.held:
        cause = "the survey holds part of its drive, which can't be carried on from these files"
        raise InputError(source, cause, "Give all of the drive's files, with the same settings.")
    if not (same or redo):
        cause = f"the survey holds part of it {_OTHER_SETUP}"
        raise InputError(source, cause, "Give the same ones to carry on, or --redo to replace it.")
    owed_s = 0.0
    for old in touching:
        elements.retire(db, old)
        log.drop_spare_crops(db, old.fid, math.inf)
        passes.mark_replaced(db, old)
        from_s = min(from_s, old.from_s)
        owed_s = max(owed_s, old.owed_s, math.inf if old.state == "ended" else old.until_s)
    whole_s = (from_s, max(to_s, owed_s))
    wider = f"{source.name}: what the survey held on either side of this stretch was mapped again."
    mapped = passes.add_pass(db, recording.parts, fingerprint, setup, from_s, owed_s)
    return Claim(mapped, whole_s, () if whole_s == span_s else (wider,))


def _reach_s(mapped: Pass) -> float:
    return math.inf if mapped.state == "ended" else mapped.until_s + SLACK_S
