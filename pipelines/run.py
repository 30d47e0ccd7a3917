"""Many drives through the pipeline: into one survey, or into a survey each."""

import hashlib
import os
import time
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..engine import ModelError
from .errors import InputError, writing
from .export.overlay import check_overlay_path, draw_overlay
from .files import file_name
from .jobs.drive import Outcome, map_recording
from .jobs.resuming import plan_job
from .jobs.summary import Summary, summarise
from .monitor import Monitor, Progress
from .perception.perceiver import Perceiver
from .pool import LostError, Where, cores, spread
from .settings import Settings
from .sources.discovery.context import Job, Plan
from .sources.discovery.recording import Recording
from .store.survey import Survey

__all__ = ["Batch", "Job", "run_each", "run_job"]
_CORES_EACH = 2  # One decodes, and one runs the models.
_MOST_THREADS = 4  # More would wait for the GIL.
_AHEAD = 10_000  # All drives are handed out at once, so that a long one holds no other up.


@dataclass
class Batch:
    folder: str
    surveys: dict[str, str] = field(default_factory=dict)  # by input
    already_mapped: list[str] = field(default_factory=list)
    processed_s: float = 0.0
    elapsed_s: float = 0.0
    refused: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def run_job(job: Job, settings: Settings, monitor: Monitor) -> Summary:
    assert job.survey
    started, perceiver = time.perf_counter(), None if job.boxes else Perceiver(settings)
    if perceiver:
        perceiver.require_frame_model()
    plan = plan_job(job, settings)
    plan.require_some()
    if job.overlay:
        check_overlay_path(job.overlay)
    if perceiver and plan.recordings and (frames := plan.recordings[0].frames):
        perceiver.prepare(frames.size)  # A bad model then leaves no survey behind.
        perceiver.namer()
        if plan.recordings[0].is_driven:
            perceiver.markings()
    with Survey.write(job.survey) as survey:
        done = _map_all(plan, job, settings, perceiver, monitor)
        if not (done or plan.already_mapped):
            raise InputError.joined(plan.refused)
        summary = summarise(survey, done, time.perf_counter() - started)
        filmed = [(one.frames, outcome.mapped) for one, outcome in done if one.frames]
        if job.overlay and not filmed:
            plan.warnings.append("No overlay was drawn, since it needs all of a drive's files.")
        elif job.overlay and not monitor.stop.is_set():
            draw_overlay(survey, filmed, job.span_s, job.overlay, monitor)
    return replace(
        summary,
        already_mapped=plan.already_mapped + summary.already_mapped,
        passed_over=plan.passed_over,
        refused=[str(error) for error in plan.refused],
        warnings=plan.warnings + summary.warnings,
        interrupted=monitor.stop.is_set(),
    )


def _map_all(
    plan: Plan, job: Job, settings: Settings, perceiver: Perceiver | None, monitor: Monitor
) -> list[tuple[Recording, Outcome]]:
    """Adds to the plan those that are refused, and leaves out those that a stop left unbegun."""
    idle, done = [perceiver], []

    def work(recording: Recording) -> Outcome | None:
        assert job.survey
        if monitor.stop.is_set() and recording is not plan.recordings[0]:
            return None
        try:
            models = idle.pop()
        except IndexError:
            models = Perceiver(settings)
        try:
            with Survey.write(job.survey) as survey:
                return map_recording(survey, recording, job, settings, models, monitor)
        finally:
            idle.append(models)

    where = Where(job.at_once or _usual_threads(settings), threads=True)
    with closing(spread(work, plan.recordings, len(plan.recordings), where, ahead=_AHEAD)) as tasks:
        try:
            for recording, result in tasks:
                if outcome := plan.attempt(result):
                    done.append((recording, outcome))
        except BaseException:
            monitor.stop.set()
            raise
    return done


def _usual_threads(settings: Settings) -> int:
    """A memory budget, or a choice of cores or of a device, is for one set of models."""
    engine, models = settings.engine, settings.models.values()
    is_bound = engine.memory_budget_mb or engine.cores or engine.device
    if is_bound or any(model.cores or model.device for model in models):
        return 1
    return min(max(cores() // _CORES_EACH, 1), _MOST_THREADS)


def run_each(job: Job, settings: Settings, where: Where, progress: Progress) -> Batch:
    """The job's `survey` is a folder, so that no worker waits for another."""
    assert job.survey
    started, done = time.perf_counter(), Batch(str(job.survey))
    if job.survey.suffix.lower() == ".gpkg" or job.survey.is_file():
        cause = "each input gets a survey of its own"
        raise InputError(job.survey, cause, "Name a folder, and then 'roadcap merge' it.")
    Perceiver(settings).require_frame_model()  # A bad card is then named just once.
    with writing(job.survey / "survey"):
        inputs = list(dict.fromkeys(path.resolve() for path in job.footage))
    work, refused = partial(_run_input, job, settings, Path.cwd()), list[InputError]()
    for path, result in spread(work, inputs, len(inputs), where, _CORES_EACH, _AHEAD):
        try:
            _add_to(done, path, result())
        except InputError as error:
            refused.append(error)
        except LostError:
            remedy = "Check the file, and the worker's memory."
            refused.append(InputError(path, "its worker died each time", remedy))
        except Exception as error:  # Whatever goes wrong with one drive, the rest finish.
            cause = str(error) if isinstance(error, ModelError) else repr(error)
            refused.append(InputError(path, f"it failed ({cause})", "Run it alone."))
        progress("drives", len(done.surveys) + len(refused), len(inputs))
    if not done.surveys:
        raise InputError.joined(refused)
    done.refused += map(str, refused)
    done.elapsed_s = round(time.perf_counter() - started, 2)
    return done


def _run_input(job: Job, settings: Settings, folder: Path, path: Path) -> Summary:
    """Cards' folders and clips often have the same names, so the path's hash is added."""
    assert job.survey
    if not folder.is_dir():
        raise InputError(folder, "a worker has no such folder", "Share it with every node.")
    os.chdir(folder)  # Every other path counts from it.
    name = f"{file_name(path.stem)}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}.gpkg"
    alone = replace(job, survey=job.survey.resolve() / name, footage=(path,), at_once=1)
    return run_job(alone, settings, Monitor())


def _add_to(batch: Batch, path: Path, summary: Summary) -> None:
    batch.surveys[str(path)] = summary.survey
    batch.already_mapped += [str(path)] * (not summary.drives)
    batch.processed_s = round(batch.processed_s + summary.processed_s, 2)
    batch.refused += summary.refused
    name = f"{path.name}: "
    batch.warnings += [name + warning.removeprefix(name) for warning in summary.warnings]
