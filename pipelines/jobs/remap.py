"""A survey's elements, made again from its log with another camera, track or settings."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from ..box.folder import Folder
from ..calibration.camera_file import CameraFile
from ..derive import Deriver, LogModels
from ..errors import InputError
from ..monitor import Monitor
from ..motion.trajectory import lag_s
from ..motion.turns import MOST_OFFSET_S
from ..perception.cards import read_card
from ..perception.markings import MarkingsReader, open_markings
from ..perception.naming import SignNamer, has_card, is_for_naming, open_namer
from ..settings import MARKINGS_MODEL, Settings
from ..sources.discovery.logs import bridged, covered_share
from ..sources.gps import GpsLog, read_gps
from ..sources.gps.log import as_rows
from ..sources.times import iso
from ..store.passes import Origin, Pass, State
from ..store.survey import Survey
from ..types import MARKINGS, Fix
from .resuming import SLACK_S, discard_drafts
from .summary import Summary, count_elements, describe_camera

_FILMED = (Origin.VIDEO, Origin.LIVE)
_LEAST_COVERED = 0.2  # It is a share of the drive.
_KEPT_SHARE = 0.9  # It is a share of what its fixes covered before.
_LIVE_MARGIN_S = 2.0  # A box's pass may end at a private zone, so it gets few fixes beyond.


@dataclass(frozen=True)
class Changes:
    """What is left out stays as each pass had it."""

    camera: Path | None = None
    gps: Sequence[Path] = ()
    offset_s: float = 0.0
    settings: Callable[[Settings], Settings] = lambda stored: stored


def remap(path: Path, changes: Changes, monitor: Monitor) -> Summary:
    """It is all one transaction. A pass that can't be mapped again is left as it is, and named."""
    camera = CameraFile.read(changes.camera) if changes.camera else None
    gps = GpsLog.joined([read_gps(log) for log in changes.gps]) if changes.gps else None
    summary, plans, refused = Summary(str(path), 0, 0, 0), [], []
    opened = _Opened(summary.warnings)
    with Survey.read(path) as survey:
        survey.require_role("survey", "Remap the surveys that it was made from.")
        for old in sorted(survey.passes.all(), key=lambda old: old.start_s or 0):
            try:
                wanted = _changed(survey, old, changes, camera, gps)
                models = opened.models(old, wanted)
                has_views = survey.log.has_ground_views(old.fid)
                plans.append((old, _noting(wanted, models, has_views), models))
            except InputError as error:
                refused.append(error)
    if not plans:
        empty = InputError(path, "it holds no drive", "Map one with 'roadcap run'.")
        raise InputError.joined(refused or [empty])
    with Survey.write(path) as survey, survey.transaction():
        for number, (old, wanted, models) in enumerate(plans):
            monitor.on_progress(path.name, number, len(plans))
            new = _begin(survey, old, wanted, gps)
            Deriver(survey, new, LogModels(*models), monitor.watch).finish(_state(survey, old))
            count_elements(survey, new.fid, summary)
            describe_camera(survey.passes.get(new.fid), summary)
    warnings = [*(gps.warnings if gps else ()), *summary.warnings]
    return replace(summary, refused=list(map(str, refused)), warnings=list(dict.fromkeys(warnings)))


def _changed(
    survey: Survey, old: Pass, changes: Changes, camera: CameraFile | None, gps: GpsLog | None
) -> Pass:
    where, setup = f"{survey.path} ({old.source})", old.setup
    if not setup or (survey.log.last_s(old.fid, "observations") is None and old.state != "open"):
        remedy = "Use the box's own file, or the video."
        raise InputError(where, "it has no log to map from", remedy)
    if old.origin is Origin.LIVE and old.state == "open" and sys.platform == "linux":
        with Folder(survey.path.resolve().parent.parent).alone(create=False):
            pass  # It refuses while the service may still be writing this.
    lens, settings = setup.camera.lens, changes.settings(setup.settings.run_anywhere())
    cards = {name: own.card for name, own in setup.settings.models.items()}
    for name, own in settings.models.items():
        if own.enabled and own.card != cards.get(name):
            read_card(own.card)  # One that is asked for now must be there.
    derived = {name: getattr(settings, name) for name in ("region", "gps", "mapping", "engine")}
    derived["models"] = setup.settings.models | {
        name: own
        for name, own in settings.models.items()
        if name == MARKINGS_MODEL or is_for_naming(name, own)
    }
    setup = replace(setup, settings=setup.settings.model_copy(update=derived))
    if camera:
        setup = replace(setup, camera=camera.camera(lens.width, lens.height))
    new = replace(old, setup=setup, fid=0, state="open", calibration=None, clock_offset_s=None)
    if not (gps or changes.offset_s):
        return new
    if old.start_s is None or old.origin is Origin.PHOTOS:
        cause = "its frames can't be tied to another track or time from the log"
        raise InputError(where, cause, "Map its files again: roadcap run ... --redo.")
    start_s = old.start_s + changes.offset_s
    held = GpsLog(survey.path, as_rows(survey.log.fixes(old.fid)).T, [])
    before = _covered(held, old, old.start_s, settings)
    now = _covered(gps or held, old, start_s, settings)
    if now < max(_KEPT_SHARE * before, _LEAST_COVERED if gps else 0):
        began = iso(start_s + old.from_s, "seconds")
        cause = f"from {began}, the fixes would cover {now:.0%} of it, in place of {before:.0%}"
        raise InputError(where, cause, "Give a log of the whole drive, and check --clock-offset.")
    if not old.gps and old.origin is Origin.VIDEO and settings.gps.find_offset:
        setup = replace(setup, finds_clock=True)
    fixes = gps.fingerprint(start_s, survey.passes.end_s(old.fid)) if gps else old.gps
    return replace(new, start_s=start_s, gps=fixes, setup=setup)


