"""The background that a user may choose: a tile server, or an MBTiles file."""

import html
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from ...pipelines.errors import InputError, require_file
from ...pipelines.store.plain import mbtile, mbtiles_facts
from ...pipelines.store.survey import StoreError

_REMEDY = "Give raster tiles: FILE.mbtiles, or an address with {z}, {x} and {y} in it."
_TYPES = {b"\x89P": "image/png", b"\xff\xd8": "image/jpeg", b"RI": "image/webp"}
_HOST = re.compile(r"(\{s\}\.)?([\w.-]+(:\d+)?)", re.ASCII)
_USUAL_MOST_ZOOM = 19


@dataclass(frozen=True)
class Tiles:
    url: str
    attribution: str
    most_zoom: int = _USUAL_MOST_ZOOM
    origin: str = ""  # that the page may load pictures from
    file: Path | None = None

    @classmethod
    def named(cls, where: str, attribution: str | None) -> "Tiles":
        return _served(where, attribution) if "://" in where else _stored(Path(where), attribution)

    def tile(self, zoom: int, x: int, y: int) -> tuple[bytes, str] | None:
        """Returns the picture and its type."""
        if not self.file or not 0 <= zoom <= self.most_zoom or max(x, y) >= 2**zoom:
            return None
        picture = mbtile(self.file, zoom, x, y)
        return (picture, _TYPES[picture[:2]]) if picture and picture[:2] in _TYPES else None


def _served(url: str, attribution: str | None) -> Tiles:
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise InputError(url, "this isn't an address", _REMEDY) from error
    host, fields = _HOST.fullmatch(parts.netloc), set(re.findall(r"\{-?(\w*)\}", url))
    if parts.scheme not in ("http", "https") or not host or fields - {"s", "r"} != {"x", "y", "z"}:
        raise InputError(url, "this isn't the address of tiles", _REMEDY)
    if re.fullmatch(r"(\w\.)?tile\.openstreetmap\.org", host[2]):
        attribution = attribution or "© OpenStreetMap contributors"
    if not attribution:
        raise InputError(url, "its makers need credit", "Add --attribution TEXT, as they ask.")
    return Tiles(url, attribution, origin=f"{parts.scheme}://{'*.' * bool(host[1])}{host[2]}")


def _stored(path: Path, attribution: str | None) -> Tiles:
    require_file(path, "tile file")
    try:
        said, most_zoom, first = mbtiles_facts(path)
    except StoreError as error:
        raise InputError(path, "this isn't an MBTiles file", _REMEDY) from error
    if first not in _TYPES:
        raise InputError(path, "it holds vector tiles, or none", _REMEDY)
    own = html.unescape(re.sub(r"<[^>]{0,500}>", "", str(said.get("attribution") or path.name)))
    return Tiles("/tiles/{z}/{x}/{y}", attribution or own, min(most_zoom, 24), file=path)
