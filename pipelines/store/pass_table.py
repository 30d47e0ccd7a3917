"""The survey's passes, with the files that each was made from and the runs that worked on it."""

import json
import sqlite3
import time
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ..files import printable
from ..sources.times import iso
from ..types import LAYERS, REVIEWED, Part
from .passes import Pass
from .sql import Table

_SIMULTANEOUS = """WITH timed AS (
        SELECT fid, source, json_extract(setup, '$.start_s') + from_s AS first,
            json_extract(setup, '$.start_s') + until_s AS last
        FROM passes WHERE state != 'replaced')
    SELECT other.source FROM timed AS own, timed AS other
    WHERE own.fid = ? AND other.fid != own.fid
        AND min(own.last, other.last) - max(own.first, other.first) > ?
        AND EXISTS (SELECT 1 FROM fixes AS a JOIN fixes AS b USING (time_s, lat, lon)
            WHERE a.pass = own.fid AND b.pass = other.fid)"""


class PassTable(Table):
    def all(self) -> list[Pass]:
        """Returns those that haven't been replaced, in the order that they were added."""
        return self._read("state != 'replaced' ORDER BY fid")

    def of(self, fingerprint: str) -> list[Pass]:
        return self._read("fingerprint = ? AND state != 'replaced' ORDER BY from_s", fingerprint)

    def like(self, beginning: str) -> list[Pass]:
        """Returns those whose fingerprint begins so, as a map keeps only the start of one."""
        where = "fingerprint BETWEEN ?1 AND ?1 || '~' AND state != 'replaced' ORDER BY from_s"
        return self._read(where, beginning)

    def has(self, fid: int) -> bool:
        return bool(self._value("SELECT 1 FROM passes WHERE fid = ?", fid))

    def unfinished(self) -> list[Pass]:
        """Returns those that are running now, or were killed."""
        return self._read("state = 'open' ORDER BY fid")

    def drafts(self, fingerprint: str) -> list[Pass]:
        """Returns those that are to replace passes of this footage, and aren't whole yet.

        A draft has the state of a replaced pass, so that no reader counts it, but has no successor.
        """
        newest = "SELECT max(fid) FROM passes WHERE fingerprint = ?1 AND state != 'replaced'"
        return self._read("fingerprint = ?1 AND fid > (" + newest + ")", fingerprint)

    def get(self, fid: int) -> Pass:
        return self._read("fid = ?", fid)[0]

    def next_fid(self) -> int:
        return int(self._value("SELECT ifnull(max(fid), 0) + 1 FROM passes"))

    def add(self, new: Pass, parts: Iterable[Part] = (), key: str | None = None) -> Pass:
        """It keeps its `fid` if it has one. `key` is its UUID, if that is given elsewhere."""
        row = new.row() | {"fid": new.fid or None, "id": key or str(uuid.uuid4())}
        fid = self._insert("passes", row | {"source": printable(new.source)})
        rows = (
            (fid, p.fingerprint, printable(p.path.name), p.offset_s, p.duration_s) for p in parts
        )
        self._db.executemany("INSERT INTO parts VALUES (?, ?, ?, ?, ?)", rows)
        return self.get(fid)

    def update(self, changed: Pass, *columns: str) -> None:
        """Writes only these columns, since a pass's log and its elements have a writer each."""
        row = changed.row()
        self._update("passes", {name: row[name] for name in columns}, "fid", changed.fid)

    def mark_replaced(self, old: Pass) -> None:
        self.update(replace(old, state="replaced"), "state")

    def remove(self, fid: int) -> None:
        """Takes it out of a map, with its tracks and gaps."""
        for table in ("parts", "runs", *(layer for layer in LAYERS if layer not in REVIEWED)):
            self._db.execute(f"DELETE FROM {table} WHERE pass = ?", (fid,))
        self._db.execute("DELETE FROM passes WHERE fid = ?", (fid,))

    def parts(self, fid: int) -> list[Part]:
        query = (
            "SELECT fingerprint, name, offset_s, duration_s FROM parts WHERE pass = ? ORDER BY 3"
        )
        rows = self._db.execute(query, [fid])
        return [Part(key, Path(name), *times) for key, name, *times in rows]

    def end_s(self, fid: int) -> float:
        """Returns the end of its files, on its own clock."""
        query = "SELECT ifnull(max(offset_s + duration_s), 0) FROM parts WHERE pass = ?"
        return float(self._value(query, fid))

    def simultaneous(self, fid: int, least_s: float) -> list[str]:
        """Returns the sources of passes that cover the same time, with some of the same fixes."""
        return self._values(_SIMULTANEOUS, fid, least_s)

    def edition(self, mapped: Pass) -> tuple[Any, ...]:
        """No row's number is used twice, so any new mapping makes this greater."""
        newest, count = (
            " + ".join(f"(SELECT {total} FROM {layer} WHERE pass = :fid)" for layer in LAYERS)
            for total in ("ifnull(max(fid), 0)", "count(*)")
        )
        query = f"SELECT ifnull(max(started), ''), {newest}, -({count}) FROM runs WHERE pass = :fid"
        found = self._db.execute(query, {"fid": mapped.fid}).fetchone()
        return (*found, mapped.until_s, mapped.state != "open")

    def add_run(self, fid: int, inputs: Mapping[str, Any], backends: Mapping[str, Any]) -> int:
        row = {"pass": fid, "started": iso(time.time()), "version": version("roadcap")}
        row |= {"inputs": json.dumps(inputs, default=str)}
        return self._insert("runs", row | {"backends": json.dumps(backends, default=asdict)})

    def set_timings(self, run: int, seconds: Mapping[str, float]) -> None:
        rounded = {stage: round(spent, 3) for stage, spent in seconds.items()}
        self._update("runs", {"timings": json.dumps(rounded)}, "fid", run)

    def inputs(self, fid: int) -> dict[str, Any]:
        """Returns those of its first run."""
        return dict(json.loads(self._value("SELECT inputs FROM runs WHERE pass = ?", fid) or "{}"))

    def files_read(self) -> set[str]:
        """Returns each run's first clip and first GPS log, where they were then."""
        runs = map(json.loads, self._values("SELECT DISTINCT inputs FROM runs"))
        return {path for run in runs for name in ("source", "gps") if (path := run.get(name))}

    def read_from(self, part: Part) -> list[str]:
        """Returns the first clip of each run that read this one, where it was then."""
        query = """SELECT DISTINCT json_extract(inputs, '$.source')
            FROM runs JOIN parts USING (pass) WHERE fingerprint = ?"""
        return list(filter(None, self._values(query, part.fingerprint)))

    def _read(self, where: str, *values: object) -> list[Pass]:
        rows = self._db.execute(f"SELECT * FROM passes WHERE {where}", values).fetchall()
        try:
            return list(map(Pass.from_row, rows))
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise sqlite3.DataError("a pass's setup can't be read") from error
