"""Takes one recording through the pipeline into a survey, from wherever its log ends."""

import math
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from loguru import logger

from ...engine import Stage
from ..monitor import Monitor, Stopwatch
from ..motion.trajectory import lag_s
from ..motion.turns import MOST_OFFSET_S
from ..perception.markings import MarkingsReader
from ..perception.naming import SignNamer
from ..perception.perceiver import Perceiver
from ..perception.sampling import Sampler
from ..perception.standstill import Standstills
from ..pipeline import Due, Pipeline, sample
from ..settings import Settings
from ..sources.discovery.context import Job
from ..sources.discovery.recording import Recording
from ..sources.frames import FrameQueue, RawFrame
from ..sources.video.reel import Frames
from ..store.passes import Origin, Pass, Setup
from ..store.survey import Survey
from ..store.writer import LogWriter
from ..types import HALF_TICK_S, STOOD, Observation
from .deriving import Deriving
from .resuming import SLACK_S, Claim, claim

if TYPE_CHECKING:
    from ..derive import Deriver

_MOST_OVERLAP_S = 3.0  # Dashcams repeat a second or two at each cut.
_QUEUED_FRAMES = 1  # The decoder's own threads hold more.


@dataclass(frozen=True)
class Outcome:
    mapped: Pass
    warnings: tuple[str, ...]
    processed_s: float | None = None  # It is None if the survey already held it all.
    stages: Mapping[str, Sequence[Stage]] = field(default_factory=dict)  # by model


def pass_of(recording: Recording, settings: Settings, perceiver: Perceiver | None) -> Pass:
    origin = (
        Origin.PHOTOS if recording.viewpoint else Origin.VIDEO if recording.frames else Origin.BOXES
    )
    may_be_out = bool(origin is Origin.VIDEO and recording.gps and not recording.clock.exact)
    hashes = perceiver.hashes if perceiver else {}
    return Pass(
        origin=origin,
        kinds=perceiver.kinds(origin is Origin.VIDEO) if perceiver else recording.kinds,
        fingerprint=recording.fingerprint,
        source=recording.path.name,
        start_s=recording.clock.start_s,
        gps=recording.gps_fingerprint(),
        region=settings.region,
        setup=Setup(recording.camera, settings, hashes, may_be_out and settings.gps.find_offset),
    )


def map_recording(
    survey: Survey,
    recording: Recording,
    job: Job,
    settings: Settings,
    perceiver: Perceiver | None,
    monitor: Monitor,
) -> Outcome:
    wanted = pass_of(recording, settings, perceiver)
    if perceiver and recording.frames:
        perceiver.prepare(recording.frames.size)
    markings = perceiver.markings() if perceiver and recording.is_driven else None
    models = markings, perceiver.namer() if perceiver else None
    stages = perceiver.stages if perceiver else {}
    with survey.transaction():
        needed = claim(survey, recording, wanted, job.span_s, job.redo)
        if needed.span_s is None:
            return Outcome(needed.mapped, needed.warnings)
        gps, fid = recording.gps and recording.gps.path.resolve(), needed.mapped.fid
        inputs = {"source": recording.path.resolve(), "gps": gps, "clock": recording.clock.how}
        run = survey.passes.add_run(fid, inputs, stages)
    watch = Stopwatch()
    drive = _Drive(survey, needed, recording, settings, models, watch)
    processed_s, warnings = drive.run(perceiver, monitor)
    monitor.watch.add(watch)
    with survey.transaction():
        survey.passes.set_timings(run, watch.seconds)
    for other in survey.passes.simultaneous(fid, _MOST_OVERLAP_S):
        warnings.append(
            f"{recording.path.name} covers the same time as {other}, so the survey may hold things"
            " twice. If one is a copy or has a wrong clock, map the right one into a new survey."
        )
    warnings = [*needed.warnings, *warnings]
    if (mapped := survey.passes.get(fid)).state == "replaced":
        mapped = needed.replaces[0]
    return Outcome(mapped, tuple(warnings), processed_s, stages)


