"""The numbered changes of the survey's format. A released one is never edited.

A command that writes applies them to the file. One that only reads sees their outcome through
temporary views, which have the tables' names, so that the rest of the store knows one format.
"""

import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Column(NamedTuple):
    table: str
    name: str
    type: str
    value: str = "NULL"  # It is SQL that gives the value for a row that is already there.


class Migration(NamedTuple):
    columns: tuple[Column, ...]
    statements: tuple[str, ...] = ()  # They run only on the file, so no reader may need them.
    script: str | None = None  # It names a file that makes new tables, which begin empty.


_HAS_COLUMN = "SELECT 1 FROM pragma_table_info(?) WHERE lower(name) = ?"
_STOP_LINE = "CASE WHEN {} IS NULL AND {} = 'stop_line' THEN 'transverse' END"
_EDITABLE = {
    "signs": "review condition note fields kind label text value unit facing_deg geom",
    "lines": "review condition note fields kind style colour double geom",
    "areas": "review condition note fields kind label geom",
}
# They use nothing that a GIS's own SQLite could lack.
GIS_TRIGGERS = tuple(
    f"""CREATE TRIGGER {layer}_{name}_edited AFTER UPDATE OF {name} ON {layer}
    WHEN OLD.{name} IS NOT NEW.{name} BEGIN INSERT INTO gis_edits
    VALUES (OLD.id, '{name}', OLD.{name}, strftime('%Y-%m-%dT%H:%M:%fZ', 'now')); END"""
    for layer, names in _EDITABLE.items()
    for name in names.split()
)
# These rows of an older file may have been edited.
SUSPECTS = " UNION ALL ".join(
    f"""SELECT id, NULL, NULL, NULL FROM {layer} WHERE note NOT NULL OR condition NOT NULL
    OR review != CASE WHEN doubt NOT NULL THEN 'doubted' ELSE 'unreviewed' END
    OR id IN (SELECT element FROM decisions)"""
    for layer in _EDITABLE
)
# In a list of changes, what no decision wrote came from the survey.
_INHERITED = tuple(
    f"""UPDATE {layer}
    SET machine = json_set(ifnull(nullif(machine, ''), '{{}}'), '$.{name}', {name})
    WHERE change NOT NULL AND typeof({name}) = 'text' AND NOT EXISTS (SELECT 1 FROM decisions
        WHERE element = {layer}.id AND NOT undone AND json_type(changes, '$.{name}') NOT NULL)"""
    for layer in _EDITABLE
    for name in ("note", "condition")
)
MIGRATIONS = {
    2: Migration(
        (
            Column("passes", "origin", "TEXT", "v1_origin(setup, fingerprint)"),
            Column("passes", "kinds", "TEXT", "v1_kinds(setup)"),
            Column(
                "lines",
                "shape_type",
                "TEXT",
                _STOP_LINE.format(
                    "aside_m", "ifnull(json_extract(nullif(machine, ''), '$.kind'), kind)"
                ),
            ),
            Column(
                "estimates",
                "shape_type",
                "TEXT",
                _STOP_LINE.format(
                    *(f"json_extract(properties, '$.{n}')" for n in ("aside_m", "kind"))
                ),
            ),
        ),
        # Format 1 merged collected lines by their middles, so the next merge solves them again.
        (
            """INSERT OR REPLACE INTO stale_tiles (tile)
            SELECT DISTINCT tile FROM neighbourhoods CROSS JOIN estimates ON fid = estimate
            WHERE layer = 'lines' AND shape_type IS NULL
                AND json_extract(properties, '$.aside_m') IS NULL
                AND json_extract(properties, '$.first_s') NOT NULL""",
        ),
    ),
    3: Migration(
        (
            Column("observations", "ground", "TEXT"),
            Column("observations", "ground_webp", "BLOB"),
            Column("observations", "ground_classes", "BLOB"),
            Column("lines", "width_m", "REAL"),
            Column("lines", "wear", "REAL"),
            Column("areas", "turn", "TEXT"),
            Column("areas", "heading_deg", "REAL"),
        ),
        script="format-3.sql",
    ),
    4: Migration(
        (
            Column("signs", "design", "TEXT"),
            Column("signs", "category", "TEXT"),
            Column("signs", "text", "TEXT"),
            Column("signs", "value", "REAL"),
            Column("signs", "plate_of", "TEXT"),
        ),
        script="format-4.sql",
    ),
    5: Migration(
        (
            Column("signs", "face_width_m", "REAL"),
            Column("signs", "face_height_m", "REAL"),
            Column("signs", "altitude_m", "REAL"),
            Column("lines", "altitude_m", "REAL"),
            Column("areas", "altitude_m", "REAL"),
            Column("tracks", "profile", "TEXT"),
        )
    ),
    6: Migration(
        tuple(Column(layer, "fields", "TEXT") for layer in _EDITABLE),
        (*_INHERITED, f"INSERT INTO gis_edits {SUSPECTS}", *GIS_TRIGGERS),
        "format-6.sql",
    ),
}
FORMAT_VERSION = max(MIGRATIONS)
# Format 1 and the first uplink messages don't say what a pass looked for. These are its models'.
V1_SIGNS = ("sign", "traffic_light")
V1_MARKINGS = ("lane_line", "road_edge", "stop_line", "crosswalk")
_V1_BRANCHES = (
    ("roadnet", "detect", V1_SIGNS),
    ("roadnet", "segment", V1_MARKINGS),
    ("damagenet", "damage", ("pothole", "crack")),
)


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT max(version) FROM roadcap_format").fetchone()[0] or 0)


