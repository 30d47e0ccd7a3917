"""Maps each of many inputs into a survey of its own, so that no worker waits for another."""

import hashlib
import os
import time
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ...engine import ModelError
from ..errors import InputError, writing
from ..files import file_name
from ..jobs.summary import Summary
from ..jobs.together import CORES_EACH
from ..monitor import Monitor, Progress
from ..perception.perceiver import Perceiver
from ..pool import LostError, Where, spread
from ..run import Job, run_job
from ..settings import Settings

_AHEAD = 10_000  # all: a task is small, and a long one mustn't hold the rest up


@dataclass
class Batch:
    folder: str
    surveys: dict[str, str] = field(default_factory=dict)  # by input
    already_mapped: list[str] = field(default_factory=list)
    processed_s: float = 0.0
    elapsed_s: float = 0.0
    refused: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def run_each(job: Job, settings: Settings, where: Where, progress: Progress) -> Batch:
    """The job's `survey` is the folder."""
    assert job.survey
    started, done = time.perf_counter(), Batch(str(job.survey))
    if job.survey.suffix.lower() == ".gpkg" or job.survey.is_file():
        cause = "each input gets a survey of its own"
        raise InputError(job.survey, cause, "Name a folder, and then 'roadcap merge' it.")
    Perceiver(settings).require_frame_model()  # so that a bad card is named just once
    with writing(job.survey / "survey"):
        inputs = list(dict.fromkeys(path.resolve() for path in job.footage))
    jobs = [_own_job(job, path) for path in inputs]
    work, refused = partial(_run, settings, Path.cwd()), list[InputError]()
    for own, result in spread(work, jobs, len(jobs), where, CORES_EACH, _AHEAD):
        try:
            _note(done, own, result())
        except InputError as error:
            refused.append(error)
        except LostError:
            remedy = "Check the file, and the worker's memory."
            refused.append(InputError(own.footage[0], "its worker died each time", remedy))
        except Exception as error:  # whatever goes wrong with one drive, the rest finish
            cause = str(error) if isinstance(error, ModelError) else repr(error)
            refused.append(InputError(own.footage[0], f"it failed ({cause})", "Run it alone."))
        progress("drives", len(done.surveys) + len(refused), len(jobs))
    if not done.surveys:
        raise InputError.joined(refused)
    done.refused += map(str, refused)
    done.elapsed_s = round(time.perf_counter() - started, 2)
    return done


def _own_job(job: Job, path: Path) -> Job:
    """Cards' folders and clips often have the same names, so the path's hash is added."""
    assert job.survey
    name = f"{file_name(path.stem)}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:8]}.gpkg"
    return replace(job, survey=job.survey.resolve() / name, footage=(path,), at_once=1)


def _run(settings: Settings, folder: Path, job: Job) -> Summary:
    if not folder.is_dir():
        raise InputError(folder, "a worker has no such folder", "Share it with every node.")
    os.chdir(folder)  # which any other path counts from
    return run_job(job, settings, Monitor())


def _note(done: Batch, job: Job, summary: Summary) -> None:
    done.surveys[name := str(job.footage[0])] = summary.survey
    done.already_mapped += [name] * (not summary.drives)
    done.processed_s = round(done.processed_s + summary.processed_s, 2)
    done.refused += summary.refused
    done.warnings += [f"{job.footage[0].name}: {warning}" for warning in summary.warnings]
