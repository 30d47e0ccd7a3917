"""The main job: footage in, a survey and its summary out."""

import time
from dataclasses import replace

from .errors import InputError
from .export.overlay import check_overlay_path, draw_overlay
from .jobs.drive import Outcome
from .jobs.summary import Summary, summarise
from .jobs.together import survey_all
from .monitor import Monitor
from .perception.perceiver import Perceiver
from .settings import Settings
from .sources.discovery.context import Job
from .sources.discovery.plan import make_plan
from .store.survey import open_survey

__all__ = ["Job", "run_job"]


def run_job(job: Job, settings: Settings, monitor: Monitor) -> Summary:
    assert job.survey
    started, perceiver = time.perf_counter(), None if job.boxes else Perceiver(settings)
    if perceiver:
        perceiver.require_frame_model()
    plan = make_plan(job, settings)
    plan.require_some()
    if job.overlay:
        check_overlay_path(job.overlay)
    if perceiver and plan.recordings and (frames := plan.recordings[0].frames):
        perceiver.prepare(frames.size)  # so that a bad model leaves no survey
    with open_survey(job.survey, write=True) as db:
        results = survey_all(db, plan.recordings, job, settings, perceiver, monitor)
        done = [(one, result) for one, result in results if isinstance(result, Outcome)]
        plan.refused += [result for _, result in results if isinstance(result, InputError)]
        if not (done or plan.already_mapped):
            raise InputError.joined(plan.refused)
        summary = summarise(db, job.survey, done, time.perf_counter() - started)
        filmed = [(one.frames, outcome.mapped) for one, outcome in done if one.frames]
        if job.overlay and not filmed:
            plan.warnings.append("No overlay was drawn, since it needs all of a drive's files.")
        elif job.overlay and not monitor.stop.is_set():
            draw_overlay(db, filmed, job.span_s, job.overlay, monitor)
    return replace(
        summary,
        already_mapped=plan.already_mapped + summary.already_mapped,
        passed_over=plan.passed_over,
        refused=[str(error) for error in plan.refused],
        warnings=plan.warnings + summary.warnings,
        interrupted=monitor.stop.is_set(),
    )
