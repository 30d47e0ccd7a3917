"""The nodes and ways of an OpenStreetMap extract, as XML or PBF."""

import bz2
import gzip
import zlib
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from xml.parsers import expat

from ...errors import InputError

Kind = Literal["node", "way"]
SUFFIXES = (".osm", ".gz", ".bz2", ".pbf")
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_CHUNK_BYTES = 1 << 16
_MOST_DEPTH = 20
_MOST_TAGS = 1000
_REMEDY = "Download the extract again."


@dataclass(slots=True)
class Primitive:
    id: str
    version: str | None = None
    lon_lat: tuple[Any, ...] = ()  # of a node, as it is written
    tags: dict[str, str] = field(default_factory=dict)
    nodes: list[str] = field(default_factory=list)  # of a way


def read_osm(
    path: Path, kind: Kind, keys: Collection[str], ids: Collection[str] = ()
) -> Iterator[Primitive]:
    """Yields those that have one of the keys, or one of the ids."""
    read = _read_pbf if path.suffix.lower() == ".pbf" else _read_xml
    return read(path, kind, keys, ids)


def _read_xml(
    path: Path, kind: Kind, keys: Collection[str], ids: Collection[str]
) -> Iterator[Primitive]:
    handler, parser = _Handler(path, kind), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
    parser.EntityDeclHandler = handler.refuse
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            chunk = file.read(_CHUNK_BYTES).lstrip()
            while True:
                parser.Parse(chunk, not chunk)
                ready, handler.ready = handler.ready, []
                yield from (o for o in ready if o.id in ids or not o.tags.keys().isdisjoint(keys))
                if not chunk:
                    return
                chunk = file.read(_CHUNK_BYTES)
    except (expat.ExpatError, OSError, EOFError, zlib.error, LookupError, ValueError) as error:
        raise InputError(path, f"this isn't sound OSM XML ({error})", _REMEDY) from error


def _read_pbf(
    path: Path, kind: Kind, keys: Collection[str], ids: Collection[str]
) -> Iterator[Primitive]:
    try:
        import osmium  # noqa: PLC0415 - an extra
    except ImportError as error:
        raise InputError(path, "a .pbf needs osmium", 'Run: pip install "roadcap[pbf]"') from error
    try:
        file = osmium.io.File(str(path.resolve()), "pbf")
        wanted = osmium.FileProcessor(file, osmium.osm.NODE if kind == "node" else osmium.osm.WAY)
        for one in wanted if ids else wanted.with_filter(osmium.filter.KeyFilter(*keys)):
            if str(one.id) in ids or (len(one.tags) and any(key in one.tags for key in keys)):
                yield _copied(one)
    except RuntimeError as error:
        raise InputError(path, f"it can't be read ({error})", _REMEDY) from error


def _copied(one: Any) -> Primitive:
    copy = Primitive(str(one.id), str(one.version) if one.version else None, tags=dict(one.tags))
    if one.is_way():
        copy.nodes = [str(node.ref) for node in one.nodes]
    elif one.location.valid():
        copy.lon_lat = one.lon, one.lat
    return copy


class _Handler:
    def __init__(self, path: Path, kind: Kind) -> None:
        self.ready: list[Primitive] = []
        self._path, self._kind, self._depth = path, kind, 0
        self._open: Primitive | None = None

    def start(self, name: str, has: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _MOST_DEPTH or (self._depth == 1 and name != "osm"):
            self.refuse()
        if name == self._kind:
            if has.get("action") != "delete" and has.get("visible") != "false":
                point = has.get("lon", ""), has.get("lat", "")
                self._open = Primitive(has.get("id", ""), has.get("version"), point)
        elif self._open and name == "nd":
            self._open.nodes.append(has.get("ref", ""))
        elif self._open and name == "tag":
            self._open.tags[has.get("k", "")] = has.get("v", "")
            if len(self._open.tags) > _MOST_TAGS:
                self.refuse()

    def end(self, name: str) -> None:
        self._depth -= 1
        if name == self._kind and self._open:
            self.ready.append(self._open)
            self._open = None

    def refuse(self, *_: object) -> None:
        raise InputError(self._path, "this isn't OpenStreetMap's XML", _REMEDY)