class _Drive:
    def __init__(
        self,
        survey: Survey,
        needed: Claim,
        recording: Recording,
        settings: Settings,
        models: tuple[MarkingsReader | None, SignNamer | None],
        watch: Stopwatch,
    ) -> None:
        mapped, span_s = needed.mapped, needed.span_s
        assert span_s
        self._recording, self._settings, self._watch = recording, settings, watch
        self._log = LogWriter(survey, mapped)
        self._survey_path = survey.path
        self._mapped, self._models, self._replaces = mapped, models, needed.replaces
        self._start_s = mapped.start_s or 0.0
        self._margin_s = lag_s(settings.gps) + MOST_OFFSET_S  # of fixes, on each side
        fixed_s = survey.log.last_s(mapped.fid, "fixes")
        seen_s = survey.log.last_s(mapped.fid, "observations")
        self._fixed_s = self._start_s + span_s[0] - self._margin_s if fixed_s is None else fixed_s
        self._span_s = (span_s[0] if seen_s is None else seen_s + HALF_TICK_S, span_s[1])

    def run(self, perceiver: Perceiver | None, monitor: Monitor) -> tuple[float, list[str]]:
        """Returns how many seconds were read, and what the user should know."""
        with closing(Deriving(self._survey_path, self._new_deriver)) as deriving:
            return self._run(perceiver, monitor, deriving)

    def _new_deriver(self, survey: Survey, pause: Callable[[], None]) -> "Deriver":
        """The mapping code is slow to load. Here it loads while the first frames are decoded."""
        from ..derive import Deriver, LogModels  # noqa: PLC0415

        models = LogModels(*self._models)
        return Deriver(survey, self._mapped, models, self._watch, pause, self._replaces)

    def _run(
        self, perceiver: Perceiver | None, monitor: Monitor, deriving: Deriving
    ) -> tuple[float, list[str]]:
        recording, log, (from_s, to_s) = self._recording, self._log, self._span_s
        end_s, last_s, missing_s, count = min(to_s, recording.duration_s), log.until_s, 0.0, 0
        logger.info("Mapping {} from {:.1f} s", recording.path, from_s)
        with closing(self._observations(perceiver)) as observations:
            for seen in observations:
                if STOOD not in seen.branches:
                    missing_s += self._missing_s(seen.time_s - last_s)
                last_s, count = seen.time_s, count + 1
                self._log_fixes(last_s)
                if log.is_due:
                    self._commit()
                    deriving.follow(last_s)
                monitor.on_progress(recording.path.name, last_s - from_s, end_s - from_s)
                if monitor.stop.is_set():
                    end_s = last_s
                    break
        self._log_fixes(last_s + self._margin_s)
        self._commit()
        if log.mapped.state == "replaced" and end_s < min(log.mapped.owed_s, recording.duration_s):
            kept = f"{recording.path.name} keeps its earlier map until the new one is whole."
            return max(last_s - from_s, 0), [kept]
        deriver = deriving.finish("ended" if end_s == recording.duration_s else "paused")
        missing_s += self._missing_s(end_s - last_s)
        is_empty = not count and last_s == from_s
        return max(last_s - from_s, 0), list(self._warnings(deriver, missing_s, is_empty))

    def _missing_s(self, step_s: float) -> float:
        """Returns a step between two frames if it is too long for the sampler to have chosen."""
        is_long = SLACK_S + self._settings.sampling.longest_s < step_s < math.inf
        return step_s if is_long and not self._recording.viewpoint else 0.0

    def _observations(self, perceiver: Perceiver | None) -> Generator[Observation, None, None]:
        recording, (from_s, to_s) = self._recording, self._span_s
        pipeline = Pipeline(recording.camera, self._log, self._watch)
        if not (recording.frames and perceiver):
            given = (seen for seen in recording.given() if from_s <= seen.time_s <= to_s)
            yield from map(pipeline.add_observation, given)
            return
        queue = FrameQueue(_QUEUED_FRAMES, drops=False)
        source = partial(self._decode, recording.frames, self._due(perceiver), queue)
        with closing(queue.filled_by(source)) as frames:
            for frame in frames:
                at = recording.viewpoint(frame.time_s) if recording.viewpoint else None
                if seen := pipeline.add(frame, perceiver, at):
                    yield seen

    def _decode(self, frames: Frames, due: Due, queue: FrameQueue) -> None:
        def due_after_standing(time_s: float) -> tuple[str, ...]:
            return (*due(time_s), STOOD)

        standstills = Standstills(frames, self._speed_mps)
        with closing(standstills.times(*self._span_s, self._recording.duration_s)) as times:
            while not queue.is_closed:
                with self._watch.timing("decode"):
                    time_s, has_skipped = next(times, (None, False))
                if time_s is None:
                    return
                raw = RawFrame(time_s, frames.picture)
                sample(raw, due_after_standing if has_skipped else due, queue, self._watch)

    def _due(self, perceiver: Perceiver) -> Due:
        if self._recording.viewpoint:
            return lambda _: tuple(perceiver.branches)
        return Sampler(perceiver.branches, self._settings.sampling, self._speed_mps).due

    def _speed_mps(self, time_s: float) -> float | None:
        """Photos have none."""
        if self._recording.viewpoint or not (gps := self._recording.gps):
            return None
        return gps.speed_mps(self._start_s + time_s, self._settings.gps.longest_gap_s)

    def _log_fixes(self, until_s: float) -> None:
        if (gps := self._recording.gps) and not self._recording.viewpoint:
            for fix in gps.between(self._fixed_s, self._start_s + until_s):
                self._log.add(fix)
                self._fixed_s = fix.time_s

    def _commit(self) -> None:
        with self._watch.timing("survey"):
            self._log.commit()

    def _warnings(self, deriver: "Deriver", missing_s: float, is_empty: bool) -> Iterator[str]:
        name = self._recording.path.name
        if missing_s:
            yield f"{name}: {missing_s:.0f} s of its drive have no readable picture."
        elif is_empty:
            yield f"{name} has no frame in that stretch."
        if (knocked_s := deriver.knocked_s) is not None:
            yield (
                f"{name}: the camera seems to have been moved, about {knocked_s:.0f} s in. For the"
                " best result, map each part into a survey of its own, with --to and --from."
            )
        if (lost_s := deriver.unlocated_s) > SLACK_S:
            yield (
                f"{name}: {lost_s:.0f} s went unmapped. The vehicle hadn't moved yet, or the GPS"
                " log has no fixes there, or has them further apart than gps.longest_gap_s."
            )
