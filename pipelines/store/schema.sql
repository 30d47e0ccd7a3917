-- The survey's tables, but for the layers, which schema.py derives from `Element`.
-- docs/survey-format.md describes them. Any change needs a migration.

BEGIN;

CREATE TABLE roadcap_format (
    version INTEGER NOT NULL,
    role TEXT NOT NULL CHECK (role IN ('survey', 'map', 'changes')),
    own_columns TEXT  -- JSON: those of the inventory that the changes are against
);

-- The log: added to, never changed.

CREATE TABLE passes (
    fid INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    fingerprint TEXT NOT NULL,
    source TEXT NOT NULL,
    setup TEXT NOT NULL,
    from_s REAL NOT NULL,
    owed_s REAL NOT NULL,  -- how far the passes that it replaces had got
    -- Its progress, committed with its observations:
    until_s REAL NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('open', 'paused', 'ended', 'replaced')),
    calibration TEXT,
    clock_offset_s REAL,
    origin TEXT,
    kinds TEXT  -- JSON: those that it looked for
);
CREATE INDEX passes_by_fingerprint ON passes (fingerprint);

CREATE TABLE parts (
    pass INTEGER NOT NULL REFERENCES passes,
    fingerprint TEXT NOT NULL,
    name TEXT NOT NULL,
    offset_s REAL NOT NULL,
    duration_s REAL NOT NULL,
    PRIMARY KEY (pass, fingerprint)
) WITHOUT ROWID;

CREATE TABLE runs (
    fid INTEGER PRIMARY KEY,
    pass INTEGER NOT NULL REFERENCES passes,
    started DATETIME NOT NULL,
    version TEXT NOT NULL,
    inputs TEXT NOT NULL,
    backends TEXT NOT NULL,
    timings TEXT
);

CREATE TABLE fixes (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    lat REAL NOT NULL,
    lon REAL NOT NULL,
    altitude_m REAL,
    hdop REAL,
    speed_mps REAL,
    course_deg REAL,
    PRIMARY KEY (pass, time_s)
) WITHOUT ROWID;

CREATE TABLE observations (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    branches TEXT NOT NULL,
    boxes TEXT,
    paint BLOB,
    edges BLOB,
    flow BLOB,
    stripes BLOB,
    bars BLOB,
    traces BLOB,
    viewpoint TEXT,
    ground TEXT,
    ground_webp BLOB,
    ground_classes BLOB,
    PRIMARY KEY (pass, time_s)
);

CREATE TABLE crops (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    box INTEGER NOT NULL,
    kept BOOLEAN NOT NULL DEFAULT 0,
    jpeg BLOB NOT NULL,
    PRIMARY KEY (pass, time_s, box)
);
CREATE INDEX spare_crops ON crops (pass, time_s) WHERE NOT kept;

-- What the classifier and the reader last made of a track, kept at its best box.
CREATE TABLE verdicts (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    box INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (pass, time_s, box)
) WITHOUT ROWID;

CREATE TABLE health (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    readings TEXT NOT NULL
);

-- Of a survey that was collected from a box: the last message about each element.
CREATE TABLE revisions (
    element TEXT NOT NULL PRIMARY KEY,
    pass INTEGER NOT NULL REFERENCES passes,
    sequence INTEGER NOT NULL
) WITHOUT ROWID;

-- Of a map: each pass's own elements, as the machine mapped them.
CREATE TABLE estimates (
    fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    id TEXT NOT NULL,
    pass INTEGER NOT NULL REFERENCES passes,
    layer TEXT NOT NULL,
    geom BLOB NOT NULL,
    properties TEXT NOT NULL,
    crop BLOB,
    shape_type TEXT
);
CREATE INDEX estimates_by_id ON estimates (id);
CREATE INDEX estimates_by_pass ON estimates (pass);

-- Derived: can be rebuilt from the log and the decisions.

-- All that is filtered and sorted on, so that a search reads no crop and no geometry.
CREATE INDEX signs_in_brief ON signs (fid, kind, review, confidence, time, sigma_m, label, size_m, change);
CREATE INDEX areas_in_brief ON areas (fid, kind, review, confidence, time, sigma_m, label, size_m, change);
CREATE INDEX lines_in_brief ON lines (fid, kind, review, confidence, time, sigma_m, style, length_m, change);
CREATE INDEX tracks_in_brief ON tracks (fid, kind, time, length_m);
CREATE INDEX gaps_in_brief ON gaps (fid, kind, time, length_m);
CREATE INDEX signs_by_kind ON signs (kind, review, change, label, confidence, time);
CREATE INDEX areas_by_kind ON areas (kind, review, change, label, confidence, time);
CREATE INDEX lines_by_kind ON lines (kind, review, change, length_m, confidence, time);
CREATE INDEX unplaced_signs ON signs (confidence) WHERE geom IS NULL;

