CREATE TABLE verdicts (
    pass INTEGER NOT NULL REFERENCES passes,
    time_s REAL NOT NULL,
    box INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (pass, time_s, box)
) WITHOUT ROWID;
