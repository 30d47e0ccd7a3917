from dataclasses import replace

import pytest

from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job


@pytest.mark.slow
def test_a_stopped_redo_of_a_part_still_gives_the_whole_clip_back(settings, drive, survey, mapped):
    job = Job(
        survey, (drive.video,), gps=(drive.gps,), camera=drive.camera, span_s=(0, 1), redo=True
    )
    monitor = Monitor(lambda _, done_s, __: done_s > 2 and monitor.stop.set())
    assert run_job(job, settings, monitor).distance_m < 40
    resumed = run_job(replace(job, redo=False), settings, Monitor())
    assert resumed.processed_s < 5.5
    assert resumed.distance_m == pytest.approx(mapped[1]["distance_m"], abs=1.5)
