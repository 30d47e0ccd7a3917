"""The nodes of an OpenStreetMap extract that are signs or lights. Ways aren't read."""

import bz2
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.parsers import expat

from ....catalogue.osm_tags import LIMIT_KEYS
from ....errors import InputError
from .records import Reading, Record, bearing, measure_in

_KEYS = ("traffic_sign", "traffic_sign:forward", "traffic_sign:backward")
_HIGHWAYS = {"stop": "stop", "give_way": "give_way", "traffic_signals": "traffic_light"}
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_CHUNK_BYTES, _MOST_DEPTH, _MOST_TAGS = 1 << 16, 20, 1000
_REMEDY = "Download the extract again."


def read_xml(reading: Reading) -> Iterator[Record]:
    nodes, parser, path = _Nodes(reading), expat.ParserCreate(), reading.path
    parser.StartElementHandler, parser.EndElementHandler = nodes.start, nodes.end
    parser.EntityDeclHandler = nodes.refuse
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            chunk = file.read(_CHUNK_BYTES).lstrip()
            while True:
                parser.Parse(chunk, not chunk)
                yield from nodes.ready
                nodes.ready.clear()
                if not chunk:
                    return
                chunk = file.read(_CHUNK_BYTES)
    except (expat.ExpatError, OSError, EOFError, zlib.error, LookupError, ValueError) as error:
        raise InputError(path, f"this isn't sound OSM XML ({error})", _REMEDY) from error


def read_pbf(reading: Reading) -> Iterator[Record]:
    try:
        import osmium  # noqa: PLC0415 - an extra
    except ImportError as error:
        remedy = 'Run: pip install "roadcap[pbf]"'
        raise InputError(reading.path, "a .pbf needs osmium", remedy) from error
    try:
        file = osmium.io.File(str(reading.path.resolve()), "pbf")
        nodes = osmium.FileProcessor(file, osmium.osm.NODE)
        for node in nodes.with_filter(osmium.filter.KeyFilter("highway", *_KEYS)):
            assert isinstance(node, osmium.osm.Node)
            point = (node.lon, node.lat) if node.location.valid() else ()
            yield from _records(reading, str(node.id), point, dict(node.tags))
    except RuntimeError as error:
        raise InputError(reading.path, f"it can't be read ({error})", _REMEDY) from error


class _Nodes:
    def __init__(self, reading: Reading) -> None:
        self.ready: list[Record] = []
        self._reading, self._depth = reading, 0
        self._node: dict[str, str] = {}
        self._tags: dict[str, str] = {}

    def start(self, name: str, has: dict[str, str]) -> None:
        self._depth += 1
        if (
            self._depth > _MOST_DEPTH
            or len(self._tags) > _MOST_TAGS
            or (self._depth == 1 and name != "osm")
        ):
            self.refuse()
        if name == "node":
            self._node = has
        elif name == "tag" and self._node:
            self._tags[has.get("k", "")] = has.get("v", "")

    def end(self, name: str) -> None:
        self._depth -= 1
        if name == "node":
            node = self._node
            if self._tags and node.get("action") != "delete" and node.get("visible") != "false":
                point = node.get("lon", ""), node.get("lat", "")
                self.ready += _records(self._reading, node.get("id", ""), point, self._tags)
            self._node, self._tags = {}, {}

    def refuse(self, *_: object) -> None:
        raise InputError(self._reading.path, "this isn't OpenStreetMap's XML", _REMEDY)


def _records(
    reading: Reading, key: str, point: tuple[Any, ...], tags: dict[str, str]
) -> Iterator[Record]:
    """One, or none. A node may name several signs, as DE:274-30,1001-30."""
    written = ";".join(tags[name] for name in _KEYS if tags.get(name, "no") not in ("no", "none"))
    highway = _HIGHWAYS.get(tags.get("highway", ""), "")
    if not (written or highway):
        return
    types = [name for name in (*re.split(r"[;,]", written), highway) if name and name != "yes"]
    meant = [reading.meanings.of(name, tags.get("maxspeed", "")) for name in types]
    numbers = [*(one.number for one in meant), *(tags.get(key, "") for key in LIMIT_KEYS)]
    measures = set(filter(None, map(measure_in, numbers)))
    yield replace(
        reading.record({"osm_id": key, **tags}, {}, point),
        kind="traffic_light" if highway == "traffic_light" else "sign",
        written=(written or highway) * bool(types),
        labels=frozenset().union(*(one.labels for one in meant)),
        design=meant[0].design if len(meant) == 1 else None,
        text=tags.get("inscription") or tags.get("name"),
        measure=measures.pop() if len(measures) == len(meant) == 1 else None,
        facing_deg=bearing(tags.get("direction", "")),
        is_several=bool(highway) or len(types) > 1,
        is_on_road=bool(highway) or "traffic_sign" not in tags or "traffic_sign:direction" in tags,
    )
