"""The map that a box makes, against the CPU that it is allowed. It is for Linux.

A share of a core is made by stopping the service for the rest of every 20 ms.
"""

import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from data import DATA

from roadcap.pipelines.jobs.evaluation import evaluate_survey
from roadcap.pipelines.simulator.drive import write_drive
from roadcap.pipelines.simulator.world import World
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Observation

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import rig as rigs

KITTI = DATA / "drives/kitti-0009"
STREET = World(length_m=600, speed_mps=13.9)
CORES = (2.0, 1.0, 0.5, 0.25)
PERIOD_S = 0.02


@contextmanager
def held_to(process: Any, cores: float) -> Iterator[None]:
    def throttle() -> None:
        while cores < 1 and not done.wait(cores * PERIOD_S):
            process.send_signal(signal.SIGSTOP)
            time.sleep((1 - cores) * PERIOD_S)
            process.send_signal(signal.SIGCONT)

    allowed, done = sorted(os.sched_getaffinity(0))[: max(int(cores), 1)], threading.Event()
    for thread in Path(f"/proc/{process.pid}/task").iterdir():
        os.sched_setaffinity(int(thread.name), allowed)
    (throttling := threading.Thread(target=throttle)).start()
    try:
        yield
    finally:
        done.set()
        throttling.join()


def measure(film: Any, camera: Path, truth: Path, cores: float) -> str:
    """What is left to map when the drive ends is mapped without the limit."""
    with tempfile.TemporaryDirectory() as scratch, closing(rigs.Rig(film, Path(scratch))) as rig:
        service = rigs.Service(rig, video={"camera": str(camera)})
        service.start()
        try:
            service.health(lambda has: not has["problems"], within_s=180)
            time.sleep(2)
            with held_to(service.process, cores):
                rig.go()
                rig.finish()
            service.stop()
        finally:
            service.kill()
        (trip,) = service.trips
        with Survey.read(trip) as survey:
            records = (r for one in survey.passes.all() for r in survey.log.replay(one, (0, 1e9)))
            frames = sum(isinstance(record, Observation) for record in records)
        scores = evaluate_survey(trip, truth)
    kinds = (kind for kind in ("sign", "traffic_light", "lane_line") if kind in scores)
    return f"{frames} frames" + "".join(f"\n    {kind} {scores[kind]}" for kind in kinds)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        street, gps = write_drive(STREET, Path(folder)), KITTI / "drive.gpx"
        drives = {
            "kitti-0009": (KITTI / "drive.mp4", gps, read_gps(gps).start_s),
            "simulated": (street.video, street.gps, STREET.start_s),
        }
        files = (KITTI / "camera.yaml", KITTI / "truth.geojson"), (street.camera, street.truth)
        for (name, drive), (camera, truth) in zip(drives.items(), files, strict=True):
            film = rigs.Film(*drive)
            for cores in map(float, sys.argv[1:] or CORES):
                print(f"{name}, {cores:g} cores: {measure(film, camera, truth, cores)}", flush=True)
