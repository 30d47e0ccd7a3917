"""The tables and triggers that the GeoPackage standard asks of a survey, and of an export."""

import sqlite3
from collections.abc import Mapping, Sequence
from pathlib import Path

WGS84 = 4326
_DESCRIPTIONS = {
    "signs": "Signs, lights and other points",
    "lines": "Lane lines, road edges, and stop and give-way lines",
    "areas": "Crosswalks, hatching, arrows and other areas on the road",
    "tracks": "Where the camera went",
    "gaps": "Stretches that weren't mapped, and why",
    "stretches": "Stretches of road that are alike",
    "striping": "Totals of paint, by road",
    "lanes": "The middles of lanes",
}
_RTREE = "http://www.geopackage.org/spec130/#extension_rtree"
_HAS_SHAPE = "NEW.geom NOT NULL AND NOT ST_IsEmpty(NEW.geom)"
_PUT = """INSERT OR REPLACE INTO {index} VALUES (NEW.fid,
    ST_MinX(NEW.geom), ST_MaxX(NEW.geom), ST_MinY(NEW.geom), ST_MaxY(NEW.geom));"""
_DROP = "DELETE FROM {index} WHERE id = OLD.fid;"
_TRIGGERS = {
    "insert": ("INSERT", _HAS_SHAPE, _PUT),
    "update1": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND ({_HAS_SHAPE})", _PUT),
    "update2": ("UPDATE OF geom", f"OLD.fid = NEW.fid AND NOT ({_HAS_SHAPE})", _DROP),
    "update3": ("UPDATE", f"OLD.fid != NEW.fid AND ({_HAS_SHAPE})", _DROP + _PUT),
    "update4": ("UPDATE", f"OLD.fid != NEW.fid AND NOT ({_HAS_SHAPE})", _DROP),
    "delete": ("DELETE", "OLD.geom NOT NULL", _DROP),
}


def begin(db: sqlite3.Connection) -> None:
    db.executescript(Path(__file__).with_name("geopackage.sql").read_text())


def add_layer(
    db: sqlite3.Connection, table: str, shape: str, columns: Mapping[str, str], srs_id: int = WGS84
) -> None:
    """Makes a layer with a spatial index. `columns` gives the type of each."""
    _create(db, table, "features", {"geom": shape.upper(), **columns}, srs_id)
    column = (table, shape.upper(), srs_id)
    db.execute("INSERT INTO gpkg_geometry_columns VALUES (?, 'geom', ?, ?, 0, 0)", column)
    extension = (table, "gpkg_rtree_index", _RTREE)
    db.execute("INSERT INTO gpkg_extensions VALUES (?, 'geom', ?, ?, 'write-only')", extension)
    index = spatial_index(table)
    db.execute(f'CREATE VIRTUAL TABLE "{index}" USING rtree(id, minx, maxx, miny, maxy)')
    for name, (event, when, action) in _TRIGGERS.items():
        db.execute(
            f"CREATE TRIGGER {index}_{name} AFTER {event} ON {table} WHEN {when}"
            f" BEGIN {action.format(index=index)} END"
        )


def add_table(db: sqlite3.Connection, table: str, columns: Mapping[str, str]) -> None:
    _create(db, table, "attributes", columns, None)


def _create(
    db: sqlite3.Connection, table: str, kind: str, columns: Mapping[str, str], srs_id: int | None
) -> None:
    """A column's name may be a user's."""
    quoted = {name.replace('"', '""'): sql_type for name, sql_type in columns.items()}
    declared = ", ".join(f'"{name}" {sql_type}' for name, sql_type in quoted.items())
    db.execute(f"CREATE TABLE {table} (fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, {declared})")
    db.execute(
        "INSERT INTO gpkg_contents (table_name, data_type, identifier, description, srs_id)"
        " VALUES (?, ?, ?, ?, ?)",
        (table, kind, table, _DESCRIPTIONS[table], srs_id),
    )


def spatial_index(table: str) -> str:
    return f"rtree_{table}_geom"


def extent(db: sqlite3.Connection, table: str) -> list[float] | None:
    query = f"SELECT min(minx), min(miny), max(maxx), max(maxy) FROM {spatial_index(table)}"
    bounds = list(db.execute(query).fetchone())
    return None if bounds[0] is None else bounds


def widen_extent(db: sqlite3.Connection, table: str, bounds: Sequence[float]) -> None:
    db.execute(
        "UPDATE gpkg_contents SET last_change = strftime('%Y-%m-%dT%H:%M:%fZ', 'now'),"
        " min_x = min(ifnull(min_x, 9e999), ?), min_y = min(ifnull(min_y, 9e999), ?),"
        " max_x = max(ifnull(max_x, -9e999), ?), max_y = max(ifnull(max_y, -9e999), ?)"
        " WHERE table_name = ?",
        (*bounds, table),
    )
