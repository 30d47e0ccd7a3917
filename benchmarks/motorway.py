"""What the zoom buys at motorway speed: simulated 1080p, with a wide lens and small signs."""

import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from long_drive import bench, lengthen

from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.receiver import Receiver
from roadcap.pipelines.simulator.world import CAMERA, World

WIDE = replace(CAMERA, lens=Lens(1920, 1080, 800.0, 800.0, 959.5, 539.5))
WORLD = World(length_m=700, speed_mps=36, camera=WIDE, receiver=Receiver(every_s=0.2), sign_m=0.6)

if __name__ == "__main__":
    set_up_logs(verbose=False)
    with tempfile.TemporaryDirectory() as scratch:
        drive = write_drive(WORLD, Path(scratch))
        for number, zoom in enumerate((True, False, True)):  # The first may compile.
            survey = Path(scratch) / f"{number}.gpkg"
            settings = load_settings(overrides=[f"models.roadnet.zoom.enabled={zoom}"])
            job = Job(survey, (drive.video,), gps=(drive.gps,), camera=drive.camera)
            summary = run_job(job, settings, Monitor())
            with closing(sqlite3.connect(survey)) as db:
                query = "SELECT avg(sightings) FROM signs WHERE doubt IS NULL"
                (sightings,) = db.execute(query).fetchone()
            print(f"zoom {zoom}: {summary.real_time_factor}x real time, {sightings:.1f} sightings")
            print(" ", evaluate_survey(survey, drive.truth)["sign"])
        straight = write_drive(replace(WORLD, winding=0), Path(scratch) / "straight")
        lengthen(Path(scratch), straight.video, straight.gps, WORLD.start_s)
        bench(Path(scratch), straight.camera)
