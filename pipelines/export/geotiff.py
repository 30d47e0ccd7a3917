"""The road from above as a GeoTIFF in Web Mercator, transparent where nothing was seen."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
import tifffile

from ..errors import InputError
from ..geometry.mercator import EQUATOR_M, FINEST_ZOOM, WEB_MERCATOR, tiles_from_lon_lat
from ..store.picture import EVERYWHERE, Picture, TileBox
from ..store.selection import Selection
from ..types import Array
from .extract import Extract

_MOST_TILES = 2_000_000  # Even an empty tile takes room in the file's index.
_FEWEST_ACROSS = 8  # An overview is at least this many tiles across.
_BIG_BYTES = 3.5e9
_PIXEL_SCALE = 33550
_TIE_POINT = 33922
_GEO_KEYS = 34735
# After the header, they say: a projected system, pixels that are areas, and which system.
_KEYS = (1, 1, 0, 3, 1024, 0, 1, 1, 1025, 0, 1, 1, 3072, 0, 1, WEB_MERCATOR)


def write(extract: Extract, path: Path) -> None:
    picture, wanted = extract.survey.picture, _wanted(extract)
    if not (side_px := picture.side_px) or not (found := picture.keys(FINEST_ZOOM, wanted)):
        raise _nothing(extract)
    zoom, keys = FINEST_ZOOM, np.array(found)
    corners = np.array([keys.min(axis=0), keys.max(axis=0)])
    if np.ptp(corners[:, 0]) > 2 ** (FINEST_ZOOM - 1):
        cause = "its picture spans half of the world, or the 180th meridian"
        raise InputError(extract.survey.path, cause, "Export each part, with --bbox.")
    overviews, first, end = _coarsest(corners)
    while np.prod(end - first) * 16**overviews > _MOST_TILES:
        zoom -= 1
        overviews, first, end = _coarsest(corners >> (FINEST_ZOOM - zoom))
    if zoom < FINEST_ZOOM:
        times = 2 ** (FINEST_ZOOM - zoom)
        extract.warn(f"So large an area has pixels {times} times as wide. Add --bbox for a part.")
    with tifffile.TiffWriter(path, bigtiff=len(keys) * 4 * side_px**2 > _BIG_BYTES) as tiff:
        for level in range(overviews + 1):
            own_zoom, finer = zoom - 2 * level, 2 * (overviews - level)
            shown = set(map(tuple, (keys >> (FINEST_ZOOM - own_zoom)).tolist()))
            columns, rows = map(range, (first << finer).tolist(), (end << finer).tolist())
            tiff.write(
                _tiles(picture, own_zoom, columns, rows, shown, side_px),
                shape=(len(rows) * side_px, len(columns) * side_px, 4),
                dtype=np.uint8,
                tile=(side_px, side_px),
                photometric="rgb",
                extrasamples=["unassalpha"],
                compression="zlib",
                predictor=True,
                subfiletype=min(level, 1),
                extratags=[] if level else _georeference(zoom, columns[0], rows[0], side_px),
                metadata=None,
                buffersize=64 * side_px**2,
            )


def _coarsest(corners: Array) -> tuple[int, Array, Array]:
    """Returns how many overviews suit a box of tiles, and the last one's first tile and end."""
    overviews = max(int(np.log2((np.ptp(corners, axis=0).max() + 1) / _FEWEST_ACROSS)) // 2, 0)
    first, last = corners >> 2 * overviews
    return overviews, first, last + 1


def _wanted(extract: Extract) -> TileBox:
    if replace(extract.selection, bbox=None) != Selection():
        raise InputError("export", "a picture has no elements to choose among", "Give only --bbox.")
    if not (bbox := extract.selection.bbox):
        return EVERYWHERE
    (left, bottom), (right, top) = tiles_from_lon_lat(np.reshape(bbox, (2, 2))).astype(int).tolist()
    if left > right:
        raise InputError("--bbox", "a picture can't cross the 180th meridian", "Export each side.")
    return left, top, right, bottom


def _nothing(extract: Extract) -> InputError:
    survey = extract.survey
    if survey.role != "survey":
        return InputError(
            survey.path, "only a survey has a picture", "Export one that it came from."
        )
    if survey.picture.side_px:
        return InputError(survey.path, "its picture has nothing within --bbox", "Check the box.")
    remedy = "It takes video with GPS, and mapping.keep_picture. Add --redo to map a drive again."
    return InputError(survey.path, "it holds no picture of the road", remedy)


def _tiles(
    picture: Picture,
    zoom: int,
    columns: range,
    rows: range,
    shown: set[tuple[int, ...]],
    side_px: int,
) -> Iterator[Array | None]:
    """What is None stays out of the file, and reads as transparent. tifffile needs the first."""
    blank: Array | None = np.zeros((side_px, side_px, 4), np.uint8)
    for row, column in product(rows, columns):
        bgra = picture.composed(zoom, column, row) if (column, row) in shown else None
        if bgra is None:
            yield blank
        else:
            yield cv2.copyTo(cv2.cvtColor(bgra, cv2.COLOR_BGRA2RGBA), bgra[..., 3].copy())
        blank = None


def _georeference(
    zoom: int, column: int, row: int, side_px: int
) -> list[tuple[int, str, int, tuple[float, ...], bool]]:
    tile_m = EQUATOR_M / 2**zoom
    corner = (0, 0, 0, column * tile_m - EQUATOR_M / 2, EQUATOR_M / 2 - row * tile_m, 0)
    return [
        (_PIXEL_SCALE, "d", 3, (tile_m / side_px, tile_m / side_px, 0), True),
        (_TIE_POINT, "d", len(corner), corner, True),
        (_GEO_KEYS, "H", len(_KEYS), _KEYS, True),
    ]
