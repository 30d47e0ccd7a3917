"""What the box's benchmarks share: a KITTI drive played live, and a broker. Needs mosquitto."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from data import DATA

from roadcap.pipelines.sources.gps import read_gps
from roadcap.pipelines.store.survey import Survey

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import rig as rigs


@contextmanager
def played(drive: str, laps: float, settings: dict[str, Any], **box: Any) -> Iterator[Any]:
    """The rig, a service that isn't started, and the broker's address."""
    folder, port = DATA / "drives" / drive, rigs.free_port()
    start_s, url = read_gps(folder / "drive.gpx").start_s, f"mqtt://127.0.0.1:{port}"
    film = rigs.Film(folder / "drive.mp4", folder / "drive.gpx", start_s)
    program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(rigs.Rig(film, Path(scratch), laps)) as rig,
        subprocess.Popen([program, "-p", str(port)], stderr=subprocess.DEVNULL) as broker,
    ):  # with no config, mosquitto listens on loopback alone
        own = {"video": {"camera": str(folder / "camera.yaml")}, **box}
        own["uplink"] = {"broker": url, **box.get("uplink", {})}
        service = rigs.Service(rig, settings, **own)
        time.sleep(1)
        try:
            yield rig, service, url
        finally:
            service.kill()
            broker.terminate()


def trusted(surveys: list[Path]) -> list[dict[str, Any]]:
    found = []
    for survey in surveys:
        with Survey.read(survey) as db:
            found += [
                e.properties() for e in db.layers.all() if e.is_trusted and e.lon_lat is not None
            ]
    return found


def driven_km(surveys: list[Path]) -> float:
    return float(sum(has["length_m"] for has in trusted(surveys) if has["kind"] == "track") / 1000)
