"""The map's layers: elements as rows, and rows as elements."""

import json
from collections.abc import Iterable, Iterator
from functools import cache

import shapely

from ..geometry.outlines import outline
from ..types import COLUMNS, LAYERS, PROPERTIES, REVIEWED, WITH_CROPS, Element, Shape, Span
from . import geometry, geopackage
from .selection import Selection
from .sql import AMONG, Table


@cache
def shape_in(layer: str, stored: str | None = None) -> Shape:
    return Shape(stored or {"signs": Shape.POINT, "areas": Shape.AREA}.get(layer, Shape.LINE))


class Layers(Table):
    def all(self, layers: Iterable[str] = LAYERS) -> Iterator[Element]:
        for layer in layers:
            yield from self.read(layer, "1 ORDER BY pass, first_s, fid")

    def of_pass(
        self, fid: int | None, during_s: Span | None = None, with_crops: bool = False
    ) -> Iterator[Element]:
        """Returns all of them, or those seen in a span. With no pass, decisions alone keep them."""
        where = "pass IS ?" + " AND last_s >= ? AND first_s <= ?" * bool(during_s)
        for layer in LAYERS:
            query = f"{where} ORDER BY first_s, fid"
            yield from self.read(layer, query, fid, *during_s or (), with_crops=with_crops)

    def select(self, selection: Selection, layers: Iterable[str] = LAYERS) -> Iterator[Element]:
        """Goes layer by layer. With a box, it returns those that touch it, whole."""
        boxes = [shapely.box(*box) for box in selection.boxes]
        for layer in layers:
            rows, values = selection.rows(layer)
            for element in self.read(layer, f"fid IN (SELECT fid FROM {rows})", *values):
                if not boxes or shapely.intersects(boxes, outline(element)).any():
                    yield element

    def numbered(self, layer: str, fids: Iterable[int]) -> Iterator[Element]:
        return self.read(layer, f"fid {AMONG}", json.dumps(list(fids)))

    def since(self, layer: str, fid: int) -> Iterator[Element]:
        return self.read(layer, "fid > ?", fid)

    def find(self, key: str, layers: Iterable[str] = LAYERS) -> Element | None:
        return next((one for layer in layers for one in self.read(layer, "id = ?", key)), None)

    def crop(self, key: str, before: bool = False) -> bytes | None:
        column = "crop_before" if before else "crop"
        query = " UNION ALL ".join(f"SELECT {column} FROM {n} WHERE id = ?" for n in WITH_CROPS)
        crop: bytes | None = self._value(query, *[key] * len(WITH_CROPS))
        return crop

    def put(self, element: Element) -> None:
        """It takes the place of any with its id, whose picture it keeps if it has none."""
        layer, row = element.layer, element.properties()
        row["pass"] = element.pass_fid
        row["geom"] = geometry.encode(element.lon_lat, layer == "areas")
        if layer == "lines":
            row["shape_type"] = element.shape
        if layer in WITH_CROPS:
            row["crop"] = element.crop or self.crop(element.id)
            row["crop_before"] = element.crop_before
        self.delete(layer, element.id)
        self._insert(layer, row)
        if element.lon_lat is not None:
            geopackage.widen_extent(self._db, layer, geometry.bounds(element.lon_lat))

    def delete(self, layer: str, key: str) -> None:
        self._db.execute(f"DELETE FROM {layer} WHERE id = ?", (key,))

    def check(self) -> None:
        """Raises ValueError if an edit has left a value that merging can't use."""
        for layer in LAYERS:
            tests = [
                f"typeof({name}) IN ('text', 'blob') OR abs({name}) > 1e12"
                + f" OR {name} < 0" * name.startswith(("sigma", "size", "confidence"))
                if PROPERTIES[name].type in (int, float)
                else f"typeof({name}) NOT IN ('text', 'null')"
                for name in COLUMNS[layer]
            ]
            tests += ["pass NOT NULL AND first_s + last_s IS NULL"] * (layer not in REVIEWED)
            if self._value(f"SELECT 1 FROM {layer} WHERE {' OR '.join(tests)}"):
                raise ValueError(f"a value in '{layer}' is of the wrong type")

    def read(
        self, layer: str, where: str, *values: object, with_crops: bool = False
    ) -> Iterator[Element]:
        """It takes SQL, so it is for the store alone."""
        names = COLUMNS[layer]
        others = (
            "shape_type" if layer == "lines" else "NULL",
            "json(nullif(machine, ''))" if layer in REVIEWED else "NULL",  # It refuses damage.
            "crop" if with_crops and layer in WITH_CROPS else "NULL",
        )
        query = f"SELECT geom, pass, {', '.join(others + names)} FROM {layer} WHERE {where}"
        for geom, fid, shape, machine, crop, *cells in self._db.execute(query, values):
            yield Element.parse(
                shape_in(layer, shape),
                geometry.decode(geom),
                zip(names, cells, strict=True),
                pass_fid=fid,
                machine=json.loads(machine) if machine else {},
                crop=crop,
            )
