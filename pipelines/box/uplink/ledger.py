"""The small SQLite files that the uplink keeps beside its surveys."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from loguru import logger

from ...errors import InputError, writing

_VERSION = 1
_BUSY_WAIT_S = 30.0


@contextmanager
def open_ledger(path: Path, schema: str) -> Iterator[sqlite3.Connection]:
    """One transaction. Surveys hold all that a ledger does, so a damaged one is set aside."""
    try:
        with writing(path), closing(sqlite3.connect(path, _BUSY_WAIT_S)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > _VERSION:
                raise InputError(path, "a later roadcap wrote it", "Upgrade roadcap, or remove it.")
            if not version:
                db.executescript(
                    f"PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE; {schema}"
                    f" PRAGMA user_version = {_VERSION}; COMMIT;"
                )
            with db:
                yield db
    except sqlite3.DatabaseError as error:
        if "malformed" in str(error) or "not a database" in str(error):
            logger.error("{} is damaged, and is begun anew", path)
            with writing(path):
                path.replace(path.with_suffix(".damaged"))
        cause = f"it can't be used ({error})"
        raise InputError(path, cause, "Check that the disk has room and can be written.") from error
