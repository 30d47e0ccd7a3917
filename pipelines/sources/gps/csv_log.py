"""CSV logs, as apps and spreadsheets write them."""

from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import TextIO

import numpy as np

from ...errors import InputError
from ...types import Array
from ..tables.rows import bounded_lines, rows_under
from .csv_columns import find_columns
from .csv_rows import DATE_AND_TIME, FixTable
from .log import GpsLog, NoFixError, as_rows, is_placed

_MOST_ROW_LINES = 20
_LONGEST_STEP_S = 600
_DAY_S = 86_400


def looks_like(head: str) -> bool:
    columns = find_columns(head.splitlines())
    return bool(columns and columns.is_timed)


def read(path: Path, file: TextIO, zone: tzinfo | None) -> GpsLog:
    lines, warnings = bounded_lines(path, file), list[str]()
    if not (columns := find_columns(lines)):
        raise InputError(path, "its header can't be read", "Start it with time,lat,lon.")
    table = FixTable(path, columns)
    lines = _complete_lines(lines, columns.header.separator)
    rows = as_rows(table.fixes(rows_under(path, columns.header, lines, _MOST_ROW_LINES)))
    rows[:, 0] = table.times.seconds(zone, warnings)
    usable = is_placed(rows) & np.isfinite(rows[:, 0])
    if table.fault:
        cause, remedy, line = table.fault
        if table.faults > usable.sum():
            raise InputError(path, cause, remedy, line)
        warnings.append(f"{path.name}, line {line}: {cause}. {remedy}")
    _require_seconds(path, rows[usable, 0])
    return GpsLog.cleaned(path, rows, warnings, "CSV")


def _complete_lines(lines: Iterator[str], separator: str) -> Iterator[str]:
    """Drops a last line that a power cut ended early, perhaps inside a number."""
    before = ""
    for line in lines:
        if line.endswith("\n") or line.count(separator) >= before.count(separator):
            yield (before := line)


def _require_seconds(path: Path, times_s: Array) -> None:
    """Refuses times that were cut to the minute, and counts of seconds that passed for days."""
    if len(times_s) < 2:
        return
    step_s = np.median(np.abs(np.diff(times_s)))
    if step_s == 0 and not (times_s % 60).any():
        remedy = "Export it again; in a spreadsheet, format the column to show seconds."
        raise NoFixError(path, "its times have no seconds", remedy)
    if step_s > _LONGEST_STEP_S and np.ptp(times_s) > _DAY_S:
        raise NoFixError(path, "its times are too far apart to be a track's", DATE_AND_TIME)
