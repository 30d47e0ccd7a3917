"""Takes one recording into a survey: replays what is logged of it, then captures the rest."""

import math
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from loguru import logger

from ...engine import Stage
from ..derive import Deriver
from ..geometry.calibration import Calibration
from ..monitor import Monitor
from ..motion.trajectory import lag_s
from ..motion.turns import MOST_OFFSET_S
from ..perception.perceiver import Perceiver
from ..pipeline import capture
from ..settings import Settings
from ..sources.discovery.context import Job
from ..sources.discovery.recording import Recording, Span
from ..store import log, passes
from ..store.passes import Pass, Setup
from ..types import Fix, Observation
from .resuming import SLACK_S, claim

_TICK_S = 0.0005  # half the resolution of an observation's time
_MOST_OVERLAP_S = 3.0  # dashcams repeat a second or two at each cut


@dataclass(frozen=True)
class Outcome:
    mapped: Pass
    warnings: tuple[str, ...]
    processed_s: float = 0.0  # of the recording, in this run
    calibration: Calibration | None = None  # None if the survey already held it all
    stages: Mapping[str, Sequence[Stage]] = field(default_factory=dict)  # by model


def survey_recording(
    db: sqlite3.Connection,
    recording: Recording,
    job: Job,
    settings: Settings,
    perceiver: Perceiver | None,
    monitor: Monitor,
) -> Outcome:
    setup = recording.setup(settings, perceiver)
    if perceiver and recording.frames:
        perceiver.begin_drive(recording.frames.size)
    stages = perceiver.stages if perceiver else {}
    with db:
        db.execute("BEGIN IMMEDIATE")
        needed = claim(db, recording, setup, job.span_s, job.redo)
        if needed.span_s is None:
            return Outcome(needed.mapped, needed.warnings)
        gps = recording.gps and recording.gps.path.resolve()
        inputs = {"source": recording.path.resolve(), "gps": gps, "clock": recording.clock.how}
        run = passes.add_run(db, needed.mapped.fid, inputs, stages)
    before_s = dict(monitor.watch.seconds)
    work = _Work(db, needed.mapped, recording, needed.span_s, setup, monitor)
    processed_s, warnings = work.run(perceiver)
    with db:
        passes.set_timings(
            db, run, {k: s - before_s.get(k, 0) for k, s in monitor.watch.seconds.items()}
        )
    for other in passes.simultaneous(db, needed.mapped, _MOST_OVERLAP_S):
        warnings.append(
            f"{recording.path.name} covers the same time as {other}, so the survey may hold things"
            " twice. If one is a copy or has a wrong clock, map the right one into a new survey."
        )
    done = passes.reloaded(db, needed.mapped)
    return Outcome(
        done, (*needed.warnings, *warnings), processed_s, work.deriver.calibration, stages
    )


class _Work:
    def __init__(
        self,
        db: sqlite3.Connection,
        mapped: Pass,
        recording: Recording,
        span_s: Span,
        setup: Setup,
        monitor: Monitor,
    ) -> None:
        self._recording, self._monitor = recording, monitor
        self._start_s, self._settings = setup.start_s or 0.0, setup.settings
        self.deriver, (self._from_s, self._to_s) = Deriver(db, mapped, setup, monitor.watch), span_s
        self._margin_s = lag_s(setup.settings.gps) + MOST_OFFSET_S  # of fixes, on each side
        self._fixed_s = self._start_s + self._from_s - self._margin_s  # UTC
        self._slack_s = SLACK_S + setup.settings.sampling.longest_s
        if recording.viewpoint:
            self._slack_s = math.inf
        self._frames, self._missing_s = 0, 0.0
        self._logged_s = log.last_times_s(db, mapped.fid)

    def run(self, perceiver: Perceiver | None) -> tuple[float, list[str]]:
        """How many seconds were captured, and what the user should know."""
        watch, deriver = self._monitor.watch, self.deriver
        deriver.follow()
        fixed_s, seen_s = self._logged_s
        self._fixed_s = self._fixed_s if fixed_s is None else fixed_s
        self._from_s = self._from_s if seen_s is None else seen_s + _TICK_S
        logger.info("Mapping {} from {:.1f} s", self._recording.path, self._from_s)
        seen = self._recording.observe((self._from_s, self._to_s), self._settings, perceiver, watch)
        with closing(seen) as observations:
            whole = capture(self._with_fixes(observations), deriver, self._monitor)
        for fix in self._fixes(deriver.until_s + self._margin_s):
            deriver.add(fix)
        deriver.finish("ended" if whole and self._to_s >= self._recording.duration_s else "paused")
        return max(deriver.until_s - self._from_s, 0), list(self._warnings(whole))

    def _with_fixes(self, observations: Iterable[Observation]) -> Iterator[Fix | Observation]:
        name, total_s = (
            self._recording.path.name,
            min(self._to_s, self._recording.duration_s) - self._from_s,
        )
        for observation in observations:
            if (step_s := observation.time_s - self.deriver.until_s) > self._slack_s:
                self._missing_s += step_s
            self._frames += 1
            yield from self._fixes(observation.time_s)
            yield observation
            self._monitor.on_progress(name, observation.time_s - self._from_s, total_s)

    def _fixes(self, until_s: float) -> Iterator[Fix]:
        """Those not yet logged, up to a time on the camera's clock."""
        if (gps := self._recording.gps) and not self._recording.viewpoint:
            for fix in gps.between(self._fixed_s, self._start_s + until_s):
                yield fix
                self._fixed_s = fix.time_s

    def _warnings(self, whole: bool) -> Iterator[str]:
        name = self._recording.path.name
        left_s = min(self._to_s, self._recording.duration_s) - self.deriver.until_s
        missing_s = self._missing_s + (left_s if whole and self._slack_s < left_s < math.inf else 0)
        if missing_s:
            yield f"{name}: {missing_s:.0f} s of its drive have no readable picture."
        elif whole and not self._frames and self.deriver.until_s == self._from_s:
            yield f"{name} has no frame in that stretch."
        if (knocked_s := self.deriver.knocked_s) is not None:
            yield (
                f"{name}: the camera seems to have been moved, about {knocked_s:.0f} s in. For the"
                " best result, map each part into a survey of its own, with --to and --from."
            )
        if (lost_s := self.deriver.unlocated_s) > SLACK_S:
            yield (
                f"{name}: {lost_s:.0f} s went unmapped. The vehicle hadn't moved yet, or the GPS"
                " log has no fixes there, or has them further apart than gps.longest_gap_s."
            )
