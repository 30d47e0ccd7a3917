"""Takes a job's recordings into its survey, several at once where there are cores for that."""

import sqlite3
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..monitor import Monitor, Stopwatch
from ..perception.perceiver import Perceiver
from ..pool import cores
from ..settings import Settings
from ..sources.discovery.context import Job
from ..sources.discovery.recording import Recording
from ..store.survey import open_survey
from .drive import Outcome, survey_recording

CORES_EACH = 2  # one decodes, and one looks
_MOST_THREADS = 4  # more would wait for the GIL


def survey_all(
    db: sqlite3.Connection,
    recordings: Sequence[Recording],
    job: Job,
    settings: Settings,
    perceiver: Perceiver | None,
    monitor: Monitor,
) -> list[tuple[Recording, Outcome | InputError]]:
    """In their own order, less those that a stop left unbegun."""
    waiting, results = deque(recordings), dict[Recording, Outcome | InputError]()

    def work(db: sqlite3.Connection, perceiver: Perceiver | None, monitor: Monitor) -> None:
        while not (results and monitor.stop.is_set()) and (one := _next(waiting)):
            try:
                results[one] = survey_recording(db, one, job, settings, perceiver, monitor)
            except InputError as error:
                results[one] = error

    def help_out() -> None:
        assert job.survey
        with open_survey(job.survey, write=True) as own:
            work(own, Perceiver(settings), replace(monitor, watch=Stopwatch()))

    count = min(job.at_once or _usual_count(settings), len(recordings)) if perceiver else 1
    with ThreadPoolExecutor(max(count, 1), "drive") as pool:
        helpers = [pool.submit(help_out) for _ in range(count - 1)]
        try:
            work(db, perceiver, monitor)
            for helper in helpers:
                helper.result()
        except BaseException:
            monitor.stop.set()
            raise
    return [(one, results[one]) for one in recordings if one in results]


def _next(waiting: deque[Recording]) -> Recording | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None


def _usual_count(settings: Settings) -> int:
    """A memory budget, or a choice of cores or of a device, is for one set of models."""
    engine, models = settings.engine, settings.models.values()
    bound = bool(engine.memory_budget_mb or engine.cores or engine.device)
    bound = bound or any(one.cores or one.device for one in models)
    return 1 if bound else min(max(cores() // CORES_EACH, 1), _MOST_THREADS)