class _Models(NamedTuple):
    markings: MarkingsReader | None
    namer: SignNamer | None


class _Opened:
    """Opens the models before anything changes, and once for all the passes that share them."""

    def __init__(self, warnings: list[str]) -> None:
        self._warnings = warnings
        self._markings: dict[str, MarkingsReader | None] = {}
        self._namers: dict[str, SignNamer | None] = {}

    def models(self, old: Pass, new: Pass) -> _Models:
        assert old.setup and new.setup
        settings = new.setup.settings
        key = settings.model_dump_json(include={"models", "engine", "region"})
        if new.origin in _FILMED and key not in self._markings:
            self._markings[key] = open_markings(settings)
        if new.origin is not Origin.BOXES and key not in self._namers:
            self._namers[key] = self._namer(old.setup.settings, settings)
        markings = self._markings[key] if new.origin in _FILMED else None
        return _Models(markings, self._namers.get(key) if new.origin is not Origin.BOXES else None)

    def _namer(self, stored: Settings, settings: Settings) -> SignNamer | None:
        """A model that the drive had may be gone. One that is asked for now must be there."""
        for name, own in settings.models.items():
            if own.enabled and not (is_for_naming(name, own) or has_card(own)):
                self._warnings.append(
                    f"{own.card}: the card of models.{name} has gone. If that model named the"
                    f" signs, its names are lost: remap again with --set models.{name}.card=PATH."
                )
        try:
            return open_namer(settings)
        except InputError as error:
            files = [{n: (m.card, m.file) for n, m in s.models.items()} for s in (stored, settings)]
            if files[0] != files[1]:
                raise
            self._warnings.append(f"The signs keep their names. {error}")
            return None


def _noting(mapped: Pass, models: _Models, has_views: bool) -> Pass:
    """Returns the pass with the models that will read its log."""
    assert mapped.setup
    (markings, namer), hashes, kinds = models, dict(mapped.setup.models), mapped.kinds
    if mapped.origin in _FILMED:
        kinds -= MARKINGS
        hashes.pop(MARKINGS_MODEL, None)
    if markings:
        hashes[MARKINGS_MODEL] = markings.sha256
        kinds |= markings.kinds if has_views else markings.kinds & mapped.kinds
    hashes |= namer.hashes if namer else {}
    return replace(mapped, kinds=kinds, setup=replace(mapped.setup, models=hashes))


def _covered(gps: GpsLog, old: Pass, start_s: float, settings: Settings) -> float:
    if gps.columns.shape[1] < 2:
        return 0.0
    duration_s, gap_s = max(old.until_s - old.from_s, 1), settings.gps.longest_gap_s
    return covered_share(bridged(gps, gap_s), start_s + old.from_s, duration_s, gap_s)


def _begin(survey: Survey, old: Pass, wanted: Pass, gps: GpsLog | None) -> Pass:
    """Returns a new pass, which takes the old one's log."""
    discard_drafts(survey, old.fingerprint)
    survey.derived.retire(old)
    new = survey.passes.add(wanted, survey.passes.parts(old.fid))
    survey.passes.add_run(new.fid, {"remapped": old.fid, "gps": gps and gps.path.resolve()}, {})
    survey.log.hand_over(old.fid, new.fid, with_fixes=not gps)
    survey.log.append(new.fid, _fixes(gps, new) if gps else ())
    survey.passes.mark_replaced(old)
    return new


def _fixes(gps: GpsLog, new: Pass) -> list[Fix]:
    assert new.setup
    settings, start_s = new.setup.settings.gps, new.start_s or 0
    margin_s = _LIVE_MARGIN_S if new.origin is Origin.LIVE else lag_s(settings) + MOST_OFFSET_S
    span_s = start_s + new.from_s - margin_s, start_s + new.until_s + margin_s
    return list(bridged(gps, settings.longest_gap_s).between(*span_s))


def _state(survey: Survey, old: Pass) -> State:
    """`roadcap run` carries on with one that stops short of its files' end."""
    assert old.setup
    reach_s = old.reach_s + SLACK_S + old.setup.settings.sampling.longest_s
    return "ended" if reach_s >= survey.passes.end_s(old.fid) else "paused"
