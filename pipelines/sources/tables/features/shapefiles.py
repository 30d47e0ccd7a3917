"""A Shapefile, as loose files or in a ZIP archive."""

import codecs
import io
import struct
import warnings
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import shapefile

from ....errors import InputError
from ...text import decoded, encoding_of
from .layer import MOST_FEATURES, MOST_MB, Feature, Layer, Request, chosen, plain

_PARTS = (".shp", ".dbf", ".prj", ".cpg")
_POINTS = (1, 8, 11, 18, 21, 28)  # These and the next are the format's numbers for shapes.
_LINES = (3, 13, 23)
_SHAPE_TYPE = struct.Struct("<32xi")
_HEADER_BYTES = struct.Struct("<8xH")
_NO_MEASURE = -1e38  # Anything less stands for none.
_DAMAGE = (shapefile.ShapefileException, struct.error, LookupError, ValueError, OverflowError)
_AGAIN = "Export it again from the GIS."


def read(path: Path, request: Request) -> Layer:
    own = [one for one in path.parent.iterdir() if one.stem.lower() == path.stem.lower()]
    # Where names differ only in their case, the exact one counts.
    own.sort(key=lambda one: one.stem == path.stem)
    parts = {one.suffix.lower(): one for one in own if one.suffix.lower() in _PARTS}
    _require_size(path, sum(one.stat().st_size for one in parts.values()))
    return _layer(path, {end: one.read_bytes for end, one in parts.items()})


def read_zipped(path: Path, request: Request) -> Layer:
    try:
        with zipfile.ZipFile(path) as archive:
            files = {PurePosixPath(one.filename): one for one in archive.infolist()}
            shapes = {n.stem: n for n in files if n.suffix.lower() == ".shp" and n.name[0] != "."}
            wanted = _POINTS if request.shape == "point" else _LINES
            fits = {stem: _shape_type(archive, files[n]) in wanted for stem, n in shapes.items()}
            name = str(shapes[chosen(path, fits, request)].with_suffix("")).lower()
            lowered = {str(own).lower(): one for own, one in files.items()}
            parts = {end: lowered[name + end] for end in _PARTS if name + end in lowered}
            _require_size(path, sum(one.file_size for one in parts.values()))
            return _layer(path, {end: partial(archive.read, one) for end, one in parts.items()})
    except (zipfile.BadZipFile, zlib.error, struct.error, EOFError, RuntimeError) as error:
        raise InputError(path, "this isn't a sound ZIP archive", "Unpack it first.") from error


def _shape_type(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> int:
    with archive.open(member) as file:
        return int(_SHAPE_TYPE.unpack(file.read(_SHAPE_TYPE.size))[0])


def _require_size(path: Path, size: int) -> None:
    if size > MOST_MB * 1_000_000:
        raise InputError(path, f"a Shapefile can be {MOST_MB} MB at most", "Split it by area.")


def _layer(path: Path, parts: Mapping[str, Callable[[], bytes]]) -> Layer:
    if ".dbf" not in parts:
        raise InputError(path, "its .dbf is missing", "Copy all files of that name, the .prj too.")
    table, texts = parts[".dbf"](), {}
    for end in parts.keys() & {".prj", ".cpg"}:
        texts[end] = decoded(parts[end]()).read().strip()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            shapes = shapefile.Reader(shp=io.BytesIO(parts[".shp"]()))
            encoding = _encoding(texts.get(".cpg", ""), table)
            rows = shapefile.Reader(
                dbf=io.BytesIO(table), encoding=encoding, encodingErrors="replace"
            )
            pairs = zip(rows.iterRecords(deleted_as_None=True), shapes.iterShapes(), strict=True)
            kept = (pair for pair in pairs if pair[0] is not None)
            features = [_feature(*pair) for pair in islice(kept, MOST_FEATURES + 1)]
    except _DAMAGE as error:
        raise InputError(path, "this Shapefile is damaged or cut off", _AGAIN) from error
    return Layer(features, texts.get(".prj") or None)


def _encoding(page: str, table: bytes) -> str:
    """A .cpg names it, as UTF-8 or 1252. With none, the records' bytes tell."""
    try:
        return codecs.lookup(page.upper().removeprefix("ANSI ")).name
    except LookupError:
        records = table[_HEADER_BYTES.unpack_from(table)[0] :]
        return encoding_of(records.replace(b"\0", b" ").rstrip(b"\x1a"))


def _feature(record: Any, shape: Any) -> Feature:
    cells = {name: plain(value) for name, value in record.as_dict().items()}
    if shape.shapeType in _POINTS and len(shape.points) == 1:
        return Feature(cells, point=shape.points[0][:2])
    if shape.shapeType not in _LINES or not len(shape.points):
        return Feature(cells)
    measures = np.array(getattr(shape, "m", None) or [None] * len(shape.points), float)
    measures[measures < _NO_MEASURE] = np.nan
    vertices = np.column_stack([np.array(shape.points)[:, :2], measures])
    return Feature(cells, lines=np.split(vertices, list(shape.parts)[1:]))
