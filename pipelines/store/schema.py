"""Lays out a new survey, in the latest format."""

import sqlite3
from pathlib import Path

from ..geometry.outlines import GEOMETRY_TYPES
from ..types import COLUMNS, LAYERS, PROPERTIES, REVIEWED, WITH_CROPS
from . import geopackage
from .migrations import FORMAT_VERSION, GIS_TRIGGERS
from .styles import qgis_style

_TYPES = {float: "REAL", int: "INTEGER"}  # Any other is text.
_SPECIAL = {
    "id": "TEXT NOT NULL UNIQUE",
    "kind": "TEXT NOT NULL",
    "review": "TEXT NOT NULL DEFAULT 'unreviewed'",
    **dict.fromkeys(("time", "first_seen", "last_seen"), "DATETIME"),
}


def lay_out(db: sqlite3.Connection, role: str) -> None:
    if role == "survey":
        # Its pictures take a few KB each, and would leave larger pages half empty.
        db.execute("PRAGMA page_size = 2048")
    db.execute("PRAGMA auto_vacuum = FULL")  # Spare crops then give their room back.
    geopackage.begin(db)
    for layer in LAYERS:
        geopackage.add_layer(db, layer, GEOMETRY_TYPES[layer], _columns(layer))
        db.execute(f"CREATE INDEX {layer}_by_pass ON {layer} (pass, last_s)")
    db.executescript(Path(__file__).with_name("schema.sql").read_text())
    with db:
        for trigger in GIS_TRIGGERS:
            db.execute(trigger)
        db.execute("INSERT INTO roadcap_format VALUES (?, ?, NULL)", (FORMAT_VERSION, role))
        styles = [(layer, qgis_style(layer)) for layer in LAYERS]
        db.executemany("INSERT INTO layer_styles (f_table_name, styleQML) VALUES (?, ?)", styles)


def _columns(layer: str) -> dict[str, str]:
    """Pictures come last, so that the other columns are read without them."""
    types = {n: _SPECIAL.get(n) or _TYPES.get(PROPERTIES[n].type, "TEXT") for n in COLUMNS[layer]}
    types["pass"] = "INTEGER"
    if layer == "lines":
        types["shape_type"] = "TEXT"
    if layer in REVIEWED:
        types["machine"] = "TEXT"
    return types | dict.fromkeys(("crop", "crop_before") if layer in WITH_CROPS else (), "BLOB")