CREATE TABLE sightings (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    box INTEGER NOT NULL,
    element TEXT NOT NULL,
    PRIMARY KEY (pass, time_s, box)
) WITHOUT ROWID;

-- The road from above, as a GeoPackage's tiles; and the passes that each finest tile came from.
CREATE TABLE gpkg_tile_matrix_set (
    table_name TEXT NOT NULL PRIMARY KEY REFERENCES gpkg_contents (table_name),
    srs_id INTEGER NOT NULL REFERENCES gpkg_spatial_ref_sys (srs_id),
    min_x DOUBLE NOT NULL,
    min_y DOUBLE NOT NULL,
    max_x DOUBLE NOT NULL,
    max_y DOUBLE NOT NULL
);

CREATE TABLE gpkg_tile_matrix (
    table_name TEXT NOT NULL REFERENCES gpkg_contents (table_name),
    zoom_level INTEGER NOT NULL,
    matrix_width INTEGER NOT NULL,
    matrix_height INTEGER NOT NULL,
    tile_width INTEGER NOT NULL,
    tile_height INTEGER NOT NULL,
    pixel_x_size DOUBLE NOT NULL,
    pixel_y_size DOUBLE NOT NULL,
    PRIMARY KEY (table_name, zoom_level)
);

CREATE TABLE road_picture (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    zoom_level INTEGER NOT NULL,
    tile_column INTEGER NOT NULL,
    tile_row INTEGER NOT NULL,
    tile_data BLOB NOT NULL,
    UNIQUE (zoom_level, tile_column, tile_row)
);

CREATE TABLE road_picture_parts (
    fid INTEGER PRIMARY KEY,
    pass INTEGER NOT NULL REFERENCES passes,
    tile_column INTEGER NOT NULL,
    tile_row INTEGER NOT NULL,
    tile_data BLOB
);
CREATE INDEX road_picture_parts_by_tile ON road_picture_parts (tile_column, tile_row);
CREATE INDEX road_picture_parts_by_pass ON road_picture_parts (pass);

-- Elements that are being mapped again, until a new one takes their id.
CREATE TABLE former (
    id TEXT NOT NULL PRIMARY KEY,
    fingerprint TEXT NOT NULL,
    first_s REAL NOT NULL,
    last_s REAL NOT NULL,
    geom BLOB,
    properties TEXT NOT NULL
);
CREATE INDEX former_by_time ON former (fingerprint, last_s);

-- Of a map: the estimates that each tile is solved with, the tiles that wait for that, and the result.
CREATE TABLE neighbourhoods (
    tile INTEGER NOT NULL,
    estimate INTEGER NOT NULL,
    PRIMARY KEY (tile, estimate)
) WITHOUT ROWID;

CREATE TABLE stale_tiles (
    stamp INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    tile INTEGER NOT NULL UNIQUE
);

CREATE TABLE fused (
    element TEXT NOT NULL UNIQUE,
    tile INTEGER NOT NULL,
    members TEXT NOT NULL,
    spans TEXT
);
CREATE INDEX fused_by_tile ON fused (tile);

-- People's decisions: never rebuilt. The layers show them, later over earlier.

CREATE TABLE decisions (
    fid INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    element TEXT NOT NULL,
    changes TEXT NOT NULL,
    step TEXT NOT NULL,  -- shared by those that were made together, and are undone together
    time DATETIME NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now')),
    undone BOOLEAN NOT NULL DEFAULT 0,
    UNIQUE (step, element)
);
CREATE INDEX decisions_by_element ON decisions (element);
CREATE INDEX decisions_in_force ON decisions (time) WHERE NOT undone;

-- The cells that a GIS changed, until they are taken in as decisions. Triggers fill it.
CREATE TABLE gis_edits (
    element TEXT NOT NULL,
    name TEXT,
    was,
    time DATETIME
);

-- Where QGIS looks for a layer's default style.
CREATE TABLE layer_styles (
    id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
    f_table_catalog TEXT DEFAULT '',
    f_table_schema TEXT DEFAULT '',
    f_table_name TEXT,
    f_geometry_column TEXT DEFAULT 'geom',
    styleName TEXT DEFAULT 'roadcap',
    styleQML TEXT,
    styleSLD TEXT,
    useAsDefault BOOLEAN DEFAULT 1,
    description TEXT,
    owner TEXT,
    ui TEXT,
    update_time DATETIME DEFAULT (strftime('%Y-%m-%dT%H:%M:%fZ','now'))
);

INSERT INTO gpkg_contents (table_name, data_type, identifier, description) VALUES
    ('decisions', 'attributes', 'decisions', 'What people decided in review'),
    ('layer_styles', 'attributes', 'layer_styles', '');

COMMIT;
