"""The log: fixes, observations and crops, written once and read back as they were."""

import heapq
import json
import math
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

import numpy as np

from ..types import (
    WITH_CROPS,
    Array,
    Box,
    Fix,
    GroundView,
    Observation,
    Sighting,
    Span,
    Verdict,
    Viewpoint,
    no_points,
)
from .passes import Pass
from .picture import Picture
from .sql import Table

Strippable = Literal["picture", "crops", "observations"]
ALWAYS = (-math.inf, math.inf)
_STEPS_PER_PX = 8
_POINT_COLUMNS = {"paint": 5, "edges": 4, "flow": 4, "stripes": 4, "bars": 6}
_STRIPPING = {
    "crops": ["DELETE FROM crops", *(f"UPDATE {layer} SET crop = NULL" for layer in WITH_CROPS)],
    "observations": [
        f"DELETE FROM {t}" for t in ("observations", "verdicts", "sightings", "fixes", "health")
    ],
}


class Log(Table):
    """A span here takes what comes after its first time, up to and with its second."""

    def append(self, fid: int, records: Iterable[Fix | Observation]) -> None:
        for record in records:
            if isinstance(record, Fix):
                self._db.execute("INSERT INTO fixes VALUES (?,?,?,?,?,?,?,?)", (fid, *record))
                continue
            key: dict[str, object] = {"pass": fid, "time_s": record.time_s}
            boxes = [_box_row(box) for box in record.boxes]
            row = {
                "branches": ",".join(record.branches),
                "boxes": json.dumps(boxes, separators=(",", ":")) if boxes else None,
                "traces": _pack_traces(record.traces),
                "viewpoint": record.viewpoint and json.dumps(record.viewpoint),
            }
            if view := record.ground:
                row["ground"] = json.dumps(view.rectification, separators=(",", ":"))
                row |= {"ground_webp": view.webp, "ground_classes": view.classes}
            points = {name: _pack(getattr(record, name)) for name in _POINT_COLUMNS}
            self._insert("observations", key | row | points)
            for number, box in enumerate(record.boxes):
                if box.crop:
                    self._insert("crops", key | {"box": number, "jpeg": box.crop})

    def add_health(self, fid: int, time_s: float, readings: Mapping[str, Any]) -> None:
        text = json.dumps(readings, separators=(",", ":"))
        self._db.execute("INSERT INTO health VALUES (?, ?, ?)", (fid, time_s, text))

    def keep_crops(self, fid: int, sightings: Iterable[Sighting]) -> None:
        query = "UPDATE crops SET kept = 1 WHERE pass = ? AND time_s = ? AND box = ?"
        self._db.executemany(query, ((fid, *sighting) for sighting in sightings))

    def add_verdicts(self, fid: int, verdicts: Iterable[tuple[Sighting, Verdict]]) -> None:
        rows = ((fid, *sighting, _verdict_cell(verdict)) for sighting, verdict in verdicts)
        self._db.executemany("REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)

    def drop_spare_crops(self, fid: int, before_s: float) -> None:
        """Every box's crop is logged, in case of a power cut, until it is known to be spare."""
        query = "DELETE FROM crops WHERE pass = ? AND time_s < ? AND NOT kept"
        self._db.execute(query, (fid, before_s))

    def drop_views(self, fid: int) -> None:
        empty = dict.fromkeys(("ground", "ground_webp", "ground_classes"))
        self._update("observations", empty, "pass", fid)

    def discard(self, fid: int) -> None:
        for table in ("observations", "crops", "verdicts", "health", "fixes"):
            self._db.execute(f"DELETE FROM {table} WHERE pass = ?", (fid,))

    def release_crops(self, fid: int) -> None:
        """Those that elements had kept become spare, unless they are kept again in time."""
        self._db.execute("UPDATE crops SET kept = 0 WHERE pass = ? AND kept", (fid,))

    def hand_over(self, old_fid: int, new_fid: int, with_fixes: bool) -> None:
        for table in ("observations", "crops", "verdicts", "health", *["fixes"] * with_fixes):
            self._update(table, {"pass": new_fid}, "pass", old_fid)
        self.release_crops(new_fid)

    def strip(self, what: Strippable) -> None:
        """Drops the road's picture, every crop, or the rest of the log, to make room."""
        if what == "picture":
            Picture(self._db).clear()
        elif self._value(f"SELECT 1 FROM {what}"):
            for statement in _STRIPPING[what]:
                self._db.execute(statement)

    def has_verdicts(self, fid: int) -> bool:
        return bool(self._value("SELECT 1 FROM verdicts WHERE pass = ?", fid))

    def has_ground_views(self, fid: int) -> bool:
        return bool(
            self._value("SELECT 1 FROM observations WHERE pass = ? AND ground NOT NULL", fid)
        )

    def last_s(self, fid: int, table: Literal["fixes", "observations"]) -> float | None:
        time_s: float | None = self._value(f"SELECT max(time_s) FROM {table} WHERE pass = ?", fid)
        return time_s

    def replay(self, mapped: Pass, span_s: Span = ALWAYS) -> Iterable[Fix | Observation]:
        """Returns a pass's records in the order of their times."""
        start_s = mapped.start_s or 0.0

        def utc_s(record: Fix | Observation) -> float:
            return record.time_s if isinstance(record, Fix) else start_s + record.time_s

        fixes = self.fixes(mapped.fid, (start_s + span_s[0], start_s + span_s[1]))
        return heapq.merge(fixes, self.observations(mapped.fid, span_s), key=utc_s)

    def fixes(self, fid: int, utc_s: Span = ALWAYS) -> Iterator[Fix]:
        for row in self._rows("fixes", fid, utc_s):
            yield Fix(*(math.nan if row[name] is None else row[name] for name in Fix._fields))

    def observations(self, fid: int, span_s: Span = ALWAYS) -> Iterator[Observation]:
        for row in self._rows("observations", fid, span_s):
            crops = self._by_box("crops", "jpeg", fid, row["time_s"])
            verdicts = self._by_box("verdicts", "verdict", fid, row["time_s"])
            stored = enumerate(json.loads(row["boxes"] or "[]"))
            yield Observation(
                row["time_s"],
                tuple(filter(None, row["branches"].split(","))),
                tuple(_box(cells, crops.get(at), verdicts.get(at)) for at, cells in stored),
                traces=_unpack_traces(row["traces"]),
                viewpoint=Viewpoint(*json.loads(row["viewpoint"])) if row["viewpoint"] else None,
                ground=_ground(row),
                **{name: _unpack(row[name], count) for name, count in _POINT_COLUMNS.items()},
            )

    def _by_box(self, table: str, column: str, fid: int, time_s: float) -> dict[int, Any]:
        query = f"SELECT box, {column} FROM {table} WHERE pass = ? AND time_s = ?"
        return dict(map(tuple, self._db.execute(query, (fid, time_s))))

    def _rows(self, table: str, fid: int, span_s: Span) -> Iterator[sqlite3.Row]:
        """It reads a page at a time, so that no statement is open when the reader commits."""
        where = "pass = ? AND time_s > ? AND time_s <= ?"
        query = f"SELECT * FROM {table} WHERE {where} ORDER BY time_s LIMIT 200"
        after_s, until_s = span_s
        while page := self._db.execute(query, (fid, after_s, until_s)).fetchall():
            yield from page
            after_s = page[-1]["time_s"]


def _box_row(box: Box) -> tuple[object, ...]:
    lying = (box.on_road, box.outline) if box.on_road else ()
    return (*box.corners, box.kind, box.score, box.names, *lying)


def _box(cells: list[Any], crop: bytes | None, verdict: str | None) -> Box:
    x1, y1, x2, y2, kind, score, names, *lying = cells
    on_road, outline = lying or (None, ())
    pairs = tuple(map(tuple, names)), tuple(map(tuple, outline))
    said = Verdict(**json.loads(verdict)) if verdict else None
    return Box((x1, y1, x2, y2), kind, score, pairs[0], crop, on_road, pairs[1], said)


def _verdict_cell(verdict: Verdict) -> str:
    known = {name: value for name, value in verdict._asdict().items() if value is not None}
    return json.dumps(known, separators=(",", ":"))


def _ground(row: sqlite3.Row) -> GroundView | None:
    if not row["ground"]:
        return None
    return GroundView(tuple(json.loads(row["ground"])), row["ground_webp"], row["ground_classes"])


def _pack_traces(traces: Mapping[str, Array]) -> bytes | None:
    steps = {kind: _to_steps(points).tolist() for kind, points in traces.items()}
    return zlib.compress(json.dumps(steps, separators=(",", ":")).encode()) if steps else None


def _unpack_traces(blob: bytes | None) -> dict[str, Array]:
    steps = json.loads(zlib.decompress(blob)) if blob else {}
    return {kind: _from_steps(np.reshape(points, (-1, 4))) for kind, points in steps.items()}


def _to_steps(points: Array) -> Array:
    return np.round(points * _STEPS_PER_PX).astype("<i4")


def _from_steps(steps: Array) -> Array:
    return steps.astype(np.float32) / _STEPS_PER_PX


def _pack(points: Array) -> bytes | None:
    """The table of bytes is transposed, since like bytes side by side compress best."""
    if not len(points):
        return None
    return zlib.compress(_to_steps(points).view(np.uint8).T.tobytes())


def _unpack(blob: bytes | None, columns: int) -> Array:
    if blob is None:
        return no_points(columns)
    planes = np.frombuffer(zlib.decompress(blob), np.uint8).reshape(4 * columns, -1)
    return _from_steps(np.ascontiguousarray(planes.T).view("<i4"))
