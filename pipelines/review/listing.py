"""A selection as a sorted table, a page at a time."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..catalogue.names import name_of
from ..errors import InputError, did_you_mean
from ..store.layers import DOUBTED, REVIEWED, UNREVIEWED, Feature, read
from ..store.selection import Selection

_KEYS = {  # for lines, and for the rest
    "name": ("name_of(kind, NULL, style)", "name_of(kind, label, NULL)"),
    "size": ("length_m", "size_m"),
    **{name: (name, name) for name in ("kind", "confidence", "sigma_m", "time", "review")},
}


def page(
    db: sqlite3.Connection, selection: Selection, sort: str, offset: int, limit: int
) -> tuple[list[Feature], int]:
    """The rows, and how many there are in all. A - before `sort` turns the order round."""
    if (keys := _KEYS.get(sort.removeprefix("-"))) is None:
        raise InputError(f"sort {sort}", "this isn't a column", did_you_mean(sort, _KEYS))
    db.create_function("name_of", 3, _sorting_name, deterministic=True)
    parts, values, total = [], [], 0
    for layer in REVIEWED:
        rows, own = selection.rows(layer)
        parts.append(f"SELECT '{layer}', fid, {keys[layer != 'lines']} AS key FROM {rows}")
        values += own
        total += db.execute(f"SELECT count(*) FROM {rows}", own).fetchone()[0]
    order = f"key {'DESC' if sort.startswith('-') else 'ASC'} NULLS LAST, 1, 2"
    query = f"SELECT * FROM ({' UNION ALL '.join(parts)}) ORDER BY {order} LIMIT ? OFFSET ?"
    chosen = db.execute(query, (*values, limit, offset)).fetchall()
    return [one for layer, fid, _ in chosen for one in read(db, layer, "fid = ?", (fid,))], total


@lru_cache(maxsize=4096)
def _sorting_name(kind: str, label: str | None, style: str | None) -> str:
    """Limit 5 comes before limit 30."""
    name = name_of({"kind": kind, "label": label, "style": style})
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())


def unplaced(
    db: sqlite3.Connection, selection: Selection, offset: int, limit: int
) -> tuple[list[Feature], int]:
    """The surest first. Doubted ones count as unreviewed, since no position is itself a doubt."""
    reviews = (*selection.reviews, *[DOUBTED] * (UNREVIEWED in selection.reviews))
    tests, values = replace(selection, reviews=reviews, bbox=None).where("signs")
    where = f"geom IS NULL AND {tests}"
    query = f"SELECT count(*) FROM signs INDEXED BY unplaced_signs WHERE {where}"
    (total,) = db.execute(query, values).fetchone()
    order = "ORDER BY confidence DESC, fid LIMIT ? OFFSET ?"
    return list(read(db, "signs", f"{where} {order}", (*values, limit, offset))), total


def with_fids(db: sqlite3.Connection, layer: str, fids: Iterable[int]) -> Iterator[Feature]:
    return read(db, layer, "fid IN (SELECT value FROM json_each(?))", (json.dumps(list(fids)),))
