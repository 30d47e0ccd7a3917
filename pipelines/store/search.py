"""Counts, sorted pages and clusters of a selection. Indexes answer them, without a crop read."""

import json
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..catalogue.measures import labelled_value
from ..catalogue.names import has_number, name_of, needs_legend
from ..errors import InputError, did_you_mean
from ..types import REVIEWED, TRACK, TRUSTED, UNKNOWN, Array, Element, Review, Shape, own_fields
from . import geometry, geopackage
from .layers import Layers
from .selection import REVIEWS, Selection, coverage
from .sql import AMONG, Table

# The index lacks what was read on a sign, so its row is read only if its name may hold that.
_SIGN_NAME = """ifnull(fixed_name(kind, label), (
    SELECT sign_name(kind, label, category, text, value, unit)
    FROM signs AS own WHERE own.fid = main.signs.fid))"""
_SORT_KEYS = {  # Each has a key for signs, for lines and for areas.
    "name": (_SIGN_NAME, "name_of(kind, NULL, style)", "name_of(kind, label, NULL)"),
    "size": ("size_m", "length_m", "size_m"),
    **{name: (name,) * 3 for name in ("kind", "confidence", "sigma_m", "time", "review")},
}


Rank = tuple[float, int, int]  # an element's confidence, its layer's number and its row's


class Count(NamedTuple):
    kind: str
    label: str | None
    review: str
    change: str | None
    total: int
    length_m: float


class Cell(NamedTuple):
    """The signs in one cell of a grid."""

    total: int
    fids: str  # joined by commas
    middle: tuple[float, ...]
    bounds: tuple[float, ...]


