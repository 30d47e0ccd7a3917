"""A survey's elements, made again from its log with another camera, track or settings."""

import sqlite3
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..box.folder import Folder
from ..calibration.camera_file import CameraFile
from ..calibration.describing import cautions, described
from ..derive import Deriver
from ..errors import InputError
from ..monitor import Monitor
from ..motion.trajectory import lag_s
from ..motion.turns import MOST_OFFSET_S
from ..settings import Settings
from ..sources.discovery.logs import bridged, covered_share
from ..sources.gps import GpsLog, read_gps
from ..sources.gps.log import as_rows
from ..sources.times import iso
from ..store import elements, log, parts, passes
from ..store.passes import Pass, Setup, State
from ..store.survey import open_survey, require_role
from ..types import Fix
from .resuming import SLACK_S
from .summary import Summary, count_elements

_LEAST_COVERED, _KEPT_SHARE = 0.2, 0.9  # of a drive; and of what its fixes covered before
_LIVE_MARGIN_S = 2.0  # of fixes around a box's pass, which may end at a private zone


@dataclass(frozen=True)
class Changes:
    """What is left out stays as each pass had it."""

    camera: Path | None = None
    gps: Sequence[Path] = ()
    offset_s: float = 0.0
    settings: Callable[[Settings], Settings] = lambda stored: stored


def remap(survey: Path, changes: Changes, monitor: Monitor) -> Summary:
    """A pass that can't be mapped again is left as it is, and named."""
    camera = CameraFile.read(changes.camera) if changes.camera else None
    gps = GpsLog.joined([read_gps(path) for path in changes.gps]) if changes.gps else None
    summary, plans, refused = Summary(str(survey), 0, 0, 0), [], []
    with open_survey(survey) as db:
        require_role(db, survey, "survey", "Remap the surveys that it was made from.")
        for old in reversed(passes.latest_first(db)):
            try:
                plans.append((old, _setup(db, survey, old, changes, camera, gps)))
            except InputError as error:
                refused.append(error)
    if not plans:
        empty = InputError(survey, "it holds no drive", "Map one with 'roadcap run'.")
        raise InputError.joined(refused or [empty])
    with open_survey(survey, write=True) as db:
        for number, (old, setup) in enumerate(plans):
            monitor.on_progress(survey.name, number, len(plans))
            new = _begin(db, old, setup, gps)
            deriver = Deriver(db, new, setup, monitor.watch)
            deriver.follow(is_last=True)
            deriver.finish(_state(db, old, setup))
            count_elements(db, new.fid, summary)
            if setup.gps:
                summary.camera = described(deriver.calibration)
                summary.warnings += cautions(deriver.calibration, new.source)
    warnings = [*(gps.warnings if gps else ()), *summary.warnings]
    return replace(summary, refused=list(map(str, refused)), warnings=list(dict.fromkeys(warnings)))


def _setup(
    db: sqlite3.Connection,
    survey: Path,
    old: Pass,
    changes: Changes,
    camera: CameraFile | None,
    gps: GpsLog | None,
) -> Setup:
    where = f"{survey} ({old.source})"
    if not old.has_log or (log.last_times_s(db, old.fid)[1] is None and old.state != "open"):
        raise InputError(
            where, "it has no log to map from", "Use the box's own file, or the video."
        )
    setup = old.setup()
    if setup.method == "live" and old.state == "open" and sys.platform == "linux":
        with Folder(survey.resolve().parent.parent).alone(create=False):
            pass  # it refuses while the service may still be writing this
    lens, settings = setup.camera.lens, changes.settings(setup.settings)
    own = {name: getattr(settings, name) for name in ("region", "gps", "mapping")}
    setup = replace(setup, settings=setup.settings.model_copy(update=own))
    if camera:
        setup = replace(setup, camera=camera.camera(lens.width, lens.height))
    if not (gps or changes.offset_s):
        return setup
    if setup.start_s is None or setup.method == "photos":
        cause = "its frames can't be tied to another track or time from the log"
        raise InputError(where, cause, "Map its files again: roadcap run ... --redo.")
    setup = replace(setup, start_s=(start_s := setup.start_s + changes.offset_s))
    held = GpsLog(survey, as_rows(log.fixes(db, old.fid)).T, [])
    before, now = (
        _covered(held, old, old.start_s or 0, settings),
        _covered(gps or held, old, start_s, settings),
    )
    if now < max(_KEPT_SHARE * before, _LEAST_COVERED if gps else 0):
        began = iso(start_s + old.from_s, "seconds")
        cause = f"from {began}, the fixes would cover {now:.0%} of it, in place of {before:.0%}"
        raise InputError(where, cause, "Give a log of the whole drive, and check --clock-offset.")
    if not gps:
        return setup
    is_unchecked = not setup.gps and setup.method == "drive" and settings.gps.find_offset
    duration_s = parts.end_s(parts.of_pass(db, old.fid))
    method = "drive, synchronised" if is_unchecked else setup.method
    return replace(setup, gps=gps.fingerprint(start_s, duration_s), method=method)


def _covered(gps: GpsLog, old: Pass, start_s: float, settings: Settings) -> float:
    if gps.columns.shape[1] < 2:
        return 0.0
    span_s, gap_s = (
        (start_s + old.from_s, max(old.until_s - old.from_s, 1)),
        settings.gps.longest_gap_s,
    )
    return covered_share(bridged(gps, gap_s), *span_s, gap_s)


def _begin(db: sqlite3.Connection, old: Pass, setup: Setup, gps: GpsLog | None) -> Pass:
    """The log passes to a new pass in one transaction, so a kill leaves one that is unfinished."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        elements.retire(db, old)
        own = parts.of_pass(db, old.fid)
        new = passes.add_pass(db, own, old.fingerprint, setup, old.from_s, old.owed_s)
        passes.add_run(db, new.fid, {"remapped": old.fid, "gps": gps and gps.path.resolve()}, {})
        log.hand_over(db, old.fid, new.fid, with_fixes=not gps)
        log.append(db, new.fid, _fixes(gps, old, setup) if gps else ())
        passes.set_logged(db, new, old.until_s)
        passes.mark_replaced(db, old)
    return passes.reloaded(db, new)


def _fixes(gps: GpsLog, old: Pass, setup: Setup) -> list[Fix]:
    settings, start_s = setup.settings.gps, setup.start_s or 0
    margin_s = _LIVE_MARGIN_S if setup.method == "live" else lag_s(settings) + MOST_OFFSET_S
    span_s = start_s + old.from_s - margin_s, start_s + old.until_s + margin_s
    return list(bridged(gps, settings.longest_gap_s).between(*span_s))


def _state(db: sqlite3.Connection, mapped: Pass, setup: Setup) -> State:
    """`roadcap run` carries on with one that stops short of its files' end."""
    end_s = parts.end_s(parts.of_pass(db, mapped.fid))
    slack_s = SLACK_S + setup.settings.sampling.longest_s
    return "ended" if mapped.state == "ended" or mapped.until_s + slack_s >= end_s else "paused"
