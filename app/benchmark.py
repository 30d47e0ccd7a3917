"""The whole job, timed beside decoding alone."""

import time
from dataclasses import dataclass
from pathlib import Path

from ..engine.system import memory_mb
from ..pipelines.monitor import Monitor
from ..pipelines.run import Job, run_job
from ..pipelines.scratch import scratch_folder
from ..pipelines.settings import Settings
from ..pipelines.sources.discovery.clock import Corrections
from ..pipelines.sources.video.clip import Decoder


@dataclass(frozen=True)
class Stage:
    seconds: float
    calls: int


@dataclass(frozen=True)
class Benchmark:
    stages: dict[str, Stage]
    video_s: float
    job_s: float
    real_time_factor: float
    decode_only_s: float
    peak_memory_mb: float


def benchmark(
    video: Path,
    gps: tuple[Path, ...],
    camera: Path | None,
    start_s: float | None,
    settings: Settings,
    monitor: Monitor,
) -> Benchmark:
    with scratch_folder() as folder:
        job = Job(
            folder / "bench.gpkg",
            (video,),
            gps=gps,
            camera=camera,
            corrections=Corrections(start_s),
        )
        summary = run_job(job, settings, monitor)
    (_, peak_mb), started = memory_mb(), time.perf_counter()
    with Decoder(video) as decoder:
        for time_s in decoder.times():
            monitor.on_progress("decoding alone", time_s, summary.processed_s)
    watch = monitor.watch
    return Benchmark(
        {name: Stage(round(spent, 3), watch.calls[name]) for name, spent in watch.seconds.items()},
        summary.processed_s,
        summary.elapsed_s,
        summary.real_time_factor,
        round(time.perf_counter() - started, 2),
        round(peak_mb, 1),
    )