class Search(Table):
    def counts(self, selection: Selection) -> list[Count]:
        """Counts each kind, label, change and review state, chosen or not, for filters to offer."""
        found, wider = [], replace(selection, kinds=(), labels=(), changes=(), reviews=REVIEWS)
        for layer in REVIEWED:
            where, values = wider.where(layer)
            label, length = ("NULL", "total(length_m)") if layer == "lines" else ("label", "0")
            groups = "kind, review, change" + ", label" * (layer != "lines")
            rows = f"main.{layer} INDEXED BY {layer}_by_kind WHERE {where} GROUP BY {groups}"
            query = f"SELECT kind, {label}, review, change, count(*), {length} FROM {rows}"
            found += [Count(*row) for row in self._db.execute(query, values)]
        return found

    def totals(self, by: str) -> tuple[Counter[str], int]:
        """Returns the trusted elements by `kind` or by `change`, and how many are doubted."""
        trusted, counts = Counter[str](), self.counts(Selection())
        for count in (count for count in counts if count.review in TRUSTED):
            trusted[getattr(count, by)] += count.total
        return trusted, sum(count.total for count in counts if count.review == Review.DOUBTED)

    def labels(self) -> list[str]:
        return self._values("SELECT DISTINCT label FROM signs WHERE label NOT NULL")

    def kinds(self) -> list[str]:
        """Returns those of the points."""
        return self._values("SELECT DISTINCT kind FROM signs")

    def own_fields(self, layer: str) -> dict[str, type]:
        """Returns the organisation's fields that have a value, each as float or str."""
        types: dict[str, type] = {}
        for cell in self._values(f"SELECT DISTINCT fields FROM {layer} WHERE fields NOT NULL"):
            for name, value in own_fields(cell).items():
                is_number = isinstance(value, int | float) and types.get(name, float) is float
                types[name] = float if is_number else str
        return dict(sorted(types.items()))

    def newest(self, layer: str) -> int:
        """Returns the number of its last row. A row that is written again gets a new one."""
        return int(self._value(f"SELECT ifnull(max(fid), 0) FROM main.{layer}"))

    def anchored(self) -> int:
        return int(self._value("SELECT count(*) FROM signs WHERE sigma_gps_m = 0"))

    def driven_m(self, selection: Selection) -> float:
        rows, values = coverage(selection, TRACK).rows("tracks")
        return float(self._value(f"SELECT total(length_m) FROM {rows}", *values))

    def bounds(self) -> list[float] | None:
        """Returns west, south, east and north of the tracks, or with none, of the elements."""
        extents = (geopackage.extent(self._db, layer) for layer in ("tracks", *REVIEWED))
        return next(filter(None, extents), None)

    def page(
        self, selection: Selection, sort: str, offset: int, limit: int
    ) -> tuple[list[Element], int]:
        """Returns the rows, and how many there are in all. A - before `sort` reverses it."""
        if (keys := _SORT_KEYS.get(sort.removeprefix("-"))) is None:
            raise InputError(f"sort {sort}", "this isn't a column", did_you_mean(sort, _SORT_KEYS))
        self._db.create_function("name_of", 3, _sorting_name, deterministic=True)
        self._db.create_function("fixed_name", 2, _fixed_name, deterministic=True)
        self._db.create_function("sign_name", 6, _sign_name, deterministic=True)
        parts, values, total = [], [], 0
        for layer, key in zip(REVIEWED, keys, strict=True):
            rows, own = selection.rows(layer)
            parts.append(f"SELECT '{layer}', fid, {key} AS key FROM {rows}")
            values += own
            total += self._value(f"SELECT count(*) FROM {rows}", *own)
        order = f"key {'DESC' if sort.startswith('-') else 'ASC'} NULLS LAST, 1, 2"
        query = f"SELECT * FROM ({' UNION ALL '.join(parts)}) ORDER BY {order} LIMIT ? OFFSET ?"
        chosen = self._db.execute(query, (*values, limit, offset)).fetchall()
        layers = Layers(self._db)
        return [e for layer, fid, _ in chosen for e in layers.read(layer, "fid = ?", fid)], total

    def queue(
        self, selection: Selection, after: Rank, limit: int
    ) -> tuple[list[tuple[Rank, Element]], int]:
        """Returns the least confident beyond a rank, and how many there are in all.

        A rank doesn't change as others are decided, as an offset would.
        """
        parts, values, total = [], [], 0
        for number, layer in enumerate(REVIEWED):
            rows, own = selection.rows(layer)
            parts.append(
                f"SELECT ifnull(confidence, 1) AS sure, {number} AS layer, fid FROM {rows}"
            )
            values += own
            total += self._value(f"SELECT count(*) FROM {rows}", *own)
        beyond = "(sure, layer, fid) > (?, ?, ?) ORDER BY sure, layer, fid LIMIT ?"
        query = f"SELECT * FROM ({' UNION ALL '.join(parts)}) WHERE {beyond}"
        ranks = self._db.execute(query, (*values, *after, limit)).fetchall()
        read = Layers(self._db).numbered
        return [(tuple(r), e) for r in ranks for e in read(REVIEWED[r[1]], [r[2]])], total

    def pictured(self, selection: Selection, offset: int, limit: int) -> tuple[list[Element], int]:
        """Returns the signs with a crop, by type and the surest first, and their number."""
        rows, values = selection.rows("signs")
        rows += " AND typeof(crop) = 'blob'"
        query = (
            f"SELECT fid FROM {rows} ORDER BY kind, label, confidence DESC, fid LIMIT ? OFFSET ?"
        )
        read, fids = Layers(self._db).numbered, self._values(query, *values, limit, offset)
        total = self._value(f"SELECT count(*) FROM {rows}", *values)
        return [sign for fid in fids for sign in read("signs", [fid])], total

    def unplaced(self, selection: Selection, offset: int, limit: int) -> tuple[list[Element], int]:
        """The surest come first. Doubted ones count as unreviewed, since no position is a doubt."""
        reviews = (*selection.reviews, *[Review.DOUBTED] * (Review.UNREVIEWED in selection.reviews))
        tests, values = replace(selection, reviews=reviews, bbox=None).where("signs")
        where = f"geom IS NULL AND {tests}"
        query = f"SELECT count(*) FROM main.signs INDEXED BY unplaced_signs WHERE {where}"
        order = "ORDER BY confidence DESC, fid LIMIT ? OFFSET ?"
        rows = Layers(self._db).read("signs", f"{where} {order}", *values, limit, offset)
        return list(rows), self._value(query, *values)

    def cells(self, selection: Selection, cell_deg: tuple[float, float]) -> list[Cell]:
        rows, values = selection.rows("signs")
        query = f"""SELECT count(*), group_concat(fid), avg(minx), avg(miny),
            min(minx), min(miny), max(maxx), max(maxy) FROM {rows}
            GROUP BY CAST((minx + 180) / ? AS INTEGER), CAST((miny + 90) / ? AS INTEGER)"""
        found = self._db.execute(query, (*values, *cell_deg)).fetchall()
        return [Cell(row[0], row[1], tuple(row[2:4]), tuple(row[4:])) for row in found]

    def first(self, layer: str, selection: Selection, most: int) -> list[int]:
        rows, values = selection.rows(layer)
        return self._fids(f"SELECT fid FROM {rows} LIMIT ?", *values, most)

    def thinned(self, layer: str, selection: Selection, step_deg: float) -> list[int]:
        """Returns one of each group of rows whose bounds are alike, to within a step."""
        rows, values = selection.rows(layer)
        alike = ", ".join(f"CAST({edge} / ? AS INT)" for edge in ("minx", "miny", "maxx", "maxy"))
        query = f"SELECT max(fid) AS fid FROM {rows} GROUP BY {alike}"
        return self._fids(query, *values, *[step_deg] * 4)

    def shapes(self, layer: str, fids: list[int]) -> list[Array | None]:
        query = f"SELECT group_concat(hex(geom), ' ') FROM {layer} WHERE fid {AMONG}"
        blobs = self._value(query, json.dumps(fids)) or ""
        return [geometry.decode(bytes.fromhex(blob)) for blob in blobs.split()]

    def _fids(self, query: str, *values: object) -> list[int]:
        """They come in one row, since each row takes a turn at the GIL, which requests share."""
        fids = self._value(f"SELECT json_group_array(fid) FROM ({query})", *values)
        return list(json.loads(fids))


@lru_cache(maxsize=4096)
def _sorting_name(kind: str, label: str | None, style: str | None) -> str:
    return _sortable(name_of(Element(kind, Shape.POINT, label=label, style=style)))


@lru_cache(maxsize=4096)
def _fixed_name(kind: str, label: str | None) -> str | None:
    """Returns None for a type whose signs differ in name."""
    if label and labelled_value(label) is None and has_number(label):
        return None
    if label == UNKNOWN or (label and needs_legend(label)):
        return None
    return _sorting_name(kind, label, None)


@lru_cache(maxsize=4096)
def _sign_name(kind: str, *cells: object) -> str:
    properties = zip(("label", "category", "text", "value", "unit"), cells, strict=True)
    return _sortable(name_of(Element.parse(Shape.POINT, None, properties, kind=kind)))


def _sortable(name: str) -> str:
    """Limit 5 comes before limit 30."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), name.casefold())
