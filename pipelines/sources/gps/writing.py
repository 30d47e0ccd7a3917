"""A log's fixes as a CSV file, which reads back as the same log."""

import math
from pathlib import Path

from .. import times
from .log import GpsLog


def write_csv(log: GpsLog, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("time,lat,lon,altitude_m,hdop,speed_mps,course_deg\n")
        for fix in log.between(-math.inf, math.inf):
            further = ",".join(map(_cell, fix[3:], (2, 2 if fix.hdop >= 0.5 else 4, 2, 2)))
            file.write(f"{times.iso(fix.time_s)},{fix.lat:.8f},{fix.lon:.8f},{further}\n")


def _cell(value: float, decimals: int) -> str:
    return "" if math.isnan(value) else f"{value:.{decimals}f}"
