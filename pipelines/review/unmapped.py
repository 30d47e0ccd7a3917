"""The stretches that weren't mapped, and why."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from ..store import geometry
from ..store.selection import Selection, coverage
from ..types import GAP

_NO_GPS = "no GPS: signs have no position, and lines weren't mapped"
_NOT_ASKED = "not run: --from, --to or Ctrl-C left it out"
_CUT_OFF = "not finished: its run is going on, or was cut off"
_LEAST_S = 2.0
_PASSES = """SELECT fingerprint, source, from_s, until_s, state,
    json_extract(setup, '$.gps') AS gps,
    (SELECT ifnull(max(offset_s + duration_s), 0) FROM parts WHERE pass = passes.fid) AS end_s
    FROM passes WHERE state != 'replaced' ORDER BY fingerprint, from_s"""


def unmapped(
    db: sqlite3.Connection, selection: Selection, most: int
) -> tuple[list[dict[str, Any]], bool]:
    """Those of the selection's days and place, and whether there are more."""
    found = list(islice(_all(db, selection), most + 1))
    return found[:most], len(found) > most


def _all(db: sqlite3.Connection, selection: Selection) -> Iterator[dict[str, Any]]:
    yield from _not_run(db)
    for gap in coverage(selection, GAP).features(db, ["gaps"]):
        has = gap.properties
        span = _span(has["source_s"], has["source_s"] + has["last_s"] - has["first_s"])
        bounds = None if gap.lon_lat is None else geometry.bounds(gap.lon_lat)
        yield has | {"span": span, "bounds": bounds}


def _not_run(db: sqlite3.Connection) -> Iterator[dict[str, Any]]:
    for _, own in groupby(db.execute(_PASSES), lambda one: one["fingerprint"]):
        done_s = 0.0
        for one in own:
            if one["from_s"] - done_s > _LEAST_S:
                yield _stretch(one, done_s, one["from_s"], _NOT_ASKED)
            if not one["gps"]:
                yield _stretch(one, one["from_s"], one["until_s"], _NO_GPS)
            done_s = one["until_s"]
        if one["state"] == "open":
            yield _stretch(one, done_s, None, _CUT_OFF)
        elif one["state"] == "paused" and one["end_s"] - done_s > _LEAST_S:
            yield _stretch(one, done_s, None, _NOT_ASKED)


def _stretch(mapped: sqlite3.Row, from_s: float, to_s: float | None, reason: str) -> dict[str, Any]:
    return {"source": mapped["source"], "span": _span(from_s, to_s), "reason": reason}


def _span(from_s: float, to_s: float | None) -> str:
    start, end = ("{}:{:02}".format(*divmod(round(s or 0), 60)) for s in (from_s, to_s))
    return f"{start} to {'the end' if to_s is None else end}"
