"""Videos as recordings: read, sorted and grouped into drives."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo
from functools import partial
from pathlib import Path

from .context import Context, without_copies
from .doubles import without_doubles
from .drives import Drive, joined, ordered
from .footage import Footage, read_footage, with_lost_chapters_untimed
from .pieces import with_pieces_timed
from .recording import Held
from .timeline import Timeline


def add_videos(paths: Sequence[Path], context: Context) -> None:
    footage = _read(paths, context, zone := context.job.corrections.zone)
    if zone is None and (zone := next((one.zone for one in footage if one.zone), None)):
        footage = _read([one.clip.path for one in footage], context, zone)  # it holds for them all
    footage, doubles = without_doubles(footage, context.held)
    context.plan.passed_over += doubles
    drives, timeline = _drives(footage, context), Timeline(context)
    if drives and context.job.corrections.moves_first:
        timeline.move_first(*drives[0])
    for drive, held in drives:
        if recording := context.plan.attempt(partial(timeline.recording, drive, held)):
            context.plan.recordings.append(recording)


def _read(paths: Sequence[Path], context: Context, zone: tzinfo | None) -> list[Footage]:
    corrections, found, after_unreadable = context.job.corrections, [], False
    for path in paths:
        read = partial(read_footage, path, context.logs, zone, corrections.time_lapse)
        if one := context.plan.attempt(read):
            found.append(replace(one, after_unreadable=after_unreadable))
        after_unreadable = one is None
    if found and found[0].after_unreadable and corrections.moves_first:
        context.plan.warnings.append(f"{found[0].clip.path.name} was taken for the first clip.")
    kept = without_copies(((one.clip.path, one.fingerprint) for one in found), context.plan)
    found = with_lost_chapters_untimed([one for one in found if one.clip.path in kept])
    return ordered(with_pieces_timed(found, context.plan.warnings))


def _drives(footage: list[Footage], context: Context) -> list[tuple[Drive, Held | None]]:
    """Clips stay in the drives that the survey holds them in."""
    groups: dict[Held | None, list[Footage]] = {}
    for one in footage:
        groups.setdefault(context.held.get(one.fingerprint), []).append(one)
    drives: list[tuple[Drive, Held | None]] = []
    for held, group in groups.items():
        if held:
            own = sorted(group, key=lambda one: held.offsets_s[one.fingerprint])
            drives.append((Drive(own, [held.offsets_s[one.fingerprint] for one in own]), held))
        else:
            new = joined(group, context.job.corrections.moves_first, bool(context.probe))
            drives += [(drive, None) for drive in new]
    place = {one: at for at, one in enumerate(footage)}
    return sorted(drives, key=lambda pair: place[pair[0].footage[0]])
