"""CPU seconds to load one hour and ten hours of 10 Hz fixes in each text format."""

import sys
import tempfile
import time
from pathlib import Path

from roadcap.pipelines.sources.gps import GpsLog, read_gps
from roadcap.pipelines.types import Fix

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import gps_files as files

FIXES_AN_HOUR = 36_000
FORMATS = {  # how each is written, and its seconds between fixes
    "GPX": (files.gpx, 0.1),
    "NMEA": (files.nmea, 0.1),
    "CSV": (files.csv, 0.1),
    "CSV, local dates": (lambda fixes: files.csv(fixes, "%m/%d/%Y %I:%M:%S.%f %p"), 0.1),
    "BlackVue": (files.blackvue, 0.1),
    "70mai": (lambda fixes: files.seventy_mai(fixes, clip_s=60), 1),  # it has whole seconds only
}


def load_s(path: Path, text: str, count: int) -> float:
    path.write_text(text)
    started = time.process_time()
    assert read_gps(path).columns.shape[1] == count
    return time.process_time() - started


def join_s(count: int) -> float:
    minutes = (files.track(600, files.NOON_S + 60 * n, 0.1) for n in range(count))
    logs = [GpsLog.cleaned(Path(), (Fix(*fix) for fix in fixes), []) for fixes in minutes]
    started = time.process_time()
    GpsLog.joined(logs)
    return time.process_time() - started


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name, (write, step_s) in FORMATS.items():
            one, ten = (
                load_s(Path(scratch, "log"), write(files.track(count, step_s=step_s)), count)
                for count in (FIXES_AN_HOUR, 10 * FIXES_AN_HOUR)
            )
            print(f"{name:<18}{one:6.2f} s{ten:6.2f} s", flush=True)
    print(f"joining 1000 one-minute logs: {join_s(1000):.2f} s")
