"""The log: fixes, observations and crops, written once and read back as they were."""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..types import Array, Box, Fix, Observation, Viewpoint, no_points

Span = tuple[float, float]  # after the first, and up to the second
ALWAYS = (-math.inf, math.inf)
_STEPS_PER_PX = 8
_POINT_FIELDS = {"paint": 5, "edges": 4, "flow": 4, "stripes": 4, "bars": 6}  # and their columns


def as_logged(observation: Observation) -> Observation:
    """Rounded as the log rounds it, so that a replay maps exactly what the first run did."""
    points = {name: _from_steps(_to_steps(getattr(observation, name))) for name in _POINT_FIELDS}
    traces = {kind: _from_steps(_to_steps(own)) for kind, own in observation.traces.items()}
    return replace(observation, traces=traces, **points)  # type: ignore[arg-type]


def append(db: sqlite3.Connection, pass_fid: int, records: Iterable[Fix | Observation]) -> None:
    for record in records:
        if isinstance(record, Fix):
            db.execute("INSERT INTO fixes VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (pass_fid, *record))
            continue
        boxes = [_box_row(box) for box in record.boxes]
        db.execute(
            "INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                pass_fid,
                record.time_s,
                ",".join(record.branches),
                json.dumps(boxes, separators=(",", ":")) if boxes else None,
                *(_pack(getattr(record, name)) for name in _POINT_FIELDS),
                _pack_traces(record.traces),
                record.viewpoint and json.dumps(record.viewpoint),
            ),
        )
        db.executemany(
            "INSERT INTO crops (pass, time_s, box, jpeg) VALUES (?, ?, ?, ?)",
            [
                (pass_fid, record.time_s, at, box.crop)
                for at, box in enumerate(record.boxes)
                if box.crop
            ],
        )


def drop_spare_crops(db: sqlite3.Connection, pass_fid: int, before_s: float) -> None:
    """Every box's crop is logged, in case of a power cut, until it is known to be spare."""
    db.execute("DELETE FROM crops WHERE pass = ? AND time_s < ? AND NOT kept", (pass_fid, before_s))


def release_crops(db: sqlite3.Connection, pass_fid: int) -> None:
    """Those that elements had kept become spare, unless they are kept again in time."""
    db.execute("UPDATE crops SET kept = 0 WHERE pass = ? AND kept", (pass_fid,))


def add_health(
    db: sqlite3.Connection, pass_fid: int, time_s: float, readings: Mapping[str, Any]
) -> None:
    text = json.dumps(readings, separators=(",", ":"))
    db.execute("INSERT INTO health VALUES (?, ?, ?)", (pass_fid, time_s, text))


def hand_over(db: sqlite3.Connection, old_fid: int, new_fid: int, with_fixes: bool) -> None:
    for table in ("observations", "crops", "health", *["fixes"] * with_fixes):
        db.execute(f"UPDATE {table} SET pass = ? WHERE pass = ?", (new_fid, old_fid))
    release_crops(db, new_fid)


def last_times_s(db: sqlite3.Connection, pass_fid: int) -> tuple[float | None, float | None]:
    """Of the last fix and of the last observation."""
    query = "SELECT max(time_s) FROM {} WHERE pass = ?"
    fixed_s, seen_s = (
        db.execute(query.format(table), (pass_fid,)).fetchone()[0]
        for table in ("fixes", "observations")
    )
    return fixed_s, seen_s


def fixes(db: sqlite3.Connection, pass_fid: int, span_s: Span = ALWAYS) -> Iterator[Fix]:
    for row in _rows(db, "fixes", pass_fid, span_s):
        yield Fix(*(math.nan if row[name] is None else row[name] for name in Fix._fields))


def observations(
    db: sqlite3.Connection, pass_fid: int, span_s: Span = ALWAYS
) -> Iterator[Observation]:
    for row in _rows(db, "observations", pass_fid, span_s):
        key = (pass_fid, row["time_s"])
        found = db.execute("SELECT box, jpeg FROM crops WHERE pass = ? AND time_s = ?", key)
        crops = dict(map(tuple, found))
        stored = enumerate(json.loads(row["boxes"] or "[]"))
        boxes = tuple(_box(cells, crops.get(at)) for at, cells in stored)
        branches = tuple(filter(None, row["branches"].split(",")))
        points = {name: _unpack(row[name], columns) for name, columns in _POINT_FIELDS.items()}
        traces = _unpack_traces(row["traces"])
        at = Viewpoint(*json.loads(row["viewpoint"])) if row["viewpoint"] else None
        yield Observation(row["time_s"], branches, boxes, traces=traces, viewpoint=at, **points)


def _box_row(box: Box) -> tuple[object, ...]:
    lying = (box.on_road, box.outline) if box.on_road else ()
    return (*box.corners, box.kind, box.score, box.names, *lying)


def _box(cells: list[Any], crop: bytes | None) -> Box:
    x1, y1, x2, y2, kind, score, names, *lying = cells
    on_road, outline = lying or (None, ())
    pairs = tuple(map(tuple, names)), tuple(map(tuple, outline))
    return Box((x1, y1, x2, y2), kind, score, pairs[0], crop, on_road, pairs[1])


def _pack_traces(traces: Mapping[str, Array]) -> bytes | None:
    steps = {kind: _to_steps(points).tolist() for kind, points in traces.items()}
    return zlib.compress(json.dumps(steps, separators=(",", ":")).encode()) if steps else None


def _unpack_traces(blob: bytes | None) -> dict[str, Array]:
    steps = json.loads(zlib.decompress(blob)) if blob else {}
    return {kind: _from_steps(np.reshape(points, (-1, 4))) for kind, points in steps.items()}


def _rows(db: sqlite3.Connection, table: str, pass_fid: int, span_s: Span) -> Iterator[sqlite3.Row]:
    """A page at a time, so that no statement is open when the reader commits."""
    query = f"SELECT * FROM {table} WHERE pass = ? AND time_s > ? AND time_s <= ? ORDER BY time_s"
    after_s, until_s = span_s
    while page := db.execute(f"{query} LIMIT 200", (pass_fid, after_s, until_s)).fetchall():
        yield from page
        after_s = page[-1]["time_s"]


def _to_steps(points: Array) -> Array:
    return np.round(points * _STEPS_PER_PX).astype("<i4")


def _from_steps(steps: Array) -> Array:
    return steps.astype(np.float32) / _STEPS_PER_PX


def _pack(points: Array) -> bytes | None:
    """Byte by byte within column by column, since like bytes side by side compress best."""
    if not len(points):
        return None
    return zlib.compress(_to_steps(points).view(np.uint8).T.tobytes())


def _unpack(blob: bytes | None, columns: int) -> Array:
    if blob is None:
        return no_points(columns)
    planes = np.frombuffer(zlib.decompress(blob), np.uint8).reshape(4 * columns, -1)
    return _from_steps(np.ascontiguousarray(planes.T).view("<i4"))
