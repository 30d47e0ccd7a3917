"""The text logs of Google's GnssLogger, whose rows are of many types."""

import csv
import re
from collections import defaultdict
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

from ...types import Fix
from ..tables.rows import bounded_lines, column_names
from ..text import number
from .log import GpsLog, hdop_of

_TITLES = re.compile(r"^#\s*(Fix,Provider,.*)", re.MULTILINE)
_LEAST_OWN_SHARE = 0.1
# Each has its name since version 3, and the one that it had before.
_COLUMNS = (
    ("unixtimemillis", "timeinms"),
    ("latitudedegrees", "latitude"),
    ("longitudedegrees", "longitude"),
    ("altitudemeters", "altitude"),
    ("accuracymeters", "accuracy"),
    ("speedmps", "speed"),
    ("bearingdegrees", "bearing"),
)


def looks_like(head: str) -> bool:
    return bool(_TITLES.search(head))


def read(path: Path, file: TextIO, _: tzinfo | None) -> GpsLog:
    """It takes the receiver's own fixes, or else Android's fused ones, but never the network's."""
    names, fixes = list[str](), defaultdict[str, list[Fix]](list)
    for line in bounded_lines(path, file):
        if titles := _TITLES.match(line):
            names = column_names(titles[1].split(","))
        elif line.startswith("Fix,") and line.endswith("\n"):
            row = dict(zip(names, next(csv.reader([line], quoting=csv.QUOTE_NONE)), strict=False))
            ms, lat, lon, altitude_m, sigma_m, speed_mps, course_deg = (
                number(row.get(new) or row.get(old, "")) for new, old in _COLUMNS
            )
            fix = Fix(ms / 1000, lat, lon, altitude_m, hdop_of(sigma_m), speed_mps, course_deg)
            fixes[row.get("provider", "").lower()].append(fix)
    fused = fixes["flp"] or fixes["fused"]
    has_enough = len(fixes["gps"]) > _LEAST_OWN_SHARE * len(fused)
    return GpsLog.cleaned(path, fixes["gps"] if has_enough else fused, [], "GnssLogger")
