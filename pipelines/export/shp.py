"""Shapefiles: the points under the name given, and each other layer beside them."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import shapefile

from ..types import LAYERS, Array
from .extract import Extract
from .projection import Projection
from .sheets import Sheet, unique

_SHAPES = {"Point": shapefile.POINT, "LineString": shapefile.POLYLINE, "Polygon": shapefile.POLYGON}
_SHORTER = {
    "sigma_gps_m": "sigma_gps",
    "sigma_geometry_m": "sigma_geom",
    "heading_deg": "heading",
    "photo_before": "photo_bef",
    "machine_label": "mach_label",
}
# Any other name that is too long has these words shortened.
_WORDS = {"forward": "f", "backward": "b", "station": "sta", "milepost": "mp", "maxspeed": "speed"}
_WORDS |= {"width": "w", "height": "h", "altitude": "alt", "standard": "std", "geometry": "geo"}
_WORDS |= {"mounting": "mount", "setting": "set", "lanes": "ln", "sigma": "sig", "unit": "u"}
_NAME_BYTES = 10
_MOST_FIELDS = 255
_MOST_BYTES = 254
_BYTES = {"id": 36, "time": 24, "review": 10, "unit": 8, "region": 2, "style": 6, "double": 13}
_BYTES |= {"first_seen": 24, "last_seen": 24, "change": 10, "category": 13, "plate_of": 36}
_BYTES |= dict.fromkeys(("kind", "code", "colour", "doubt", "condition", "design"), 50)
_BYTES |= {"side": 5, "direction": 8, "road_match": 15, "standard_size": 16, "support": 36}
_FORMS = {float: ("N", 16, 3), int: ("N", 9, 0), bool: ("L", 1, 0)}


def write(extract: Extract, path: Path) -> None:
    projection = Projection(extract.options.crs, extract.warn)
    write_sheet(extract.sheet("signs"), projection, extract.warn, path)
    points = extract.count
    for layer in (layer for layer in LAYERS if layer != "signs" and extract.has_any(layer)):
        own = path.with_stem(f"{path.stem}_{layer}")
        write_sheet(extract.sheet(layer), projection, extract.warn, own)
    if extract.count and not points:
        extract.warn(f"{path.name} is for points, and is empty. Open the Shapefiles beside it.")


def companions(path: Path) -> list[Path]:
    """What an earlier export, or a GIS's index of it, may have left."""
    stems = [path.stem, *(f"{path.stem}_{layer}" for layer in LAYERS if layer != "signs")]
    ends = (".shp", ".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx")
    return [path.with_name(stem + end) for stem in stems for end in ends]


def write_sheet(
    sheet: Sheet, projection: Projection, warn: Callable[[str], None], path: Path
) -> None:
    columns, taken = dict(list(sheet.columns.items())[:_MOST_FIELDS]), set[str]()
    if len(columns) < len(sheet.columns):
        warn(f"A Shapefile holds {_MOST_FIELDS} fields. A .gpkg export keeps the rest too.")
    path.with_suffix(".prj").write_text(projection.wkt("WKT1_ESRI"), encoding="utf-8")
    path.with_suffix(".cpg").write_text("UTF-8")
    with ExitStack() as stack:
        paths = {"shp": path, "shx": path.with_suffix(".shx"), "dbf": path.with_suffix(".dbf")}
        files = {name: stack.enter_context(own.open("w+b")) for name, own in paths.items()}
        writer = shapefile.Writer(shapeType=_SHAPES[str(sheet.geometry)], autoBalance=True, **files)
        for name, kind in columns.items():
            form = _FORMS.get(kind, ("C", _BYTES.get(name, _MOST_BYTES), 0))
            writer.field(unique(_shortened(name), taken, _NAME_BYTES), *form)
        stack.callback(writer.close)
        for lon_lat, cells in sheet.rows:
            _add_shape(writer, sheet.geometry, None if lon_lat is None else projection(lon_lat))
            writer.record(
                *(
                    _fitted(name, cells.get(name), warn) if kind is str else cells.get(name)
                    for name, kind in columns.items()
                )
            )


def _shortened(name: str) -> str:
    if name in _SHORTER or len(name) <= _NAME_BYTES:
        return _SHORTER.get(name, re.sub(r"\W", "_", name))
    return "_".join(_WORDS.get(word, word) for word in re.split(r"[\W_]", name))


def _add_shape(writer: Any, geometry: str | None, at: Array | None) -> None:
    if at is None:
        writer.null()
    elif geometry == "Point":
        writer.point(*at.tolist())
    elif geometry == "LineString":
        writer.line([at.tolist()])
    else:
        writer.poly([at.tolist()[:: 1 if shapefile.is_cw(at.tolist()) else -1]])


def _fitted(name: str, cell: object, warn: Callable[[str], None]) -> str:
    most, encoded = _BYTES.get(name, _MOST_BYTES), ("" if cell is None else str(cell)).encode()
    if len(encoded) > most:
        warn(f"A Shapefile cuts '{name}' at {most} bytes. A .gpkg export keeps it whole.")
    return encoded[:most].decode(errors="ignore")
