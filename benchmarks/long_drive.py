"""Speed and peak memory on a real drive, and on the same drive ten times over. Needs ffmpeg."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from data import DATA

from roadcap.pipelines.simulator.drive import write_gpx
from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.sources.video.clip import Clip

DRIVE, LAPS = DATA / "drives/kitti-0009", 10


def lengthen(
    folder: Path,
    video: Path = DRIVE / "drive.mp4",
    gps: Path = DRIVE / "drive.gpx",
    start_s: float | None = None,
) -> None:
    """Takes a video of the drive. Each lap starts where the last one ended."""
    repeat = ["-stream_loop", str(LAPS - 1), "-i", str(video), "-map_metadata", "0"]
    subprocess.run(
        ["ffmpeg", "-v", "error", *repeat, "-c", "copy", folder / "drive.mp4"], check=True
    )
    log, lap_s = read_gps(gps), Clip.probe(video).duration_s
    start_s = start_s or log.start_s
    fixes = list(log.between(start_s - 0.01, start_s + lap_s - 0.05))
    north, east = fixes[-1].lat - fixes[0].lat, fixes[-1].lon - fixes[0].lon
    laps = (
        fix._replace(
            time_s=fix.time_s + lap * lap_s, lat=fix.lat + lap * north, lon=fix.lon + lap * east
        )
        for lap in range(LAPS)
        for fix in fixes
    )
    write_gpx(laps, folder / "drive.gpx")


def bench(folder: Path, camera: Path = DRIVE / "camera.yaml") -> None:
    inputs = [folder / "drive.mp4", "--gps", folder / "drive.gpx", "--camera", camera]
    command = [Path(sys.executable).with_name("roadcap"), "bench", *inputs, "--json"]
    result = json.loads(subprocess.check_output(list(map(str, command))))
    stages = result.pop("stages")
    print(result, {name: stage["seconds"] for name, stage in stages.items()}, flush=True)


if __name__ == "__main__":
    bench(DRIVE)
    with tempfile.TemporaryDirectory() as scratch:
        lengthen(Path(scratch))
        bench(Path(scratch))
