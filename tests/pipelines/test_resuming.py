import math
from dataclasses import replace
from pathlib import Path

import pytest

from roadcap.pipelines.capture import Monitor
from roadcap.pipelines.job import Job, run_job
from roadcap.pipelines.recordings import clip_starts
from roadcap.pipelines.sources.video.clip import Clip


def test_a_stopped_redo_of_a_part_still_gives_the_whole_clip_back(settings, drive, survey, mapped):
    job = Job(survey, (drive.video,), gps=drive.gps, camera=drive.camera, span_s=(0, 1), redo=True)
    monitor = Monitor(lambda _, done_s, __: done_s > 2 and monitor.stop.set())
    assert run_job(job, settings, monitor).distance_m < 40
    resumed = run_job(replace(job, redo=False), settings, Monitor())
    assert resumed.processed_s < 5.5
    assert resumed.distance_m == pytest.approx(mapped[1]["distance_m"], abs=1.5)


def clip(start_s, duration_s=60):
    return Clip(Path("a.mp4"), 640, 360, 30, duration_s, start_s)


@pytest.mark.parametrize(
    ("clips", "given_s", "starts"),
    [
        ([clip(100), clip(None)], None, [100, None]),
        ([clip(100), None, clip(400)], 1000, [1000, 1060, 1300]),
        ([clip(None), clip(None), None, clip(None)], 1000, [1000, 1060, 1120, None]),
        ([clip(None, math.inf), clip(None)], 1000, [1000, None]),
    ],
    ids=["own", "moved", "after an unreadable one", "after one of unknown length"],
)
def test_a_clips_start_is_never_guessed(clips, given_s, starts):
    assert clip_starts(clips, given_s) == starts
