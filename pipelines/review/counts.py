"""What a survey holds, in numbers."""

import sqlite3
from dataclasses import replace
from typing import Any

from ..store import geopackage
from ..store.layers import REVIEWED, REVIEWS
from ..store.selection import Selection, coverage
from ..types import TRACK


def counts(db: sqlite3.Connection, selection: Selection) -> list[dict[str, Any]]:
    """For each kind, label, change and review state, chosen or not, for the filters to offer."""
    found, wider = [], replace(selection, kinds=(), labels=(), changes=(), reviews=REVIEWS)
    for layer in REVIEWED:
        where, values = wider.where(layer)
        label, length = ("NULL", "total(length_m)") if layer == "lines" else ("label", "0")
        columns = f"kind, {label} AS label, review, change, count(*) AS count, {length} AS length_m"
        groups = "kind, review, change" + ", label" * (layer != "lines")
        rows = f"{layer} INDEXED BY {layer}_by_kind WHERE {where} GROUP BY {groups}"
        found += db.execute(f"SELECT {columns} FROM {rows}", values).fetchall()
    return list(map(dict, found))


def driven_m(db: sqlite3.Connection, selection: Selection) -> float:
    rows, values = coverage(selection, TRACK).rows("tracks")
    return float(db.execute(f"SELECT total(length_m) FROM {rows}", values).fetchone()[0])


def bounds(db: sqlite3.Connection) -> list[float] | None:
    """West, south, east and north of the tracks, or with none, of the elements."""
    extents = (geopackage.extent(db, layer) for layer in ("tracks", *REVIEWED))
    return next(filter(None, extents), None)
