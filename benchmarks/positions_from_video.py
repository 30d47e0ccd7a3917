"""Calibration and positions with the real perception: on a rendered drive, and on a real one.

The real track is given the recorded errors of a phone and of a u-blox receiver.
"""

import csv
import math
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from data import DATA
from positions import calibration_errors, town

from roadcap.app.config import load_settings
from roadcap.app.console import set_up_logs
from roadcap.pipelines.calibration.camera_file import CameraFile
from roadcap.pipelines.geometry.bending import lens_across
from roadcap.pipelines.geometry.earth import Plane
from roadcap.pipelines.jobs.evaluation import evaluate_survey, read_truth
from roadcap.pipelines.monitor import Monitor
from roadcap.pipelines.run import Job, run_job
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.trial import calibrated, in_order, mapped
from roadcap.pipelines.simulator.world import CAMERA
from roadcap.pipelines.sources.discovery.clock import Corrections
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Array, Fix

DRIVE, LATE_S, SHIFTS_S = DATA / "drives/kitti-0009", 2.0, (0, 7, 14)


def rendered(folder: Path) -> None:
    lens, error_s = lens_across(960, 540, math.radians(120), 0.2), 6.4
    world = replace(town(1, replace(CAMERA, lens=lens), 10), steepest=0)
    drive, survey = write_drive(world, folder), folder / "rendered.gpkg"
    job = Job(survey, (drive.video,), gps=(drive.gps,), corrections=Corrections(offset_s=error_s))
    run_job(job, load_settings(), Monitor())
    with Survey.read(survey) as db:
        found = db.passes.all()[0].calibration
    assert found
    errors, sigmas = calibration_errors(found, world, error_s)
    print(f"Rendered: {errors.round(2)} +- {sigmas.round(2)}")
    print(evaluate_survey(survey, drive.truth), flush=True)


def with_errors(fixes: list[Fix], errors: Array, shift_s: float) -> list[Fix]:
    plane, true_s = Plane(np.array([fixes[0].lon, fixes[0].lat])), [fix.time_s for fix in fixes]
    track = plane.metres(np.array([(fix.lon, fix.lat) for fix in fixes]))
    times_s = true_s[0] + errors[:, 0] - shift_s
    places = np.column_stack([np.interp(times_s, true_s, axis) for axis in track.T]) + errors[:, 1:]
    pairs = zip(times_s.tolist(), plane.lon_lat(places).tolist(), strict=True)
    return [Fix(t, lat, lon) for t, (lon, lat) in pairs if true_s[0] <= t <= true_s[-1]]


def real(survey: Path) -> None:
    settings, true = load_settings(), list(read_gps(DRIVE / "drive.gpx").between(0, math.inf))
    run_job(Job(survey, (DRIVE / "drive.mp4",), gps=(DRIVE / "drive.gpx",)), settings, Monitor())
    with Survey.read(survey) as db:
        (done,) = db.passes.all()
        assert done.calibration
        seen, lens = list(db.log.observations(done.fid)), done.calibration.camera.lens
    with (DATA / "gps-error.csv").open(newline="") as file:
        rows = list(csv.reader(file))[1:]
    logs = {"RTK": [true]}
    for name in ("u-blox", "phone"):
        errors = np.array([row[1:] for row in rows if row[0] == name], float)
        logs[name] = [with_errors(true, errors, shift_s) for shift_s in SHIFTS_S]
    truth = [f for f in read_truth(DRIVE / "truth.geojson") if np.ndim(np.asarray(f.lon_lat)) == 1]
    start_s = (done.start_s or 0) + LATE_S
    for name, variants in logs.items():
        for path in (DRIVE / "camera.yaml", None):
            camera, errors_m = CameraFile.read(path).camera(lens.width, lens.height), []
            for fixes in variants:
                records = in_order(fixes, seen, start_s)
                calibration = calibrated(records, camera, settings, start_s, clock_is_exact=False)
                found = mapped(records, calibration, settings, start_s)
                for one in truth:
                    plane, starts = Plane(one.points[0]), (one.label or "").rstrip("*")
                    errors_m.append(
                        min(
                            math.hypot(*plane.metres(np.asarray(e.lon_lat)))
                            for e in found
                            if e.kind == one.kind and (e.label or "").startswith(starts)
                        )
                    )
            print(f"{name}, {'with' if path else 'without'} a file: {np.mean(errors_m):.2f} m")


if __name__ == "__main__":
    set_up_logs(verbose=False)
    np.set_printoptions(suppress=True)
    with tempfile.TemporaryDirectory() as scratch:
        rendered(Path(scratch))
        real(Path(scratch) / "real.gpkg")
