"""What the zoom buys at motorway speed: simulated 1080p, with a wide lens and small signs.

It takes the drive's length in metres.
"""

import math
import sqlite3
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.settings import Settings
from roadcap.pipelines.simulator.drive import Drive, write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.world import CAMERA, World

WIDE = replace(CAMERA, lens=Lens(1920, 1080, 800.0, 800.0, 959.5, 539.5))
WORLD = World(length_m=700, speed_mps=36, camera=WIDE, receiver=Receiver(every_s=0.2), sign_m=0.6)


def trial(drive: Drive, survey: Path, zoom: bool, until_s: float) -> tuple[Job, Settings]:
    job = Job(survey, (drive.video,), gps=(drive.gps,), camera=drive.camera, span_s=(0, until_s))
    return job, load_settings(overrides=[f"models.roadnet.zoom.enabled={zoom}"])


if __name__ == "__main__":
    set_up_logs(verbose=False)
    with tempfile.TemporaryDirectory() as scratch:
        world = replace(WORLD, length_m=float(sys.argv[1])) if sys.argv[1:] else WORLD
        drive = write_drive(world, Path(scratch))
        run_job(*trial(drive, Path(scratch) / "compiling.gpkg", True, 3), Monitor())
        for zoom in (False, True):
            survey = Path(scratch) / f"{zoom}.gpkg"
            summary = run_job(*trial(drive, survey, zoom, math.inf), Monitor())
            with closing(sqlite3.connect(survey)) as db:
                query = "SELECT avg(sightings) FROM signs WHERE doubt IS NULL"
                (sightings,) = db.execute(query).fetchone()
            print(f"zoom {zoom}: {summary.real_time_factor}x real time, {sightings:.1f} sightings")
            print(" ", evaluate_survey(survey, drive.truth)["sign"])
