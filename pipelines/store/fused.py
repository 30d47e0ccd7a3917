"""Puts a tile's solution on the map, in place of its last one."""

import json
import sqlite3
from collections.abc import Sequence

from ..merge.fusion.records import Fused
from . import decisions, elements, estimates, layers
from .layers import REVIEWED, WITH_CROPS


def replace_tile(db: sqlite3.Connection, tile: int, stamp: int, made: Sequence[Fused]) -> None:
    """Not if the tile has changed since it was read: whoever changed it solves it again."""
    if not db.execute("DELETE FROM stale_tiles WHERE stamp = ?", (stamp,)).rowcount:
        return
    for layer in REVIEWED:
        own = "SELECT element FROM fused WHERE tile = ?"
        db.execute(f"DELETE FROM {layer} WHERE id IN ({own})", (tile,))
    db.execute("DELETE FROM fused WHERE tile = ?", (tile,))
    for one in made:
        _put(db, tile, one)


def is_unfinished(db: sqlite3.Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM stale_tiles").fetchone())


def _put(db: sqlite3.Connection, tile: int, one: Fused) -> None:
    row = layers.as_row(one.layer, one.has) | {"pass": one.best.drive}
    if one.layer in WITH_CROPS:
        row["crop"] = estimates.crop_of(db, one.best)
    for other in one.heeds:
        if not one.spans:  # one that was added on the map itself gives way
            db.execute(
                f"DELETE FROM {one.layer} WHERE id = ? AND source = ?", (other, decisions.ADDED)
            )
        decisions.share(db, other, one.has["id"], with_shape=not one.spans)
    elements.insert(db, one.layer, row, one.lon_lat)
    spans = json.dumps(one.spans) if one.spans else None
    values = row["id"], tile, json.dumps(one.members), spans
    db.execute("INSERT OR REPLACE INTO fused VALUES (?, ?, ?, ?)", values)