def migrate(db: sqlite3.Connection) -> None:
    """The caller holds a transaction, so that a kill leaves the file as it was."""
    if version_of(db) == FORMAT_VERSION:
        return
    for migration in _pending(db):
        for table, name, sql_type, value in migration.columns:
            if db.execute(_HAS_COLUMN, (table, name)).fetchone():  # A user added it in a GIS.
                db.execute(f"ALTER TABLE {table} RENAME COLUMN {name} TO own_{name}")
            db.execute(f"ALTER TABLE {table} ADD COLUMN {name} {sql_type}")
            db.execute(f"UPDATE {table} SET {name} = {value} WHERE {value} NOT NULL")
        for statement in (*_script(migration), *migration.statements):
            db.execute(statement)
    db.execute("UPDATE roadcap_format SET version = ?", (FORMAT_VERSION,))


def view_as_latest(db: sqlite3.Connection) -> None:
    queries: dict[str, str] = {}
    for migration in _pending(db):
        for table, name, _, value in migration.columns:
            earlier = f"({queries[table]})" if table in queries else f"main.{table}"
            # Of two columns with one name, the first keeps it.
            queries[table] = f"SELECT {value} AS {name}, * FROM {earlier}"
        for statement in (one for one in _script(migration) if "CREATE TABLE" in one):
            db.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))
    for table, query in queries.items():
        db.execute(f"CREATE TEMP VIEW {table} AS {query}")


def _script(migration: Migration) -> list[str]:
    if not migration.script:
        return []
    return Path(__file__).with_name(migration.script).read_text().split(";")[:-1]


def _pending(db: sqlite3.Connection) -> Iterator[Migration]:
    db.create_function("v1_origin", 2, _v1_origin, deterministic=True)
    db.create_function("v1_kinds", 1, _v1_kinds, deterministic=True)
    return (MIGRATIONS[number + 1] for number in range(version_of(db), FORMAT_VERSION))


def _v1_origin(setup_json: str, fingerprint: str) -> str:
    setup = json.loads(setup_json)
    if setup["method"] != "merged":
        return "video" if setup["method"].startswith("drive") else str(setup["method"])
    if loose := {"control points": "control", "kept by review": "review"}.get(fingerprint):
        return loose
    return "boxes" if not setup["is_filmed"] else "video" if setup["fixes"] else "collected"


def _v1_kinds(setup_json: str) -> str:
    setup = json.loads(setup_json)
    if setup["method"] in ("merged", "boxes", "collected"):
        usual = ["sign"] if setup["method"] == "boxes" else V1_SIGNS + V1_MARKINGS
        return json.dumps(sorted(setup.get("kinds", usual)))
    kinds: list[str] = []
    for name, branch, found in _V1_BRANCHES[: 1 if setup["method"] == "photos" else None]:
        model = setup["settings"].get("models", {}).get(name, {"enabled": False})
        sections = model, model.get("branches", {}).get(branch, {})
        is_on = all(section.get("enabled", True) for section in sections)
        if is_on and (name == "roadnet" or model.get("card", name) == name):
            kinds += found
    return json.dumps(sorted(kinds))
