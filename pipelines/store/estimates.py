"""A map's log, which is each pass's own elements, and the tiles that are solved from it."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json, to_json

from ..geometry import tiles
from ..types import REVIEWED, Array, Element
from . import geometry
from .layers import shape_in
from .sql import AMONG, Table

_COLUMNS = "fid, id, pass, layer, shape_type, geom, properties"
_WRITTEN = "pass, id, layer, shape_type, geom, properties, crop"


class Row(NamedTuple):
    """An estimate that is still as it is stored, so that a worker does the decoding."""

    fid: int
    id: str
    pass_fid: int
    layer: str
    shape: str | None
    geom: bytes
    properties: str
    crop_bytes: int | None
    is_decided: bool = False

    def element(self, crop: bytes | None = None) -> Element:
        shape, lon_lat = shape_in(self.layer, self.shape), geometry.decode(self.geom)
        properties, fid = from_json(self.properties).items(), self.pass_fid
        return Element.parse(shape, lon_lat, properties, id=self.id, pass_fid=fid, crop=crop)


class Estimates(Table):
    def add(self, fid: int, elements: Sequence[Element]) -> None:
        query = f"INSERT INTO estimates ({_WRITTEN}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        self._db.executemany(query, ((fid, *_cells(element)) for element in elements))
        end = self._value("SELECT last_insert_rowid()") + 1
        numbers = range(end - len(elements), end)
        pairs = _neighbourhoods(numbers, [element.points for element in elements])
        self._db.executemany("INSERT INTO neighbourhoods VALUES (?, ?)", pairs)
        self._make_stale(pairs)

    def remove(self, fid: int) -> None:
        pairs = self._neighbourhoods_of("pass = ?", fid)
        self._db.executemany("DELETE FROM neighbourhoods WHERE tile = ? AND estimate = ?", pairs)
        self._db.execute("DELETE FROM estimates WHERE pass = ?", (fid,))
        self._make_stale(pairs)

    def of_pass(self, fid: int) -> list[Element]:
        rows = self._db.execute(f"SELECT {_COLUMNS}, 0, crop FROM estimates WHERE pass = ?", (fid,))
        return [Row(*row[:-1]).element(row["crop"]) for row in rows]

    def ids(self, fid: int) -> set[str]:
        return set(self._values("SELECT id FROM estimates WHERE pass = ?", fid))

    def holds(self, key: str) -> bool:
        return bool(self._value("SELECT 1 FROM estimates WHERE id = ?", key))

    def crop(self, number: int) -> bytes | None:
        crop: bytes | None = self._value("SELECT crop FROM estimates WHERE fid = ?", number)
        return crop

    def in_tile(self, tile: int, layers: Sequence[str] = ()) -> list[Row]:
        """Returns those in its halo too."""
        query = f"""SELECT {_COLUMNS}, length(crop),
            EXISTS (SELECT 1 FROM decisions WHERE element = id AND NOT undone)
            FROM neighbourhoods CROSS JOIN estimates ON fid = estimate WHERE tile = ?"""
        rows = map(Row._make, self._db.execute(query, (tile,)))
        return [row for row in rows if row.layer in layers or not layers]

    def share_a_tile(self, first_new: int) -> bool:
        """Whether a pass before this number meets one from it on."""
        query = """SELECT 1 FROM neighbourhoods CROSS JOIN estimates ON fid = estimate
            GROUP BY tile HAVING min(pass) < ? AND max(pass) >= ? LIMIT 1"""
        return bool(self._value(query, first_new, first_new))

    def reconsider(self, keys: Iterable[str]) -> None:
        """Has the tiles of these estimates, or of these elements, solved again."""
        listed = json.dumps(list(keys))
        self._make_stale(self._neighbourhoods_of(f"id {AMONG}", listed))
        query = f"SELECT tile FROM fused WHERE element {AMONG}"
        self._make_stale(self._db.execute(query, [listed]))

    def stale_tiles(self) -> dict[int, int]:
        """Returns the stamp of each, which changes when the tile does."""
        return dict(map(tuple, self._db.execute("SELECT tile, stamp FROM stale_tiles ORDER BY 1")))

    def count_stale(self) -> int:
        query = "SELECT count(*) FROM stale_tiles CROSS JOIN neighbourhoods USING (tile)"
        return int(self._value(query))

    def lines(self, tile: int | None = None) -> list[tuple[str, int, str]]:
        """Returns each fused line's id, tile and spans, by which its id is handed on."""
        where, values = ("1", []) if tile is None else ("tile = ?", [tile])
        where += " AND spans NOT NULL"
        query = f"SELECT element, tile, spans FROM fused WHERE {where} ORDER BY 1"
        return list(map(tuple, self._db.execute(query, values)))

    def line_members(self) -> list[tuple[Element, list[str]]]:
        """Returns each pass's own lines, with the ids of the map's that each went into."""
        query = f"""SELECT {_COLUMNS}, 0, ids FROM estimates JOIN (
            SELECT value, json_group_array(element) AS ids FROM fused, json_each(members)
            WHERE spans NOT NULL GROUP BY value) ON fid = value"""
        rows = self._db.execute(query)
        return [(Row(*row[:-1]).element(), json.loads(row["ids"])) for row in rows]

    def adopt_lines(self, lines: Iterable[tuple[str, int, str]]) -> None:
        self._db.executemany("INSERT OR IGNORE INTO fused VALUES (?, ?, '[]', ?)", lines)

    def clear_tile(self, tile: int, stamp: int) -> bool:
        """It refuses if the tile has changed since it was read: whoever changed it solves it."""
        if not self._db.execute("DELETE FROM stale_tiles WHERE stamp = ?", (stamp,)).rowcount:
            return False
        for layer in REVIEWED:
            query = f"DELETE FROM {layer} WHERE id IN (SELECT element FROM fused WHERE tile = ?)"
            self._db.execute(query, (tile,))
        self._db.execute("DELETE FROM fused WHERE tile = ?", (tile,))
        return True

    def tie(self, key: str, tile: int, members: Sequence[int], spans: Sequence[object]) -> None:
        """Records which tile and which estimates an element of the map was fused from."""
        values = key, tile, json.dumps(members), json.dumps(spans) if spans else None
        self._db.execute("INSERT OR REPLACE INTO fused VALUES (?, ?, ?, ?)", values)

    def _neighbourhoods_of(self, where: str, value: object) -> list[list[int]]:
        rows = list(self._db.execute(f"SELECT fid, geom FROM estimates WHERE {where}", [value]))
        shapes = [np.asarray(geometry.decode(geom)) for _, geom in rows]
        return _neighbourhoods([number for number, _ in rows], shapes)

    def _make_stale(self, rows: Iterable[Sequence[int]]) -> None:
        stale = sorted({(row[0],) for row in rows})
        self._db.executemany("INSERT OR REPLACE INTO stale_tiles (tile) VALUES (?)", stale)


def _cells(element: Element) -> tuple[object, ...]:
    properties, layer = element.properties("mapping"), element.layer
    key, geom = properties.pop("id"), geometry.encode(element.lon_lat, layer == "areas")
    return key, layer, element.shape.value, geom, to_json(properties).decode(), element.crop


def _neighbourhoods(numbers: Sequence[int], shapes: Sequence[Array]) -> list[list[int]]:
    """Returns pairs of a tile and an estimate."""
    tile, shape = tiles.tiles_along(shapes)
    return list(np.column_stack([tile, np.array(numbers, int)[shape]]).tolist())
