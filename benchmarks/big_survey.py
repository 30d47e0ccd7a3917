"""A made-up survey of a city: a grid of streets with signs, lines and tracks."""

import sqlite3
import uuid
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import shapely

from roadcap.pipelines.sources.times import iso
from roadcap.pipelines.store.passes import Origin, Pass
from roadcap.pipelines.store.picture import ZOOMS, StoredTile, encoded
from roadcap.pipelines.store.survey import Survey
from roadcap.pipelines.types import Element, Shape

_PIECE_M = 500.0
_SIGNS = 15  # This and the next are for each piece of track.
_LINES = 9
_TILE_PX = 320
_ORIGIN = np.array([11.5, 48.1])
_METRES_A_DEGREE = (74_400, 111_200)
_LABELS = [f"regulatory--maximum-speed-limit-{kmh}" for kmh in (30, 50, 70)]
_LABELS += ["regulatory--stop", "regulatory--yield", "warning--roadworks", "unknown"]


def write_city(path: Path, count: int) -> None:
    rng = np.random.default_rng(0)
    noise = cv2.resize(rng.integers(0, 255, (12, 12, 3), np.uint8), (96, 96))
    crop = cv2.imencode(".jpg", noise, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    pieces = -(-count // (_SIGNS + _LINES))
    side = int((pieces / 2) ** 0.5) + 1
    with Survey.write(path) as db, db.transaction():
        new = Pass(origin=Origin.COLLECTED, kinds=frozenset(), fingerprint="city", source="city")
        fid = db.passes.add(replace(new, start_s=1.7e9, gps="city", state="ended")).fid
        for piece in range(pieces):
            north, east = divmod(piece // 2, side)
            ahead, left = np.eye(2)[:: 1 if piece % 2 else -1]
            along = np.linspace(0, _PIECE_M, 26)[:, None]
            way = _PIECE_M * np.array([east, north]) + along * ahead + 6 * np.sin(along / 80) * left
            made = [(Shape.LINE, {"kind": "track", "length_m": _PIECE_M}, way)]
            for at in range(_LINES):
                line = {"kind": "lane_line", "style": ("solid", "dashed")[at % 3 == 1]}
                part = way[at // 3 * 8 :][:9] + (3.5 * (at % 3) - 1.7) * left
                made.append(
                    (Shape.LINE, line | {"length_m": 160, "confidence": rng.random()}, part)
                )
            for at in rng.integers(0, 26, _SIGNS):
                sign = {"kind": "sign", "label": rng.choice(_LABELS), "confidence": rng.random()}
                sign |= {"crop": crop, "facing_deg": 360 * rng.random(), "size_m": 0.7}
                made.append((Shape.POINT, sign, way[at] + rng.normal(0, 5, 2)))
            for shape, own, metres in made:
                key, seen_s = str(uuid.UUID(bytes=rng.bytes(16))), 60.0 * piece
                times = {"time": iso(1.7e9 + seen_s), "first_s": seen_s, "last_s": seen_s + 3}
                common = {"id": key, "sigma_m": 3.0, "source": "city", "pass_fid": fid, **times}
                lon_lat = _ORIGIN + metres / _METRES_A_DEGREE
                db.layers.put(Element.parse(shape, lon_lat, (own | common).items()))


def add_picture(path: Path) -> None:
    """Lays one tile of grey noise wherever a track goes, at every zoom that a survey keeps."""
    grain = np.random.default_rng(0).normal(110, 6, (80, 80, 3)).astype(np.uint8)
    bgra = cv2.cvtColor(cv2.resize(grain, (_TILE_PX, _TILE_PX)), cv2.COLOR_BGR2BGRA)
    with Survey.edit(path) as survey:
        tracks = [shapely.LineString(one.points) for one in survey.layers.all(["tracks"])]
        lon, lat = np.radians(shapely.get_coordinates(shapely.segmentize(tracks, 5e-5))).T
        shares = np.c_[lon + np.pi, np.pi - np.arcsinh(np.tan(lat))] / (2 * np.pi)
        survey.picture.add(1, tile := StoredTile(0, 0, _TILE_PX, encoded(bgra)))
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM road_picture")
        for zoom in ZOOMS:
            keys = np.unique((shares * 2**zoom).astype(int), axis=0).tolist()
            rows = ((zoom, *key, tile.webp) for key in keys)
            db.executemany("INSERT INTO road_picture VALUES (NULL, ?, ?, ?, ?)", rows)
