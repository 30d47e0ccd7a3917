"""A simulated street with a sign every 10 m, at 50 km/h in 1080p."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from roadcap.app import api
from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.pipelines.geometry.camera import Lens
from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.world import CAMERA, World

FULL_HD = replace(CAMERA, lens=Lens(1920, 1080, 1360.0, 1360.0, 959.5, 539.5))
WORLD = World(length_m=340, speed_mps=13.9, camera=FULL_HD, sign_every_m=10)

if __name__ == "__main__":
    set_up_logs(verbose=False)
    with tempfile.TemporaryDirectory() as scratch:
        drive = write_drive(WORLD, Path(scratch))
        for number in range(2):  # The first may compile.
            survey, monitor = Path(scratch) / f"{number}.gpkg", Monitor()
            job = Job(survey, (drive.video,), gps=(drive.gps,), camera=drive.camera)
            summary = run_job(job, load_settings(), monitor)
            print(f"{summary.real_time_factor}x real time")
        print(evaluate_survey(survey, drive.truth)["sign"])
        signs = [one.properties for one in api.read(survey, kind="sign")]
        sizes = [max(one["face_width_m"], one["face_height_m"]) / WORLD.sign_m for one in signs]
        print(
            "Sizes over the truth: 10th, 50th and 90th percentile",
            np.percentile(sizes, (10, 50, 90)),
        )
