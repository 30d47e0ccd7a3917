CREATE TABLE gis_edits (
    element TEXT NOT NULL,
    name TEXT,
    was,
    time DATETIME
);
